package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"example.com/nearish/cmd/internal/generate"
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A probe is two objects and the exact probability at some radii.
type probe struct {
	a, b         specimen
	radii, exact []float64
}

// pointsEach is how many points an object is tried against.
const pointsEach = 4

// Check measures every method against the exact answer, on up to pairs objects that keep
// their samples. One table has each with its nearest neighbour, and another with points near
// its own samples. The radii run from the 1st to the 99th percentile of a pair's distance.
func Check(ctx context.Context, objects []object.Object, pairs int) ([]Table, error) {
	if len(objects) < 2 {
		return nil, fmt.Errorf("a check needs at least 2 objects, and there are %d", len(objects))
	}
	tested := min(pairs, len(objects))
	neighbours, points := make([]probe, tested), make([]probe, tested*pointsEach)
	err := parallel.Each(ctx, tested, 1, func() func(int) error {
		return func(i int) error {
			at := i * len(objects) / tested
			if err := neighbours[i].setNeighbours(ctx, objects, at); err != nil {
				return err
			}
			return setPoints(ctx, points[i*pointsEach:][:pointsEach], neighbours[i].a, generate.NewRand(uint64(at)))
		}
	})
	if err != nil {
		return nil, err
	}
	title := fmt.Sprintf("Error in probability against the exact answer, on %d of %d objects", tested, len(objects))
	betweenObjects, err := measure(ctx, title+" and their nearest neighbours", neighbours)
	if err != nil {
		return nil, err
	}
	againstPoints, err := measure(ctx, title+" and points near their own samples", points)
	return []Table{betweenObjects, againstPoints}, err
}

func measure(ctx context.Context, title string, probes []probe) (table Table, err error) {
	table = Table{Title: title, Columns: []string{"method", "mean error", "worst error", "µs per probability"}}
	for _, method := range distance.Methods() {
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			break
		}
		var sum, worst, count float64
		pair := distance.Pair{Context: ctx}
		elapsed := microseconds(func() {
			sum, worst, count = 0, 0, 0
			for _, p := range probes {
				for i, r := range p.radii {
					err = pair.Set(p.a.objectFor(method), p.b.objectFor(method), method)
					if err != nil {
						return
					}
					miss := math.Abs(pair.Within(r) - p.exact[i])
					sum += miss
					worst = max(worst, miss)
					count++
				}
			}
		})
		table.add(method.String(), significant(sum/count), significant(worst), significant(elapsed/count))
	}
	return table, cmp.Or(err, ctx.Err())
}

func (p *probe) setNeighbours(ctx context.Context, objects []object.Object, at int) error {
	nearest, least := 0, math.Inf(1)
	for i, other := range objects {
		mean, _, err := distance.MeanVariance(objects[at], other)
		if err != nil {
			return err
		}
		// The mean squared distance is that between the centres plus both squared spreads.
		// So but for a constant, this is the squared distance between the centres.
		gap := mean - other.Spread()*other.Spread()
		if i != at && gap < least {
			nearest, least = i, gap
		}
	}
	a, errA := summarise(objects[at])
	b, errB := summarise(objects[nearest])
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	return p.set(ctx, a, b)
}

func setPoints(ctx context.Context, probes []probe, of specimen, rng *rand.Rand) error {
	samples, err := samplesOf(of.kept)
	if err != nil {
		return err
	}
	for i := range probes {
		point, err := samples.pointNear(rng)
		if err != nil {
			return err
		}
		if err := probes[i].set(ctx, of, specimen{point, point}); err != nil {
			return err
		}
	}
	return nil
}

func (p *probe) set(ctx context.Context, a, b specimen) error {
	p.a, p.b = a, b
	exact := distance.Pair{Context: ctx}
	if err := exact.Set(a.kept, b.kept, distance.Exact); err != nil {
		return err
	}
	// The summaries find the percentiles closely enough, and far sooner.
	rough, err := a.pair(b, distance.Auto)
	if err != nil {
		return err
	}
	for _, percent := range []float64{1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99} {
		r := rough.Radius(percent / 100)
		p.radii = append(p.radii, r)
		p.exact = append(p.exact, exact.Within(r))
	}
	return nil
}
