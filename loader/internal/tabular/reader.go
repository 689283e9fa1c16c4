package tabular

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"example.com/nearish/loader/internal/value"
)

// A Reader reads some files as one table, as many times as it is asked to. It is
// not safe for concurrent use.
type Reader struct {
	ctx     context.Context
	options Options
	expect  []string
	files   []*File
	size    int64         // of all the files; 0 if it is not known
	known   []Fingerprint // to look for, shortest first
	guesses []Guess
	closers []io.Closer

	targets    []Target
	surveyed   bool
	everywhere map[string]*value.Profile // of each column over all files, by its folded name
}

// Open returns a reader of files, globs and folders, which must be closed. stdin is
// read for the path "-". expect names columns that the caller needs, which helps to
// find a header, and asks for the coordinates of GeoJSON points. ctx ends any reading.
func Open(ctx context.Context, paths []string, stdin io.Reader, options Options, expect []string) (*Reader, error) {
	paths, pathErr := expand(paths)
	if err := errors.Join(options.check(), pathErr); err != nil {
		return nil, err
	}
	r := &Reader{ctx: ctx, options: options, expect: expect}
	for _, path := range paths {
		f, err := r.newFile(path, stdin)
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
		r.files = append(r.files, f)
		r.size += f.size
	}
	if slices.ContainsFunc(r.files, func(f *File) bool { return f.stream != nil }) {
		r.size = 0
	}
	return r, nil
}

func (r *Reader) newFile(path string, stdin io.Reader) (*File, error) {
	f := &File{Path: path, reader: r, options: &r.options, unit: "line", names: Names{}}
	if path == Stdin {
		if stdin == nil {
			return nil, errors.New("there is no standard input to read")
		}
		f.stream = &stream{source: stdin}
		return f, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() {
		f.size = info.Size()
		return f, nil
	}
	pipe, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r.closers = append(r.closers, pipe)
	f.stream = &stream{source: pipe}
	return f, nil
}

// Close releases the reader's temporary files.
func (r *Reader) Close() (err error) {
	for _, f := range r.files {
		if f.stream != nil {
			dropSpool(f.stream.spool)
		}
	}
	for _, closer := range r.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Files returns the reader's files, in order.
func (r *Reader) Files() []*File { return r.files }

// Guesses returns what has been guessed so far.
func (r *Reader) Guesses() []Guess { return r.guesses }
