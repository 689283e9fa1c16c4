package mining

import (
	"math"
	"math/rand/v2"

	"example.com/nearish/core/internal/law"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
)

// overPositions averages fewerAt: over every sample if they are few, and else
// over randomly shifted lattices until those agree.
func (n *neighborhood) overPositions(row int32) (mean float64) {
	const latticeSize, fewestLattices, mostLattices, allowed = 4 * law.SpotsAtOnce, 6, 256, 0.0025
	o := record.Record(n.index.Objects()[row])
	n.spots.Softness = o.Softness()
	if o.Kind() == record.Samples && o.Len() <= latticeSize*fewestLattices {
		return n.average(o, o.Len(), func(i int, position []float64) float64 {
			o.Sample(i, position)
			return o.SampleWeight(i) / o.Moments().Weight()
		})
	}
	sampler, rng := record.NewSampler(o), rand.New(rand.NewPCG(2, uint64(row)))
	coordinates, axis, squares := make([]float64, o.Axes()), 0, 0.0
	next := func() float64 {
		k := axis % len(coordinates)
		_, coordinates[k] = math.Modf(coordinates[k] + latticeSteps[k])
		axis++
		return coordinates[k]
	}
	for count := 1.0; ; count++ {
		for k := range coordinates {
			coordinates[k] = rng.Float64()
		}
		shift := rng.Float64()
		estimate := n.average(o, latticeSize, func(i int, position []float64) float64 {
			sampler.Draw(position, (float64(i)+shift)/latticeSize, next)
			return 1.0 / latticeSize
		})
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

// average weights fewerAt over some positions of an object. place sets one, and returns its weight.
func (n *neighborhood) average(
	o record.Record,
	count int,
	place func(i int, position []float64) float64,
) (mean float64) {
	if len(n.points) == 0 || n.points[0].Space() != o.Space() {
		n.points = n.points[:0]
		for range law.SpotsAtOnce {
			n.points = append(n.points, record.Point(o.Space(), o.Moments().Mean()))
		}
	}
	for first := 0; first < count; first += law.SpotsAtOnce {
		var weights [law.SpotsAtOnce]float64
		points := n.points[:min(law.SpotsAtOnce, count-first)]
		for i, point := range points {
			weights[i] = place(first+i, point.Body())
			point.DescribePoint()
		}
		n.spots.Set(points, n.radius)
		for i, fewer := range n.fewerAt(len(points)) {
			mean += weights[i] * float64(max(fewer, 0))
		}
	}
	return mean
}

// fewerAt is the probability that each of the spots has fewer than k neighbours.
func (n *neighborhood) fewerAt(spots int) (fewer [law.SpotsAtOnce]float32) {
	for i := range spots {
		fewer[i], n.tallies[i] = 1, tally{needed: n.needed, counts: append(n.tallies[i].counts[:0], 1)}
	}
	var probs [law.SpotsAtOnce]float32
	open := uint16(1<<spots - 1)
	for i := 0; i < len(n.neighbors) && open != 0 && n.spots.Context.Err() == nil; i++ {
		if !n.spots.Within(record.Record(n.index.Objects()[n.neighbors[i].row]), open, &probs) {
			continue
		}
		for spot := range spots {
			if open>>spot&1 == 0 {
				continue
			}
			fewer[spot] -= n.tallies[spot].add(probs[spot])
			if fewer[spot] < tolerance {
				open &^= 1 << spot
			}
		}
	}
	return fewer
}

// A tally is the distribution of the number of neighbours so far, as long as they are fewer than needed.
type tally struct {
	needed int
	counts []float32 // the probability of exactly so many, beside those that are certain
}

// add takes one more that is there with some probability, and returns the chance that it has made enough.
func (t *tally) add(p float32) (enough float32) {
	const certain = 1e-6
	switch {
	case p < certain:
		return 0
	case p > 1-certain:
		t.needed--
	default:
		t.counts = append(t.counts, 0)
		counts, before := t.counts, float32(0)
		for i, count := range counts {
			counts[i], before = count+p*(before-count), count
		}
	}
	if len(t.counts) > t.needed {
		enough, t.counts = t.counts[t.needed], t.counts[:t.needed]
	}
	return enough
}
