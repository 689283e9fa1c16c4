package param_test

import (
	"fmt"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/gluetest"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// An echo is a function that shows what its parameters read.
type echo struct {
	params *param.List
	show   func() string
}

func (e echo) Call(args glue.Args, out glue.Result) error {
	null, err := e.params.Read(args)
	if !null && err == nil {
		out.Text(e.show())
	}
	return err
}

// host returns a connection where an echo is called f.
func host(t *testing.T, params *param.List, show func() string) gluetest.Conn {
	params.Centers = new(sqlvalue.Centers)
	conn := gluetest.Open(t, ":memory:")
	if err := conn.AddScalar("f", echo{params, show}); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestAnArgumentThatIsLeftOutGoesBackToItsDefault(t *testing.T) {
	params := new(param.List)
	k := param.Count.Required(params, "k")
	method := param.Method.Optional(params, "method", distance.Auto)
	p := param.Threshold.Optional(params, "p", 0.5)
	if got := params.String(); got != "k [, method [, p]]" {
		t.Errorf("the signature is %q", got)
	}
	conn := host(t, params, func() string { return fmt.Sprint(k.Value, method.Value, p.Value, p.Given) })
	conn.Expect("SELECT f(1, 'exact', 0.9)", "1 exact 0.9 true")
	conn.Expect("SELECT f(1e300)", "2147483647 auto 0.5 false")
	conn.Expect("SELECT f(3, 'exact')", "3 exact 0.5 false")
	conn.Expect("SELECT f()", "error: wrong number of arguments")
	conn.Expect("SELECT f(1, 'auto', 1, 1)", "error: wrong number of arguments")
}

func TestARepeatedParameterReadsEachCallAfresh(t *testing.T) {
	params := new(param.List)
	weights := param.Weight.Repeated(params, "w")
	conn := host(t, params, func() string { return fmt.Sprint(weights.Value) })
	conn.Expect("SELECT f(1, 2, 3), f(4)", "[1 2 3] [4]")
	conn.Expect("SELECT f(-1, NULL) IS NULL", "1")
	conn.Expect("SELECT f(1, -2, 'x')",
		"error: argument 2 (w) is -2; want a weight: a finite number that is not negative")
}

func TestAnObjectsVersionMovesOnlyWhenItMayHaveChanged(t *testing.T) {
	params := new(param.List)
	obj := param.Object.Required(params, "obj")
	var last uint64
	conn := host(t, params, func() string {
		moved := obj.Version != last
		last = obj.Version
		return fmt.Sprint(obj.Value.Center(), moved)
	})
	point, err := object.Point(7)
	if err != nil {
		t.Fatal(err)
	}
	withBlob := fmt.Sprintf("SELECT f(x'%x')", point.Bytes())
	conn.Expect(withBlob, "[7] true")
	conn.Run(withBlob) // a Decoder need not notice the first repeat
	conn.Expect(withBlob, "[7] false")
	conn.Expect("SELECT f('[1]')", "[1] true")
	conn.Expect("SELECT f('[1]')", "[1] false")
	conn.Expect(withBlob, "[7] true")
}
