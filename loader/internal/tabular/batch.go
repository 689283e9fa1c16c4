package tabular

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/nearish/loader/internal/value"
)

// A Batch is some consecutive rows of one file.
type Batch struct {
	File *File
	// Columns are those of this batch. Only in JSON do they differ within a file.
	Columns []*Column
	// Bad holds the rows that could not be cut into cells, or are no data.
	Bad []*BadRowError

	text      []byte
	marks     []uint64 // scratch space for cutting text
	cells     []span   // row by row
	lines     []int32  // of each row, after firstLine
	firstLine int64
	final     bool // no batch of the file follows
	unended   bool // the last row is the file's last, and has no line end
}

// A span is a cell's place in a batch's text. Its form is in the top bits of to.
type span struct{ from, to uint32 }

const formShift = 30

var batches = sync.Pool{New: func() any { return new(Batch) }}

func (f *File) newBatch(firstLine int64) *Batch {
	b := batches.Get().(*Batch)
	*b = Batch{
		File:      f,
		text:      b.text[:0],
		marks:     b.marks,
		cells:     b.cells[:0],
		lines:     b.lines[:0],
		firstLine: firstLine,
	}
	return b
}

// Len is the number of rows, without those in Bad.
func (b *Batch) Len() int { return len(b.lines) }

// Cell returns a cell, which lasts as long as the batch.
func (b *Batch) Cell(row, column int) value.Cell {
	s := b.cells[row*len(b.Columns)+column]
	return value.Cell{Bytes: b.text[s.from : s.to&(1<<formShift-1)], Form: value.Form(s.to >> formShift)}
}

// ShortNumbers sets every stride-th of values to the cell of a column in each row,
// and appends to others the rows whose cell value.Short does not read.
func (b *Batch) ShortNumbers(column int, mark byte, values []float64, stride int, others []int) []int {
	text, width := b.text[:cap(b.text)], len(b.Columns)
	for row := range b.lines {
		s, ok := b.cells[row*width+column], false
		if from := int(s.from); s.to-s.from < 16 && from+24 <= len(text) { // so its form is Plain
			values[row*stride], ok = value.Short((*[24]byte)(text[from:]), uint(s.to-s.from), mark)
		}
		if !ok {
			others = append(others, row)
		}
	}
	return others
}

// Place says where a row is.
func (b *Batch) Place(row int) Place { return b.File.place(b.firstLine + int64(b.lines[row])) }

const notUTF8 = "is not valid UTF-8; name the file's encoding with --encoding, such as --encoding windows-1252"

// BadCell describes a cell that cannot be used. problem ends in the flag that helps.
func (b *Batch) BadCell(row, column int, problem string) *BadRowError {
	const longest = 60
	text := b.Cell(row, column).Text()
	if !utf8.Valid(text) {
		problem = notUTF8
	}
	lastColumn := len(b.Columns) - len(b.File.folderColumns) - 1
	return &BadRowError{
		Place:   b.Place(row),
		Problem: fmt.Sprintf("column %q: %.*q %s", b.Columns[column].Name, longest, text, problem),
		Ending:  cutShortIf(b.unended && row == b.Len()-1 && column == lastColumn && isUnfinished(text)),
	}
}

// isUnfinished reports whether text is the start of a number and no more.
func isUnfinished(text []byte) bool {
	longer := append(slices.Clip(text), '1')
	return value.LookOf(text) != value.Typed && value.LookOf(longer) == value.Typed
}

func (b *Batch) addBad(line int64, problem string, cutShort bool) {
	b.Bad = append(b.Bad, &BadRowError{b.File.place(line), problem, cutShortIf(cutShort)})
}

// dropTotal takes out a last row that a spreadsheet added to sum up the others.
// It is for a file's last batch.
func (b *Batch) dropTotal() {
	isTotal := func(row int) bool {
		label := strings.TrimRight(Fold(string(b.Cell(row, 0).Bytes)), ":s")
		return label == "total" || label == "grandtotal" || label == "sum"
	}
	last := b.Len() - 1
	if last < 1 || b.File.options.KeepTotal || len(b.Columns) < 2 || !isTotal(last) {
		return
	}
	for row := range last {
		if isTotal(row) {
			return
		}
	}
	b.Bad = append(b.Bad, &BadRowError{b.Place(last), "--keep-total keeps it", Totals})
	b.lines = b.lines[:last]
	b.unended = false
}

// spanFrom is the cell that has been appended to text since it had some length.
func (b *Batch) spanFrom(from int, form value.Form) span {
	return span{uint32(from), uint32(len(b.text)) | uint32(form)<<formShift}
}

func (b *Batch) addText(text string, form value.Form) span {
	b.text = append(b.text, text...)
	return b.spanFrom(len(b.text)-len(text), form)
}

func (b *Batch) addFloat(x float64) span {
	b.text = binary.LittleEndian.AppendUint64(b.text, math.Float64bits(x))
	return b.spanFrom(len(b.text)-8, value.Binary)
}
