package kernel

import "math"

// Samples is a run of weighted samples stored axis by axis: coordinate k of
// sample i is Coords[k*Stride+i].
type Samples struct {
	Coords  []float64
	Weights []float64 // one for each sample in the run
	Stride  int
	Even    bool // whether every weight is 1
}

// A Tally sums the product of the weights over the pairs of samples whose squared distance is within
// a limit, and over those beyond it.
type Tally struct {
	Inside, Outside float64
	// No pair is above Below and yet below Above. They are only set by Bracket.
	Below, Above float64
}

// Count tallies all pairs. Squares are rounded and added axis by axis, so a tie falls as it does in a plain loop.
func Count(a, b *Samples, dims int, limit float64) Tally { return tally(a, b, dims, limit, false) }

// Bracket is Count, and finds the squared distances nearest to the limit too.
func Bracket(a, b *Samples, dims int, limit float64) Tally { return tally(a, b, dims, limit, true) }

func tally(a, b *Samples, dims int, limit float64, brackets bool) Tally {
	const fewPairs = 12 // which are not worth a vector
	args := newCountArgs(a, b, dims)
	args.limit = limit
	switch {
	case len(a.Weights)*len(b.Weights) < fewPairs:
		bracketPortable(&args)
	case brackets:
		bracket(&args)
	case a.Even && b.Even: // so that the sums are exact
		countInside(&args)
		args.outside = float64(len(a.Weights)*len(b.Weights)) - args.inside
	default:
		count(&args)
	}
	return Tally{args.inside, args.outside, args.below, args.above}
}

// SumDistances sums the distance times the product of the weights, over all pairs of samples.
func SumDistances(a, b *Samples, dims int) float64 {
	args := newCountArgs(a, b, dims)
	sumDistances(&args)
	return args.inside
}

type countArgs struct {
	a, aWeights, b, bWeights    []float64
	aStrideBytes, bStride, dims int
	limit                       float64

	inside, outside, below, above float64
}

// newCountArgs gives the longer run to the lanes.
func newCountArgs(a, b *Samples, dims int) countArgs {
	if len(a.Weights) > len(b.Weights) {
		a, b = b, a
	}
	return countArgs{
		a: a.Coords[:(dims-1)*a.Stride+len(a.Weights)], aWeights: a.Weights, aStrideBytes: 8 * a.Stride,
		b: b.Coords[:(dims-1)*b.Stride+len(b.Weights)], bWeights: b.Weights, bStride: b.Stride, dims: dims,
	}
}

// eachRow gives the squared distances from each sample of a to some of b, with the weights of those.
func (c *countArgs) eachRow(visit func(weight float64, squares, weights []float64)) {
	var room [64]float64
	for from := 0; from < len(c.bWeights); from += len(room) {
		squares := room[:min(len(room), len(c.bWeights)-from)]
		for i, weight := range c.aWeights {
			clear(squares)
			for k := range c.dims {
				x := c.a[k*c.aStrideBytes/8+i]
				for j, y := range c.b[k*c.bStride+from:][:len(squares)] {
					squares[j] += float64((x - y) * (x - y)) // the conversion forbids a fused multiply-add
				}
			}
			visit(weight, squares, c.bWeights[from:][:len(squares)])
		}
	}
}

func (c *countArgs) countRow(weight float64, squares, weights []float64) {
	// Masks take the place of a branch that cannot be predicted. The bits of squares sort as they do.
	var inside, outside float64
	limit := int64(math.Float64bits(c.limit))
	for j, square := range squares {
		beyond, bits := uint64((limit-int64(math.Float64bits(square)))>>63), math.Float64bits(weights[j])
		inside += math.Float64frombits(bits &^ beyond)
		outside += math.Float64frombits(bits & beyond)
	}
	c.inside += weight * inside
	c.outside += weight * outside
}

func countPortable(c *countArgs) {
	c.limit = math.Abs(c.limit) // which may be −0
	c.eachRow(c.countRow)
}

func countInsidePortable(c *countArgs) { countPortable(c) }

func bracketPortable(c *countArgs) {
	c.limit, c.above = math.Abs(c.limit), math.Inf(1)
	c.eachRow(func(weight float64, squares, weights []float64) {
		c.countRow(weight, squares, weights)
		for _, square := range squares {
			if square > c.below && square <= c.limit {
				c.below = square
			} else if square < c.above && square > c.limit {
				c.above = square
			}
		}
	})
}

func sumDistancesPortable(c *countArgs) {
	c.eachRow(func(weight float64, squares, weights []float64) {
		row := 0.0
		for j, square := range squares {
			row += weights[j] * math.Sqrt(square)
		}
		c.inside += weight * row
	})
}

// Squared is the squared distance between sample i of a and sample j of b.
func Squared(a *Samples, i int, b *Samples, j, dims int) float64 {
	sum := 0.0
	for k := range dims {
		delta := a.Coords[k*a.Stride+i] - b.Coords[k*b.Stride+j]
		sum += float64(delta * delta) // the conversion forbids a fused multiply-add
	}
	return sum
}
