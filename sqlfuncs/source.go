package sqlfuncs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// A source is the objects of a table or view, indexed.
type source struct {
	ids   []datum // by row of the index
	index *search.Index
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// openSource selects id and obj from a table or view. A name with a dot in it
// may also be a schema and a table.
func (c *conn) openSource(name string) (*glue.Stmt, error) {
	open := func(table string) (*glue.Stmt, error) {
		return c.direct.Query("SELECT source.id, source.obj FROM " + table + " AS source")
	}
	missing := func(err error) bool { return err != nil && strings.HasPrefix(err.Error(), "no such table") }
	stmt, err := open(quote(name))
	for dot := range len(name) {
		if name[dot] == '.' && missing(err) {
			stmt, err = open(quote(name[:dot]) + "." + quote(name[dot+1:]))
		}
	}
	if err != nil {
		if column, ok := strings.CutPrefix(err.Error(), "no such column: source."); ok {
			return nil, fmt.Errorf("source %q has no such column: %s; it needs id and obj", name, column)
		}
	}
	return stmt, err
}

func (c *conn) loadSource(name string) (*source, error) {
	if slices.Contains(c.loading, name) {
		return nil, fmt.Errorf("source %q refers to itself", name)
	}
	c.loading = append(c.loading, name)
	defer func() { c.loading = c.loading[:len(c.loading)-1] }()
	stmt, err := c.openSource(name)
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	var ids []datum
	var objects []object.Object
	var memory arena
	err = stmt.Each(func() error {
		value := stmt.Column(1)
		if value.Type() == glue.Null {
			return nil
		}
		o, err := decodeObject(value, memory.take)
		if errors.Is(err, errNullInside) {
			return nil
		} else if err != nil {
			return fmt.Errorf("in %q, the obj whose id is %s is %s; %w", name, describe(stmt.Column(0)), describe(value), err)
		}
		ids, objects = append(ids, datumOf(stmt.Column(0))), append(objects, o)
		return nil
	})
	if err != nil {
		return nil, err
	}
	index, err := search.NewIndex(c.direct.Context, objects)
	return &source{ids, index}, err
}

// An arena hands out memory from large blocks, which the garbage collector need not scan.
type arena struct {
	free  []float64
	taken int
}

func (a *arena) take(words int) []float64 {
	const largestBlock = 1 << 20
	if words > len(a.free) {
		a.free = make([]float64, max(words, min(a.taken, largestBlock)))
	}
	room := a.free[:words]
	a.free, a.taken = a.free[words:], a.taken+words
	return room
}
