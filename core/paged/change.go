package paged

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// editing is the pages that one change has touched.
type editing struct {
	nodes    []*node // those up to its capacity are for reuse
	reshaped bool
	orphans  []float64 // the entries of a leaf that was dissolved
	summary  []float64
}

// Change takes a row's entries from the place that it had, if any, and gives it those of an object,
// unless that is zero. It returns the row's new place, which is empty without an object.
func (ix *Index) Change(row int64, old Place, o object.Object) (place Place, err error) {
	ix.nodes, ix.reshaped = ix.nodes[:0], false
	if err := ix.readHead(); err != nil {
		return nil, err
	}
	for len(old) > 0 && err == nil {
		old, err = ix.removeFirst(row, old)
	}
	if err == nil && !o.IsZero() {
		err = eachEntry(row, o, func(s sort, e entry) error {
			number, err := ix.treeFor(s, func(number int) bool { return ix.trees[number].root.page == 0 })
			if err != nil {
				return err
			}
			place = place.with(number, e)
			return ix.insert(&ix.trees[number], e)
		})
	}
	if err != nil {
		return nil, err
	}
	return place, ix.flush()
}

func (ix *Index) flush() error {
	relinked := false
	for _, n := range ix.nodes {
		if !n.changed {
			continue
		}
		relinked = relinked || n.level > 0
		var data []byte
		if n.len() > 0 {
			ix.buffer = n.appendPage(ix.buffer[:0])
			data = ix.buffer
		}
		if err := ix.pages.Write(n.page, data); err != nil {
			return err
		}
	}
	if ix.reshaped {
		ix.shape = rand.Uint64()
	}
	if ix.reshaped || relinked {
		return ix.writeHead()
	}
	return nil
}

func (ix *Index) spareNode() *node {
	ix.nodes = slices.Grow(ix.nodes, 1)[:len(ix.nodes)+1]
	last := &ix.nodes[len(ix.nodes)-1]
	if *last == nil {
		*last = new(node)
	}
	return *last
}

func (ix *Index) load(from link, want layout) (*node, error) {
	for _, n := range ix.nodes {
		if n.page != from.page {
			continue
		}
		if n.axes != want.axes || want.level != anyLevel && n.level != want.level || n.len() == 0 {
			return nil, ErrDamaged
		}
		return n, nil
	}
	n := ix.spareNode()
	return n, n.read(ix.pages, from, want)
}

func (ix *Index) child(parent *node, i int) (*node, error) {
	return ix.load(parent.at(i).link(), layout{parent.axes, parent.level - 1})
}

func (ix *Index) newNode(l layout) *node {
	n := ix.spareNode()
	*n = node{run: run{l, n.entries[:0]}, link: link{page: ix.newPage()}}
	n.change()
	ix.reshaped = true
	return n
}

// free makes a node empty, which removes its page.
func (ix *Index) free(n *node) {
	n.entries = n.entries[:0]
	n.change()
	ix.reshaped = true
}

// summarise brings a parent's entry for a child up to date.
func (ix *Index) summarise(parent *node, i int, child *node) {
	if !child.changed {
		return
	}
	ix.summary = child.appendSummary(ix.summary[:0])
	if !parent.serves(parent.at(i), ix.summary) {
		copy(parent.at(i), ix.summary)
		parent.change()
	}
}

// serves reports whether an entry holds what another does, and is so little larger that it is not worth changing.
func (l layout) serves(e, exact entry) bool {
	const spare = 1.25
	if e.link() != exact.link() || !l.holds(e, l.low(exact)) || !l.holds(e, l.high(exact)) {
		return false
	}
	var sides, exactSides float64
	for k := range l.axes {
		sides += l.high(e)[k] - l.low(e)[k]
		exactSides += l.high(exact)[k] - l.low(exact)[k]
	}
	size := l.axes + sizeAxis
	return e.packed().Cover(exact.packed()) == e.packed() &&
		sides <= spare*exactSides && l.high(e)[size] <= spare*l.high(exact)[size]
}

func (ix *Index) insert(t *tree, e entry) error {
	if t.root.page == 0 {
		leaf := ix.newNode(t.layout(0))
		leaf.entries = append(leaf.entries, e...)
		t.root = leaf.link
		return nil
	}
	root, err := ix.load(t.root, t.layout(anyLevel))
	if err != nil {
		return err
	}
	sibling, err := ix.insertUnder(root, e)
	if sibling != nil {
		above := ix.newNode(root.above())
		above.entries = sibling.appendSummary(root.appendSummary(above.entries))
		root = above
	}
	t.root = root.link
	return err
}

