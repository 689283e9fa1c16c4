//go:build extension

package glue

// #include "host_extension.h"
import "C"

import "unsafe"

// readAhead moves a cursor on over rows that are ready, and leaves copies that C steps through by itself.
func readAhead(state *cCursor) {
	const fewest = 8 // that are worth it
	c := cursors.get(state.handle)
	rows := min(c.Ready(), C.RowsAhead)
	if rows < fewest || len(c.table.Columns) > C.ColumnsAhead {
		return
	}
	if state.ahead == 0 {
		state.ahead = allocate[C.Ahead](nil)
	}
	ahead := at[C.Ahead](state.ahead)
	if ahead == nil {
		return
	}
	ahead.rows, ahead.at, ahead.used = 0, 0, C.uint16_t(c.plan.used)
	var cell Cell
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&ahead.bytes)), len(ahead.bytes))[:0]
	for row := range rows {
		for i := range c.table.Columns {
			if !c.plan.used.Has(i) {
				continue
			}
			c.Column(i, Capture(&cell))
			into := &ahead.cells[row][i]
			into.class, into.integer, into.real = C.uint8_t(cell.Type), C.int64_t(cell.Int), C.double(cell.Real)
			if cell.Type != Text && cell.Type != Blob {
				continue
			}
			if len(cell.Bytes) > cap(bytes)-len(bytes) {
				return
			}
			into.bytes, into.size = address(len(bytes)), C.int32_t(len(cell.Bytes))
			bytes = append(bytes, cell.Bytes...)
		}
		ahead.rowids[row] = C.int64_t(c.Row())
		ahead.rows++
		_, _ = c.Next() // which is ready, and so cannot fail
	}
}
