package functions

import (
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/stored"
)

var indexFunctions = []*Function{
	{
		Name: "dist_create_index",
		Summary: "Builds an [index in the file](indexes.md), which every write keeps current and which dist_range, " +
			"dist_inside and dist_knn use. The table is then a source, whatever its columns are called. " +
			"It returns 1, or 0 if the table had that index already.",
		Example: "SELECT dist_create_index('tags')",
		Result:  "1",
		traits:  []glue.Trait{glue.Writes, glue.Direct},
		scalar: func(c *call) scalarBody {
			table := param.Table.Required(c.params, "table")
			id := param.Column.Optional(c.params, "id_column", "id")
			obj := param.Column.Optional(c.params, "obj_column", "obj")
			return reportsChange(func() (bool, error) {
				return c.provider.CreateIndex(table.Value, id.Value, obj.Value)
			})
		},
	},
	{
		Name:    "dist_drop_index",
		Summary: "Removes all trace of a table's index. It returns 1, or 0 if there was none.",
		Example: "SELECT dist_drop_index('fixes')",
		Result:  "0",
		traits:  []glue.Trait{glue.Writes, glue.Direct},
		scalar: func(c *call) scalarBody {
			table := param.Table.Required(c.params, "table")
			return reportsChange(func() (bool, error) { return c.provider.DropIndex(table.Value) })
		},
	},
}

func reportsChange(change func() (changed bool, err error)) scalarBody {
	return func(out glue.Result) error {
		changed, err := change()
		out.Int(0)
		if changed {
			out.Int(1)
		}
		return err
	}
}

// followFunction is for the triggers of an index alone.
var followFunction = &Function{
	Name:   stored.FollowFunction,
	traits: []glue.Trait{glue.Writes},
	scalar: func(c *call) scalarBody {
		index := param.Table.Required(c.params, "index")
		row := param.Rowid.Required(c.params, "rowid")
		return func(glue.Result) error { return c.provider.Follow(index.Value, row.Value) }
	},
}
