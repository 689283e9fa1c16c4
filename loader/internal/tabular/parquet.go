package tabular

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/nearish/loader/internal/value"
)

// batchCells is about how many cells a batch has, where bytes are no guide.
const batchCells = 1 << 16

// A parquetFile has a column for each leaf of its schema. A list becomes a JSON array.
type parquetFile struct {
	file   *File
	leaves []leaf
}

type leaf struct {
	parquet.LeafColumn
	write func(*Batch, parquet.Value) span
}

// listLevels drops from a column's name the groups that Parquet wraps a list's items in.
var listLevels = strings.NewReplacer(".list.element", "", ".list.item", "")

func openParquet(f *File, o *opened) (source, error) {
	p := &parquetFile{file: f}
	f.unit = "row"
	return p, withParquet(o, func(file *parquet.File) error {
		var names []string
		for _, path := range file.Schema().Columns() {
			column, _ := file.Schema().Lookup(path...)
			p.leaves = append(p.leaves, leaf{column, writerFor(column.Node.Type())})
			names = append(names, listLevels.Replace(strings.Join(path, ".")))
		}
		return f.addColumns(names...)
	})
}

func withParquet(o *opened, use func(*parquet.File) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // as the library does on some damage
			err = fmt.Errorf("it is not a readable Parquet file: %v", cause)
		}
	}()
	contents, err := o.seekable()
	if err != nil {
		return err
	}
	file, err := parquet.OpenFile(contents, contents.Size(),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("it is not a readable Parquet file: %w", err)
	}
	return use(file)
}

func (p *parquetFile) chunks(reading *pass, yield func(chunk) bool) error {
	o, err := p.file.open(reading)
	if err != nil {
		return err
	}
	defer o.Close()
	return withParquet(o, func(file *parquet.File) error {
		emit := func(b *Batch) bool {
			reading.advance(p.file.size * int64(b.Len()) / max(1, file.NumRows()))
			return yield(func() (*Batch, error) { return b, nil })
		}
		first := int64(1)
		for _, group := range file.RowGroups() {
			more, err := p.readGroup(group, first, emit)
			if !more {
				return err
			}
			first += group.NumRows()
		}
		return nil
	})
}

// readGroup emits a row group in batches, and reports whether to go on.
func (p *parquetFile) readGroup(group parquet.RowGroup, first int64, emit func(*Batch) bool) (more bool, err error) {
	readers := make([]leafReader, len(p.leaves))
	for i, column := range group.ColumnChunks() {
		readers[i] = leafReader{leaf: &p.leaves[i], pages: column.Pages()}
		defer readers[i].close()
	}
	for done := int64(0); done < group.NumRows(); {
		rows := min(group.NumRows()-done, int64(1+batchCells/len(readers)))
		b, err := p.read(readers, first+done, int(rows))
		if err != nil || !emit(b) {
			return false, err
		}
		done += rows
	}
	return true, nil
}

func (p *parquetFile) read(readers []leafReader, first int64, rows int) (*Batch, error) {
	b := p.file.newBatch(first)
	b.Columns = p.file.columns
	b.cells = append(b.cells, make([]span, rows*len(readers))...)
	for row := range rows {
		b.lines = append(b.lines, int32(row))
	}
	for column := range readers {
		r := &readers[column]
		for row := range rows {
			b.cells[row*len(readers)+column] = r.cell(b)
			if len(b.text) >= 1<<formShift {
				return nil, fmt.Errorf("row %d: %w", first+int64(row), errLongLine)
			}
		}
		if r.err != nil {
			return nil, fmt.Errorf("it is not a readable Parquet file: %w", r.err)
		}
	}
	return b, nil
}

// A leafReader reads one column of a row group.
type leafReader struct {
	*leaf
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	buffer [256]parquet.Value
	ready  []parquet.Value
	err    error
}

