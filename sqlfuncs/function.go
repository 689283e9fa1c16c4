package sqlfuncs

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Function declares one SQL function. Its registration, its argument errors,
// the shell's help and the reference page all come from here.
type Function struct {
	Name    string
	Summary string
	Columns []string // of a table function
	Example Example

	params []param
	// Exactly one of these is set.
	scalar    func(c *call, out glue.Result) error
	aggregate func(c *call) glue.Aggregate
	table     func(c *call) (resultRows, error)
}

// An Example is a query and its result. Columns are separated by " | ".
type Example struct{ SQL, Result string }

// ExampleTables makes the table that the examples of the table functions read.
const ExampleTables = `CREATE TABLE tags AS
SELECT column1 AS id, dist_cloud(column2, column3) AS obj
FROM (VALUES ('a', 0, 0), ('a', 2, 0), ('b', 3, 0), ('b', 5, 0), ('c', 4, 1), ('d', 40, 30))
GROUP BY id`

// A Topic is a group of related functions.
type Topic struct {
	Title     string
	Functions []*Function
}

// Topics returns every SQL function, by topic.
func Topics() []Topic {
	return []Topic{
		{"Building objects", buildFunctions},
		{"Describing one object", describeFunctions},
		{"Squared distance", squaredFunctions},
		{"Plain distance", plainFunctions},
		{"Searching", searchFunctions},
		{"Mining", miningFunctions},
	}
}

// Functions returns every SQL function.
func Functions() []*Function {
	var all []*Function
	for _, topic := range Topics() {
		all = append(all, topic.Functions...)
	}
	return all
}

// Signature is how to call the function, as in "dist_var(a, b [, method])".
func (f *Function) Signature() string {
	var list, closing string
	for _, p := range f.params {
		if p.optional {
			list, closing = list+" [", closing+"]"
		}
		list += ", " + p.name
		if p.repeats {
			list += ", …"
		}
	}
	return f.Name + "(" + strings.TrimPrefix(list, ", ") + closing + ")"
}

// IsAggregate reports whether the function combines the rows of a group.
func (f *Function) IsAggregate() bool { return f.aggregate != nil }

func (f *Function) required() int {
	if i := slices.IndexFunc(f.params, func(p param) bool { return p.optional }); i >= 0 {
		return i
	}
	return len(f.params)
}

func (f *Function) countError(given int) error {
	return fmt.Errorf("%s: wrong number of arguments (%d); want %s", f.Name, given, f.Signature())
}

func (f *Function) register(on *conn) error {
	switch {
	case f.scalar != nil:
		return on.direct.AddScalar(f.Name, f.newCall(on))
	case f.aggregate != nil:
		c := f.newCall(on)
		return on.direct.AddAggregate(f.Name, func() glue.Aggregate { return f.aggregate(c) })
	}
	return on.direct.AddTable(f.Name, f.newTable(on))
}
