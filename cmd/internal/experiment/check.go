package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A probe is two neighbouring objects and the exact probability at some radii.
type probe struct {
	a, b         specimen
	radii, exact []float64
}

// Check measures every method against the exact answer, on up to pairs objects
// that keep their samples, each with its nearest neighbour. The radii run from
// the 1st to the 99th percentile of a pair's distance.
func Check(ctx context.Context, objects []object.Object, pairs int) (Table, error) {
	if len(objects) < 2 {
		return Table{}, fmt.Errorf("a check needs at least 2 objects, and there are %d", len(objects))
	}
	probes := make([]probe, min(pairs, len(objects)))
	err := parallel.Each(ctx, len(probes), 1, func() func(int) error {
		return func(i int) error { return probes[i].set(ctx, objects, i*len(objects)/len(probes)) }
	})
	table := Table{
		Title: fmt.Sprintf(
			"Error in probability against the exact answer, on %d of %d objects and their nearest neighbours",
			len(probes), len(objects)),
		Columns: []string{"method", "mean error", "worst error", "µs per probability"},
	}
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

func (p *probe) set(ctx context.Context, objects []object.Object, at int) (err error) {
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
	exact := distance.Pair{Context: ctx}
	if err := exact.Set(objects[at], objects[nearest], distance.Exact); err != nil {
		return err
	}
	var errA, errB error
	p.a, errA = summarise(objects[at])
	p.b, errB = summarise(objects[nearest])
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	// The summaries find the percentiles closely enough, and far sooner.
	rough, err := p.a.pair(p.b, distance.Auto)
	for _, percent := range []float64{1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99} {
		r := rough.Radius(percent / 100)
		p.radii = append(p.radii, r)
		p.exact = append(p.exact, exact.Within(r))
	}
	return err
}
