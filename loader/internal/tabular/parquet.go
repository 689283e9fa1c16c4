package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// batchCells is about how many cells a batch has, where bytes are no guide.
const batchCells = 1 << 16

// A parquetFile is unpacked by the goroutine that reads it, and turned into cells on all cores.
type parquetFile struct {
	file   *File
	schema *parquetSchema
}

func openParquet(f *File, o *opened) (source, error) {
	p := &parquetFile{file: f}
	f.unit = "row"
	contents, err := o.seekable()
	if err != nil {
		return nil, err
	}
	err = readingParquet(func() error {
		elements, err := checkedSchema(contents)
		if err != nil {
			return err
		}
		p.schema, err = newParquetSchema(elements)
		return err
	})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, column := range p.schema.columns {
		names = append(names, column.path)
	}
	return p, f.addColumns(names...)
}

// readingParquet says of any fault in read that it is the file's.
func readingParquet(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // as the library does on some damage
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("it is not a readable Parquet file: %w", err)
		}
	}()
	return read()
}

func (p *parquetFile) chunks(reading *pass, yield func(chunk) bool) error {
	o, err := p.file.open(reading)
	if err != nil {
		return err
	}
	defer o.Close()
	contents, err := o.seekable()
	if err != nil {
		return err
	}
	var file *parquet.File
	err = readingParquet(func() (err error) {
		file, err = parquet.OpenFile(contents, contents.Size(),
			parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err
	})
	if err != nil {
		return err
	}
	first := int64(1)
	emit := func(cut *parquetRows) bool {
		cut.first = first
		first += int64(cut.rows)
		reading.advance(p.file.size * int64(cut.rows) / max(1, file.NumRows()))
		return yield(func() (b *Batch, err error) {
			defer cutRows.Put(cut)
			err = readingParquet(func() error {
				b, err = p.batchOf(cut)
				return err
			})
			return b, err
		})
	}
	for group := range file.RowGroups() {
		if err := p.readGroup(contents, file, group, emit); err != nil {
			return ignoreStop(err)
		}
	}
	return nil
}

func (p *parquetFile) readGroup(
	contents *io.SectionReader, file *parquet.File, number int, emit func(*parquetRows) bool,
) error {
	group := file.RowGroups()[number]
	readers := make([]leafReader, len(p.schema.leaves))
	defer func() {
		for i := range readers {
			readers[i].close()
		}
	}()
	err := readingParquet(func() error {
		for i, leaf := range p.schema.leaves {
			column := &file.Metadata().RowGroups[number].Columns[i].MetaData
			if group.NumRows() == 0 && column.NumValues > 0 {
				return errMoreRows
			}
			if err := checkPages(contents, column); err != nil {
				return err
			}
			readers[i] = leafReader{leaf: leaf, pages: group.ColumnChunks()[i].Pages()}
		}
		return nil
	})
	most := int64(1 + batchCells/len(readers))
	for left, wanted := group.NumRows(), most; left != 0 && err == nil; {
		cut := cutRows.Get().(*parquetRows)
		err = readingParquet(func() error { return cut.fill(readers, int(min(left, wanted)), left) })
		if err != nil {
			break
		}
		left -= int64(cut.rows)
		wanted = min(most, 2*int64(cut.rows)) // fewer while rows are large
		if !emit(cut) {
			return errStop
		}
	}
	return err
}

// parquetRows are the values of some rows, leaf by leaf.
type parquetRows struct {
	first  int64
	rows   int
	leaves [][]parquet.Value
}

var errMoreRows = errors.New("a column has more rows than it should")

var cutRows = sync.Pool{New: func() any { return new(parquetRows) }}

// fill takes at most wanted of the rows that are left in a group.
func (c *parquetRows) fill(readers []leafReader, wanted int, left int64) (err error) {
	if wanted < 0 {
		return errForged
	}
	c.rows = wanted
	for i := range readers {
		c.rows, err = readers[i].gather(c.rows, 16*chunkBytes/len(readers))
		if err != nil {
			return err
		}
	}
	c.leaves = slices.Grow(c.leaves[:0], len(readers))[:len(readers)]
	for i := range readers {
		c.leaves[i] = readers[i].take(c.leaves[i], c.rows)
		if int64(c.rows) == left && readers[i].has(1) {
			return errMoreRows
		}
	}
	return nil
}

func (p *parquetFile) batchOf(cut *parquetRows) (*Batch, error) {
	b := p.file.newBatch(cut.first)
	b.Columns = p.file.columns
	width := len(b.Columns)
	b.cells = append(b.cells, make([]span, cut.rows*width)...)
	for row := range cut.rows {
		b.lines = append(b.lines, int32(row))
	}
	nested := assembler{unread: slices.Clone(cut.leaves)}
	for column, n := range p.schema.columns {
		isFlat, values := n.shape == leafShape && !n.repeated, cut.leaves[n.firstLeaf]
		for row := range cut.rows {
			switch cell := &b.cells[row*width+column]; {
			case !isFlat:
				*cell = nested.column(b, n)
			case values[row].IsNull():
			case n.element.Type.V == format.Double: // the commonest, which is worth doing without a call
				*cell = b.addFloat(values[row].Double())
			default:
				*cell = n.write(b, values[row])
			}
			if len(b.text) >= 1<<formShift || len(nested.json) > MaxLineBytes {
				return nil, fmt.Errorf("row %d: %w", cut.first+int64(row), errLargeValue)
			}
		}
		hasMore := func(values []parquet.Value) bool { return len(values) > 0 }
		if !isFlat && (nested.broken || slices.ContainsFunc(nested.unread[n.firstLeaf:n.endLeaf], hasMore)) {
			return nil, fmt.Errorf("column %q: %w", n.path, errLevels)
		}
	}
	return b, nil
}
