// Package output writes query results in the shell's formats.
package output

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/nearish/sqlfuncs"
)

// Options say how to write a result.
type Options struct {
	Format   string
	NoHeader bool
	// Verbatim leaves CSV text alone even if a spreadsheet would run it as a formula.
	Verbatim bool
	// Terminal escapes control characters in every format and stops at TerminalRows.
	Terminal bool
}

// TerminalRows is the most rows of one result that are shown on a terminal.
const TerminalRows = 1000

// A format appends the text of a result to a buffer, piece by piece.
type format interface {
	header(text []byte, columns []string) ([]byte, error)
	row(text []byte, cells []sqlfuncs.Cell) ([]byte, error)
	end(text []byte) []byte
}

var formats = map[string]func(Options) format{
	"box":      func(o Options) format { return &table{style: boxStyle, noHeader: o.NoHeader} },
	"markdown": func(Options) format { return &table{style: markdownStyle} },
	"line":     func(Options) format { return new(lines) },
	"csv":      func(o Options) format { return csv(o) },
	"json":     func(Options) format { return &jsonRows{array: true} },
	"geojson":  func(Options) format { return &features{jsonRows: jsonRows{array: true}} },
	"jsonl":    func(Options) format { return new(jsonRows) },
}

// Formats returns the names of the formats.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// CheckFormat returns an error unless name is a format.
func CheckFormat(name string) error {
	if formats[name] == nil {
		return fmt.Errorf("unknown output format %q; want one of %s", name, strings.Join(Formats(), ", "))
	}
	return nil
}

// ErrCapped ends a result that is too long for a terminal.
var ErrCapped = errors.New("too many rows for a terminal")

// A Writer is the sqlfuncs.Sink for one result.
type Writer struct {
	format   format
	to       io.Writer
	text     []byte // not yet written
	terminal bool
	started  bool
	rows     int
}

// NewWriter returns a Writer, which must be closed. The format must exist.
func NewWriter(to io.Writer, options Options) *Writer {
	return &Writer{format: formats[options.Format](options), to: to, terminal: options.Terminal}
}

// Header starts the result.
func (w *Writer) Header(columns []string) error {
	text, err := w.format.header(w.text, columns)
	w.started = err == nil
	return w.write(text, err)
}

// Row adds a row.
func (w *Writer) Row(cells []sqlfuncs.Cell) error {
	w.rows++
	if w.terminal && w.rows > TerminalRows {
		return ErrCapped
	}
	return w.write(w.format.row(w.text, cells))
}

// Close ends the result, if there was one.
func (w *Writer) Close() error {
	if !w.started {
		return nil
	}
	w.text = w.format.end(w.text)
	return w.flush()
}

func (w *Writer) write(text []byte, err error) error {
	const bufferBytes = 1 << 16
	if err != nil {
		return err
	}
	w.text = text
	if len(text) >= bufferBytes || w.terminal {
		return w.flush()
	}
	return nil
}

func (w *Writer) flush() error {
	text := w.text
	w.text = w.text[:0]
	if w.terminal {
		text = []byte(SafeLines(string(text)))
	}
	_, err := w.to.Write(text)
	return err
}

// Table writes rows of strings, ints, float64s and cells.
func Table(to io.Writer, options Options, columns []string, rows [][]any) error {
	w := NewWriter(to, options)
	err := w.Header(columns)
	for _, row := range rows {
		cells := make([]sqlfuncs.Cell, len(row))
		for i, value := range row {
			switch value := value.(type) {
			case string:
				cells[i] = sqlfuncs.Cell{Type: sqlfuncs.Text, Bytes: []byte(value)}
			case sqlfuncs.Cell:
				cells[i] = value
			case int:
				cells[i] = sqlfuncs.Cell{Type: sqlfuncs.Integer, Int: int64(value)}
			case float64:
				cells[i] = sqlfuncs.Cell{Type: sqlfuncs.Real, Real: value}
			}
		}
		if err == nil {
			err = w.Row(cells)
		}
	}
	return errors.Join(err, w.Close())
}
