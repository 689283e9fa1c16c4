package sqlfuncs

import (
	"context"
	"database/sql"

	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqldriver"
)

// A Cell is an SQL value. Its field Type says which other field holds it:
//
//	Int   int64    for Integer
//	Real  float64  for Real
//	Bytes []byte   for Text and Blob
type Cell = glue.Cell

// The types of Cell.
const (
	Null    = glue.Null
	Integer = glue.Integer
	Real    = glue.Real
	Text    = glue.Text
	Blob    = glue.Blob
)

// A Sink receives a statement's result.
type Sink interface {
	// Header is called first, unless the statement has no columns.
	Header(columns []string) error
	// Row must not keep the cells or their bytes.
	Row(cells []Cell) error
}

// Stream runs one statement and passes its rows to sink exactly as SQLite holds
// them, without database/sql's conversions and allocations. params holds the
// values of named parameters, by name without its sign.
func Stream(ctx context.Context, on *sql.Conn, statement string, params map[string]Cell, sink Sink) error {
	return sqldriver.Stream(ctx, on, statement, params, sink)
}
