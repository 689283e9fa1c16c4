package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/cmd/internal/dbfile"
	"example.com/nearish/cmd/internal/shell"
	"example.com/nearish/schema"
	"example.com/nearish/sqlfuncs"
)

type openOptions struct {
	readOnly  bool
	mustExist bool
}

// A host is the shell that runs a subcommand for a dot command. It is zero on the command line.
type host struct {
	shell *shell.Shell // whose connection stands in for the subcommand's DB
}

// stream runs a statement on a connection from withConn, as the shell would if there is one.
func (h host) stream(ctx context.Context, conn *sqlx.Conn, statement string, sink sqlfuncs.Sink) error {
	if h.shell != nil {
		return h.shell.Stream(ctx, statement, sink)
	}
	return sqlfuncs.Stream(ctx, conn.Conn, statement, nil, sink)
}

// withConn lends use the host's connection if there is one, and otherwise opens the database.
func (h host) withConn(ctx context.Context, path string, options openOptions, use func(*sqlx.Conn) error) error {
	if h.shell != nil {
		return use(h.shell.Conn)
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
	uri := dbfile.URI(path)
	if options.readOnly {
		uri = dbfile.ReadOnlyURI(path)
	}
	db, err := sqlx.Open(sqlfuncs.DriverName, uri)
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
