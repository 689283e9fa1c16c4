package functions

import (
	"slices"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
)

func (f *Function) newTable(conn *glue.Conn, sources *source.Provider) *glue.Table {
	table := &glue.Table{
		Columns: f.Columns,
		Params:  f.declare().params.Names(),
		Locate:  sources.Locate,
		// A call is dear, so the planner should make it once and look its rows up in
		// other tables, not make it again for each of theirs.
		Cost:      1e9,
		Rows:      1e4,
		NewCursor: func() glue.Cursor { return &cursor{function: f, conn: conn, provider: sources} },
	}
	for i, name := range f.Columns {
		switch name {
		case "id", "a":
			table.Origins = append(table.Origins, glue.Origin{Column: i, Name: "id"})
		case "b":
			param := max(slices.Index(table.Params, "right"), 0)
			table.Origins = append(table.Origins, glue.Origin{Column: i, Param: param, Name: "id"})
		case "began", "ended":
			table.Origins = append(table.Origins, glue.Origin{Column: i, Name: "time"})
		case "rank", "radius":
			table.Ascending |= 1 << i
		}
	}
	return table
}

// A cursor runs a table function within one statement, or one firing of a trigger.
type cursor struct {
	function *Function
	conn     *glue.Conn
	provider *source.Provider

	site    glue.Site
	*memory         // nil until the first call
	result  *result // nil if there are no rows
	keyed   bool
	matches []int32 // if keyed, the rows that are left
}

func (c *cursor) Start(request *glue.Call) (err error) {
	if c.memory == nil {
		c.site = request.Site
		c.memory = c.recall()
	}
	c.keyed = request.Key != glue.NoKey
	c.result, err = c.resultOf(request)
	if c.result != nil && c.keyed {
		c.matches, err = c.result.lookUp(request.Key, request.KeyValue)
		return c.explainBody(err)
	}
	return err
}

// recall returns what the last firing of a trigger knew if that still holds, and otherwise an empty memory.
func (c *cursor) recall() *memory {
	if m, ok := c.provider.Unpark(c.site.Serial).(*memory); ok && m.sources.IsCurrent() {
		return m
	}
	call := c.function.newCall(c.conn, c.provider.Centers())
	call.sources = c.provider.NewStatement(c.site)
	return &memory{call: call, body: c.function.table(call)}
}

func (c *cursor) Next() (bool, error) {
	switch {
	case c.result == nil:
		return false, nil
	case !c.keyed:
		more, err := c.result.next()
		return more, c.explainBody(err)
	case len(c.matches) == 0:
		return false, nil
	}
	c.result.seek(int(c.matches[0]))
	c.matches = c.matches[1:]
	return true, nil
}

func (c *cursor) Ready() int {
	if c.keyed {
		return len(c.matches)
	}
	return c.result.ready()
}

func (c *cursor) Column(i int, out glue.Result) { c.result.column(i, out) }

func (c *cursor) Row() int64 { return c.result.number() }

func (c *cursor) Close() {
	if c.memory == nil {
		return
	}
	c.abandon()
	if c.site.InTrigger {
		c.provider.Park(c.site.Serial, c.memory)
	}
}
