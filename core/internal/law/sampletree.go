package law

import (
	"slices"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
)

// A sampleTree puts boxes around the k-d tree that kept samples are stored in,
// so that a count visits only the runs which straddle the limit.
type sampleTree struct {
	samples record.Record
	axes    int
	nodes   []sampleNode // the root comes last; none for an object of one run
	boxes   []float64
}

type sampleNode struct {
	from        int
	left, right int // right is 0 in a leaf
	weight      float64
}

func (n *sampleNode) isLeaf() bool { return n.right == 0 }

func (t *sampleTree) set(o record.Record) {
	t.samples, t.axes, t.nodes, t.boxes = o, o.Axes(), t.nodes[:0], t.boxes[:0]
}

func (t *sampleTree) box(node int) (low, high []float64) {
	box := t.boxes[2*t.axes*node:]
	return box[:t.axes], box[t.axes : 2*t.axes]
}

func (t *sampleTree) root() int {
	if len(t.nodes) == 0 {
		t.build(0, t.samples.Len())
	}
	return len(t.nodes) - 1
}

func (t *sampleTree) build(from, to int) int {
	node := sampleNode{from: from}
	if to-from > record.RunLen {
		half := from + kd.Half(to-from, record.RunLen)
		node.left = t.build(from, half)
		node.right = t.build(half, to)
	}
	t.boxes = slices.Grow(t.boxes, 2*t.axes)[:len(t.boxes)+2*t.axes]
	low, high := t.box(len(t.nodes))
	if node.isLeaf() {
		run := t.samples.Run(from, record.RunLen)
		for k := range low {
			low[k], high[k] = kernel.Range(run.Coords[k*run.Stride:][:to-from])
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

// branches appends the nodes that are so deep under one, and any leaves above those.
func (t *sampleTree) branches(all []int, node, depth int) []int {
	n := &t.nodes[node]
	if depth == 0 || n.isLeaf() {
		return append(all, node)
	}
	return t.branches(t.branches(all, n.left, depth-1), n.right, depth-1)
}
