package experiment

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"example.com/nearish/cmd/internal/generate"
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// actualSamples is how many samples of each object stand for its actual distribution.
const actualSamples = 2000

// The methods that the experiments compare.
var methods = []distance.Method{
	distance.DAPRS, distance.DAGS, distance.DAGO, distance.DAGmS, distance.DAGmO, distance.DAHS, distance.DAHO,
	distance.Auto,
}

// A lab runs trials. It keeps the first error, after which its results are meaningless.
type lab struct {
	ctx        context.Context
	rng        *rand.Rand
	recordings []generate.Recording
	effort     float64
	err        error
}

// repeats scales down how often an experiment is repeated.
func (l *lab) repeats(full int) int { return max(1, int(l.effort*float64(full))) }

// some scales down a list of trials.
func (l *lab) some(trials []trial) []trial { return trials[:min(len(trials), l.repeats(len(trials)))] }

// A specimen is some samples of an object, both kept and summarised.
type specimen struct{ kept, summary object.Object }

func newSpecimen(samples [][]float64) (s specimen, err error) {
	builder := object.Builder{KeepSamples: true}
	for _, sample := range samples {
		if err := builder.Add(1, sample...); err != nil {
			return s, err
		}
	}
	return summarise(builder.Object())
}

func summarise(kept object.Object) (specimen, error) {
	var builder object.Builder
	err := builder.Pool(kept, 1)
	return specimen{kept, builder.Object()}, err
}

func (s specimen) objectFor(method distance.Method) object.Object {
	if method.NeedsSamples() {
		return s.kept
	}
	return s.summary
}

func (s specimen) pair(other specimen, method distance.Method) (*distance.Pair, error) {
	return distance.Between(s.objectFor(method), other.objectFor(method), method)
}

func draw(rng *rand.Rand, source generate.Source, dims, n int) [][]float64 {
	samples := slices.Collect(slices.Chunk(make([]float64, n*dims), dims))
	for _, sample := range samples {
		source(rng, sample)
	}
	return samples
}

// A trial is two objects to compare the methods on.
type trial struct {
	a, b generate.Source
	dims int
}

func allPairs(set generate.Set) (trials []trial) {
	for i, a := range set.Sources {
		for _, b := range set.Sources[:i] {
			trials = append(trials, trial{a, b, len(set.Axes)})
		}
	}
	return trials
}

// An outcome is one trial at one number of samples.
type outcome struct {
	grid        Grid
	actual      CDF
	estimate    map[distance.Method]*CDF
	mean, shape float64 // of the actual distribution
}

func (o *outcome) accuracy(method distance.Method) Accuracy {
	return o.actual.Compare(o.estimate[method])
}

// ownError is the CDF error against all pairs of the very samples that the method had.
func (o *outcome) ownError(method distance.Method) float64 {
	return 1 - o.estimate[distance.DAPRS].Compare(o.estimate[method]).CDF
}

// observe sets the outcome's grid and actual distribution.
func (o *outcome) observe(a, b specimen) error {
	mean, variance, _ := distance.MeanVariance(a.kept, b.kept)
	pair, err := a.pair(b, distance.Exact)
	if err == nil {
		o.grid = NewGrid(mean, variance)
		o.mean = mean
		o.shape = mean * mean / variance // the k of a gamma distribution with these moments
		o.actual = o.grid.CDF(pair)
	}
	return err
}

// estimateFrom runs every method on the outcome's grid.
func (o *outcome) estimateFrom(a, b specimen) error {
	o.estimate = map[distance.Method]*CDF{}
	for _, method := range methods {
		pair, err := a.pair(b, method)
		if err != nil {
			return err
		}
		o.estimate[method] = new(o.grid.CDF(pair))
	}
	return nil
}

func (t trial) specimens(rng *rand.Rand, samples int) (a, b specimen, err error) {
	a, errA := newSpecimen(draw(rng, t.a, t.dims, samples))
	b, errB := newSpecimen(draw(rng, t.b, t.dims, samples))
	return a, b, errors.Join(errA, errB)
}

// run returns, for each number of samples, the outcome of each trial.
func (l *lab) run(trials []trial, sampleCounts ...int) [][]outcome {
	outcomes := make([][]outcome, len(sampleCounts))
	for i := range outcomes {
		outcomes[i] = make([]outcome, len(trials))
	}
	seed := l.rng.Uint64()
	l.fail(parallel.Each(l.ctx, len(trials), 1, func() func(int) error {
		return func(i int) error {
			rng := generate.NewRand(seed + uint64(i))
			var o outcome
			a, b, err := trials[i].specimens(rng, actualSamples)
			if err == nil {
				err = o.observe(a, b)
			}
			for j := 0; j < len(sampleCounts) && err == nil; j++ {
				a, b, err = trials[i].specimens(rng, sampleCounts[j])
				if err == nil {
					err = o.estimateFrom(a, b)
				}
				outcomes[j][i] = o
			}
			return err
		}
	}))
	if l.err != nil {
		return make([][]outcome, len(sampleCounts))
	}
	return outcomes
}

func (l *lab) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func mean(outcomes []outcome, measure func(*outcome) float64) float64 {
	sum := 0.0
	for i := range outcomes {
		sum += measure(&outcomes[i])
	}
	return sum / float64(len(outcomes))
}

func meanAccuracy(outcomes []outcome, method distance.Method) Accuracy {
	return Accuracy{
		mean(outcomes, func(o *outcome) float64 { return o.accuracy(method).PDF }),
		mean(outcomes, func(o *outcome) float64 { return o.accuracy(method).CDF }),
	}
}

// repeat gathers the trials of several calls.
func (l *lab) repeat(times int, makeTrials func() []trial) (trials []trial) {
	for range l.repeats(times) {
		trials = append(trials, makeTrials()...)
	}
	return trials
}
