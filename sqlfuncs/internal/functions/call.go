package functions

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A call is one function on one connection, with its latest arguments. Reusing
// it from row to row saves allocating, and decoding an object that is unchanged.
type call struct {
	function *Function
	conn     *glue.Conn
	params   *param.List
	provider *source.Provider // of a scalar function

	// A table function has a call for each statement that uses it.
	sources *source.Statement
	used    glue.Set // the columns that the statement reads
}

func (f *Function) newCall(conn *glue.Conn, centers *sqlvalue.Centers) *call {
	return &call{function: f, conn: conn, params: &param.List{Centers: centers}}
}

func (c *call) context() context.Context { return c.conn.Context }

// readsProb reports whether the statement reads the column prob, which a search is faster without.
func (c *call) readsProb() bool { return c.reads("prob") }

func (c *call) reads(column string) bool { return c.used.Has(slices.Index(c.function.Columns, column)) }

// read converts the arguments for one form of the function, or reports that one is NULL.
func (c *call) read(form *param.List, args glue.Args) (null bool, err error) {
	null, err = form.Read(args)
	if err == nil {
		return null, nil
	}
	if errors.Is(err, param.ErrCount) {
		err = fmt.Errorf("%w (%d); want %s", err, args.Len(), c.function.Signature())
	}
	return false, c.explain(err)
}

// explain makes an error fit for a user of SQL. Every error passes through it once.
func (c *call) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.function.Name, withHint(err))
}

// explainBody is explain for an error that came after the arguments were read.
func (c *call) explainBody(err error) error {
	if err == nil {
		return nil
	}
	objects := c.params.Objects()
	if c.sources != nil {
		objects = append(objects, c.sources.Examples()...)
	}
	return c.explain(sqlvalue.WithPlaceHint(err, objects...))
}

// A scalar runs a scalar function.
type scalar struct {
	*call
	body scalarBody
}

func (s *scalar) Call(args glue.Args, out glue.Result) error {
	null, err := s.read(s.params, args)
	if null || err != nil {
		return err
	}
	if err := s.body(out); err != nil {
		return s.explainBody(err)
	}
	return s.context().Err() // a calculation that is cancelled stops short
}
