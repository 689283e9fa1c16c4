package functions

import (
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A result is the rows of a call, which can be looked up if they are kept.
type result struct {
	rows
	indexed int                // a column
	byHash  map[uint64][]int32 // of that column
}

// lookUp returns, in order, the rows whose column could equal a value.
func (r *result) lookUp(column int, value glue.Value) ([]int32, error) {
	if r.byHash == nil || r.indexed != column {
		if err := r.index(column); err != nil {
			return nil, err
		}
	}
	var cell glue.Cell
	value.Read(&cell)
	return r.byHash[sqlvalue.LooseHash(&cell)], nil
}

func (r *result) index(column int) error {
	byHash, cell := map[uint64][]int32{}, new(glue.Cell)
	for row := int32(0); ; row++ {
		more, err := r.next()
		if err != nil {
			return err
		}
		if !more {
			r.indexed, r.byHash = column, byHash
			return nil
		}
		r.column(column, glue.Capture(cell))
		hash := sqlvalue.LooseHash(cell)
		byHash[hash] = append(byHash[hash], row)
	}
}
