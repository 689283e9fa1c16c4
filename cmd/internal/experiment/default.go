package experiment

import (
	"errors"
	"fmt"
	"math"

	"example.com/nearish/core/distance"
)

// sameSamples leaves out the sampling error, which no method can help, and sets
// the default beside the best of the paper's fits.
func (l *lab) sameSamples() Section {
	table := Table{
		Title:   "The default: mean cdf error against all pairs of the same samples",
		Columns: []string{"data", "best fit", "its error", "auto's error", "ratio"},
	}
	add := func(name string, outcomes []outcome) {
		errorOf := func(method distance.Method) float64 {
			return mean(outcomes, func(o *outcome) float64 { return o.ownError(method) })
		}
		best, least, auto := distance.DAGS, math.Inf(1), errorOf(distance.Auto)
		for _, method := range methods {
			if method != distance.Auto && !method.NeedsSamples() && errorOf(method) < least {
				best = method
				least = errorOf(method)
			}
		}
		table.add(name, best.String(),
			fmt.Sprintf("%.4f", least), fmt.Sprintf("%.4f", auto), fmt.Sprintf("%.2f", auto/least))
	}
	for _, set := range l.dataSets() {
		add(set.name, l.run(l.repeat(2, set.trials), set.samples)[0])
	}
	for _, dims := range []int{2, 4, 6} {
		add(fmt.Sprintf("SD2, %d-D", dims), l.run(l.sd2(dims), 100)[0])
	}
	add("perpendicular", l.run(l.perpendicular(9), 200)[0])
	if l.recordings != nil {
		add("Auslan recordings", l.recordingPairs())
	}
	return Section{Name: "default", Tables: []Table{table}}
}

// recordingPairs takes each recording as a cloud of samples, in random pairs.
func (l *lab) recordingPairs() (outcomes []outcome) {
	for range l.repeats(500) {
		var o outcome
		a, errA := newSpecimen(l.recordings[l.rng.IntN(len(l.recordings))])
		b, errB := newSpecimen(l.recordings[l.rng.IntN(len(l.recordings))])
		l.fail(errors.Join(errA, errB))
		if l.err == nil {
			l.fail(errors.Join(o.observe(a, b), o.estimateFrom(a, b)))
		}
		if l.err != nil {
			return nil
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}
