package loader

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
)

// expressions evaluates --where and --object, on any goroutine.
type expressions struct {
	table     *tabular.Table
	columns   []column // of the staging table
	query     string
	hasObject bool

	scratch *sqlx.DB // nil if only the load's own connection will do
	stages  []*stage
	idle    chan *stage
}

const (
	stagingTable = "temp.nearish_rows"
	stagingRow   = "nearish_row"
)

// readsTables matches all SQL that reads a table, and a little that does not.
var readsTables = regexp.MustCompile(`(?i)\bselect\b|\bin\b\s*[^\s(]`)

func newExpressions(ctx context.Context, conn *sqlx.Conn, reader *tabular.Reader, o *Options) (*expressions, error) {
	// Only the columns that the SQL may name need to be readable.
	text := strings.ToLower(strings.ReplaceAll(o.Where+" "+o.Object, `""`, `"`))
	var all []string
	table, err := reader.Table(func(c *tabular.Column) bool {
		all = append(all, c.Name)
		return strings.Contains(text, strings.ToLower(c.Name))
	})
	if err != nil {
		return nil, err
	}
	e := &expressions{table: table, columns: columnsOf(table), hasObject: o.Object != ""}
	e.columns = append(e.columns, column{name: stagingRow, declaration: "INTEGER PRIMARY KEY"})
	if !slices.Contains(table.Names, tabular.FileColumn) && strings.Contains(text, tabular.FileColumn) {
		e.columns = append(e.columns, column{name: tabular.FileColumn, kind: value.Text})
	}
	// The line breaks end any comment in the user's SQL.
	const query = "SELECT %s, CASE WHEN (%s\n) THEN ifnull((%s\n), '') END FROM %s WHERE %[1]s >= ? ORDER BY %[1]s"
	e.query = fmt.Sprintf(query, stagingRow, cmp.Or(o.Where, "1"), cmp.Or(o.Object, "1"), stagingTable)

	if readsTables.MatchString(text) {
		err = e.addStage(ctx, conn)
	} else {
		err = e.addScratchStages(ctx)
	}
	if err != nil {
		e.close()
		return nil, explainSQL(err, all)
	}
	e.idle = make(chan *stage, len(e.stages))
	for _, s := range e.stages {
		e.idle <- s
	}
	return e, nil
}

// addScratchStages gives each core a connection of its own.
func (e *expressions) addScratchStages(ctx context.Context) (err error) {
	e.scratch, err = sqlx.Open("nearish", ":memory:?_pragma=temp_store(memory)&_pragma=temp.journal_mode(off)")
	if err != nil {
		return err
	}
	for range runtime.GOMAXPROCS(0) {
		conn, err := e.scratch.Connx(ctx)
		if err != nil {
			return err
		}
		if err := e.addStage(ctx, conn); err != nil {
			return err
		}
	}
	return nil
}

func (e *expressions) addStage(ctx context.Context, conn *sqlx.Conn) error {
	s := &stage{expressions: e, conn: conn, insert: newInsert(conn, orFail, stagingTable, e.columns)}
	e.stages = append(e.stages, s)
	return s.create(ctx)
}

// explainSQL adds the column that a misspelt one was probably meant to be.
func explainSQL(err error, columns []string) error {
	message := sqlMessage(err)
	if _, name, ok := strings.Cut(message, "no such column: "); ok {
		if near := tabular.Nearest(columns, name); near != "" {
			message += fmt.Sprintf(" (did you mean %q?)", near)
		}
	}
	return fmt.Errorf("in --object or --where: %s", message)
}

func (e *expressions) close() {
	for _, s := range e.stages {
		s.drop()
		if e.scratch != nil {
			_ = s.conn.Close()
		}
	}
	if e.scratch != nil {
		_ = e.scratch.Close()
	}
}

const plainErrorPrefix = "SQL logic error: "

// sqlMessage is an error without the driver's trimmings.
func sqlMessage(err error) string {
	return strings.TrimSuffix(strings.TrimPrefix(err.Error(), plainErrorPrefix), " (1)")
}

// evaluate leaves out the rows that the expressions reject, and finds the objects of the rest.
func (e *expressions) evaluate(ctx context.Context, s *samples) error {
	values := e.stagingValues(s)
	stage := <-e.idle
	defer func() { e.idle <- stage }()
	return stage.evaluate(ctx, s, values)
}

func (e *expressions) stagingValues(s *samples) []any {
	typed, width := e.table.Convert(s.batch), len(e.table.Names)
	values := make([]any, 0, s.batch.Len()*len(e.columns))
	var path any = s.batch.File.Path
	for row := range s.batch.Len() {
		if bad := typed.Invalid[row]; bad != nil {
			s.leaveOut(row, skipOf(bad))
			continue
		}
		extras := [...]any{int64(row), path}
		values = append(values, typed.Values[row*width:][:width]...)
		values = append(values, extras[:len(e.columns)-width]...)
	}
	return values
}
