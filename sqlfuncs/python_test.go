package sqlfuncs_test

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

// With these flags the tests of this package run on the loadable extension, through Python's sqlite3.
var (
	extension = flag.String("extension", "", "the loadable extension to test in place of the driver")
	python    = flag.String("python", "python3", "a Python whose sqlite3 can load extensions")
)

// driverOnly are the tests that say nothing of the extension, and why.
var driverOnly = map[string][]string{
	"it is about the driver's pools, contexts, streams or parameters": {
		"SixteenConnectionsShareOneIndex", "EveryKindOfObjectIsShared", "AClosedConnectionGivesItsRoomBack",
		"AnIndexIsNotSharedWithAConnectionThatSeesOtherRows", "AnIndexInUseKeepsItsRoomAndAnIdleOneGivesItUp",
		"CancellingStopsAQueryAndItsGoroutines", "CancellingEndsAWaitForALock", "ACancelledBuildLeavesNothing",
		"AStreamWaitsForALockNoLongerThanItsTimeout", "StreamSendsAHeaderOnlyForAResult",
		"DefaultsGiveWayToParameters", "ARepeatedStatementDoesWhatANewOneWould",
		"MemoryReadsAndWritesOtherFiles", "MemoryTakesWritesWhileRowsAreOpen", "MemoryKeepsTransactionsApart",
		"MemoryHoldsMoreThanAGibibyte", "ReplacingADatabaseReplacesItsIndexes", "AProgramsHookRunsBesideTheCaches",
		"AnAuthorizerGovernsEverySearch", "LimitsApply", "AProgramAddsFunctions",
	},
	"it looks into the driver's cache": {
		"AChangingTableIsScannedUntilItRests", "WhatTheCacheKeeps", "AViewIsKeptUnlessItCanChangeByItself",
		"AStatementThatWritesDoesNotIndexAChangingTable",
	},
	"the host may have these functions, and word their errors otherwise": {"StatisticsMatchGonum"},
	"an extension's columns are untyped": {
		"OneFunctionOnSourcesOfTwoTypes", "ASourceNamedByAParameterHasItsTypes",
		"AnIndexedTableIsASourceWhateverItsNames",
	},
	"an extension refuses what is in doubt": {
		"ANameMeansWhatItWouldInPlainSQL", "AReaderDoesWithoutAStaleIndex", "ABusyDatabaseIsRepairedOnceItIsFree",
		"AReaderStillDoesWithoutItAfterTheSchemaChanges", "AUniqueIndexThatCannotBeRebuiltIsNotRead",
		"AnAuthorizerDoesNotBringBackAStaleIndex",
	},
	"an extension is not told of ATTACH or a restore": {
		"AnAttachedDatabaseIsInspectedBeforeItIsRead", "ARestoredIndexFromElsewhereIsRebuilt",
	},
}

// openInPython gives each connection a process of its own. They share ":memory:" as a file.
func openInPython(t testing.TB, name string) *sqlx.DB {
	top, _, _ := strings.Cut(t.Name(), "/")
	for reason, tests := range driverOnly {
		for _, test := range tests {
			if top == "Test"+test {
				t.Skip(reason)
			}
		}
	}
	path, query, _ := strings.Cut(strings.TrimPrefix(name, "file:"), "?")
	options, _ := url.ParseQuery(query)
	if path == ":memory:" {
		path = t.TempDir() + "/memory.db"
		options.Set("_journal", "wal")
	}
	db := sqlx.NewDb(sql.OpenDB(pythonConnector{path, options}), "sqlite3")
	if slices.Contains(options["_pragma"], "journal_mode(wal)") {
		options.Set("_journal", "wal")
	}
	if mode := options.Get("_journal"); mode != "" {
		db.MustExec("PRAGMA journal_mode = " + mode)
	}
	return db
}

type pythonConnector struct {
	path    string
	options url.Values
}

func (pythonConnector) Driver() driver.Driver { return nil }

func (p pythonConnector) Connect(ctx context.Context) (driver.Conn, error) {
	uri := "file:" + p.path + "?mode=" + cmp.Or(p.options.Get("mode"), "rwc")
	process := exec.Command(*python, "testdata/host.py", *extension, uri, cmp.Or(p.options.Get("_timeout"), "30000"))
	process.Stderr = os.Stderr
	in, _ := process.StdinPipe()
	out, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		return nil, err
	}
	c := &pythonConn{process, in, json.NewDecoder(out)}
	_, _ = c.ExecContext(ctx, "PRAGMA synchronous = off", nil) // which a lock may forbid
	return c, nil
}

type pythonConn struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
}

func (c *pythonConn) Close() error { return errors.Join(c.in.Close(), c.process.Wait()) }

func (*pythonConn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }

func (c *pythonConn) run(sql string) error {
	_, err := c.ExecContext(context.Background(), sql, nil)
	return err
}

func (c *pythonConn) Begin() (driver.Tx, error) { return c, c.run("BEGIN IMMEDIATE") }
func (c *pythonConn) Commit() error             { return c.run("COMMIT") }
func (c *pythonConn) Rollback() error           { return c.run("ROLLBACK") }

func (c *pythonConn) ExecContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Result, error) {
	_, err := c.QueryContext(ctx, sql, args)
	return driver.ResultNoRows, err
}

// QueryContext sends each value as a letter for its type, and then its text.
func (c *pythonConn) QueryContext(_ context.Context, sql string, args []driver.NamedValue) (driver.Rows, error) {
	var arguments []string
	for _, arg := range args {
		switch value := arg.Value.(type) {
		case nil:
			arguments = append(arguments, "n")
		case int64:
			arguments = append(arguments, fmt.Sprint("i", value))
		case float64:
			arguments = append(arguments, fmt.Sprint("f", value))
		case []byte:
			arguments = append(arguments, "b"+base64.StdEncoding.EncodeToString(value))
		default:
			arguments = append(arguments, fmt.Sprint("t", value))
		}
	}
	var reply pythonRows
	err := json.NewEncoder(c.in).Encode(map[string]any{"SQL": sql, "Arguments": arguments})
	if err := cmp.Or(err, c.out.Decode(&reply)); err != nil {
		panic("Python has ended: " + err.Error() + " at " + sql) // which a test might take for an error of SQL
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	return &reply, nil
}

type pythonRows struct {
	Names []string `json:"Columns"`
	Rows  [][]string
	Error string
}

func (r *pythonRows) Columns() []string { return r.Names }
func (*pythonRows) Close() error        { return nil }

func (r *pythonRows) Next(values []driver.Value) (err error) {
	if len(r.Rows) == 0 {
		return io.EOF
	}
	for i, text := range r.Rows[0] {
		switch values[i] = nil; text[0] {
		case 'i':
			values[i], err = strconv.ParseInt(text[1:], 10, 64)
		case 'f':
			values[i], err = strconv.ParseFloat(text[1:], 64)
		case 'b':
			values[i], err = base64.StdEncoding.DecodeString(text[1:])
		case 't':
			values[i] = text[1:]
		}
	}
	r.Rows = r.Rows[1:]
	return err
}
