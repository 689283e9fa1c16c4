package pool

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/parts"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// A summary is what a Pool no longer holds as samples or shapes. Everything goes both
// into its parts and into its grains.
type summary struct {
	parts        *parts.Summary
	grains       *grain.Collector
	low, high    []float64
	bluntSquares float64 // the sum of the squared weights of the parts that came without detail

	// If the space has heights, everything also goes without them into another pool.
	heights record.Heights
	level   *Pool
}

func (s *summary) clone() *summary {
	twin := *s
	twin.parts, twin.grains = s.parts.Clone(), s.grains.Clone()
	twin.low, twin.high = slices.Clone(s.low), slices.Clone(s.high)
	if s.level != nil {
		twin.level = s.level.Clone()
	}
	return &twin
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
		p.summary = &summary{
			parts:  parts.NewSummary(origin, p.space.Dims()),
			grains: grain.NewCollector(p.space.Tag),
			low:    box[:len(origin)],
			high:   box[len(origin):],
		}
		record.EmptyBox(p.summary.low, p.summary.high)
		if p.space.Heights {
			p.summary.level = &Pool{space: p.space.Geometry.Space(false)}
		}
	}
	p.summary.parts.Overlapping = p.header.FromShapes
	p.summary.grains.Room = p.detailBytes(parts.Usual(p.space.Dims(), p.header.FromShapes))
	return p.summary
}

var batches = sync.Pool{New: func() any { return new(moments.Batch) }}

// takePending hands over the pending samples and shapes as a batch, and does all for them
// that the summary needs but their parts and grains. The batch must go back to batches
// before anything more is added.
func (p *Pool) takePending() *moments.Batch {
	batch := batches.Get().(*moments.Batch)
	batch.Pieces.Reset(p.axes(), 0)
	if p.shapeCount > 0 {
		p.takeShapes(&batch.Pieces)
	}
	batch.Coords, batch.Weights = p.coords, p.pendingWeights()
	if len(p.coords) > 0 {
		p.takeSamples(batch.Coords, batch.Weights)
	}
	batch.Origin = p.summary.parts.Origin()
	p.coords, p.weights, p.shapes, p.shapeCount = p.coords[:0], nil, p.shapes[:0], 0
	return batch
}

func (p *Pool) summarisePending() {
	batch := p.takePending()
	defer batches.Put(batch)
	p.summary.grains.AddBatch(batch)
	p.summary.parts.AddBatch(batch)
}

func (p *Pool) takeSamples(coords, weights []float64) {
	axes := p.axes()
	var room [moments.MaxDims]float64
	origin := room[:axes]
	for k := 0; k < axes && p.summary == nil; k++ {
		origin[k] = divide.Middle(coords[k:], axes)
	}
	s := p.summarise(origin)
	for k := range axes {
		low, high := kd.Points{Dims: axes, Coords: coords}.Range(k)
		s.low[k], s.high[k] = min(s.low[k], low), max(s.high[k], high)
	}
	if s.level == nil {
		return
	}
	s.heights.AddSamples(p.space.Tag, coords, weights)
	levelling, foot := p.space.MapTo(s.level.space), make([]float64, axes)
	for i, weight := range weights {
		levelling.Position(foot, coords[i*axes:][:axes])
		s.level.header.Count++
		_ = s.level.AddSample(weight, foot) // only a pool that keeps its samples can be full
	}
}

// takeShapes cuts the pending shapes into cells, more for those of more weight and size.
func (p *Pool) takeShapes(cells *moments.List) {
	list := p.pendingShapes()
	s, whole := p.summarise(list.At(0).Center()), moments.New(list.Dims)
	origin := s.parts.Origin()
	var weight, sizes float64
	for i := range list.Len() {
		member := list.At(i)
		p.header.Blur = max(p.header.Blur, member.Cover(s.low, s.high))
		member.Moments(whole, origin)
		s.parts.AddWhole(whole, origin, member.Weight())
		weight, sizes = weight+member.Weight(), sizes+member.Weight()*math.Sqrt(member.Trace())
	}
	for i := range list.Len() {
		member := list.At(i)
		size := math.Sqrt(member.Trace()) / (sizes/weight + math.SmallestNonzeroFloat64)
		share := size * member.Weight() / s.parts.Weight()
		member.AppendCells(cells, origin, p.cellsFor(share), member.Weight())
	}
	if s.level != nil {
		s.heights.AddShapes(p.space.Tag, list)
		s.level.addLevelled(list, p.space.MapTo(s.level.space))
	}
}

