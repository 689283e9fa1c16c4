package stored

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"example.com/nearish/core/paged"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Locator returns a table as it is now. A Relation does not outlast a statement.
type Locator func() (glue.Relation, error)

// Create gives a table an index on two columns, in place of any other. It does nothing, and returns
// false, if the table has that very index and it is sound.
func (c *Catalogue) Create(locate Locator, id, obj string) (built bool, err error) {
	// A service may ask at each start, so this much takes no lock.
	if has, err := c.has(locate, id, obj); has || err != nil {
		return false, err
	}
	err = c.conn.Atomically(func() error {
		if has, err := c.has(locate, id, obj); has || err != nil {
			return err
		}
		built = true
		if _, err := c.drop(locate); err != nil {
			return err
		}
		return c.create(locate, id, obj)
	})
	return built, err
}

func (c *Catalogue) has(locate Locator, id, obj string) (bool, error) {
	table, err := locate()
	if err != nil {
		return false, err
	}
	ix := c.Of(table)
	if ix == nil || !strings.EqualFold(ix.Obj, obj) {
		return false, nil
	}
	if !strings.EqualFold(ix.ID, id) && (ix.ID != ix.Rowid || !isRowid(id)) {
		return false, nil
	}
	return ix.IsSound()
}

var rowidNames = []string{"rowid", "_rowid_", "oid"}

func isRowid(name string) bool { return slices.Contains(rowidNames, strings.ToLower(name)) }

func (c *Catalogue) create(locate Locator, id, obj string) error {
	table, err := locate()
	if err != nil {
		return err
	}
	outline := table.Outline()
	if outline.Kind != "table" {
		return fmt.Errorf("%q is a %s; only an ordinary table, which has rowids, can have an index",
			outline.Name, outline.Kind)
	}
	if outline.Rowid == "" {
		return fmt.Errorf("table %q has columns called rowid, _rowid_ and oid; rename one", outline.Name)
	}
	name := Prefix + strings.ToLower(rand.Text()[:12])
	ix := c.newIndex(Layout{outline.Schema, name, outline.Name, outline.Rowid, id, obj})
	ix.outline = outline
	if trigger, err := ix.spoiler(); err != nil || trigger != "" {
		return cmp.Or(err, fmt.Errorf("trigger %q could keep a row of %q from its index, by RAISE(IGNORE) or "+
			"RAISE(FAIL) after the row is written; make it a BEFORE trigger, or use ABORT", trigger, ix.Table))
	}
	definitions, err := ix.definitions()
	for i := 0; i < len(definitions) && err == nil; i++ {
		err = c.conn.Exec(definitions[i])
	}
	if err != nil {
		return err
	}
	return ix.build()
}

// definitions returns the SQL that makes the parts of the index.
func (ix *Index) definitions() ([]string, error) {
	var hasID, hasObj, generated bool
	query := "PRAGMA $schema.table_xinfo($bare)"
	err := ix.conn.EachRow(ix.expand(query), func(column *glue.Stmt) {
		const nameAt, hiddenAt = 1, 6
		name := string(column.Column(nameAt).Bytes())
		hasID = hasID || strings.EqualFold(name, ix.ID)
		if strings.EqualFold(name, ix.Obj) {
			hasObj, generated = true, column.Column(hiddenAt).Int() != 0
		}
	})
	const advice = "name its columns, as in dist_create_index('devices', 'device', 'pos')"
	switch {
	case err != nil:
		return nil, err
	case !hasObj:
		return nil, fmt.Errorf("table %q has no column %q; %s", ix.Table, ix.Obj, advice)
	case !hasID && !isRowid(ix.ID):
		return nil, fmt.Errorf("table %q has no column %q; %s", ix.Table, ix.ID, advice)
	}
	keys, updated := "$obj", ""
	if hasID {
		keys = "$id, $obj"
	}
	const follow = "SELECT " + FollowFunction + "('$name', %s.$rowid)"
	followNew, followOld := fmt.Sprintf(follow, "new"), fmt.Sprintf(follow, "old")
	definitions := []string{
		"CREATE INDEX $schema.$name ON $bare (" + keys + ") WHERE 0",
		"CREATE TABLE $pages (page INTEGER PRIMARY KEY, data BLOB)",
		"CREATE TABLE $places (row INTEGER PRIMARY KEY, place BLOB)",
		"CREATE TABLE $state (swept_to INTEGER)",
		"CREATE INDEX $schema.$name_rowids ON $name_state (swept_to) WHERE 0",
		"CREATE TRIGGER $schema.$name_insert AFTER INSERT ON $bare BEGIN " + followNew + "; END",
		"CREATE TRIGGER $schema.$name_delete AFTER DELETE ON $bare BEGIN " + followOld + "; END",
	}
	for i := range definitions {
		definitions[i] = ix.expand(definitions[i])
	}
	if !generated { // which is updated without being named
		columns := append([]string{glue.Quote(ix.Obj)}, rowidNames...)
		if ix.outline.Key != "" {
			columns = append(columns, glue.Quote(ix.outline.Key))
		}
		updated = "OF " + strings.Join(columns, ", ")
	}
	const moved = "old.$rowid != new.$rowid"
	start := ix.expand("CREATE TRIGGER $schema.$name_update AFTER UPDATE ")
	rest := ix.expand(" ON $bare WHEN old.$obj IS NOT new.$obj COLLATE BINARY OR " + moved +
		" BEGIN " + followOld + " WHERE " + moved + "; " + followNew + "; END")
	return append(definitions, start+updated+rest), nil
}

// build fills the index from the table.
func (ix *Index) build() error {
	for _, sql := range []string{"DELETE FROM $pages", "DELETE FROM $places", "DELETE FROM $state"} {
		if err := ix.exec(sql, 0); err != nil {
			return err
		}
	}
	var scratch scratchFile
	defer scratch.close()
	builder := paged.NewBuilder(pages{ix}, &scratch)
	var place paged.Place
	err := ix.each("SELECT $rowid, $obj FROM $table ORDER BY $rowid", 0, func(found *glue.Stmt) error {
		row := found.Column(0).Int()
		o, err := ix.decode(row, found.Column(1))
		if err != nil || o.IsZero() {
			return err
		}
		place, err = builder.Add(place[:0], row, o)
		if err != nil {
			return err
		}
		return ix.put(setPlace, row, place)
	})
	if err != nil {
		return err
	}
	if err := builder.Finish(ix.conn.Context); err != nil {
		return err
	}
	return ix.exec(fmt.Sprintf("INSERT INTO $state (rowid, swept_to) VALUES (%d, ?)", stateRowid), math.MinInt64)
}

// A scratchFile is a temporary file that is made when it is first written.
type scratchFile struct{ *os.File }

func (s *scratchFile) WriteAt(data []byte, at int64) (n int, err error) {
	if s.File == nil {
		s.File, err = os.CreateTemp("", "nearish-")
		if err != nil {
			return 0, err
		}
		_ = os.Remove(s.Name()) // so that, where the system allows, a kill leaves nothing behind
	}
	return s.File.WriteAt(data, at)
}

func (s *scratchFile) close() {
	if s.File != nil {
		_ = s.Close()
		_ = os.Remove(s.Name())
	}
}
