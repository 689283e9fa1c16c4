// Package pool gathers samples and objects into one record, in bounded memory.
package pool

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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

	space      space.Space // has no axes while the pool is empty
	header     record.Header
	coords     []float64 // of the samples not yet summarised, one after another
	weights    []float64 // nil while every weight is 1
	shapes     []byte    // not yet summarised, as package codec stores them
	shapeCount int
	summary    *summary
	mapped     []float64 // scratch space for one position
}

var errSamplesGone = errors.New("the object is a summary, whose samples are gone; build it with its samples kept")

func (p *Pool) axes() int { return int(p.space.Axes) }

func (p *Pool) isEmpty() bool { return p.summary == nil && len(p.coords) == 0 && p.shapeCount == 0 }

// Start puts a pool that has no space yet into one, whose memory it shares.
func (p *Pool) Start(in space.Space) {
	if p.space.Axes == 0 {
		p.space = in
	}
}

// enter brings the pool, and all that it holds, into the space where its own meets another.
func (p *Pool) enter(in space.Space) error {
	if p.space.Axes == 0 {
		p.space = in.Clone()
	}
	if in == p.space {
		return nil
	}
	common, err := space.Meet(p.space, in)
	if err != nil || common == p.space {
		return err
	}
	if p.space.MapTo(common) == nil || p.isEmpty() {
		p.space = common.Clone()
		return nil
	}
	return p.move(common.Clone())
}

// move maps what the pool holds into another space. If that fails, it stays where it is.
func (p *Pool) move(to space.Space) error {
	held := p.Finish()
	moved, err := held.In(to)
	if err != nil {
		return errors.Join(err, p.AddRecord(held, 1))
	}
	return p.AddRecord(moved, 1)
}

// Add adds a sample. One of weight 0 is left out.
func (p *Pool) Add(in space.Space, weight float64, position []float64) error {
	if err := checkWeight(weight); err != nil {
		return err
	}
	if in != p.space {
		if err := p.enter(in); err != nil {
			return err
		}
	}
	if weight == 0 {
		return nil
	}
	if m := in.MapTo(p.space); m != nil {
		p.mapped = append(p.mapped[:0], position...)
		m.Position(p.mapped, p.mapped)
		if err := space.CheckCoords(p.mapped); err != nil {
			return fmt.Errorf("once scaled, %w", err)
		}
		position = p.mapped
	}
	p.header.Count++
	return p.AddSample(weight, position)
}

// AddPlain adds the first of some samples of weight 1 in real units and a flat space, for as long
// as that takes no more than storing them. It returns how many of coords it took.
func (p *Pool) AddPlain(coords []float64, dims int) (taken int) {
	if p.axes() != dims || p.space.Curved() || p.weights != nil {
		return 0
	}
	from := len(p.coords)
	taken = max(min(len(coords), limit(dims)-from-1), 0) / dims * dims
	p.coords = append(p.coords, coords[:taken]...)
	added := p.coords[from:]
	inRange := surelyInRange(added)
	if p.space.Units == space.Scaled {
		for k, scale := range p.space.Scales() {
			for i := k; i < taken; i += dims {
				added[i] *= scale
			}
		}
		inRange = inRange && surelyInRange(added)
	}
	if !inRange {
		taken = 0 // so that Add looks at each
	}
	p.coords = p.coords[:from+taken]
	p.header.Count += int64(taken / dims)
	return taken
}

func surelyInRange(coords []float64) bool {
	return floats.Dot(coords, coords) < space.MaxMagnitude*space.MaxMagnitude
}

// limit is how many coordinates are summarised at a time. It is above the number
// that a pool would keep.
func limit(axes int) int { return max(1024, 32*axes) * axes }

