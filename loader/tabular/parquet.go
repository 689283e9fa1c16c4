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

	"example.com/nearish/loader/value"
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

func openParquet(f *File, o *opened) (source, error) {
	p := &parquetFile{file: f}
	f.unit = "row"
	return p, withParquet(o, func(file *parquet.File) error {
		var names []string
		for _, path := range file.Schema().Columns() {
			column, _ := file.Schema().Lookup(path...)
			p.leaves = append(p.leaves, leaf{column, writerFor(column.Node.Type())})
			names = append(names, strings.NewReplacer(".list.element", "", ".list.item", "").Replace(strings.Join(path, ".")))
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
	file, err := parquet.OpenFile(contents, contents.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("it is not a readable Parquet file: %w", err)
	}
	return use(file)
}

func (p *parquetFile) chunks(yield func(chunk) bool) error {
	o, err := p.file.open()
	if err != nil {
		return err
	}
	defer o.Close()
	return withParquet(o, func(file *parquet.File) error {
		first, more := int64(1), true
		for _, group := range file.RowGroups() {
			readers := make([]leafReader, len(p.leaves))
			for i, column := range group.ColumnChunks() {
				readers[i] = leafReader{leaf: &p.leaves[i], pages: column.Pages()}
			}
			for left := group.NumRows(); left > 0 && more && err == nil; {
				var b *Batch
				if b, err = p.read(readers, first, int(min(left, int64(1+batchCells/len(readers))))); err == nil {
					first, left = first+int64(b.Len()), left-int64(b.Len())
					p.file.reader.advance(p.file.size * int64(b.Len()) / max(1, file.NumRows()))
					more = yield(func() (*Batch, error) { return b, nil })
				}
			}
			for i := range readers {
				readers[i].close()
			}
			if !more || err != nil {
				break
			}
		}
		return err
	})
}

func (p *parquetFile) read(readers []leafReader, first int64, rows int) (*Batch, error) {
	b := p.file.newBatch(first)
	b.Columns, b.cells = p.file.columns, append(b.cells, make([]span, rows*len(readers))...)
	for row := range rows {
		b.lines = append(b.lines, int32(row))
	}
	for column := range readers {
		r := &readers[column]
		for row := range rows {
			if b.cells[row*len(readers)+column] = r.cell(b); len(b.text) >= 1<<formShift {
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
		if r.ready = r.buffer[:n]; n == 0 && errors.Is(err, io.EOF) {
			parquet.Release(r.page)
			if r.page, err = r.pages.ReadPage(); err != nil {
				r.page, r.values = nil, nil
				if errors.Is(err, io.EOF) {
					return false
				}
			} else {
				r.values = r.page.Values()
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			r.err = err
		}
	}
	return r.err == nil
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
	if r.ready = r.ready[1:]; v.IsNull() {
		return span{}
	}
	return r.write(b, v)
}

func (r *leafReader) list(b *Batch) span {
	var items []string
	var scratch Batch
	for ; r.peek() && (items == nil || r.ready[0].RepetitionLevel() > 0); r.ready = r.ready[1:] {
		item := "null"
		if !r.ready[0].IsNull() {
			scratch.text, scratch.cells = scratch.text[:0], scratch.cells[:0]
			scratch.cells = append(scratch.cells, r.write(&scratch, r.ready[0]))
			if item = string(scratch.Cell(0, 0).Text()); scratch.Cell(0, 0).Form == value.String || !json.Valid([]byte(item)) {
				quoted, _ := json.Marshal(item) // a string always can be
				item = string(quoted)
			}
		}
		items = append(items, item)
	}
	if len(items) == 1 && items[0] == "null" {
		return span{}
	}
	return b.addText("["+strings.Join(items, ",")+"]", value.String)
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
				return b.addText(strconv.FormatUint(v.Uint64()<<(64-logical.BitWidth)>>(64-logical.BitWidth), 10), value.Plain)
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
	} else if data := v.ByteArray(); n.SetBytes(data).BitLen() == 8*len(data) && len(data) > 0 { // two's complement
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	if scale == 0 {
		return n.String()
	}
	return fmt.Sprintf("%ve%d", n, -scale)
}