// insertUnder returns a new sibling of the node if that has had to split.
func (ix *Index) insertUnder(n *node, e entry) (sibling *node, err error) {
	if n.level == 0 {
		n.entries = append(n.entries, e...)
		n.change()
		return ix.splitIfFull(n), nil
	}
	i := n.closest(n.low(e))
	child, err := ix.child(n, i)
	if err != nil {
		return nil, err
	}
	sibling, err = ix.insertUnder(child, e)
	if err != nil {
		return nil, err
	}
	ix.summarise(n, i, child)
	if sibling != nil {
		n.entries = sibling.appendSummary(n.entries)
		n.change()
	}
	return ix.splitIfFull(n), nil
}

// closest returns the entry whose box a point widens least: in space, then in rows; and of those the smallest.
func (n *node) closest(point []float64) (best int) {
	least := [3]float64{math.Inf(1)}
	for i := range n.len() {
		low, high := n.low(n.at(i)), n.high(n.at(i))
		outside := func(k int) float64 { return max(low[k]-point[k], point[k]-high[k], 0) }
		var widening, sides float64
		for k := range n.axes {
			widening += outside(k)
			sides += high[k] - low[k]
		}
		// A size tells only if it is far from those of the others.
		size := n.axes + sizeAxis
		widening += max(low[size]/4-point[size], point[size]-4*high[size], 0)
		cost := [3]float64{widening, sides, outside(n.axes + rowAxis)}
		if widening <= least[0] && slices.Compare(cost[:], least[:]) < 0 {
			best, least = i, cost
		}
	}
	return best
}

func (ix *Index) splitIfFull(n *node) (sibling *node) {
	if n.len() <= n.capacity() {
		return nil
	}
	all := run{n.layout, slices.Clone(n.entries)}
	points := all.points()
	first, _ := n.cut(points, (all.len()+1)/2)
	sibling = ix.newNode(n.layout)
	n.take(&all, points.Rows[:first])
	sibling.take(&all, points.Rows[first:])
	return sibling
}

// removeFirst removes the first entry of a place, and returns the rest.
func (ix *Index) removeFirst(row int64, place Place) (rest Place, err error) {
	if int(place[0]) >= len(ix.trees) {
		return nil, ErrDamaged
	}
	t := &ix.trees[place[0]]
	point := make([]float64, t.layout(0).pointWords())
	rest = place[1+copy(record.View[byte](point[:len(point)-1]), place[1:]):]
	point[len(point)-1] = float64(row)

	root, err := ix.load(t.root, t.layout(anyLevel))
	if err != nil {
		return nil, err
	}
	ix.orphans = ix.orphans[:0]
	if found, err := ix.removeUnder(root, point, row); !found {
		return nil, cmp.Or(err, ErrDamaged)
	}
	switch {
	case root.len() == 0:
		t.root = link{}
		ix.free(root)
	case root.len() == 1 && root.level > 0:
		t.root = root.at(0).link()
		ix.free(root)
	default:
		t.root = root.link
	}
	for orphan := range slices.Chunk(ix.orphans, t.layout(0).words()) {
		if err := ix.insert(t, orphan); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

func (ix *Index) removeUnder(n *node, point []float64, row int64) (found bool, err error) {
	for i := range n.len() {
		e := n.at(i)
		if n.level == 0 && e.target() == row {
			n.remove(i)
			n.change()
			return true, nil
		}
		if n.level == 0 || !n.holds(e, point) {
			continue
		}
		child, err := ix.child(n, i)
		if err == nil {
			found, err = ix.removeUnder(child, point, row)
		}
		if err != nil {
			return false, err
		}
		if found {
			ix.shrink(n, i, child)
			return true, nil
		}
	}
	return false, nil
}

func (l layout) holds(e entry, point []float64) bool {
	low, high := l.low(e), l.high(e)
	for k, x := range point {
		if x < low[k] || x > high[k] {
			return false
		}
	}
	return true
}

// shrink is for a child that has lost an entry. A leaf with few left is dissolved, and they find other leaves.
func (ix *Index) shrink(parent *node, i int, child *node) {
	if child.len() > 0 && (child.level > 0 || child.len() != child.capacity()/4) {
		ix.summarise(parent, i, child)
		return
	}
	ix.orphans = append(ix.orphans, child.entries...)
	ix.free(child)
	parent.remove(i)
	parent.change()
}
