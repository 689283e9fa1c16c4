package distance

import (
	"slices"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/object"
)

// A sampleTree puts boxes around the k-d tree that kept samples are stored in,
// so that a count visits only the runs which straddle the limit.
type sampleTree struct {
	object object.Object
	axes   int
	nodes  []sampleNode // the root comes last; none for an object of one run
	boxes  []float64
}

type sampleNode struct {
	from        int
	left, right int // right is 0 in a leaf
	weight      float64
}

func (t *sampleTree) set(o object.Object) {
	t.object, t.axes, t.nodes, t.boxes = o, o.Space().Axes, t.nodes[:0], t.boxes[:0]
}

func (t *sampleTree) box(node int) (low, high []float64) {
	box := t.boxes[2*t.axes*node:]
	return box[:t.axes], box[t.axes : 2*t.axes]
}

func (t *sampleTree) root() int {
	if len(t.nodes) == 0 {
		t.build(0, t.object.Len())
	}
	return len(t.nodes) - 1
}

func (t *sampleTree) build(from, to int) int {
	node := sampleNode{from: from}
	if to-from > object.RunLen {
		half := from + kd.Half(to-from, object.RunLen)
		node.left = t.build(from, half)
		node.right = t.build(half, to)
	}
	t.boxes = slices.Grow(t.boxes, 2*t.axes)[:len(t.boxes)+2*t.axes]
	low, high := t.box(len(t.nodes))
	if node.right == 0 {
		run := t.object.Run(from, object.RunLen)
		for k := range low {
			low[k], high[k] = kd.Points{Dims: 1, Coords: run.Coords[k*run.Stride:][:to-from]}.Range(0)
		}
		for _, weight := range run.Weights {
			node.weight += weight
		}
	} else {
		lowLeft, highLeft := t.box(node.left)
		lowRight, highRight := t.box(node.right)
		for k := range low {
			low[k], high[k] = min(lowLeft[k], lowRight[k]), max(highLeft[k], highRight[k])
		}
		node.weight = t.nodes[node.left].weight + t.nodes[node.right].weight
	}
	t.nodes = append(t.nodes, node)
	return len(t.nodes) - 1
}

// Boxes cost more than they save unless both objects have more samples than fewSamples,
// and one has more than manySamples.
const fewSamples, manySamples = 8, 4 * object.RunLen

func (p *Pair) countSamples(s float64) (below, above float64) {
	var inside, outside float64
	if sizeA, sizeB := p.a.Len(), p.b.Len(); max(sizeA, sizeB) > manySamples && min(sizeA, sizeB) > fewSamples {
		inside, outside = p.countNodes(p.treeA.root(), p.treeB.root(), s)
	} else {
		for i := 0; i < sizeA; i += manySamples {
			for j := 0; j < sizeB; j += manySamples {
				in, out := p.countRuns(i, j, manySamples, s)
				inside, outside = inside+in, outside+out
			}
		}
	}
	return inside / (inside + outside), outside / (inside + outside)
}

func (p *Pair) countRuns(fromA, fromB, length int, s float64) (inside, outside float64) {
	a, b := p.a.Run(fromA, length), p.b.Run(fromB, length)
	return kernel.Count(&a, &b, p.treeA.axes, s)
}

func (p *Pair) countNodes(i, j int, s float64) (inside, outside float64) {
	a, b := &p.treeA.nodes[i], &p.treeB.nodes[j]
	lowA, highA := p.treeA.box(i)
	lowB, highB := p.treeB.box(j)
	var moreInside, moreOutside float64
	switch nearest, farthest := boxDistances(lowA, highA, lowB, highB); {
	case farthest <= s:
		return a.weight * b.weight, 0
	case nearest > s || p.cancelled():
		return 0, a.weight * b.weight
	case a.right == 0 && b.right == 0:
		return p.countRuns(a.from, b.from, object.RunLen, s)
	case b.right == 0 || a.right != 0 && a.weight > b.weight:
		inside, outside = p.countNodes(a.left, j, s)
		moreInside, moreOutside = p.countNodes(a.right, j, s)
	default:
		inside, outside = p.countNodes(i, b.left, s)
		moreInside, moreOutside = p.countNodes(i, b.right, s)
	}
	return inside + moreInside, outside + moreOutside
}

// average is the weighted mean of f(squared distance) over all pairs of samples.
func (p *Pair) average(f func(s float64) float64) float64 {
	axes := p.a.Space().Axes
	var sum, total float64
	for fromA := 0; fromA < p.a.Len(); fromA += object.RunLen {
		for fromB := 0; fromB < p.b.Len() && !p.cancelled(); fromB += object.RunLen {
			a, b := p.a.Run(fromA, object.RunLen), p.b.Run(fromB, object.RunLen)
			for i, weightA := range a.Weights {
				var rowSum, rowTotal float64
				for j, weightB := range b.Weights {
					rowSum += weightB * f(kernel.Squared(&a, i, &b, j, axes))
					rowTotal += weightB
				}
				sum, total = sum+weightA*rowSum, total+weightA*rowTotal
			}
		}
	}
	return sum / total
}
