package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"example.com/nearish/core/distance"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// A call is one function on one connection, with its latest arguments. Reusing
// it from row to row saves allocating, and decoding an object that is unchanged.
type call struct {
	*Function
	conn   *conn
	args   []argument // those given, in order
	fewest int
	pair   distance.Pair
	method distance.Method // of pair

	// A table function has a call for each statement that uses it.
	used    glue.Set // the columns that the statement reads
	calls   int
	sources map[sourceName]*source
}

func (f *Function) newCall(on *conn) *call { return &call{Function: f, conn: on, fewest: f.required()} }

func (c *call) context() context.Context { return c.conn.direct.Context }

// Call runs a scalar function.
func (c *call) Call(args glue.Args, out glue.Result) error {
	if null, err := c.read(c.params, args); null || err != nil {
		return err
	}
	if err := c.scalar(c, out); err != nil {
		return c.named(err)
	}
	return c.context().Err() // a calculation that is cancelled stops short
}

func (c *call) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.Name, err)
}

// read converts the arguments, or reports that one is NULL.
func (c *call) read(params []param, args glue.Args) (null bool, err error) {
	last := len(params) - 1
	if n := args.Len(); n < c.fewest || n > len(params) && !params[last].repeats {
		return false, c.countError(n)
	} else if n > cap(c.args) {
		c.args = make([]argument, n)
	}
	c.args = c.args[:args.Len()]
	for i := range c.args {
		p, value := &params[min(i, last)], args.At(i)
		if value.Type() == glue.Null {
			return true, nil
		}
		switch problem := p.read(&c.args[i], value); {
		case problem == nil:
		case errors.Is(problem, errNullInside):
			return true, nil
		case err == nil:
			err = fmt.Errorf("%s: argument %d (%s) is %s; %w", c.Name, i+1, p.name, describe(value), problem)
		}
	}
	return false, err
}

// describe shows a value in an error message.
func describe(v glue.Value) string {
	switch v.Type() {
	case glue.Blob:
		return fmt.Sprintf("a BLOB of %d bytes", len(v.Bytes()))
	case glue.Text:
		const longest = 60
		if text := v.Bytes(); len(text) > longest {
			return fmt.Sprintf("the text %.*q…", longest, text)
		}
		return fmt.Sprintf("the text %q", v.Bytes())
	case glue.Integer:
		return strconv.FormatInt(v.Int(), 10)
	case glue.Real:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	}
	return "NULL"
}

// optional returns argument i, or one with every default if it was left out.
func (c *call) optional(i int) *argument {
	if i < len(c.args) {
		return &c.args[i]
	}
	return &leftOut
}

var leftOut argument

// numberOr returns argument i, or fallback if it was left out.
func (c *call) numberOr(i int, fallback float64) float64 {
	if i < len(c.args) {
		return c.args[i].number
	}
	return fallback
}
