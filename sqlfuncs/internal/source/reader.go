package source

import (
	"errors"
	"fmt"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A Reader steps through the rows of a source.
type Reader struct {
	provider *Provider
	name     Name
	query    string
	stmt     *glue.Stmt
	opened   sqlvalue.Time
	decode   func([]byte) (object.Object, error)
}

func (p *Provider) open(name Name, decode func([]byte) (object.Object, error)) (*Reader, error) {
	if slices.Contains(p.reading, name.Table) {
		return nil, fmt.Errorf("source %q refers to itself", name.Table)
	}
	stmt, query, err := prepare(p.conn, name)
	if err != nil {
		return nil, err
	}
	return &Reader{provider: p, name: name, query: query, stmt: stmt, opened: p.centers.Now(), decode: decode}, nil
}

// Next returns the next object that is not NULL, or the zero Object at the end.
func (r *Reader) Next() (object.Object, error) {
	p := r.provider
	p.reading = append(p.reading, r.name.Table)
	defer func() { p.reading = p.reading[:len(p.reading)-1] }()
	for {
		more, err := r.stmt.Step()
		if !more {
			return object.Object{}, err
		}
		value := r.stmt.Column(objColumn)
		if value.Type() == glue.Null {
			continue
		}
		o, err := r.object(value)
		if err == nil {
			return o, nil
		}
		if !errors.Is(err, sqlvalue.ErrNullInside) {
			return object.Object{}, r.rowError(value, err)
		}
	}
}

func (r *Reader) object(value glue.Value) (object.Object, error) {
	centers := &r.provider.centers
	scaled, err := centers.Stray(value, r.opened)
	if err != nil {
		return object.Object{}, err
	}
	if scaled {
		return object.Object{}, sqlvalue.ErrStrayScaled
	}
	return centers.Object(value, r.decode)
}

func (r *Reader) rowError(obj glue.Value, problem error) error {
	id := sqlvalue.Describe(r.stmt.Column(idColumn))
	return fmt.Errorf("in %q, the obj whose id is %s is %s; %w", r.name.Table, id, sqlvalue.Describe(obj), problem)
}

// ID returns the id of the current row.
func (r *Reader) ID() sqlvalue.Datum { return sqlvalue.Copy(r.stmt.Column(idColumn)) }

// newSource returns an empty one for the reader's rows. Ids with a program's own collation go by their bytes.
func (r *Reader) newSource() *Source {
	collation, _ := sqlvalue.ParseCollation(r.provider.Locate("", r.name.Table).Type("id").Collation)
	return &Source{collation: collation}
}

// Close releases the reader's statement.
func (r *Reader) Close() { r.stmt.Close() }