// AddRecord adds everything in an object, with its own weights multiplied by weight.
func (p *Pool) AddRecord(r record.Record, weight float64) error {
	if err := checkWeight(weight); err != nil {
		return err
	}
	whole, count := weight*r.Moments().Weight(), r.Header().Count
	switch {
	case whole == 0 && p.space.Axes == 0:
		return nil
	case whole == 0:
		_, err := space.Meet(p.space, r.Space())
		return err
	case whole > space.MaxMagnitude*space.MaxMagnitude || count > math.MaxInt64-p.header.Count:
		return errors.New("the pooled weight or count is too large")
	case r.Kind() == record.Parts && p.Keep:
		return errSamplesGone
	}
	if err := p.enter(r.Space()); err != nil {
		return err
	}
	r, err := r.In(p.space)
	if err != nil {
		return err
	}
	p.header.Count += count
	p.header.FromShapes = p.header.FromShapes || r.Header().FromShapes
	return r.PourInto(p, weight)
}

func checkWeight(weight float64) error {
	if !(0 <= weight && weight <= space.MaxMagnitude) {
		return fmt.Errorf("weight is %v; want a number from 0 to %g", weight, space.MaxMagnitude)
	}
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
	case len(p.coords) < limit(len(position)):
		return nil
	case p.Keep:
		return p.checkSize()
	case p.summary == nil && p.shapeCount == 0 && p.mergeRepeats():
		return nil
	}
	p.summarisePending()
	return nil
}

// AddShapes is part of record.Sink.
func (p *Pool) AddShapes(list shape.List, weight float64) error {
	var weighted shape.Shape
	for i := range list.Len() {
		s := list.At(i)
		if weight != 1 {
			weighted = shape.Shape{Dims: s.Dims, Values: append(weighted.Values[:0], s.Values...)}
			weighted.SetWeight(weight * s.Weight())
			s = weighted
		}
		p.appendShape(s)
	}
	switch {
	case p.Keep:
		return p.checkSize()
	case p.shapeCount >= shapesAtATime:
		p.summarisePending()
	}
	return nil
}

func (p *Pool) appendShape(s shape.Shape) {
	if s.Weight() > 0 {
		p.shapes = codec.AppendShape(p.shapes, p.space.Tag, s)
		p.shapeCount++
	}
}

func (p *Pool) pendingShapes() shape.List {
	list := shape.List{Dims: p.axes(), Values: make([]float64, p.shapeCount*shape.Len(p.axes()))}
	codec.ReadShapes(p.shapes, p.space.Tag, list)
	return list
}

func (p *Pool) pendingSamples() int { return len(p.coords) / p.axes() }

func (p *Pool) pendingWeights() []float64 {
	if p.weights != nil {
		return p.weights
	}
	return record.Ones(p.pendingSamples())
}

func (p *Pool) checkSize() error {
	const rest = 64 << 10 // more than any object's header, moments and box
	words := len(p.coords) + len(p.weights)
	if p.shapeCount > 0 {
		words = (p.shapeCount + p.pendingSamples()) * shape.Len(p.axes())
	}
	if words > (codec.MaxBytes-rest)/record.WordBytes {
		return fmt.Errorf("too many samples to keep: an object may take %d bytes", codec.MaxBytes)
	}
	return nil
}

// Clone returns a pool that holds the same, and carries on by itself.
func (p *Pool) Clone() *Pool {
	twin := *p
	twin.coords, twin.weights, twin.shapes = slices.Clone(p.coords), slices.Clone(p.weights), slices.Clone(p.shapes)
	twin.mapped = nil
	if p.summary != nil {
		twin.summary = p.summary.clone()
	}
	return &twin
}

// Finish returns the pooled object, or the zero Record if nothing had any weight, and
// empties the pool.
func (p *Pool) Finish() record.Record {
	r := p.record()
	*p = Pool{Keep: p.Keep, coords: p.coords[:0]}
	return r
}

func (p *Pool) record() record.Record {
	switch {
	case p.isEmpty():
		return record.Record{}
	case p.summary != nil:
	case p.shapeCount == 0 && (p.Keep || p.mergeRepeats()):
		return record.OfSamples(p.space, p.header.Count, p.coords, p.pendingWeights(), false)
	case p.shapeCount > 0 && (p.Keep || p.fewShapes()):
		for i, weight := range p.pendingWeights() {
			point := shape.New(shape.Gaussian, p.coords[i*p.axes():][:p.axes()])
			point.SetWeight(weight)
			p.appendShape(point)
		}
		return record.OfShapes(p.space, p.header.Count, p.pendingShapes())
	}
	return p.finishSummary()
}
