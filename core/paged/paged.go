// Package paged is an index of objects that lives in numbered pages, such as the rows of a table,
// and can be changed a row at a time. It needs only a few pages in memory.
//
// It holds no objects. A search gives the rows that guaranteed bounds cannot rule out, and its
// caller reads and tests them. So an entry for a row that is gone does no harm.
//
// Each sort of object has a tree of its own: an R-tree (Guttman, 1984) over the centres, in which every
// entry also says how far its objects stray from theirs.
package paged

import (
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/object"
)

// Pages is where an index lives.
type Pages interface {
	// Read returns a page, which lasts until the next call, or nil if there is none.
	Read(page int64) ([]byte, error)
	// Write sets a page or, with nil, removes it.
	Write(page int64, data []byte) error
}

// ErrDamaged is returned for pages that this package did not write.
var ErrDamaged = errors.New("the index is damaged")

// An Index reads and changes some Pages. It is not safe for concurrent use. It keeps nothing
// of theirs from one call to the next, so they may be rolled back or changed by another in between.
type Index struct {
	pages Pages
	head
	editing
	buffer []byte
}

// New returns the index in some pages, which a Builder has written or is to write.
func New(pages Pages) *Index { return &Index{pages: pages} }

// The head is page 0. It is a byte for the version, these two numbers, and then each tree.
type head struct {
	// shape changes whenever entries move from one page to another. It is random, since a count
	// could come again after a rollback.
	shape    uint64
	lastPage int64
	trees    []tree
}

const headPage, version, mostTrees = 0, 1, 255

// A tree holds the objects of one sort: every method and partner that suits one suits them all.
// It is stored as the four bytes of its space's tag, its traits, the link to its root, and any scales.
type tree struct {
	sort
	root link // zero while it is empty, when another sort may take it over
}

type sort struct {
	space  space.Space
	traits byte // the record.Kind, and these flags
}

const (
	hasBoxes = 0x10 << iota
	hasBlur
	// Objects that have heights are in a second tree too, as they lie on the level. That is where they meet
	// a partner that has none.
	levelled
)

func sortOf(r record.Record) sort {
	s := sort{r.Space(), byte(r.Kind())}
	if r.HasBoxes() {
		s.traits |= hasBoxes
	}
	if r.Blur() > 0 {
		s.traits |= hasBlur
	}
	return s
}

func (t *tree) layout(level int) layout { return layout{int(t.space.Axes), level} }

// treeFor returns the number of a sort's tree, which it starts if there is none.
func (h *head) treeFor(s sort, isFree func(number int) bool) (int, error) {
	free := len(h.trees)
	for number, t := range h.trees {
		if t.sort == s {
			return number, nil
		}
		if isFree(number) {
			free = number
		}
	}
	if free == mostTrees {
		return 0, fmt.Errorf("an index holds objects of at most %d different kinds and spaces", mostTrees)
	}
	if free == len(h.trees) {
		h.trees = append(h.trees, tree{})
	}
	h.trees[free].sort = sort{s.space.Clone(), s.traits}
	return free, nil
}

func (h *head) newPage() int64 {
	h.lastPage++
	return h.lastPage
}

func (ix *Index) writeHead() error {
	data := ix.buffer[:0]
	data = append(data, version)
	data = binary.LittleEndian.AppendUint64(data, ix.shape)
	data = binary.LittleEndian.AppendUint64(data, uint64(ix.lastPage))
	for _, t := range ix.trees {
		var heights byte
		if t.space.Heights {
			heights = 1
		}
		data = append(data, byte(t.space.Geometry), t.space.Axes, heights, byte(t.space.Units), t.traits)
		data = binary.LittleEndian.AppendUint64(data, uint64(t.root.page))
		data = binary.LittleEndian.AppendUint64(data, t.root.version)
		data = append(data, record.View[byte](t.space.Scales())...)
	}
	ix.buffer = data
	return ix.pages.Write(headPage, data)
}

func (ix *Index) readHead() error {
	const numbersBytes = 17
	data, err := ix.pages.Read(headPage)
	switch {
	case err != nil:
		return err
	case len(data) > 0 && data[0] > version:
		return fmt.Errorf("the index is of version %d, which a newer nearish wrote", data[0])
	case len(data) < numbersBytes:
		return ErrDamaged
	}
	ix.shape = binary.LittleEndian.Uint64(data[1:])
	ix.lastPage = int64(binary.LittleEndian.Uint64(data[9:]))
	ix.trees = ix.trees[:0]
	for data = data[numbersBytes:]; len(data) > 0 && err == nil; {
		data, err = ix.readTree(data)
	}
	return err
}

func (h *head) readTree(data []byte) (rest []byte, err error) {
	const treeBytes = 21
	if len(data) < treeBytes || len(h.trees) == mostTrees {
		return nil, ErrDamaged
	}
	tag := space.Tag{
		Geometry: space.Geometry(data[0]), Axes: data[1], Heights: data[2] != 0, Units: space.Units(data[3]),
	}
	root := link{int64(binary.LittleEndian.Uint64(data[5:])), binary.LittleEndian.Uint64(data[13:])}
	t := tree{sort{space.Space{Tag: tag}, data[4]}, root}
	rest = data[treeBytes:]
	if !tag.Valid() {
		return nil, ErrDamaged
	}
	if tag.Units == space.Scaled {
		scales := make([]float64, tag.Axes)
		rest = rest[copy(record.View[byte](scales), rest):]
		t.space = tag.WithScales(scales)
	}
	h.trees = append(h.trees, t)
	return rest, nil
}

// eachEntry calls use with each entry that an object has in a leaf, and its sort.
func eachEntry(row int64, o object.Object, use func(sort, entry) error) error {
	if o.IsZero() {
		return object.ErrZero
	}
	var room [moments.MaxDims + extraAxes + 2]float64
	entryOf := func(r record.Record, extent bound.Extent) entry {
		softness, _ := bound.Softness(r)
		words := append(room[:0], r.Moments().Mean()...)
		return endEntry(append(words, extent.Size(), float64(row)), extent.Pack(softness), row)
	}
	r := record.Record(o)
	s := sortOf(r)
	if err := use(s, entryOf(r, bound.ExtentOf(r))); err != nil || !s.space.Heights {
		return err
	}
	s.traits |= levelled
	level, err := r.In(s.space.Geometry.Space(false))
	if err != nil { // which every search on the level must meet, as a scan would
		return use(s, entryOf(r, bound.Boundless))
	}
	return use(s, entryOf(level, bound.ExtentOf(level)))
}

// A Place says where the entries of a row are. For each it has the number of the tree, the centre and the size.
type Place []byte

func (p Place) with(number int, e entry) Place {
	const rowAndEnd = 3
	return append(append(p, byte(number)), record.View[byte](e[:len(e)-rowAndEnd])...)
}
