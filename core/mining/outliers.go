package mining

import (
	"cmp"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/law"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/search"
)

// An Outlier is how alone one object is.
type Outlier struct {
	Row       int32
	Neighbors float64 // the expected number of others within the radius
	Prob      float64 // that there are fewer than k
}

// Outliers yields an Outlier for every object, by row. Prob is 0 without wantProb.
//
// An object's distances to the others all depend on where it is. Given that,
// they are independent, so Prob is the mean over its positions of a
// Poisson–binomial tail.
func Outliers(
	ctx context.Context, ix *search.Index, radius float64, k int, wantProb bool,
) iter.Seq2[[]Outlier, error] {
	c, err := distance.NewCriterion(radius, negligible, distance.Auto)
	if err != nil {
		return parallel.Failed[[]Outlier](err)
	}
	const rowsPerTask = 16
	tasks := parallel.Spans(len(inner(ix).Objects()), rowsPerTask)
	return parallel.Ordered(ctx, tasks, func() parallel.Worker[parallel.Span, []Outlier] {
		n := &neighborhood{index: inner(ix), reach: tree.ReachOf(&c), radius: radius, k: k}
		n.tester = tree.Tester{Criterion: &c, WantProb: true}
		return func(ctx context.Context, span parallel.Span) (outliers []Outlier, err error) {
			n.tester.Pair.Context, n.blurred.Context = ctx, ctx
			for row := int32(span.From); int(row) < span.To; row++ {
				outlier := Outlier{Row: row}
				outlier.Neighbors, err = n.gather(row)
				if err != nil {
					return nil, err
				}
				if wantProb {
					outlier.Prob = n.fewer(row, outlier.Neighbors)
				}
				outliers = append(outliers, outlier)
			}
			return outliers, nil
		}
	})
}

// A neighborhood is the possible neighbours of one object at a time.
type neighborhood struct {
	index  *tree.Index
	reach  bound.Reach
	radius float64
	k      int

	tester    tree.Tester
	blurred   law.Distribution // for positions that are averaged over
	rows      []int32
	neighbors []search.Hit // likeliest first
	needed    int          // of those, once the all but certain ones are left out
	counts    []float64
}

// gather finds the neighbours and returns their expected number.
func (n *neighborhood) gather(row int32) (expected float64, err error) {
	queries, err := n.index.Queries(n.tester.Pair.Context, n.index.Objects()[row], distance.Auto)
	if err != nil {
		return 0, err
	}
	n.rows = tree.Candidates(queries, &n.reach, n.rows[:0])
	n.rows = slices.DeleteFunc(n.rows, func(other int32) bool { return other == row })
	n.neighbors = n.neighbors[:0]
	err = n.tester.Test(queries, n.rows, func(row int32, prob float64) {
		n.neighbors = append(n.neighbors, search.Hit{Row: row, Value: prob})
		expected += prob
	})
	return expected, err
}

// tolerance is the error in probability that any one shortcut may make.
const tolerance = 1e-3

// fewer is the probability of fewer than k neighbours.
func (n *neighborhood) fewer(row int32, expected float64) float64 {
	if len(n.neighbors) < n.k {
		return 1
	}
	slices.SortFunc(n.neighbors, func(a, b search.Hit) int {
		return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Row, b.Row))
	})
	// Markov's inequality, on the neighbours that are there and on the likeliest that are not.
	low, high, missing := max(0, 1-expected/float64(n.k)), 1.0, 0.0
	for i, neighbor := range n.neighbors {
		missing += 1 - neighbor.Value
		if i+1 >= n.k {
			high = min(high, missing/float64(i+2-n.k))
		}
	}
	if high-low < tolerance {
		return (low + high) / 2
	}
	n.keepDoubtful()
	return min(max(n.overPositions(row), low), high)
}

