package stored

import "example.com/nearish/sqlfuncs/internal/glue"

// Picked steps through some rows of an index's table, but for those that are gone. Its columns are the id and
// the object. Only one may be open for an index, and only while nothing else runs on the connection.
type Picked struct {
	*glue.Stmt
	rows    []int64 // that are left
	at      int64   // the rowid that the statement is on
	started bool
}

// Pick returns the rows of some rowids, which must be in order.
func (ix *Index) Pick(rows []int64) (*Picked, error) {
	stmt, err := ix.statement("SELECT $id, $obj, $rowid FROM $table WHERE $rowid >= ? ORDER BY $rowid")
	return &Picked{Stmt: stmt, rows: rows}, err
}

// Step moves to the next row and reports whether there is one.
func (p *Picked) Step() (more bool, err error) {
	const rowidColumn, worthStepping = 2, 4 // rows, in place of a seek
	for len(p.rows) > 0 {
		row := p.rows[0]
		p.rows = p.rows[1:]
		seeks := !p.started || p.at < row && uint64(row-p.at) > worthStepping
		if seeks {
			p.Reset()
			p.BindInt(0, row)
			p.started = true
		}
		for ; seeks || p.at < row; seeks = false {
			if more, err := p.Stmt.Step(); !more {
				return false, err
			}
			p.at = p.Column(rowidColumn).Int()
		}
		if p.at == row {
			return true, nil
		}
	}
	return false, nil
}

// Rowid is that of the current row.
func (p *Picked) Rowid() int64 { return p.at }

// Close gives the statement back to the index.
func (p *Picked) Close() { p.Reset() }

// EachID calls visit with every row of the table, in order.
func (ix *Index) EachID(visit func(rowid int64, id glue.Value) error) error {
	return ix.each("SELECT $rowid, $id FROM $table ORDER BY $rowid", 0, func(row *glue.Stmt) error {
		return visit(row.Column(0).Int(), row.Column(1))
	})
}
