package source

import (
	"errors"
	"fmt"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// Rows are what a Reader reads: an id and an obj, as a statement gives them.
type Rows interface {
	Step() (more bool, err error)
	Column(i int) glue.Value
	Close()
}

// A Reader steps through the rows of a source.
type Reader struct {
	provider *Provider
	name     Name
	query    string
	stmt     Rows
	opened   sqlvalue.Time
	decode   decoding      // for Next
	size     size          // of what has been scanned
	example  object.Object // the first, once a scan has found all the rows fit for an index
	snapshot *snapshot     // if not nil, a first scan fills it and later ones read it
}

func (p *Provider) open(name Name) (*Reader, error) {
	if slices.Contains(p.reading, name.Table) {
		return nil, fmt.Errorf("source %q refers to itself", name.Table)
	}
	stmt, query, err := prepare(p.conn, name)
	if err != nil {
		return nil, err
	}
	rows := p.newReader(name, stmt)
	rows.query = query
	return rows, nil
}

func (p *Provider) newReader(name Name, stmt Rows) *Reader {
	return &Reader{provider: p, name: name, stmt: stmt, opened: p.centers.Now(), decode: object.Decode}
}

// Next returns the next object that is not NULL, or the zero Object at the end.
func (r *Reader) Next() (object.Object, error) {
	r.enter()
	defer r.leave()
	o, _, err := r.next(false)
	return o, err
}

// enter and leave bracket the steps, in which a view may search other sources.
func (r *Reader) enter() { r.provider.reading = append(r.provider.reading, r.name.Table) }

func (r *Reader) leave() { r.provider.reading = r.provider.reading[:len(r.provider.reading)-1] }

// next may leave a BLOB encoded, in bytes that last until the next step. It returns neither at the end.
func (r *Reader) next(leaveEncoded bool) (o object.Object, encoded []byte, err error) {
	for {
		more, err := r.stmt.Step()
		if !more {
			return object.Object{}, nil, err
		}
		value := r.stmt.Column(objColumn)
		if value.Type() == glue.Null {
			continue
		}
		if leaveEncoded && value.Type() == glue.Blob {
			if data := value.Bytes(); object.IsEncoded(data) {
				return object.Object{}, data, nil
			}
		}
		o, err := r.object(value)
		if err == nil {
			return o, nil, nil
		}
		if !errors.Is(err, sqlvalue.ErrNullInside) {
			return object.Object{}, nil, r.rowError(r.ID(), sqlvalue.Copy(value), err)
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

func (r *Reader) rowError(id, obj sqlvalue.Datum, problem error) error {
	return fmt.Errorf("in %q, the obj whose id is %s is %s; %w", r.name.Table, id.Describe(), obj.Describe(), problem)
}

// ID returns the id of the current row.
func (r *Reader) ID() sqlvalue.Datum { return sqlvalue.Copy(r.stmt.Column(idColumn)) }

// group names that of the current row. It is empty if there is none.
func (r *Reader) group() string {
	if !r.name.Grouped || r.stmt.Column(groupColumn).Type() == glue.Null {
		return ""
	}
	return r.name.Equality.Key(r.stmt.Column(groupColumn))
}

// collation is that of the ids. Those with a program's own go by their bytes.
func (r *Reader) collation() sqlvalue.Collation {
	collation, _ := sqlvalue.ParseCollation(r.provider.Locate("", r.name.Table).Type("id").Collation)
	return collation
}

// Close releases the reader's statement.
func (r *Reader) Close() { r.stmt.Close() }