// peek reports whether ready holds a value.
func (r *leafReader) peek() bool {
	for len(r.ready) == 0 && r.err == nil {
		n, err := 0, io.EOF
		if r.values != nil {
			n, err = r.values.ReadValues(r.buffer[:])
		}
		r.ready = r.buffer[:n]
		if n == 0 && errors.Is(err, io.EOF) {
			err = r.nextPage()
			if errors.Is(err, io.EOF) {
				return false
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			r.err = err
		}
	}
	return r.err == nil
}

func (r *leafReader) nextPage() error {
	parquet.Release(r.page)
	r.page, r.values = nil, nil
	page, err := r.pages.ReadPage()
	if err != nil {
		return err
	}
	r.page = page
	r.values = page.Values()
	return nil
}

func (r *leafReader) cell(b *Batch) span {
	if len(r.ready) == 0 && !r.peek() {
		r.err = cmp.Or(r.err, io.ErrUnexpectedEOF)
		return span{}
	}
	if r.MaxRepetitionLevel > 0 {
		return r.list(b)
	}
	v := r.ready[0]
	r.ready = r.ready[1:]
	if v.IsNull() {
		return span{}
	}
	return r.write(b, v)
}

func (r *leafReader) list(b *Batch) span {
	var items []string
	var scratch Batch
	for ; r.peek() && (items == nil || r.ready[0].RepetitionLevel() > 0); r.ready = r.ready[1:] {
		items = append(items, r.item(&scratch, r.ready[0]))
	}
	if len(items) == 1 && items[0] == "null" {
		return span{}
	}
	return b.addText("["+strings.Join(items, ",")+"]", value.String)
}

// item returns an item of a list as JSON.
func (r *leafReader) item(scratch *Batch, v parquet.Value) string {
	if v.IsNull() {
		return "null"
	}
	scratch.text = scratch.text[:0]
	scratch.cells = append(scratch.cells[:0], r.write(scratch, v))
	cell := scratch.Cell(0, 0)
	text := cell.Text()
	if cell.Form == value.String || !json.Valid(text) {
		text, _ = json.Marshal(string(text)) // a string always can be
	}
	return string(text)
}

func (r *leafReader) close() {
	parquet.Release(r.page)
	_ = r.pages.Close()
}

// writerFor returns what turns a value of a Parquet type into a cell.
func writerFor(t parquet.Type) func(*Batch, parquet.Value) span {
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		return timeWriter(24*time.Hour, time.DateOnly)
	case *format.TimeType:
		return timeWriter(logical.Unit.Value.Duration(), "15:04:05.999999999")
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return timeWriter(logical.Unit.Value.Duration(), time.RFC3339Nano)
		}
		return timeWriter(logical.Unit.Value.Duration(), strings.TrimSuffix(time.RFC3339Nano, "Z07:00"))
	case *format.DecimalType:
		return func(b *Batch, v parquet.Value) span {
			return b.addText(decimalText(v, int(logical.Scale)), value.Plain)
		}
	case *format.UUIDType:
		return func(b *Batch, v parquet.Value) span {
			id := v.ByteArray()
			return b.addText(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]), value.String)
		}
	case *format.IntType:
		if !logical.IsSigned {
			return func(b *Batch, v parquet.Value) span {
				unused := 64 - logical.BitWidth // high bits, which hold a copy of the sign
				return b.addText(strconv.FormatUint(v.Uint64()<<unused>>unused, 10), value.Plain)
			}
		}
	}
	return writePhysical
}

func writePhysical(b *Batch, v parquet.Value) span {
	from := len(b.text)
	switch v.Kind() {
	case parquet.Double:
		return b.addFloat(v.Double())
	case parquet.Float:
		// The shortest decimal is the number that was meant: 0.1, not 0.10000000149.
		x, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v.Float()), 'g', -1, 32), 64)
		return b.addFloat(x)
	case parquet.Boolean:
		b.text = strconv.AppendBool(b.text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		b.text = strconv.AppendInt(b.text, integerOf(v), 10)
	case parquet.Int96: // Spark's timestamp: nanoseconds in the day, then the Julian day
		const julianDayOf1970 = 2440588
		parts := v.Int96()
		t := time.Unix((int64(parts[2])-julianDayOf1970)*86400, int64(parts[1])<<32|int64(parts[0]))
		b.text = t.UTC().AppendFormat(b.text, time.RFC3339Nano)
	default:
		if data := v.ByteArray(); utf8.Valid(data) {
			b.text = append(b.text, data...)
		} else {
			b.text = fmt.Appendf(b.text, "x'%x'", data)
		}
		return b.spanFrom(from, value.String)
	}
	return b.spanFrom(from, value.Plain)
}

func integerOf(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func timeWriter(unit time.Duration, layout string) func(*Batch, parquet.Value) span {
	return func(b *Batch, v parquet.Value) span {
		n, from := integerOf(v), len(b.text)
		t := time.Unix(n*int64(unit/time.Second), 0)
		if perSecond := int64(time.Second / unit); perSecond > 1 {
			t = time.Unix(n/perSecond, n%perSecond*int64(unit))
		}
		b.text = t.UTC().AppendFormat(b.text, layout)
		return b.spanFrom(from, value.Plain)
	}
}

func decimalText(v parquet.Value, scale int) string {
	n := new(big.Int)
	if kind := v.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
		n.SetInt64(integerOf(v))
	} else {
		// In two's complement, k bits whose highest is set stand for their value less 2^k.
		data := v.ByteArray()
		n.SetBytes(data)
		if k := 8 * len(data); k > 0 && n.BitLen() == k {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(k)))
		}
	}
	if scale == 0 {
		return n.String()
	}
	return fmt.Sprintf("%ve%d", n, -scale)
}
