package tabular

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// A folder called key=value gives every row of the files in it a column, as in Hive's partitions.

// hiveNull is the value in the name of the folder for rows that have none.
const hiveNull = "__HIVE_DEFAULT_PARTITION__"

func isPartition(folder string) bool { return strings.IndexByte(folder, '=') > 0 }

// Folders returns the key=value folders in the file's path, outermost first.
func (f *File) Folders() []string {
	folders := strings.Split(filepath.Dir(f.Path), string(filepath.Separator))
	return slices.DeleteFunc(folders, func(folder string) bool { return !isPartition(folder) })
}

// unescape undoes %-escapes. Some writers make none, so text that is not escaped rightly stays.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// allColumns returns the file's own columns, and then those of its folders.
func (f *File) allColumns() []*Column { return slices.Concat(f.columns, f.folderColumns) }

// addFolders gives a file that has been sniffed the columns of its folders. One that
// the file has itself is left as it is.
func (f *File) addFolders() error {
	folders := f.Folders()
	if len(folders) > 0 && f.format.lateColumns {
		if err := f.findLateColumns(); err != nil {
			return err
		}
	}
	var keys, values []string
	for _, folder := range folders {
		key, text, _ := strings.Cut(folder, "=")
		key = unescape(key)
		if slices.ContainsFunc(f.columns, func(c *Column) bool { return Fold(c.Name) == Fold(key) }) {
			f.guess(fmt.Sprintf("%q is the files' own column, and not what their folders say", key), "")
			continue
		}
		if text == hiveNull {
			text = ""
		}
		keys, values = append(keys, key), append(values, unescape(text))
	}
	own := len(f.columns)
	if len(keys) == 0 || own == 0 {
		return nil
	}
	if err := f.addColumns(keys...); err != nil {
		return err
	}
	// The format must go on seeing only what it found.
	f.columns, f.folderColumns = f.columns[:own:own], f.columns[own:]
	f.source = partition{f.source, values}
	return nil
}

func (f *File) findLateColumns() (err error) {
	readErr := f.source.chunks(peek(), func(parse chunk) bool {
		_, err = parse()
		err = cmp.Or(err, f.reader.ctx.Err())
		return err == nil
	})
	return cmp.Or(readErr, err)
}

// A partition is a source whose rows all end in the same values.
type partition struct {
	source
	values []string
}

func (p partition) chunks(reading *pass, yield func(chunk) bool) error {
	return p.source.chunks(reading, func(parse chunk) bool {
		return yield(func() (*Batch, error) {
			b, err := parse()
			if err == nil {
				p.widen(b)
			}
			return b, err
		})
	})
}

func (p partition) widen(b *Batch) {
	var added []span
	for _, text := range p.values {
		added = append(added, b.addText(text, value.Plain))
	}
	own := len(b.Columns)
	b.Columns = slices.Concat(b.Columns, b.File.folderColumns)
	width := len(b.Columns)
	b.cells = slices.Grow(b.cells, b.Len()*len(added))[:b.Len()*width]
	for row := b.Len() - 1; row >= 0; row-- { // backwards, so that none is overwritten before it moves
		copy(b.cells[row*width:], b.cells[row*own:][:own])
		copy(b.cells[row*width+own:], added)
	}
}
