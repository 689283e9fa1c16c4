package stored

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/core/paged"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqltext"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// An Index is one stored index, as a connection sees it. It keeps statements, and nothing that they have read.
type Index struct {
	Layout
	Tree *paged.Index

	catalogue  *Catalogue
	conn       *glue.Conn
	outline    glue.Outline // of the table, when the Catalogue last gave the index
	statements map[string]*glue.Stmt
	page       []byte
	decoder    object.Decoder
	latest     object.Object
}

func (c *Catalogue) newIndex(l Layout) *Index {
	ix := &Index{Layout: l, catalogue: c, conn: c.conn, statements: map[string]*glue.Stmt{}}
	ix.Tree = paged.New(pages{ix})
	return ix
}

// statement returns some SQL prepared, with the Layout's names filled in. It must be reset after use.
func (ix *Index) statement(sql string) (*glue.Stmt, error) {
	if stmt := ix.statements[sql]; stmt != nil {
		return stmt, nil
	}
	stmt, err := ix.conn.Query(ix.expand(sql))
	if err != nil {
		return nil, err
	}
	if len(ix.statements) == 0 {
		ix.catalogue.prepared = append(ix.catalogue.prepared, ix)
	}
	ix.statements[sql] = stmt
	return stmt, nil
}

// each runs some SQL that has one integer for a parameter, or none, and calls visit at every row.
func (ix *Index) each(sql string, key int64, visit func(row *glue.Stmt) error) error {
	stmt, err := ix.statement(sql)
	if err != nil {
		return err
	}
	defer stmt.Reset()
	stmt.BindInt(0, key)
	return stmt.Each(func() error { return visit(stmt) })
}

func (ix *Index) exec(sql string, key int64) error {
	return ix.each(sql, key, func(*glue.Stmt) error { return nil })
}

// blob appends the BLOB that a query for a key gives, if any.
func (ix *Index) blob(data []byte, sql string, key int64) ([]byte, error) {
	err := ix.each(sql, key, func(row *glue.Stmt) error {
		data = append(data, row.Column(0).Bytes()...)
		return nil
	})
	return data, err
}

// put runs a statement whose parameters are a key and a BLOB.
func (ix *Index) put(sql string, key int64, data []byte) error {
	stmt, err := ix.statement(sql)
	if err != nil {
		return err
	}
	if err := stmt.Bind(1, &glue.Cell{Type: glue.Blob, Bytes: data}); err != nil {
		return err
	}
	return ix.exec(sql, key)
}

// pages is the paged.Pages of an index.
type pages struct{ *Index }

func (p pages) Read(page int64) (data []byte, err error) {
	p.page, err = p.blob(p.page[:0], "SELECT data FROM $pages WHERE page = ?", page)
	return p.page, err
}

func (p pages) Write(page int64, data []byte) error {
	if data == nil {
		return p.exec("DELETE FROM $pages WHERE page = ?", page)
	}
	return p.put("INSERT OR REPLACE INTO $pages VALUES (?, ?)", page, data)
}

// Object returns the object of a row, or the zero Object. It lasts until the next call.
func (ix *Index) Object(row int64) (o object.Object, err error) {
	err = ix.each("SELECT $obj FROM $table WHERE $rowid = ?", row, func(found *glue.Stmt) error {
		o, err = ix.decode(row, found.Column(0))
		return err
	})
	ix.latest = o
	return o, err
}

// Latest is what Object last returned.
func (ix *Index) Latest() object.Object { return ix.latest }

func (ix *Index) decodeInPlace(data []byte) (object.Object, error) {
	o, _, err := ix.decoder.Decode(data)
	return o, err
}

// decode returns the object in a row's value, which is zero for NULL.
func (ix *Index) decode(row int64, v glue.Value) (object.Object, error) {
	if v.Type() == glue.Null {
		return object.Object{}, nil
	}
	o, err := new(sqlvalue.Centers).Object(v, ix.decodeInPlace)
	if err != nil && !errors.Is(err, sqlvalue.ErrNullInside) {
		return o, fmt.Errorf("in %q, the %s of row %d is %s; %w", ix.Table, ix.Obj, row, sqlvalue.Describe(v), err)
	}
	return o, nil
}

// Explain adds what to do about an index that is damaged.
func (ix *Index) Explain(err error) error {
	if errors.Is(err, paged.ErrDamaged) {
		return fmt.Errorf("table %q: %w; call dist_drop_index and then dist_create_index", ix.Table, err)
	}
	return err
}

// IsSound reports whether every write has kept the index current, so that a search may use it.
func (ix *Index) IsSound() (bool, error) {
	for _, suffix := range triggers {
		isOurs := func(name string) bool { return strings.TrimPrefix(name, ix.Name) == suffix }
		if !slices.ContainsFunc(ix.outline.AfterTriggers, isOurs) {
			return false, nil
		}
	}
	if trigger, err := ix.spoiler(); trigger != "" || err != nil {
		return false, err
	}
	return ix.hasItsRowids()
}

// stateRowid is that of the one row of NAME_state, which has an index, as the table does. Whatever numbers
// the rows of the table again, as restoring a dump does, therefore gives that row another.
const stateRowid = 2

func (ix *Index) hasItsRowids() (has bool, err error) {
	if ix.outline.Key != "" {
		return true, nil
	}
	err = ix.each("SELECT 1 FROM $state WHERE rowid = ?", stateRowid, func(*glue.Stmt) error {
		has = true
		return nil
	})
	return has, err
}

// spoiler returns the name of a trigger that could keep a row and yet stop the triggers after it, or "".
func (ix *Index) spoiler() (name string, err error) {
	if !slices.ContainsFunc(ix.outline.AfterTriggers, func(t string) bool { return !strings.HasPrefix(t, Prefix) }) {
		return "", nil
	}
	const query = "SELECT name, sql FROM $schema.sqlite_schema WHERE type = 'trigger' AND sql LIKE '%raise%'"
	err = ix.each(query, 0, func(row *glue.Stmt) error {
		trigger := string(row.Column(0).Bytes())
		if slices.Contains(ix.outline.AfterTriggers, trigger) && skipsTheRest(string(row.Column(1).Bytes())) {
			name = trigger
		}
		return nil
	})
	return name, err
}

func skipsTheRest(trigger string) bool {
	words, _ := sqltext.Tokens(strings.ToUpper(trigger))
	for i := 2; i < len(words); i++ {
		if words[i-2] == "RAISE" && (words[i] == "IGNORE" || words[i] == "FAIL") {
			return true
		}
	}
	return false
}
