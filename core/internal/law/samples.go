package law

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
)

func (d *Distribution) bothSamples() bool {
	return d.a.Kind() == record.Samples && d.b.Kind() == record.Samples
}

// sampleLaw counts over all pairs of samples.
type sampleLaw struct {
	a, b      sampleTree
	tally     kernel.Tally
	brackets  bool // whether that is to have its Below and Above
	boxesOnly bool // whether it leaves out the samples of leaves
	histogram
}

func (l *sampleLaw) prepare(d *Distribution) {
	l.a.set(d.a)
	l.b.set(d.b)
	l.histogram = histogram{}
}

func (l *sampleLaw) precision() float64 { return 0 }

//nolint:unparam // other laws may have no formula
func (l *sampleLaw) expected(d *Distribution) (mean float64, ok bool) {
	if d.ruler.Straight() {
		sum := func(a, b *kernel.Samples) float64 { return kernel.SumDistances(a, b, d.a.Axes()) }
		return d.averageOfRuns(sum), true
	}
	return d.average(d.Plain), true
}

// Boxes cost more than they save unless both objects have more samples than fewSamples,
// and one has more than manySamples.
const fewSamples, manySamples = 8, 4 * record.RunLen

func (l *sampleLaw) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	l.tally = kernel.Tally{Above: math.Inf(1)}
	sizeA, sizeB := d.a.Len(), d.b.Len()
	if max(sizeA, sizeB) > manySamples && min(sizeA, sizeB) > fewSamples {
		l.countNodes(d, l.a.root(), l.b.root(), at.S)
	} else {
		for i := 0; i < sizeA; i += manySamples {
			for j := 0; j < sizeB; j += manySamples {
				l.countRuns(d, i, j, manySamples, at.S)
			}
		}
	}
	total := l.tally.Inside + l.tally.Outside
	return l.tally.Inside / total, l.tally.Outside / total
}

// narrow counts only the boxes that lie to one side of the limit. For very many samples that takes a
// small share of the time, and decides most of a search's questions.
func (l *sampleLaw) narrow(d *Distribution, b bound.Tails, at Limit) bound.Tails {
	const manyPairs, rounding = 1 << 24, 1e-9
	if d.a.Len()*d.b.Len() < manyPairs || min(d.a.Len(), d.b.Len()) <= manySamples {
		return b
	}
	l.tally, l.boxesOnly = kernel.Tally{}, true
	rootA, rootB := l.a.root(), l.b.root()
	l.countNodes(d, rootA, rootB, at.S)
	l.boxesOnly = false
	total := l.a.nodes[rootA].weight * l.b.nodes[rootB].weight
	return bound.Tails{
		MostBelow: min(b.MostBelow, 1-l.tally.Outside/total+rounding),
		MostAbove: min(b.MostAbove, 1-l.tally.Inside/total+rounding),
	}
}

// step counts afresh, and so also finds the step of the CDF that a limit is on.
func (l *sampleLaw) step(d *Distribution, s float64) (below, from, to float64) {
	l.brackets = true
	below, _ = l.tails(d, Limit{S: s}, Below)
	l.brackets = false
	return below, l.tally.Below, l.tally.Above
}

func (l *sampleLaw) add(t kernel.Tally) {
	l.tally.Inside += t.Inside
	l.tally.Outside += t.Outside
	if l.brackets {
		l.tally.Below, l.tally.Above = max(l.tally.Below, t.Below), min(l.tally.Above, t.Above)
	}
}

func (l *sampleLaw) countRuns(d *Distribution, fromA, fromB, length int, s float64) {
	a, b := d.a.Run(fromA, length), d.b.Run(fromB, length)
	if l.brackets {
		l.add(kernel.Bracket(&a, &b, d.a.Axes(), s))
	} else {
		l.add(kernel.Count(&a, &b, d.a.Axes(), s))
	}
}

func (l *sampleLaw) countNodes(d *Distribution, i, j int, s float64) {
	a, b := &l.a.nodes[i], &l.b.nodes[j]
	lowA, highA := l.a.box(i)
	lowB, highB := l.b.box(j)
	nearest, farthest := bound.BoxDistances(lowA, highA, lowB, highB)
	switch {
	case farthest <= s:
		l.add(kernel.Tally{Inside: a.weight * b.weight, Below: farthest, Above: math.Inf(1)})
	case nearest > s || d.cancelled():
		l.add(kernel.Tally{Outside: a.weight * b.weight, Above: nearest})
	case a.isLeaf() && b.isLeaf() && l.boxesOnly:
	case a.isLeaf() && b.isLeaf():
		l.countRuns(d, a.from, b.from, record.RunLen, s)
	case b.isLeaf() || !a.isLeaf() && a.weight > b.weight:
		l.countNodes(d, a.left, j, s)
		l.countNodes(d, a.right, j, s)
	default:
		l.countNodes(d, i, b.left, s)
		l.countNodes(d, i, b.right, s)
	}
}

// average is the weighted mean of f(squared distance) over all pairs of samples.
func (d *Distribution) average(f func(s float64) float64) float64 {
	axes := d.a.Axes()
	return d.averageOfRuns(func(a, b *kernel.Samples) (sum float64) {
		for i, weightA := range a.Weights {
			row := 0.0
			for j, weightB := range b.Weights {
				row += weightB * f(kernel.Squared(a, i, b, j, axes))
			}
			sum += weightA * row
		}
		return sum
	})
}

// averageOfRuns divides a weighted sum over all pairs of samples, which is taken a run of each at a time.
func (d *Distribution) averageOfRuns(sumOf func(a, b *kernel.Samples) float64) float64 {
	var a, b kernel.Samples
	var sum, total float64
	for fromA := 0; fromA < d.a.Len(); fromA += record.RunLen {
		for fromB := 0; fromB < d.b.Len() && !d.cancelled(); fromB += record.RunLen {
			a, b = d.a.Run(fromA, record.RunLen), d.b.Run(fromB, record.RunLen)
			sum += sumOf(&a, &b)
			total += floats.Sum(a.Weights) * floats.Sum(b.Weights)
		}
	}
	return sum / total
}

// VarianceOverPairs is the variance of the squared distance, by visiting all pairs of samples.
func (d *Distribution) VarianceOverPairs() (float64, error) {
	if d.a.Kind() == record.Parts || d.b.Kind() == record.Parts {
		return 0, ErrNotExact
	}
	if !d.bothSamples() {
		return d.gap.Variance, nil // what ever more samples would tend to
	}
	// Subtracting what is left of the mean undoes its rounding at large offsets.
	mean := d.gap.Mean()
	residue := d.average(func(s float64) float64 { return s - mean })
	return d.average(func(s float64) float64 { return (s - mean - residue) * (s - mean - residue) }), nil
}
