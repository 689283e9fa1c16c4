// Package shell runs SQL and dot commands, from a script or from a terminal.
package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jmoiron/sqlx"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/sqlfuncs"
)

// A Shell is one connection and its settings.
type Shell struct {
	Conn           *sqlx.Conn
	Stdout, Stderr io.Writer
	Output         output.Options
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// RunScript runs a script up to its first error, which it reports with the
// script's name, if it has one, and the line.
func (s *Shell) RunScript(ctx context.Context, name string, script io.Reader) error {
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

func (s *Shell) run(ctx context.Context, p piece) error {
	options := s.Output
	options.Terminal = IsTerminal(s.Stdout)
	writer := output.NewWriter(s.Stdout, options)
	return errors.Join(sqlfuncs.Stream(ctx, s.Conn.Conn, p.text, nil, writer), writer.Close())
}
