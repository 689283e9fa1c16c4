package tabular

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"example.com/nearish/core/parallel"
	"example.com/nearish/loader/value"
)

// A Reader reads some files as one table, as many times as it is asked to. It is
// not safe for concurrent use.
type Reader struct {
	ctx     context.Context
	options Options
	files   []*File
	guesses []Guess
	closers []io.Closer

	done, total int64 // bytes
	passing     bool  // reading a file through, and not just looking at its start
	lastPass    bool
	surveyed    bool
	everywhere  map[string]*value.Profile // of each column over all files, by its folded name
}

// Open returns a reader of files, globs and folders, which must be closed.
// stdin is read for the path "-". ctx ends any reading.
func Open(ctx context.Context, paths []string, stdin io.Reader, options Options) (*Reader, error) {
	paths, err := expand(paths)
	if err = errors.Join(options.check(), err); err != nil {
		return nil, err
	}
	r, unsized := &Reader{ctx: ctx, options: options}, false
	for _, path := range paths {
		f := &File{Path: path, reader: r, options: &r.options, unit: "line", names: Names{}}
		r.files = append(r.files, f)
		switch info, err := os.Stat(path); {
		case path == Stdin && stdin == nil:
			return nil, errors.Join(errors.New("there is no standard input to read"), r.Close())
		case path == Stdin:
			f.stream = &stream{source: stdin, reader: r}
		case err != nil:
			return nil, errors.Join(err, r.Close())
		case info.Mode().IsRegular():
			f.size = info.Size()
		default:
			pipe, err := os.Open(path)
			if err != nil {
				return nil, errors.Join(err, r.Close())
			}
			f.stream, r.closers = &stream{source: pipe, reader: r}, append(r.closers, pipe)
		}
		r.total, unsized = r.total+f.size, unsized || f.stream != nil
	}
	if unsized {
		r.total = 0
	}
	return r, nil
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

// LastPass promises that the files will not be read again from their start, so
// that no more of a pipe need be kept.
func (r *Reader) LastPass() { r.lastPass = true }

func (r *Reader) advance(bytes int64) {
	if r.passing && r.options.Progress != nil {
		if r.done += bytes; r.total > 0 {
			r.done = min(r.done, r.total)
		}
		r.options.Progress(r.done, r.total)
	}
}

// Each reads all the files. For each file, prepare returns the function that turns
// its batches into results, on any goroutine. The results come in order, and may
// refer to their batch until the next is yielded.
func Each[T any](r *Reader, prepare func(*File) (func(*Batch) (T, error), error)) iter.Seq2[T, error] {
	type done struct {
		batch  *Batch
		result T
	}
	type task func() (done, error)
	tasks := func(yield func(task) bool) {
		r.done = 0
		for _, f := range r.files {
			var work func(*Batch) (T, error)
			more, err := true, f.sniff()
			if err == nil {
				work, err = prepare(f)
			}
			if r.passing = true; err == nil {
				err = f.source.chunks(func(parse chunk) bool {
					more = yield(func() (d done, err error) {
						if d.batch, err = parse(); err == nil {
							d.result, err = work(d.batch)
						}
						return d, f.fail(err)
					})
					return more
				})
			}
			if r.passing = false; more && err != nil {
				yield(func() (done, error) { return done{}, f.fail(err) })
			}
			if !more || err != nil {
				return
			}
		}
	}
	run := func(_ context.Context, t task) (done, error) { return t() }
	return func(yield func(T, error) bool) {
		for d, err := range parallel.Ordered(r.ctx, tasks, func() parallel.Worker[task, done] { return run }) {
			if !yield(d.result, err) || err != nil {
				return
			}
			batches.Put(d.batch)
		}
	}
}
