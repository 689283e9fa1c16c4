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
	// Unfinished returns some rowids of a table, among which are all that have been
	// changed and whose triggers have yet to finish, if that can be known.
	Unfinished(schema, table string) (rows []int64, known bool)
}

// freshness tells whether what a query gave is still true. It stops being so in
// one of four ways, and each is caught:
//
//	this connection changes a row of a table that it read   changes
//	another connection commits, or any schema changes       versions
//	DETACH, or the rollback of a change of schema           sentinel
//	the rollback of changes that it was built on            it gets no stamp: settled
//
// Nor is there a stamp for rows that depend on the clock, on chance or on a virtual table,
// or that a program's authorizer may hide from the next statement.
type freshness struct {
	conn     *glue.Conn
	changes  Changes
	versions string
	sentinel *glue.Stmt
	settled  uint64 // the clock when every change was last committed or undone

	clockReads uint64           // at the latest poll
	askedTime  map[string]stamp // the queries that asked for the time, and will until their tables change
}

// A stamp says which tables a query read, and when.
type stamp struct {
	query  string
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
	f.clockReads = f.conn.ClockReads()
	if f.conn.HasAuthorizer() {
		f.close()
		return true, nil
	}
	versions, err := f.readVersions()
	if err != nil {
		return false, err
	}
	if f.sentinel != nil && !f.sentinel.Expired() && versions == f.versions {
		return false, nil
	}
	f.close()
	f.versions = versions
	f.askedTime = map[string]stamp{}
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
	if f.conn.HasAuthorizer() {
		return stamp{}, false, nil
	}
	tables, steady, err := dependencies(f.conn, query)
	if err != nil {
		return stamp{}, false, err
	}
	f.settle()
	read = stamp{query: query, tables: tables, clock: f.changes.Clock()}
	if steady && f.conn.ClockReads() != f.clockReads {
		f.askedTime[query] = read
	}
	if !steady || f.asksTime(query) || f.changes.ChangedSince(f.settled, tables) {
		return stamp{}, false, nil
	}
	return read, true, nil
}

func (f *freshness) asksTime(query string) bool {
	read, ok := f.askedTime[query]
	return ok && !f.changes.ChangedSince(read.clock, read.tables)
}

// isStale judges a stamp that poll has not made void. One that was
// taken before its rows were read may since have proved to ask for the time.
func (f *freshness) isStale(read stamp) bool {
	return f.changes.ChangedSince(read.clock, read.tables) || f.asksTime(read.query)
}

func (f *freshness) close() {
	if f.sentinel != nil {
		f.sentinel.Close()
		f.sentinel = nil
	}
}
