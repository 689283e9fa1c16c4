package source

import "example.com/nearish/sqlfuncs/internal/glue"

// Changes is what a host knows of the rows that its own connection changes. Too
// many reports only cost time, so a host without a hook may ignore the tables.
type Changes interface {
	// Clock moves on with every change, even one that is later undone.
	Clock() uint64
	// ChangedSince reports whether a table of one of these names, in any schema,
	// may have changed since the Clock showed a time.
	ChangedSince(clock uint64, tables []string) bool
}

// freshness tells whether what a query gave is still true. It stops being so in
// one of four ways, and each is caught:
//
//	this connection changes a row of a table that it read   changes
//	another connection commits, or any schema changes       versions
//	DETACH, or the rollback of a change of schema           sentinel
//	the rollback of changes that it was built on            it gets no stamp: settled
//
// Nor is there a stamp for rows that depend on the clock, on chance or on a virtual table.
type freshness struct {
	conn     *glue.Conn
	changes  Changes
	versions string
	sentinel *glue.Stmt
	settled  uint64 // the clock when every change was last committed or undone
}

// A stamp says which tables a query read, and when.
type stamp struct {
	tables []string
	clock  uint64
}

func (f *freshness) settle() {
	clock := f.changes.Clock()
	if clock != f.settled && !f.conn.Writing() {
		f.settled = clock
	}
}

// poll reports whether every stamp from before this call is void.
func (f *freshness) poll() (void bool, err error) {
	versions, err := f.readVersions()
	if err != nil {
		return false, err
	}
	if f.sentinel != nil && !f.sentinel.Expired() && versions == f.versions {
		return false, nil
	}
	f.close()
	f.versions = versions
	f.sentinel, err = f.conn.Query("SELECT 1")
	return true, err
}

func (f *freshness) readVersions() (string, error) {
	var versions []byte
	note := func(row *glue.Stmt) {
		versions = append(versions, row.Column(0).Bytes()...)
		versions = append(versions, ' ')
	}
	for _, schema := range f.conn.Schemas() {
		for _, pragma := range [...]string{".data_version", ".schema_version"} {
			if err := f.conn.EachRow("PRAGMA "+glue.Quote(schema)+pragma, note); err != nil {
				return "", err
			}
		}
	}
	return string(versions), nil
}

// stamp is for a query that was read since the latest poll. ok is false if its rows must not be kept.
func (f *freshness) stamp(query string) (read stamp, ok bool, err error) {
	tables, steady, err := dependencies(f.conn, query)
	if err != nil {
		return stamp{}, false, err
	}
	f.settle()
	if !steady || f.changes.ChangedSince(f.settled, tables) {
		return stamp{}, false, nil
	}
	return stamp{tables: tables, clock: f.changes.Clock()}, true, nil
}

// isStale judges a stamp that poll has not made void.
func (f *freshness) isStale(read stamp) bool { return f.changes.ChangedSince(read.clock, read.tables) }

func (f *freshness) close() {
	if f.sentinel != nil {
		f.sentinel.Close()
		f.sentinel = nil
	}
}
