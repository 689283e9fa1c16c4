// Package shell runs SQL and dot commands, from a script or from a terminal.
package shell

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/nearish/cmd/internal/dbfile"
	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/loader"
	"example.com/nearish/sqlfuncs"
)

// A Shell is one connection and its settings. It must be closed.
type Shell struct {
	Conn           *sqlx.Conn
	Stdout, Stderr io.Writer
	Output         output.Options
	// ReadOnly says that Conn was opened read-only, and that what it attaches must be too.
	ReadOnly bool
	// Subcommand runs a subcommand of the program on Conn, without its DB argument.
	Subcommand func(ctx context.Context, to io.Writer, args []string) error

	params   map[string]sqlfuncs.Cell
	timer    bool
	redirect *os.File
	once     bool            // the redirection ends after one result
	printed  *output.Watched // by the current statement or command, if it has asked to print
	depth    int             // of .read
}

// errQuit ends the shell without a fault.
var errQuit = errors.New("quit")

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	if watched, ok := stream.(*output.Watched); ok {
		return IsTerminal(watched.To)
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Close ends any redirection of the output.
func (s *Shell) Close() error {
	if s.redirect == nil {
		return nil
	}
	err := s.redirect.Close()
	s.redirect, s.once = nil, false
	return err
}

// out is where the current statement or command prints.
func (s *Shell) out() io.Writer {
	if s.printed == nil {
		s.printed = &output.Watched{To: s.Stdout}
		if s.redirect != nil {
			s.printed.To = s.redirect
		}
	}
	return s.printed
}

// RunScript runs a script up to its first error, which it reports with the
// script's name, if it has one, and the line. done is set after .quit.
func (s *Shell) RunScript(ctx context.Context, name string, script io.Reader) (done bool, err error) {
	err = s.runScript(ctx, name, script)
	if errors.Is(err, errQuit) {
		return true, nil
	}
	return false, err
}

func (s *Shell) runScript(ctx context.Context, name string, script io.Reader) error {
	lines := bufio.NewReader(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	var split splitter
	for {
		line, readErr := lines.ReadString('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		pieces := split.feed(line)
		if readErr != nil {
			pieces = append(pieces, split.flush()...)
		}
		for _, p := range pieces {
			if err := s.run(ctx, p); err != nil {
				return locate(err, name, p.line, split.line == 1 && readErr != nil)
			}
		}
		if readErr != nil {
			return nil
		}
	}
}

func locate(err error, name string, line int, onlyLine bool) error {
	switch {
	case name != "":
		return fmt.Errorf("%s, line %d: %w", name, line, err)
	case onlyLine:
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}

func (s *Shell) run(ctx context.Context, p piece) (err error) {
	s.printed = nil
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.command {
		err = s.runCommand(ctx, p.text)
	} else {
		start := time.Now()
		err = s.runSQL(ctx, p.text)
		if s.timer {
			fmt.Fprintf(s.Stderr, "Time: %v\n", time.Since(start).Round(time.Microsecond))
		}
	}
	if s.printed == nil {
		return err
	}
	err = cmp.Or(err, s.printed.Err)
	if s.once {
		err = errors.Join(err, s.Close())
	}
	return err
}

func (s *Shell) runSQL(ctx context.Context, statement string) error {
	options := s.Output
	options.Terminal = IsTerminal(s.out())
	writer := output.NewWriter(s.out(), options)
	err := s.Stream(ctx, statement, writer)
	closeErr := writer.Close()
	if !errors.Is(err, output.ErrCapped) {
		return cmp.Or(s.explain(ctx, err), closeErr)
	}
	fmt.Fprintf(s.Stderr, "Only the first %d rows are shown. For all of them, use .once FILE or a pipe.\n",
		output.TerminalRows)
	return nil
}

// Stream runs one statement with the shell's parameters, and passes its rows to sink.
func (s *Shell) Stream(ctx context.Context, statement string, sink sqlfuncs.Sink) (err error) {
	if s.ReadOnly {
		statement, err = dbfile.AttachReadOnly(ctx, s.Conn, statement, s.params)
		if err != nil {
			return err
		}
	}
	return sqlfuncs.Stream(ctx, s.Conn.Conn, statement, s.params, sink)
}

// explain adds the name that a misspelt one was probably meant to be.
func (s *Shell) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	candidates := map[string]func(context.Context) []string{
		"function": s.functionNames,
		"table":    s.tableNames,
		"column":   s.columnNames,
	}
	for what, names := range candidates {
		if _, misspelt, ok := strings.Cut(err.Error(), "no such "+what+": "); ok {
			misspelt, _, _ = strings.Cut(misspelt, " - should this")
			misspelt = strings.Trim(misspelt[strings.LastIndexByte(misspelt, '.')+1:], `"`)
			f := findFunction(misspelt)
			switch {
			case f == nil || what == "column":
				return withSuggestion(err, names(ctx), misspelt)
			case f.Columns != nil:
				return fmt.Errorf("%w (it goes after FROM)", err)
			}
			return fmt.Errorf("%w (it goes in an expression, not after FROM)", err)
		}
	}
	return err
}

func withSuggestion(err error, names []string, misspelt string) error {
	if near := loader.Suggest(names, misspelt); near != "" && near != misspelt {
		return fmt.Errorf("%w (did you mean %s?)", err, near)
	}
	return err
}

// SetParam gives a named parameter a value: a number if it reads as one, else text,
// with or without single quotes.
func (s *Shell) SetParam(name, value string) {
	cell := sqlfuncs.Cell{Type: sqlfuncs.Text, Bytes: []byte(value)}
	if n, err := strconv.ParseInt(value, 10, 64); err == nil && strconv.FormatInt(n, 10) == value {
		cell = sqlfuncs.Cell{Type: sqlfuncs.Integer, Int: n}
	} else if x, err := strconv.ParseFloat(value, 64); err == nil && strings.ContainsAny(value, ".eE") {
		cell = sqlfuncs.Cell{Type: sqlfuncs.Real, Real: x}
	} else if len(value) >= 2 && value[0] == '\'' && value[len(value)-1] == '\'' {
		cell.Bytes = []byte(strings.ReplaceAll(value[1:len(value)-1], "''", "'"))
	}
	if s.params == nil {
		s.params = map[string]sqlfuncs.Cell{}
	}
	s.params[strings.TrimLeft(name, ":@$")] = cell
}
