package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/schema"
	"example.com/nearish/sqlfuncs"
)

type openOptions struct {
	readOnly  bool
	mustExist bool
}

// dataSource is the driver's name for a database. Any path is taken literally,
// unless it starts with "file:".
func dataSource(path string, options openOptions) string {
	switch {
	case path == ":memory:":
		path = "file::memory:" // private to the one connection, and of any size
	case !strings.HasPrefix(path, "file:"):
		path = "file:" + (&url.URL{Path: filepath.ToSlash(filepath.Clean(path))}).EscapedPath()
	}
	if !options.readOnly {
		return path
	}
	if strings.Contains(path, "?") {
		return path + "&mode=ro"
	}
	return path + "?mode=ro"
}

// A host is the shell that runs a subcommand for a dot command. It is zero on the command line.
type host struct {
	conn   *sqlx.Conn // stands in for the subcommand's DB
	params map[string]sqlfuncs.Cell
}

// withConn lends use the host's connection if there is one, and otherwise opens the database.
func (h host) withConn(ctx context.Context, path string, options openOptions, use func(*sqlx.Conn) error) error {
	if h.conn != nil {
		return use(h.conn)
	}
	return withConn(ctx, path, options, use)
}

// withConn opens a database for the length of use. If use fails and leaves a new
// file empty, the file is removed.
func withConn(ctx context.Context, path string, options openOptions, use func(*sqlx.Conn) error) (err error) {
	_, statErr := os.Stat(path)
	isFile := path != ":memory:" && !strings.HasPrefix(path, "file:")
	if isFile && errors.Is(statErr, os.ErrNotExist) {
		if options.mustExist || options.readOnly {
			return fmt.Errorf("%s: no such database", path)
		}
		defer func() {
			if info, statErr := os.Stat(path); err != nil && statErr == nil && info.Size() == 0 {
				_ = os.Remove(path)
			}
		}()
	}
	db, err := sqlx.Open(sqlfuncs.DriverName, dataSource(path, options))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	conn, err := db.Connx(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer conn.Close()
	if _, err := schema.Version(ctx, conn); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return use(conn)
}
