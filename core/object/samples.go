package object

import (
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
)

// RunLen is the size of the leaves of the k-d tree in whose order samples are
// kept, so that each aligned run of this many is compact.
const RunLen = 64

var unitWeights = slices.Repeat([]float64{1}, 4096)

// ones returns n weights of 1, which must not be changed.
func ones(n int) []float64 {
	if n <= len(unitWeights) {
		return unitWeights[:n]
	}
	return slices.Repeat([]float64{1}, n)
}

// Point returns a certain point.
func Point(coords ...float64) (Object, error) {
	if err := checkCoords(coords); err != nil {
		return Object{}, err
	}
	return header{axes: uint8(len(coords))}.point(coords), nil
}

func (h header) point(coords []float64) Object {
	h.kind, h.items, h.count = Samples, 1, 1
	o := h.allocate()
	o.Moments().SetWeight(1)
	low, high := o.Box()
	for _, place := range [...][]float64{o.Moments().Mean(), low, high, o.body()} {
		copy(place, coords)
	}
	return o.seal()
}

func checkCoords(coords []float64) error {
	if len(coords) < 1 || len(coords) > moments.MaxDims {
		return fmt.Errorf("%d coordinates; want 1 to %d", len(coords), moments.MaxDims)
	}
	for k, x := range coords {
		if !(math.Abs(x) <= MaxMagnitude) {
			return fmt.Errorf("coordinate %d is %v; want a finite number within ±%g", k+1, x, MaxMagnitude)
		}
	}
	return nil
}

// Run returns up to length samples of an object of kind Samples, starting at
// from. Their weights are in proportion to the true ones: see SampleWeight.
func (o Object) Run(from, length int) kernel.Samples {
	n, body := o.Len(), o.body()
	to := min(from+length, n)
	run := kernel.Samples{Coords: body[from : n*o.axes()], Weights: ones(to - from), Stride: n}
	if o.header().flags&flagWeighted != 0 {
		run.Weights = body[n*o.axes():][from:to]
	}
	return run
}

// Sample copies the coordinates of sample i to coords.
func (o Object) Sample(i int, coords []float64) {
	n, body := o.Len(), o.body()
	for k := range coords {
		coords[k] = body[k*n+i]
	}
}

// SampleWeight is the weight of sample i. Unequal weights are stored divided by
// a power of two near their total, so that their products cannot underflow.
func (o Object) SampleWeight(i int) float64 {
	total := o.Moments().Weight()
	if o.header().flags&flagWeighted == 0 {
		return total / float64(o.Len())
	}
	_, exponent := math.Frexp(total)
	return math.Ldexp(o.body()[o.Len()*o.axes()+i], exponent)
}

// samples returns an object that keeps these samples. It may reorder coords.
func (h header) samples(coords, weights []float64, reorder bool) Object {
	axes, n := int(h.axes), len(weights)
	h.kind, h.items, h.flags = Samples, uint32(n), h.flags&spaceFlags
	if slices.Min(weights) != slices.Max(weights) {
		h.flags |= flagWeighted
	}
	o := h.allocate()
	points := kd.NewPoints(axes, coords)
	o.Moments().SetSamples(coords, weights, points.Rows, zeroOrigin[:axes])
	if reorder {
		arrange(points)
	}

	low, high := o.Box()
	body := o.body()
	for k := range axes {
		low[k], high[k] = points.Range(k)
		for i := range n {
			body[k*n+i] = coords[i*axes+k]
		}
	}
	if h.flags&flagWeighted != 0 {
		_, exponent := math.Frexp(o.Moments().Weight())
		for i, row := range points.Rows {
			body[axes*n+i] = math.Ldexp(weights[row], -exponent)
		}
	}
	return o.seal()
}

func arrange(points kd.Points) {
	if n := len(points.Rows); n > RunLen {
		axis, _ := points.Widest(points.Dims)
		half := kd.Half(n, RunLen)
		points.Select(axis, half)
		arrange(points.Slice(0, half))
		arrange(points.Slice(half, n))
	}
}
