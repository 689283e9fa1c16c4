package record

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

// The body of samples is each axis of every sample, and then the weights if they differ.
type samples struct{}

// RunLen is the size of the leaves of the k-d tree in whose order samples are
// kept, so that each aligned run of this many is compact.
const RunLen = 64

var unitWeights = slices.Repeat([]float64{1}, 4096)

// Ones returns n weights of 1, which must not be changed.
func Ones(n int) []float64 {
	if n <= len(unitWeights) {
		return unitWeights[:n]
	}
	return slices.Repeat([]float64{1}, n)
}

// Point returns the certain point at a position.
func Point(in space.Space, position []float64) Record {
	r := NewIn(in, Header{Kind: Samples, Items: 1, Count: 1})
	copy(r.Body(), position)
	r.DescribePoint()
	return r
}

// DescribePoint works out all of a point that follows from its body.
func (r Record) DescribePoint() {
	m, position := r.Moments(), r.Body()
	clear(m.Values)
	m.SetWeight(1)
	low, high := r.Box()
	for _, place := range [...][]float64{m.Mean(), low, high} {
		copy(place, position)
	}
	if r.Tag().Heights {
		var heights Heights
		heights.AddSamples(r.Tag(), position, Ones(1))
		heights.store(r)
	}
}

// IsPoint reports whether the object is a certain point.
func (r Record) IsPoint() bool { return r.Kind() == Samples && r.Len() == 1 }

// OfSamples returns an object that keeps some samples, whose coordinates lie one after
// another. Unless they are in the order of a record already, it reorders coords.
func OfSamples(in space.Space, count int64, coords, weights []float64, ordered bool) Record {
	axes, n := int(in.Axes), len(weights)
	weighted := slices.Min(weights) != slices.Max(weights)
	r := NewIn(in, Header{Kind: Samples, Items: uint32(n), Count: count, Weighted: weighted})
	if in.Heights {
		var heights Heights
		heights.AddSamples(in.Tag, coords, weights)
		heights.store(r)
	}
	points := kd.NewPoints(axes, coords)
	r.Moments().SetSamples(coords, weights, points.Rows, moments.Origin(axes))
	if !ordered {
		arrange(points)
	}

	low, high := r.Box()
	body := r.Body()
	for k := range axes {
		column := body[k*n:][:n]
		for i := range column {
			column[i] = coords[i*axes+k]
		}
		low[k], high[k] = kernel.Range(column)
	}
	if weighted {
		_, exponent := math.Frexp(r.Moments().Weight())
		for i, row := range points.Rows {
			body[axes*n+i] = math.Ldexp(weights[row], -exponent)
		}
	}
	return r
}

func arrange(points kd.Points) {
	n := len(points.Rows)
	if n <= RunLen {
		return
	}
	axis, _ := points.Widest(points.Dims)
	half := kd.Half(n, RunLen)
	points.Select(axis, half)
	arrange(points.Slice(0, half))
	arrange(points.Slice(half, n))
}

// Run returns up to length samples, starting at from. Their weights are in proportion
// to the true ones: see SampleWeight.
func (r Record) Run(from, length int) kernel.Samples {
	n, body := r.Len(), r.Body()
	to := min(from+length, n)
	run := kernel.Samples{Coords: body[from : n*r.Axes()], Weights: Ones(to - from), Stride: n, Even: true}
	if r.Header().Weighted {
		run.Weights, run.Even = body[n*r.Axes():][from:to], false
	}
	return run
}

// Sample copies the coordinates of sample i to position.
func (r Record) Sample(i int, position []float64) {
	n, body := r.Len(), r.Body()
	for k := range position {
		position[k] = body[k*n+i]
	}
}

// SampleWeight is the weight of sample i. Unequal weights are kept divided by
// a power of two near their total, so that their products cannot underflow.
func (r Record) SampleWeight(i int) float64 {
	total := r.Moments().Weight()
	if !r.Header().Weighted {
		return total / float64(r.Len())
	}
	_, exponent := math.Frexp(total)
	return math.Ldexp(r.Body()[r.Len()*r.Axes()+i], exponent)
}

