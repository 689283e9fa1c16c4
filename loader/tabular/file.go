package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// A File is one of a Reader's files.
type File struct {
	Path string // as given

	reader  *Reader
	options *Options
	size    int64   // 0 if it is not known
	stream  *stream // nil for an ordinary file
	source  source  // nil until it is sniffed
	unit    string

	mutex   sync.Mutex // guards the next two while JSON is parsed
	columns []*Column
	names   Names

	profiled, hasRows bool
}

// A source is a file whose layout is known.
type source interface {
	// chunks reads the file from its first row, and may be called again.
	chunks(yield func(chunk) bool) error
}

// A chunk is the work that is left to make a batch, which any goroutine may do.
type chunk func() (*Batch, error)

var formats = map[string]func(*File, *opened) (source, error){
	"csv":     func(f *File, o *opened) (source, error) { return f.sniffText(o, sniffDelimited) },
	"json":    func(f *File, o *opened) (source, error) { return f.sniffText(o, sniffJSON) },
	"xlsx":    openSheet,
	"parquet": openParquet,
}

func (f *File) place(number int64) Place { return Place{f.Path, f.unit, number} }

func (f *File) guess(what, flag string) {
	if guess := (Guess{what, flag}); !slices.Contains(f.reader.guesses, guess) {
		f.reader.guesses = append(f.reader.guesses, guess)
	}
}

// fail names the file in an error that does not already.
func (f *File) fail(err error) error {
	if _, located := errors.AsType[*BadRowError](err); err == nil || located || errors.Is(err, f.reader.ctx.Err()) {
		return err
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// sniff finds the file's format and layout, by its content and not its name.
func (f *File) sniff() error {
	if f.source != nil {
		return nil
	}
	o, err := f.open()
	if err != nil {
		return err
	}
	defer o.Close()
	sniff := formats[f.options.Format]
	if sniff == nil {
		switch magic, _ := o.Peek(16); {
		case bytes.HasPrefix(magic, []byte("PAR1")):
			sniff = openParquet
		case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
			sniff = openSheet
		case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
			return errors.New("it is an old .xls or a locked workbook; save it as xlsx or CSV")
		case bytes.HasPrefix(magic, []byte("SQLite format 3")):
			return errors.New("it is a database, not a data file; the database comes first on the command line")
		case bytes.HasPrefix(magic, []byte("\xfd7zXZ")) || bytes.HasPrefix(magic, []byte("BZh91AY")):
			return errors.New("only gzip and zstd are unpacked; pipe it in through xz -dc or bzip2 -dc")
		default:
			sniff = func(f *File, o *opened) (source, error) { return f.sniffText(o, sniffAnyText) }
		}
	}
	source, err := sniff(f, o)
	if err == nil {
		f.source = source
	}
	return err
}

func sniffAnyText(f *File, sample []byte, whole bool) (source, error) {
	if looksLikeJSON(sample) {
		return sniffJSON(f, sample, whole)
	}
	return sniffDelimited(f, sample, whole)
}

// sniffText gives sniff more and more of the text, until that is enough.
func (f *File) sniffText(o *opened, sniff func(f *File, sample []byte, whole bool) (source, error)) (source, error) {
	const enoughLines = 20
	text, guessed := f.text(o), len(f.reader.guesses)
	var sample []byte
	for size := min(bufferBytes, f.readBytes()); ; size = 3 * len(sample) {
		sample = slices.Grow(sample, size)
		n, err := readFull(text, sample[len(sample):len(sample)+size])
		whole := errors.Is(err, io.EOF)
		if sample = sample[:len(sample)+n]; err != nil && !whole {
			return nil, err
		}
		enough := whole || len(sample) >= MaxLineBytes
		if lines := bytes.Count(sample, []byte{lineEndOf(sample)}); !enough && lines < enoughLines+f.options.SkipLines && !looksLikeJSON(sample) {
			continue
		} else if !whole && lines == 0 && !looksLikeJSON(sample) {
			return nil, fmt.Errorf("line 1: %w", errLongLine)
		}
		f.reader.guesses = f.reader.guesses[:guessed]
		if source, err := sniff(f, sample, whole); enough || !errors.Is(err, errSampleTooShort) {
			return source, err
		}
	}
}