// keepDoubtful leaves out the neighbours that are all but impossible or all but certain.
func (n *neighborhood) keepDoubtful() {
	dropped := 0.0
	for len(n.neighbors) > 0 {
		last := len(n.neighbors) - 1
		dropped += n.neighbors[last].Value
		if dropped > tolerance {
			break
		}
		n.neighbors = n.neighbors[:last]
	}
	n.needed = n.k
	doubt := 0.0
	for len(n.neighbors) > 0 && n.needed > 1 {
		doubt += 1 - n.neighbors[0].Value
		if doubt > tolerance {
			break
		}
		n.neighbors = n.neighbors[1:]
		n.needed--
	}
}

// overPositions averages fewerAt: over every sample if they are few, and else
// over randomly shifted lattices until those agree.
func (n *neighborhood) overPositions(row int32) (mean float64) {
	const latticeSize, fewestLattices, mostLattices, allowed = 64, 6, 256, 0.0025
	o := record.Record(n.index.Objects()[row])
	position := make([]float64, o.Axes())
	n.blurred.Softness = o.Softness()
	if o.Kind() == record.Samples && o.Len() <= latticeSize*fewestLattices {
		for i := range o.Len() {
			o.Sample(i, position)
			mean += o.SampleWeight(i) / o.Moments().Weight() * n.fewerAt(record.Point(o.Space(), position))
		}
		return mean
	}
	sampler, rng := record.NewSampler(o), rand.New(rand.NewPCG(2, uint64(row)))
	coordinates, squares := make([]float64, len(position)), 0.0
	for count := 1.0; ; count++ {
		for k := range coordinates {
			coordinates[k] = rng.Float64()
		}
		estimate, shift := 0.0, rng.Float64()
		for i := range latticeSize {
			axis := -1
			sampler.Draw(position, (float64(i)+shift)/latticeSize, func() float64 {
				axis++
				_, coordinates[axis] = math.Modf(coordinates[axis] + latticeSteps[axis])
				return coordinates[axis]
			})
			estimate += n.fewerAt(record.Point(o.Space(), position)) / latticeSize
		}
		squares += (estimate - mean) * (estimate - mean) * (count - 1) / count
		mean += (estimate - mean) / count
		unanimous := count >= 2 && min(mean, 1-mean) < tolerance
		if unanimous || count >= fewestLattices && squares <= allowed*allowed*count*(count-1) || count == mostLattices {
			return mean
		}
	}
}

// latticeSteps are the square roots of the primes, whose multiples fill a cube evenly.
var latticeSteps = func() (steps [moments.MaxDims]float64) {
	for n, found := 2, 0; found < len(steps); n++ {
		divisor := 2
		for n%divisor != 0 {
			divisor++
		}
		if divisor == n {
			steps[found], found = math.Sqrt(float64(n)), found+1
		}
	}
	return steps
}()

// fewerAt is the probability that a certain point has fewer than k neighbours.
func (n *neighborhood) fewerAt(point record.Record) float64 {
	// counts[i] is the probability of exactly i among the neighbours that are in doubt.
	n.counts = append(n.counts[:0], 1)
	counts, needed, fewer := n.counts, n.needed, 1.0
	pair := &n.blurred
	for _, neighbor := range n.neighbors {
		if fewer < tolerance || pair.Context.Err() != nil {
			break
		}
		if err := pair.Set(point, record.Record(n.index.Objects()[neighbor.Row])); err != nil {
			break // which cannot be, as gather has paired the same spaces
		}
		switch p := pair.Tail(pair.Limit(n.radius), law.Below); p {
		case 0:
		case 1:
			needed--
		default:
			counts = append(counts, 0)
			for i := len(counts) - 1; i > 0; i-- {
				counts[i] += p * (counts[i-1] - counts[i])
			}
			counts[0] *= 1 - p
		}
		if len(counts) > needed {
			fewer, counts = fewer-counts[needed], counts[:needed]
		}
	}
	n.counts = counts
	return max(fewer, 0)
}
