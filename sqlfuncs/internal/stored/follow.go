package stored

import (
	"bytes"
	"math"
	"math/rand/v2"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// Follow brings an index up to date with one row. It reads the row as it is now, and so is right
// in whatever order triggers fire, and harmless if it is called for no reason.
func (c *Catalogue) Follow(name string, row int64) error {
	// A trigger cannot say which file it is in, and a copy of that may be attached too.
	for _, schema := range c.conn.Schemas() {
		if !c.conn.WritingTo(schema) {
			continue
		}
		if ix := c.Of(c.conn.Indexed(schema, name)); ix != nil {
			if err := ix.follow(row); err != nil {
				return ix.Explain(err)
			}
		}
	}
	return nil
}

func (ix *Index) follow(row int64) error {
	const sweepEvery = 64 // rows, on average
	has, err := ix.hasItsRowids()
	if err != nil {
		return err
	}
	if !has {
		return ix.build()
	}
	if ix.outline.HasUnique && rand.IntN(sweepEvery) == 0 {
		if err := ix.sweep(4 * sweepEvery); err != nil {
			return err
		}
	}
	return ix.update(row)
}

func (ix *Index) update(row int64) error {
	old, err := ix.blob(nil, "SELECT place FROM $places WHERE row = ?", row)
	if err != nil {
		return err
	}
	o, err := ix.Object(row)
	if err != nil || old == nil && o.IsZero() {
		return err
	}
	place, err := ix.Tree.Change(row, old, o)
	switch {
	case err != nil || bytes.Equal(place, old):
		return err
	case place == nil:
		return ix.exec("DELETE FROM $places WHERE row = ?", row)
	}
	return ix.put(setPlace, row, place)
}

const setPlace = "INSERT OR REPLACE INTO $places VALUES (?, ?)"

// sweep looks at the next few rows of the index, and removes those that the table no longer has.
// No trigger fires for a row that REPLACE deletes. Its entry does no harm, but they would pile up.
func (ix *Index) sweep(rows int64) error {
	const query = `SELECT row, EXISTS (SELECT 1 FROM $table AS t WHERE t.$rowid = p.row) FROM $places AS p
		WHERE row > (SELECT swept_to FROM $state) ORDER BY row LIMIT ?`
	var gone []int64
	var seen, last int64
	err := ix.each(query, rows, func(found *glue.Stmt) error {
		seen, last = seen+1, found.Column(0).Int()
		if found.Column(1).Int() == 0 {
			gone = append(gone, last)
		}
		return nil
	})
	for i := 0; i < len(gone) && err == nil; i++ {
		err = ix.update(gone[i])
	}
	if err != nil {
		return err
	}
	if seen < rows {
		last = math.MinInt64
	}
	return ix.exec("UPDATE $state SET swept_to = ?", last)
}