// AddSummary is part of record.Sink.
func (p *Pool) AddSummary(r record.Record, weight float64) error {
	pieces, origin := r.Parts()
	s, whole := p.summarise(origin), weight*r.Moments().Weight()
	s.cover(r.Box())
	p.header.Blur = max(p.header.Blur, r.Blur())
	s.parts.AddParts(r.Moments(), moments.Origin(p.axes()), whole, pieces, origin)
	if detail := r.Detail(); detail.Valid() {
		s.grains.AddDetail(&detail, whole)
	} else {
		s.addBlunt(pieces, origin, whole)
	}
	if s.level == nil {
		return nil
	}
	s.heights.Add(whole, r.Site().Height, r.Site().HeightVariance)
	return s.level.AddRecord(r.Level(), weight)
}

// addBlunt makes grains of parts that have no detail. Each is cut as if it were a
// Gaussian, because one round grain would lose its shape.
func (s *summary) addBlunt(pieces moments.List, origin []float64, weight float64) {
	const cellsEach = 9
	var cells moments.List
	for i := range pieces.Len() {
		part := pieces.At(i)
		cells.Reset(pieces.Dims, 0)
		like := shape.GaussianLike(part, origin)
		like.AppendCells(&cells, moments.Origin(pieces.Dims), cellsEach, weight*part.Weight())
		for j := range cells.Len() {
			cell := cells.At(j)
			s.grains.Add(cell.Weight(), cell.Trace(), cell.Mean())
		}
		if part.Trace() > 0 {
			s.bluntSquares += weight * part.Weight() * weight * part.Weight()
		}
	}
}

// AddCell adds count samples of which only the moments and a box are known.
func (p *Pool) AddCell(count int64, cell moments.Moments, low, high []float64) error {
	in, origin := space.OfDims(cell.Dims), moments.Origin(cell.Dims)
	if err := cmp.Or(checkWeight(cell.Weight()), p.enter(in)); err != nil {
		return err
	}
	if cell.Trace() == 0 { // which is one sample, repeated
		if err := p.Add(in, cell.Weight(), cell.Mean()); err != nil {
			return err
		}
		p.header.Count += count - 1
		return nil
	}
	if p.Keep {
		return errSamplesGone
	}
	if in.MapTo(p.space) != nil {
		return errors.New("a cell in real units cannot be scaled")
	}
	p.header.Count += count
	s := p.summarise(cell.Mean())
	s.cover(low, high)
	part := moments.List{Dims: cell.Dims, Values: slices.Clone(cell.Values)}
	part.At(0).SetWeight(1)
	s.parts.AddParts(cell, origin, cell.Weight(), part, origin)
	s.addBlunt(part, origin, cell.Weight())
	return nil
}

// addLevelled adds shapes without their heights. A box that is tilted casts no box for a
// shadow, and goes as the Gaussian of its covariance.
func (p *Pool) addLevelled(list shape.List, levelling space.Map) {
	image, m := shape.New(shape.Gaussian, list.At(0).Center()), moments.New(list.Dims)
	p.header.FromShapes = true
	for i := range list.Len() {
		if image.SetMapped(list.At(i), levelling) != nil {
			list.At(i).Moments(m, moments.Origin(list.Dims))
			_ = image.SetMapped(shape.GaussianLike(m, moments.Origin(list.Dims)), levelling) // a Gaussian has an image
		}
		_ = p.AddShapes(shape.List(image), 1) // only a pool that keeps its shapes can be full
	}
}

func (p *Pool) finishSummary() record.Record {
	const fewestBluntParts = 40
	batch := p.takePending()
	defer batches.Put(batch)
	s := p.summarise(batch.Origin)
	batch.Origin = slices.Clone(batch.Origin) // which finishing the parts moves
	made := record.Summary{Low: s.low, High: s.high, Heights: s.heights}
	made.Whole, made.Origin, made.Parts = s.parts.Finish(batch)
	made.Unit = block.UnitOf(made.Parts)
	// Grains that came from a few large parts would say less than the parts do.
	total := made.Whole.Weight()
	if s.bluntSquares/total/total < 1.0/fewestBluntParts {
		s.grains.Room = p.detailBytes(made.Parts.Len())
		anchor := grain.Anchor{Tag: p.space.Tag, Origin: made.Origin, Unit: made.Unit}
		made.Detail = s.grains.Finish(batch, total, anchor)
	}
	if s.level != nil {
		s.level.header.Count = p.header.Count
		made.Level = s.level.Finish()
	}
	return record.OfParts(p.space, p.header, &made)
}
