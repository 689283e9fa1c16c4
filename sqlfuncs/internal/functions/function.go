// Package functions declares the dist_ functions. It knows nothing of the program
// that hosts them, which calls Register with a connection and its sources.
package functions

import (
	"errors"
	"slices"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/source"
)

// A Function declares one SQL function. Its registration, its argument errors,
// the shell's help and the reference page all come from here.
type Function struct {
	Name    string
	Summary string
	Columns []string // of a table function
	Example string   // a query
	Result  string   // of the Example, with " | " between columns

	traits []glue.Trait // of a scalar function

	// Exactly one of these is set. It adds the parameters to c.params, and returns the
	// body, which reads their values. What it sets aside lasts from one row to the next.
	scalar    func(c *call) scalarBody
	aggregate func(c *call) aggregateBody
	table     func(c *call) tableBody
}

type (
	scalarBody    func(out glue.Result) error
	aggregateBody func() glue.Aggregate // starts a group
	tableBody     func() (rows, error)
)

// ExampleTables makes the tables that the examples of the table functions read.
const ExampleTables = `CREATE TABLE tags AS
SELECT column1 AS id, dist_cloud(column2, column3) AS obj
FROM (VALUES ('a', 0, 0), ('a', 2, 0), ('b', 3, 0), ('b', 5, 0), ('c', 4, 1), ('d', 40, 30))
GROUP BY id;

CREATE TABLE fixes AS
SELECT column1 AS id, column2 AS time, dist_point(column3, 0) AS obj
FROM (VALUES ('a', '09:00:00', 0), ('a', '09:01:00', 1), ('a', '09:30:00', 50),
             ('b', '09:00:30', 2), ('b', '09:15:00', 25), ('b', '09:30:10', 51))`

// Topics holds every function, in the order of the reference page.
var Topics = []struct {
	Title     string
	Functions []*Function
}{
	{"Building objects", buildFunctions},
	{"Describing one object", describeFunctions},
	{"Squared distance", squaredFunctions},
	{"Plain distance", plainFunctions},
	{"Regions", regionFunctions},
	{"Searching", searchFunctions},
	{"A stored index", indexFunctions},
	{"Joining", joinFunctions},
	{"Identity and likeness", likenessFunctions},
	{"Mining", miningFunctions},
	{"General SQL", generalFunctions},
}

// Signature is how to call the function, as in "dist_var(a, b [, method])".
func (f *Function) Signature() string { return f.Name + "(" + f.declare().params.String() + ")" }

// IsAggregate reports whether the function combines the rows of a group, or of a window.
func (f *Function) IsAggregate() bool { return f.aggregate != nil }

// declare returns a call that has its parameters but will never run.
func (f *Function) declare() *call {
	c := f.newCall(nil, nil)
	switch {
	case f.scalar != nil:
		f.scalar(c)
	case f.aggregate != nil:
		f.aggregate(c)
	default:
		f.table(c)
	}
	return c
}

// Register adds every function to a connection, but for those of general SQL that it has already.
func Register(conn *glue.Conn, sources *source.Provider) error {
	present, err := presentNames(conn)
	if err != nil {
		return err
	}
	for _, topic := range Topics {
		for _, f := range topic.Functions {
			if present[f.Name] && slices.Contains(generalFunctions, f) {
				continue
			}
			if err := f.register(conn, sources); err != nil {
				return err
			}
		}
	}
	return followFunction.register(conn, sources)
}

// presentNames returns those of a connection's functions and modules.
func presentNames(conn *glue.Conn) (map[string]bool, error) {
	present := map[string]bool{}
	note := func(row *glue.Stmt) { present[string(row.Column(0).Bytes())] = true }
	return present, errors.Join(conn.EachRow("PRAGMA function_list", note), conn.EachRow("PRAGMA module_list", note))
}

func (f *Function) register(conn *glue.Conn, sources *source.Provider) error {
	if f.table != nil {
		return conn.AddTable(f.Name, f.newTable(conn, sources))
	}
	c := f.newCall(conn, sources.Centers())
	c.provider = sources
	if f.aggregate != nil {
		return conn.AddAggregate(f.Name, f.aggregate(c))
	}
	return conn.AddScalar(f.Name, &scalar{call: c, body: f.scalar(c)}, f.traits...)
}
