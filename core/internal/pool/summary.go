package pool

import (
	"slices"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/parts"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// A summary is what a Pool no longer holds as samples or shapes, and a box around it.
type summary struct {
	*parts.Summary
	low, high []float64
}

func (s *summary) cover(low, high []float64) {
	for k := range s.low {
		s.low[k], s.high[k] = min(s.low[k], low[k]), max(s.high[k], high[k])
	}
}

// summarise returns the summary, and starts one at origin if there is none.
func (p *Pool) summarise(origin []float64) *summary {
	if p.summary == nil {
		box := make([]float64, 2*len(origin))
		p.summary = &summary{Summary: parts.NewSummary(origin), low: box[:len(origin)], high: box[len(origin):]}
		record.EmptyBox(p.summary.low, p.summary.high)
	}
	p.summary.Most = p.mostParts()
	return p.summary
}

// coverPending returns the summary, with its box around the pending samples.
func (p *Pool) coverPending() *summary {
	axes := p.axes()
	var origin []float64
	if p.summary == nil {
		for k := range axes {
			origin = append(origin, parts.Middle(p.coords[k:], axes))
		}
	}
	s := p.summarise(origin)
	for k := range axes {
		low, high := kd.Points{Dims: axes, Coords: p.coords}.Range(k)
		s.low[k], s.high[k] = min(s.low[k], low), max(s.high[k], high)
	}
	return s
}

// AddParts is part of record.Sink.
func (p *Pool) AddParts(whole record.Record, weight float64, pieces moments.List, origin []float64) {
	s := p.summarise(origin)
	s.cover(whole.Box())
	p.header.Blur = max(p.header.Blur, whole.Blur())
	s.AddParts(whole.Moments(), moments.Origin(p.axes()), weight, pieces, origin)
}

// AddCell adds count samples of which only the moments and a box are known.
func (p *Pool) AddCell(count int64, cell moments.Moments, low, high []float64) error {
	if err := p.enter(space.OfDims(cell.Dims), cell.Weight()); err != nil {
		return err
	}
	if p.Keep {
		return errSamplesGone
	}
	p.header.Count += count
	s := p.summarise(cell.Mean())
	s.cover(low, high)
	part := moments.List{Dims: cell.Dims, Values: slices.Clone(cell.Values)}
	part.At(0).SetWeight(1)
	s.AddParts(cell, moments.Origin(cell.Dims), cell.Weight(), part, moments.Origin(cell.Dims))
	return nil
}

func (p *Pool) summariseShapes() {
	if len(p.shapes) == 0 {
		return
	}
	list := p.pendingShapes()
	s, whole := p.summarise(list.At(0).Center()), moments.New(list.Dims)
	var cells moments.List
	for i := range list.Len() {
		member := list.At(i)
		p.header.Blur = max(p.header.Blur, member.Cover(s.low, s.high))
		member.Moments(whole, s.Origin())
		cells.Reset(list.Dims, 0)
		member.AppendCells(&cells, s.Origin(), shape.MostCells, 1)
		s.AddParts(whole, s.Origin(), member.Weight(), cells, s.Origin())
	}
	p.shapes = p.shapes[:0]
}