// SetMoments replaces the moments of a record that is being made by others that are
// nearly the same.
func (r Record) SetMoments(m moments.Moments) {
	if r.Header().Weighted {
		_, before := math.Frexp(r.Moments().Weight())
		_, after := math.Frexp(m.Weight())
		weights := r.Run(0, r.Len()).Weights
		for i := range weights {
			weights[i] = math.Ldexp(weights[i], before-after)
		}
	}
	copy(r.Moments().Values, m.Values)
}

func (samples) noun(h *Header) string {
	if h.Count > 1 {
		return "samples"
	}
	return "point"
}

func (samples) itemWords(axes, items int, weighted bool) int {
	if weighted {
		return items * (axes + 1)
	}
	return items * axes
}

func (samples) mapped(r Record, to space.Space, m space.Map) (Record, error) {
	coords, weights := make([]float64, r.Len()*int(to.Axes)), make([]float64, r.Len())
	position := make([]float64, r.Axes())
	for i := range weights {
		r.Sample(i, position)
		m.Position(coords[i*int(to.Axes):][:to.Axes], position)
		weights[i] = r.SampleWeight(i)
	}
	return OfSamples(to, r.Header().Count, coords, weights, true), nil
}

// Samples blur a partner if they are many and even. Their softness is then half the
// squared distance of a close pair among a few, which strays do not inflate as they do the trace.
func (samples) softness(r Record) float64 {
	const fewest, pairs = 16, 7
	n := r.Len()
	if n < fewest {
		return 0
	}
	run := r.Run(0, n)
	if r.Header().Weighted && slices.Max(run.Weights)*fewest > floats.Sum(run.Weights) {
		return 0
	}
	var squares [pairs]float64
	for i := range squares {
		first := i * n / pairs
		squares[i] = kernel.Squared(&run, first, &run, (first+n/3)%n, r.Axes())
	}
	slices.Sort(squares[:])
	return squares[2] / 2
}

func (samples) pourInto(r Record, sink Sink, weight float64) error {
	position := r.Body() // which for one sample is its position
	if r.Len() > 1 {
		position = make([]float64, r.Axes())
	}
	for i := range r.Len() {
		if r.Len() > 1 {
			r.Sample(i, position)
		}
		if err := sink.AddSample(weight*r.SampleWeight(i), position[:r.Axes()]); err != nil {
			return err
		}
	}
	return nil
}

func (samples) members(r Record) members {
	m := members{weights: make([]float64, r.Len()), balls: make([]float64, r.Len()*(1+r.Axes()))}
	for i := range m.weights {
		m.weights[i] = r.SampleWeight(i)
		r.Sample(i, m.balls[i*(1+r.Axes())+1:][:r.Axes()])
	}
	return m
}

func (samples) present(r Record, source *BlockSource) {
	axes, run := r.Axes(), r.Run(0, 1)
	source.samples, source.cut = r, source.cut[:0]
	source.origin = source.origin[:0]
	for k := range axes {
		source.origin = append(source.origin, divide.Middle(run.Coords[k*run.Stride:][:run.Stride], 1))
	}
	source.data = append(source.data[:0], make([]float32, block.Len(axes))...)
	source.blocks = append(source.blocks[:0], block.Block{Origin: source.origin, Data: source.data})
}

func (samples) sift(r Record, into *Sieve) {
	for i := range r.Len() {
		r.Sample(i, into.piece.Mean())
		into.add(r.SampleWeight(i)/r.Moments().Weight(), 0, into.piece.Mean())
	}
}

// packSamples fills a block, whose Origin is set, with the samples that start at from.
func (r Record) packSamples(from int, b *block.Block) {
	run := r.Run(from, block.Size)
	b.Parts = len(run.Weights)
	extent := 0.0
	for k, origin := range b.Origin {
		axis := run.Coords[k*run.Stride:][:b.Parts]
		extent = max(extent, math.Abs(slices.Min(axis)-origin), math.Abs(slices.Max(axis)-origin))
	}
	b.Unit = block.UnitFor(extent)
	clear(b.Data[:(1+len(b.Origin))*block.Size])
	total := r.Moments().Weight()
	for i := range b.Parts {
		b.Data[i] = float32(r.SampleWeight(from+i) / total)
		if b.Unit > 0 {
			for k, origin := range b.Origin {
				b.Data[(1+k)*block.Size+i] = float32((run.Coords[k*run.Stride+i] - origin) / b.Unit)
			}
		}
	}
}
