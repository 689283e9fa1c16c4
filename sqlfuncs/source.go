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

// A sourceName is a table or view, and the column that groups it, if any.
type sourceName struct {
	table, by string
	grouped   bool
}

// A source is the objects of a table or view, indexed.
type source struct {
	ids   []datum // by row of the index
	index *search.Index
	bytes int64
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// source returns a source that is current. A statement keeps the one that it
// first got, so it is not disturbed by its own changes.
func (c *call) source(name sourceName) (*source, error) {
	if s := c.sources[name]; s != nil {
		return s, nil
	}
	entry, err := c.conn.cache.find(name)
	if err != nil {
		return nil, err
	}
	var s *source
	if entry != nil && entry.source != nil {
		s = entry.source
	} else if s, err = c.conn.loadSource(name); err != nil {
		return nil, err
	}
	if c.sources == nil || len(c.sources) >= 2 { // a correlated name must not pile them up
		c.sources = map[sourceName]*source{}
	}
	c.sources[name] = s
	return s, nil
}

func (c *conn) loadSource(name sourceName) (*source, error) {
	reader, err := c.readSource(name)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var objects []object.Object
	var groups []string
	var memory object.Arena
	s := new(source)
	for {
		o, err := reader.next(memory.Decode)
		if err != nil {
			return nil, err
		}
		if o.IsZero() {
			break
		}
		if name.grouped {
			group := datumOf(reader.Column(2))
			if group.class == glue.Null {
				continue // equal to nothing
			}
			groups = append(groups, group.key())
		}
		id := datumOf(reader.Column(0))
		s.ids, objects = append(s.ids, id), append(objects, o)
		s.bytes += int64(o.Size() + len(id.bytes) + datumBytes)
	}
	if s.index, err = search.NewGroupedIndex(c.direct.Context, objects, groups); err != nil {
		return nil, err
	}
	s.bytes += s.index.Bytes()
	return s, c.cache.add(name, reader.query, s)
}

// A sourceReader steps through the id, obj and group of a source's rows.
type sourceReader struct {
	*glue.Stmt
	conn         *conn
	table, query string
}

// readSource opens a source. A name with a dot in it may also be a schema and a table.
func (c *conn) readSource(name sourceName) (*sourceReader, error) {
	if slices.Contains(c.reading, name.table) {
		return nil, fmt.Errorf("source %q refers to itself", name.table)
	}
	columns := "source.id, source.obj"
	if name.grouped {
		columns += ", source." + quote(name.by)
	}
	r := &sourceReader{conn: c, table: name.table}
	var err error
	open := func(table string) {
		r.query = "SELECT " + columns + " FROM " + table + " AS source"
		r.Stmt, err = c.direct.Query(r.query)
	}
	open(quote(name.table))
	for dot := range len(name.table) {
		if name.table[dot] == '.' && err != nil && strings.HasPrefix(err.Error(), "no such table") {
			open(quote(name.table[:dot]) + "." + quote(name.table[dot+1:]))
		}
	}
	if err != nil {
		if column, ok := strings.CutPrefix(err.Error(), "no such column: source."); ok {
			return nil, fmt.Errorf("source %q has no such column: %s (every source needs id and obj)", name.table, column)
		}
	}
	return r, err
}

// next returns the next object that is not NULL, as decode gives it, or the
// zero Object at the end.
func (r *sourceReader) next(decode func([]byte) (object.Object, error)) (object.Object, error) {
	r.conn.reading = append(r.conn.reading, r.table)
	defer func() { r.conn.reading = r.conn.reading[:len(r.conn.reading)-1] }()
	for {
		if more, err := r.Step(); !more {
			return object.Object{}, err
		}
		value := r.Column(1)
		if value.Type() == glue.Null {
			continue
		}
		switch o, err := decodeObject(value, decode); {
		case err == nil:
			return o, nil
		case !errors.Is(err, errNullInside):
			return o, fmt.Errorf("in %q, the obj whose id is %s is %s; %w", r.table, describe(r.Column(0)), describe(value), err)
		}
	}
}
