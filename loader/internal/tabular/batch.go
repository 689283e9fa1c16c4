package tabular

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"example.com/nearish/loader/internal/decimals"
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

// shortNumbers sets every stride-th of values to the cell of a column in each row, or to NaN where that
// is more than a plain decimal.
func (b *Batch) shortNumbers(column int, mark byte, values []float64, stride int) {
	if b.Len() == 0 {
		return
	}
	spans := unsafe.Slice((*[2]uint32)(unsafe.Pointer(&b.cells[0])), len(b.cells)) // a span is just such a pair
	cells := decimals.Column{Text: b.text, Spans: spans[column:], Stride: len(b.Columns), Len: b.Len(), Mark: mark}
	row := 0
	for row < b.Len()-1 && len(b.Cell(row, column).Bytes) == 0 {
		row++
	}
	if b.Cell(row, column).Form == value.Number { // as the others then mostly are
		cells.Flags, cells.Mark = uint32(value.Number)<<formShift, '.'
	}
	cells.Read(values, stride)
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

// totalReach is how many bytes before a last row called Total another one shows the word to be data.
const totalReach = 8 << 10

// dropTotal takes out a last row that a spreadsheet added to sum up the others.
// It is for a file's last batch.
func (b *Batch) dropTotal() {
	isTotal := func(row int) bool {
		label := strings.TrimRight(Fold(string(b.Cell(row, 0).Bytes)), ":s")
		return label == "total" || label == "grandtotal" || label == "sum"
	}
	startOf := func(row int) int { return int(b.cells[row*len(b.Columns)].from) }
	last := b.Len() - 1
	if last < 0 || b.File.options.KeepTotal || len(b.Columns) < 2 || !isTotal(last) ||
		b.Place(last).Number == b.File.firstRow {
		return
	}
	for row := range last {
		if startOf(last)-startOf(row) < totalReach && isTotal(row) {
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
