package stored

import (
	"example.com/nearish/sqlfuncs/internal/glue"
)

// Drop removes a table's index, and reports whether it had one.
func (c *Catalogue) Drop(locate Locator) (had bool, err error) {
	defer c.Settle() // for a host that does not
	err = c.conn.Atomically(func() error {
		had, err = c.drop(locate)
		return err
	})
	return had, err
}

func (c *Catalogue) drop(locate Locator) (had bool, err error) {
	table, err := locate()
	if err != nil {
		return false, err
	}
	schema := table.Outline().Schema
	if name, _ := table.Index(Prefix); name != "" {
		had = true
		if err := c.conn.Exec("DROP INDEX " + glue.Quote(schema) + "." + glue.Quote(name)); err != nil {
			return false, err
		}
	}
	return had, c.dropRemains(schema)
}

// dropRemains drops the parts of every index that has lost its SQL index. DROP TABLE leaves them behind.
func (c *Catalogue) dropRemains(schema string) error {
	in := glue.Quote(schema)
	query := `SELECT type, name FROM ` + in + `.sqlite_schema AS part
		WHERE type IN ('table', 'trigger') AND name GLOB '` + Prefix + `*' AND NOT EXISTS (
			SELECT 1 FROM ` + in + `.sqlite_schema WHERE type = 'index' AND instr(part.name, name || '_') = 1)`
	var drops []string
	err := c.conn.EachRow(query, func(part *glue.Stmt) {
		kind, name := string(part.Column(0).Bytes()), string(part.Column(1).Bytes())
		drops = append(drops, "DROP "+kind+" "+in+"."+glue.Quote(name))
	})
	for i := 0; i < len(drops) && err == nil; i++ {
		err = c.conn.Exec(drops[i])
	}
	return err
}
