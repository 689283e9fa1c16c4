package sqlfuncs_test

import (
	"fmt"
	"log"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs"
)

// Objects pass through sqlx as struct fields and as named parameters.
func Example() {
	db := sqlx.MustOpen(sqlfuncs.DriverName, ":memory:")
	defer db.Close()
	db.MustExec(sqlfuncs.ExampleTables)

	door, _ := object.Point(4, 0)
	const named = `SELECT id, prob, obj FROM dist_range('tags', :door, :r, 0.5) JOIN tags USING (id) ORDER BY id`
	sql, args, _ := db.BindNamed(named, map[string]any{"door": door, "r": 2})
	var near []struct {
		ID   string
		Prob float64
		Obj  object.Object
	}
	if err := db.Select(&near, sql, args...); err != nil {
		log.Print(err)
	}
	for _, tag := range near {
		fmt.Println(tag.ID, tag.Prob, tag.Obj.Center())
	}
	// Output:
	// a 0.5 [1 0]
	// b 1 [4 0]
	// c 1 [4 1]
}
