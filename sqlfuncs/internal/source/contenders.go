package source

import (
	"container/heap"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A standing orders the rows of a source by the least radius that each could have.
type standing struct {
	least float64
	row   int32
}

func (s standing) before(other standing) bool {
	return s.least < other.least || s.least == other.least && s.row < other.row
}

type contender struct {
	standing
	id    sqlvalue.Datum
	point object.Object
	blob  []byte // if there is no point
}

// contenders are the first so many rows by their standing. Once there are
// that many, they are a binary heap with the last of them on top.
type contenders []*contender

// offer keeps a copy of a row if it is among the first so many.
func (c *contenders) offer(length int, at standing, row *batchRow, blob []byte) {
	if len(*c) < length {
		*c = append(*c, &contender{at, row.id, row.decoded, slices.Clone(blob)})
		if len(*c) == length {
			heap.Init(c)
		}
		return
	}
	if last := (*c)[0]; at.before(last.standing) {
		*last = contender{at, row.id, row.decoded, append(last.blob[:0], blob...)}
		heap.Fix(c, 0)
	}
}

func (c *contenders) Len() int           { return len(*c) }
func (c *contenders) Less(i, j int) bool { return (*c)[j].before((*c)[i].standing) }
func (c *contenders) Swap(i, j int)      { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }
func (c *contenders) Push(last any)      { *c = append(*c, last.(*contender)) }

func (c *contenders) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
