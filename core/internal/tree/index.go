package tree

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// An Index is what search.Index is defined as. It keeps its fields from users, and lets
// the packages of core convert their way to them. It is safe to share.
//
// Two objects have their distance where their spaces meet, so the place of an object
// depends on its partner: a fix with a height meets a door without one on the level, and
// another such fix in space. So an index has a forest of all its objects where they all
// meet, and one of any that had to be moved there, as they were.
type Index struct {
	objects []object.Object
	names   []string
	// One object of each sort, to find the pairs that a method refuses even if they are pruned.
	sorts []object.Object

	common *Forest
	moved  *Forest // nil if there are none

	mutex sync.Mutex
	other *Forest // of all the objects, in the last other space that a partner called for
}

// Build indexes objects, and keeps the slices. names has a group's name for each object,
// or is nil for one group.
func (ix *Index) Build(ctx context.Context, objects []object.Object, names []string) error {
	ix.objects, ix.names = objects, names
	if len(objects) == 0 {
		return nil
	}
	common, err := ix.survey()
	if err != nil {
		return err
	}
	ix.common, err = ix.plant(ctx, common)
	if err != nil {
		return err
	}
	isMoved := func(o object.Object) bool { return spaceOf(o).MapTo(common) != nil }
	first := slices.IndexFunc(ix.sorts, isMoved)
	if first < 0 {
		return nil
	}
	ix.moved = &Forest{Objects: objects, Space: spaceOf(ix.sorts[first])}
	var rows []int32
	for row, o := range objects {
		if isMoved(o) {
			rows = append(rows, int32(row))
		}
	}
	return ix.moved.build(ctx, rows, names)
}

func spaceOf(o object.Object) space.Space { return record.Record(o).Space() }

// survey finds the sorts, and returns the space where all the objects meet.
func (ix *Index) survey() (common space.Space, err error) {
	for i, o := range ix.objects {
		prefetch(ix.objects[min(i+lookAhead, len(ix.objects)-1)], 0)
		if o.IsZero() {
			return common, object.ErrZero
		}
		if slices.ContainsFunc(ix.sorts, func(seen object.Object) bool { return SameSort(o, seen) }) {
			continue
		}
		if i == 0 {
			common = spaceOf(o)
		}
		ix.sorts = append(ix.sorts, o)
		common, err = space.Meet(common, spaceOf(o))
		if err != nil {
			return common, err
		}
	}
	return common, nil
}

// SameSort reports whether every method and partner that suits one object suits the other.
func SameSort(first, second object.Object) bool {
	a, b := record.Record(first), record.Record(second)
	return a.Kind() == b.Kind() && a.HasBoxes() == b.HasBoxes() && a.Blur() > 0 == (b.Blur() > 0) &&
		a.Space() == b.Space()
}

// plant returns a forest of all the objects in a space that theirs have met.
func (ix *Index) plant(ctx context.Context, in space.Space) (*Forest, error) {
	f := &Forest{Objects: ix.objects, Space: in}
	if slices.ContainsFunc(ix.sorts, func(o object.Object) bool { return spaceOf(o).MapTo(in) != nil }) {
		var err error
		f.Objects, err = MoveAll(ctx, ix.objects, in)
		if err != nil {
			return nil, err
		}
	}
	rows := make([]int32, len(ix.objects))
	for row := range rows {
		rows[row] = int32(row)
	}
	return f, f.build(ctx, rows, ix.names)
}

// MoveAll returns some objects in a space that theirs have met.
func MoveAll(ctx context.Context, objects []object.Object, to space.Space) ([]object.Object, error) {
	const objectsPerTask = 1024
	moved := make([]object.Object, len(objects))
	return moved, parallel.Each(ctx, len(objects), objectsPerTask, func() func(int) error {
		return func(row int) error {
			r, err := record.Record(objects[row]).In(to)
			moved[row] = object.Object(r)
			return err
		}
	})
}

// Objects returns the objects by row, as they were given.
func (ix *Index) Objects() []object.Object { return ix.objects }

// Bytes is about how much memory the index takes, beside its objects' own.
func (ix *Index) Bytes() int64 {
	const perObject, perAxis = 90, 10
	if len(ix.objects) == 0 {
		return 0
	}
	each := perObject + perAxis*int(ix.common.Space.Axes)
	if ix.moved != nil || ix.common.Space.Heights { // there is, or may soon be, a second forest
		each = 2*each + ix.common.Objects[0].Size()
	}
	return int64(len(ix.objects)) * int64(each)
}

