package functions

import (
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
)

func (f *Function) newTable(conn *glue.Conn, sources *source.Provider) *glue.Table {
	return &glue.Table{
		Columns: f.Columns,
		Params:  f.declare().params.Names(),
		// A call is dear, so the planner should make it once and look its rows up in
		// other tables, not make it again for each of theirs.
		Cost: 1e9,
		Rows: 1e4,
		NewCursor: func() glue.Cursor {
			c := f.newCall(conn, sources.Centers())
			c.sources = sources.NewStatement()
			return &cursor{call: c, body: f.table(c)}
		},
	}
}

// A cursor runs a table function within one statement.
type cursor struct {
	*call
	body tableBody
	rows rows // nil if there are none
}

func (c *cursor) Start(args glue.Args, used glue.Set) error {
	c.Close()
	null, err := c.read(c.params, args)
	if null || err != nil {
		return err
	}
	c.used = used
	c.rows, err = c.body()
	return c.explainBody(err)
}

func (c *cursor) Next() (bool, error) {
	if c.rows == nil {
		return false, nil
	}
	more, err := c.rows.next()
	return more, c.explainBody(err)
}

func (c *cursor) Column(i int, out glue.Result) { c.rows.column(i, out) }

func (c *cursor) Close() {
	if c.rows != nil {
		c.rows.close()
		c.rows = nil
	}
}
