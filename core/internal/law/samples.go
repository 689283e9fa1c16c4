package law

import (
	"context"
	"math"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/parallel"
)

func (d *Distribution) bothSamples() bool {
	return d.a.Kind() == record.Samples && d.b.Kind() == record.Samples
}

// sampleLaw counts over all pairs of samples.
type sampleLaw struct {
	a, b sampleTree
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
	if d.hasManyPairs() {
		d.ruler.Share()
	}
	return d.average(d.Plain), true
}

// Boxes cost more than they save unless both objects have more samples than fewSamples,
// and one has more than manySamples.
const fewSamples, manySamples = 8, 4 * record.RunLen

func (l *sampleLaw) tails(d *Distribution, at Limit, _ Side) (below, above float64) {
	t := l.count(counter{d: d, limit: at.S})
	return t.Inside / (t.Inside + t.Outside), t.Outside / (t.Inside + t.Outside)
}

// step also finds the step of the CDF that a limit is on.
func (l *sampleLaw) step(d *Distribution, s float64) (below, from, to float64) {
	t := l.count(counter{d: d, limit: s, brackets: true})
	return t.Inside / (t.Inside + t.Outside), t.Below, t.Above
}

// narrow counts only the boxes that lie to one side of the limit. For very many samples that takes a
// small share of the time, and decides most of a search's questions.
func (l *sampleLaw) narrow(d *Distribution, b bound.Tails, at Limit) bound.Tails {
	const rounding = 1e-9
	if !d.hasManyPairs() || min(d.a.Len(), d.b.Len()) <= manySamples {
		return b
	}
	t := l.count(counter{d: d, limit: at.S, boxesOnly: true})
	total := l.a.nodes[l.a.root()].weight * l.b.nodes[l.b.root()].weight
	return bound.Tails{
		MostBelow: min(b.MostBelow, 1-t.Outside/total+rounding),
		MostAbove: min(b.MostAbove, 1-t.Inside/total+rounding),
	}
}

func (d *Distribution) hasManyPairs() bool { return d.a.Len()*d.b.Len() >= 1<<24 }

// onAllCores returns the result of each share of some work, which must look out for cancelling by itself.
func onAllCores[T any](shares int, work func(share int) T) []T {
	results := make([]T, shares)
	err := parallel.Each(context.Background(), shares, 1+shares/64, func() func(int) error {
		return func(share int) error {
			results[share] = work(share)
			return nil
		}
	})
	if err != nil {
		panic(err) // only a panic in the work can be the cause, and its share is missing
	}
	return results
}

func (l *sampleLaw) count(c counter) kernel.Tally {
	c.law, c.tally.Above = l, math.Inf(1)
	switch sizeA, sizeB := c.d.a.Len(), c.d.b.Len(); {
	case max(sizeA, sizeB) <= manySamples || min(sizeA, sizeB) <= fewSamples:
		for i := 0; i < sizeA; i += manySamples {
			for j := 0; j < sizeB; j += manySamples {
				c.addRuns(i, j, manySamples)
			}
		}
	case c.d.hasManyPairs():
		return l.countByBranch(c)
	default:
		c.addNodes(l.a.root(), l.b.root())
	}
	return c.tally
}

func (l *sampleLaw) countByBranch(fresh counter) kernel.Tally {
	const depth = 6
	all, branches, rootB := fresh, l.a.branches(nil, l.a.root(), depth), l.b.root()
	tallies := onAllCores(len(branches), func(i int) kernel.Tally {
		c := fresh
		c.addNodes(branches[i], rootB)
		return c.tally
	})
	for _, t := range tallies {
		all.add(t)
	}
	return all.tally
}

// A counter tallies pairs of samples at one limit.
type counter struct {
	d         *Distribution
	law       *sampleLaw
	limit     float64
	brackets  bool // whether the tally is to have its Below and Above
	boxesOnly bool // whether it leaves out the samples of leaves
	tally     kernel.Tally
}

func (c *counter) add(t kernel.Tally) {
	c.tally.Inside += t.Inside
	c.tally.Outside += t.Outside
	if c.brackets {
		c.tally.Below, c.tally.Above = max(c.tally.Below, t.Below), min(c.tally.Above, t.Above)
	}
}

func (c *counter) addRuns(fromA, fromB, length int) {
	a, b := c.d.a.Run(fromA, length), c.d.b.Run(fromB, length)
	if c.brackets {
		c.add(kernel.Bracket(&a, &b, c.d.a.Axes(), c.limit))
	} else {
		c.add(kernel.Count(&a, &b, c.d.a.Axes(), c.limit))
	}
}

func (c *counter) addNodes(i, j int) {
	a, b := &c.law.a.nodes[i], &c.law.b.nodes[j]
	lowA, highA := c.law.a.box(i)
	lowB, highB := c.law.b.box(j)
	nearest, farthest := bound.BoxDistances(lowA, highA, lowB, highB)
	switch {
	case farthest <= c.limit:
		c.add(kernel.Tally{Inside: a.weight * b.weight, Below: farthest, Above: math.Inf(1)})
	case nearest > c.limit || c.d.cancelled():
		c.add(kernel.Tally{Outside: a.weight * b.weight, Above: nearest})
	case a.isLeaf() && b.isLeaf() && c.boxesOnly:
	case a.isLeaf() && b.isLeaf():
		c.addRuns(a.from, b.from, record.RunLen)
	case b.isLeaf() || !a.isLeaf() && a.weight > b.weight:
		c.addNodes(a.left, j)
		c.addNodes(a.right, j)
	default:
		c.addNodes(i, b.left)
		c.addNodes(i, b.right)
	}
}