// check returns the error, if any, that pairing others with every object would give.
func (ix *Index) check(method distance.Method, others ...object.Object) error {
	var pair distance.Pair
	for _, other := range others {
		if other.IsZero() {
			return object.ErrZero
		}
		for _, o := range ix.sorts {
			if err := pair.Set(other, o, method); err != nil {
				return err
			}
		}
	}
	return nil
}

// A view is an index as seen from a space that its own have met.
type view struct {
	all *Forest
	// Those that had to be moved to get there, as they were. It may be nil.
	moved *Forest
}

func (ix *Index) view(ctx context.Context, in space.Space) (view, error) {
	if ix.common.Space.MapTo(in) == nil {
		return view{ix.common, ix.moved}, nil
	}
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	if ix.other == nil || ix.other.Space != in {
		other, err := ix.plant(ctx, in.Clone())
		if err != nil {
			return view{}, err
		}
		ix.other = other
	}
	return view{ix.other, ix.common}, nil
}

// A Layer is the objects of a forest, but for those that were moved into its space from another forest.
type Layer struct {
	*Forest
	but *Forest
}

// Has reports whether a row of the forest belongs to the layer.
func (l *Layer) Has(row int32) bool {
	return l.but == nil || spaceOf(l.but.Objects[row]).MapTo(l.Space) == nil
}

// HasAll reports whether every row does.
func (l *Layer) HasAll() bool { return l.but == nil }

// A Judge says whether some or all may pass, of the objects that have their centres in a box and are within an extent.
type Judge func(low, high []float64, extent *bound.Extent) (some, all bool)

// Sift calls found with each of the layer's rows that a judge does not rule out, and says whether it surely passes.
func (l *Layer) Sift(judge Judge, found func(row int32, sure bool)) {
	for _, g := range l.Groups {
		l.sift(g.Root, judge, found)
	}
}

func (l *Layer) sift(n *Node, judge Judge, found func(row int32, sure bool)) {
	some, all := judge(n.Low, n.High, &n.Extent)
	if some && !all && !n.IsLeaf() {
		l.sift(n.Left, judge, found)
		l.sift(n.Right, judge, found)
		return
	}
	for i := n.From; i < n.To && some; i++ {
		may, sure := true, all
		if !all {
			may, sure = judge(l.Center(i), l.Center(i), l.Extent(i))
		}
		if may && l.Has(l.Row(i)) {
			found(l.Row(i), sure)
		}
	}
}

// Unmoved returns layers that have each object once between them, in its own space.
func (ix *Index) Unmoved() []Layer {
	switch {
	case len(ix.objects) == 0:
		return nil
	case ix.moved == nil:
		return []Layer{{Forest: ix.common}}
	}
	return []Layer{{ix.common, ix.moved}, {Forest: ix.moved}}
}

// A Query is an object in the space where it meets the objects of a layer.
type Query struct {
	Layer
	Q object.Object
}

// Queries returns what to ask, of layers that have each object once between them. It
// fails if pairing q with every object would.
func (ix *Index) Queries(ctx context.Context, q object.Object, method distance.Method) ([]Query, error) {
	if err := ix.check(method, q); err != nil || len(ix.objects) == 0 {
		return nil, err
	}
	common, err := space.Meet(ix.common.Space, spaceOf(q))
	if err != nil {
		return nil, err
	}
	v, err := ix.view(ctx, common)
	if err != nil {
		return nil, err
	}
	moved, err := record.Record(q).In(common)
	if v.moved == nil || spaceOf(q).MapTo(common) == nil {
		return []Query{{Layer{Forest: v.all}, object.Object(moved)}}, err
	}
	return []Query{{Layer{v.all, v.moved}, object.Object(moved)}, {Layer{Forest: v.moved}, q}}, err
}

// A Meeting is two layers in one space. A pair belongs to it if either layer Has its row.
type Meeting struct{ Left, Right Layer }

// Meetings returns meetings that have each pair of objects of two indexes once between
// them. It fails if any of those pairs would.
func Meetings(ctx context.Context, left, right *Index, method distance.Method) ([]Meeting, error) {
	if err := right.check(method, left.sorts...); err != nil || len(left.objects) == 0 || len(right.objects) == 0 {
		return nil, err
	}
	common, err := space.Meet(left.common.Space, right.common.Space)
	if err != nil {
		return nil, err
	}
	l, errLeft := left.view(ctx, common)
	r, errRight := right.view(ctx, common)
	if err := cmp.Or(errLeft, errRight); err != nil {
		return nil, err
	}
	if l.moved == nil || r.moved == nil {
		return []Meeting{{Layer{Forest: l.all}, Layer{Forest: r.all}}}, nil
	}
	return []Meeting{
		{Layer{l.all, l.moved}, Layer{r.all, r.moved}},
		{Layer{Forest: l.moved}, Layer{Forest: r.moved}},
	}, nil
}
