package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

var errLargeValue = fmt.Errorf("a value is larger than %d MiB, which is the limit", MaxLineBytes>>20)

// A leafReader reads one leaf of a row group.
type leafReader struct {
	leaf   *parquetNode
	pages  parquet.Pages
	page   parquet.Page
	source parquet.ValueReader
	err    error // io.EOF after the last page

	values []parquet.Value // that are read and not taken
	ends   []int           // in values, of the rows that gather found, if they differ in size
}

// hasBytes reports whether the leaf's values point into their pages.
func (r *leafReader) hasBytes() bool {
	physical := r.leaf.element.Type.V
	return physical == format.ByteArray || physical == format.FixedLenByteArray || physical == format.Int96
}

// has reads until there are count values, and reports whether there are.
func (r *leafReader) has(count int) bool {
	const readAhead = 64
	for len(r.values) < count && r.err == nil {
		if r.source == nil {
			r.nextPage()
			continue
		}
		held, more := len(r.values), max(count-len(r.values), readAhead)
		r.values = slices.Grow(r.values, more)
		n, err := r.source.ReadValues(r.values[held : held+more])
		r.values = r.values[:held+n]
		switch {
		case errors.Is(err, io.EOF):
			r.source = nil
		case err == nil && n == 0:
			r.err = io.ErrNoProgress
		default:
			r.err = err
		}
	}
	return len(r.values) >= count
}

func (r *leafReader) nextPage() {
	r.release()
	r.page, r.err = r.pages.ReadPage()
	if r.err == nil {
		r.source = r.page.Values()
	}
}

// release lets the library use the page's memory again, unless values that other goroutines hold point into it.
func (r *leafReader) release() {
	if r.page != nil && !r.hasBytes() {
		parquet.Release(r.page)
	}
	r.page = nil
}

// gather reads wanted rows, or fewer if those fill a budget of bytes, and returns how many.
func (r *leafReader) gather(wanted, budget int) (rows int, err error) {
	r.ends = r.ends[:0]
	if !r.has(wanted) {
		return 0, r.failure()
	}
	repeats := r.leaf.repetition > 0
	if !repeats && !r.hasBytes() {
		return wanted, nil
	}
	for end := 0; len(r.ends) < wanted && budget > 0; {
		if !r.has(end + 1) {
			return 0, r.failure()
		}
		size := r.size(end)
		for end++; repeats && size <= MaxLineBytes && r.has(end+1) && r.values[end].RepetitionLevel() > 0; end++ {
			size += r.size(end)
		}
		if size > MaxLineBytes {
			return 0, errLargeValue
		}
		budget -= size
		r.ends = append(r.ends, end)
	}
	if r.err != nil && !errors.Is(r.err, io.EOF) {
		return 0, r.err
	}
	return len(r.ends), nil
}

// size is about how much text a value gives.
func (r *leafReader) size(at int) int {
	const numberBytes = 8
	if v := r.values[at]; r.hasBytes() && !v.IsNull() {
		return numberBytes + len(v.ByteArray())
	}
	return numberBytes
}

func (r *leafReader) failure() error {
	if errors.Is(r.err, io.EOF) {
		return errors.New("a column has fewer rows than it should")
	}
	return r.err
}

// take returns the values of some gathered rows, and keeps those that follow in spare.
func (r *leafReader) take(spare []parquet.Value, rows int) []parquet.Value {
	count := rows
	if len(r.ends) > 0 {
		count = r.ends[rows-1]
	}
	taken := r.values[:count]
	r.values = append(spare[:0], r.values[count:]...)
	return taken
}

func (r *leafReader) close() {
	if r.pages != nil {
		r.release()
		_ = r.pages.Close()
	}
}
