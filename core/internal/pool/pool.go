// Package pool gathers samples and objects into one record, in bounded memory.
package pool

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/codec"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// A Pool holds samples and shapes as they came for as long as they are few, and after
// that a summary. The zero Pool is ready to use.
type Pool struct {
	// Keep keeps every sample and shape, however many they are.
	Keep bool

	header  record.Header // its Space has no axes while the pool is empty
	coords  []float64     // of the samples not yet summarised, one after another
	weights []float64     // nil while every weight is 1
	shapes  []float64     // not yet summarised
	summary *summary
}

var errSamplesGone = errors.New("the object is a summary, whose samples are gone; build it with its samples kept")

func (p *Pool) axes() int { return int(p.header.Space.Axes) }

// Add adds a sample. One of weight 0 is left out.
func (p *Pool) Add(in space.Space, weight float64, position []float64) error {
	if err := p.enter(in, weight); err != nil || weight == 0 {
		return err
	}
	p.header.Count++
	return p.AddSample(weight, position)
}

// TryAdd adds a sample of weight 1 in a flat space, if that takes no more than storing
// it. limit is Limit(len(sample)).
func (p *Pool) TryAdd(sample []float64, limit int) bool {
	from, to := len(p.coords), len(p.coords)+len(sample)
	if p.header.Space != space.OfDims(len(sample)) || p.weights != nil || to >= limit || to > cap(p.coords) {
		return false
	}
	p.coords = p.coords[:to]
	for k, x := range sample {
		p.coords[from+k] = x
	}
	p.header.Count++
	return true
}

// Limit is how many coordinates are summarised at a time. It is above the number
// that fit in the room of the parts.
func Limit(axes int) int { return max(512, 32*axes) * axes }

// AddRecord adds everything in an object, with its own weights multiplied by weight.
func (p *Pool) AddRecord(r record.Record, weight float64) error {
	if err := p.enter(r.Space(), weight); err != nil {
		return err
	}
	h := r.Header()
	p.header.FromShapes = p.header.FromShapes || h.FromShapes
	switch whole := weight * r.Moments().Weight(); {
	case whole == 0:
		return nil
	case whole > space.MaxMagnitude*space.MaxMagnitude || h.Count > math.MaxInt64-p.header.Count:
		return errors.New("the pooled weight or count is too large")
	case h.Kind == record.Parts && p.Keep:
		return errSamplesGone
	}
	p.header.Count += h.Count
	return r.PourInto(p, weight)
}

// enter checks what is being added: its weight, and that it shares the space of what came before.
func (p *Pool) enter(in space.Space, weight float64) error {
	if !(0 <= weight && weight <= space.MaxMagnitude) {
		return fmt.Errorf("weight is %v; want a number from 0 to %g", weight, space.MaxMagnitude)
	}
	if own := p.header.Space; own.Axes != 0 {
		if err := own.Check(in); err != nil {
			return err
		}
		in.Heights = in.Heights || own.Heights
	}
	p.header.Space = in
	return nil
}

// AddSample is part of record.Sink.
func (p *Pool) AddSample(weight float64, position []float64) error {
	if !(weight > 0) {
		return nil
	}
	if weight != 1 && p.weights == nil {
		p.weights = append([]float64{}, p.pendingWeights()...)
	}
	if p.weights != nil {
		p.weights = append(p.weights, weight)
	}
	p.coords = append(p.coords, position...)
	switch {
	case len(p.coords) < Limit(len(position)):
		return nil
	case p.Keep:
		return p.checkSize()
	case p.summary == nil && p.mergeRepeats():
		return nil
	}
	p.coverPending().AddSamples(p.coords, p.pendingWeights())
	p.coords, p.weights = p.coords[:0], nil
	return nil
}

// AddShapes is part of record.Sink.
func (p *Pool) AddShapes(list shape.List, weight float64) error {
	for i := range list.Len() {
		p.appendShape(list.At(i), weight*list.At(i).Weight())
	}
	if p.Keep {
		return p.checkSize()
	}
	if p.summary != nil || len(p.shapes) > p.room() {
		p.summariseShapes()
	}
	return nil
}

func (p *Pool) appendShape(s shape.Shape, weight float64) {
	if !(weight > 0) {
		return
	}
	p.shapes = append(p.shapes, s.Values...)
	list := p.pendingShapes()
	list.At(list.Len() - 1).SetWeight(weight)
}

func (p *Pool) pendingShapes() shape.List { return shape.List{Dims: p.axes(), Values: p.shapes} }

func (p *Pool) pendingWeights() []float64 {
	if p.weights != nil {
		return p.weights
	}
	return record.Ones(len(p.coords) / p.axes())
}

func (p *Pool) wordsAsShapes() int { return len(p.shapes) + len(p.coords)/p.axes()*shape.Len(p.axes()) }

func (p *Pool) checkSize() error {
	words := len(p.coords) + len(p.weights)
	if len(p.shapes) > 0 {
		words = p.wordsAsShapes()
	}
	if record.StatisticsWords(p.axes())+words > (codec.MaxBytes-codec.HeaderBytes)/record.WordBytes {
		return fmt.Errorf("too many samples to keep: an object may take %d bytes", codec.MaxBytes)
	}
	return nil
}

// room is how many words the parts would take.
func (p *Pool) room() int {
	h := record.Header{Space: p.header.Space, Kind: record.Parts, Items: uint32(p.mostParts())}
	return h.BodyWords()
}

// mostParts is what the default's accuracy calls for. A volume needs more parts
// than an area, and overlapping shapes need more than samples do.
func (p *Pool) mostParts() int {
	parts := 16
	if p.header.Space.Dims() > 2 {
		parts *= 2
	}
	if p.header.FromShapes {
		parts *= 4
	}
	return parts
}

// Finish returns the pooled object, or the zero Record if nothing had any weight, and
// empties the pool.
func (p *Pool) Finish() record.Record {
	r := p.record()
	*p = Pool{Keep: p.Keep, coords: p.coords[:0]}
	return r
}

func (p *Pool) record() record.Record {
	in, count := p.header.Space, p.header.Count
	switch {
	case p.summary != nil:
	case len(p.coords) == 0 && len(p.shapes) == 0:
		return record.Record{}
	case len(p.shapes) == 0 && (p.Keep || p.mergeRepeats()):
		return record.OfSamples(in, count, p.coords, p.pendingWeights(), false)
	case len(p.shapes) > 0 && (p.Keep || p.wordsAsShapes() <= p.room()):
		weights := p.pendingWeights()
		for i, position := range slices.Collect(slices.Chunk(p.coords, p.axes())) {
			p.appendShape(shape.New(shape.Gaussian, position), weights[i])
		}
		return record.OfShapes(in, count, p.pendingShapes())
	}
	p.summariseShapes()
	s := p.coverPending()
	whole, origin, pieces := s.Finish(p.coords, p.pendingWeights())
	return record.OfParts(p.header, &record.Summary{
		Whole: whole, Low: s.low, High: s.high, Parts: pieces, Origin: origin, Unit: block.UnitOf(pieces),
	})
}
