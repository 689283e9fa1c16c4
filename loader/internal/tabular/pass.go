package tabular

import (
	"context"
	"iter"

	"example.com/nearish/core/parallel"
)

// A pass is one reading of the files.
type pass struct {
	mayReread   func() bool // see Each
	progress    func(done, total int64)
	done, total int64 // bytes
}

// Always is the mayReread of a pass that another may follow.
func Always() bool { return true }

// Never is the mayReread of the last pass.
func Never() bool { return false }

// peek is the pass that only looks at the start of a file.
func peek() *pass { return &pass{mayReread: Always} }

func (p *pass) advance(bytes int64) {
	if p.progress == nil {
		return
	}
	p.done += bytes
	if p.total > 0 {
		p.done = min(p.done, p.total)
	}
	p.progress(p.done, p.total)
}

// A worked batch is one with its result.
type worked[T any] struct {
	batch  *Batch
	result T
}

type task[T any] func() (worked[T], error)

// Each reads all the files. For each file, prepare returns the function that turns
// its batches into results, on any goroutine. The results come in order, and may
// refer to their batch until the next is yielded.
//
// What comes from a pipe is copied for as long as mayReread says that the files may be
// read again. It is called on the caller's goroutine.
func Each[T any](
	r *Reader, mayReread func() bool, prepare func(*File) (func(*Batch) (T, error), error),
) iter.Seq2[T, error] {
	tasks := func(yield func(task[T]) bool) {
		p := &pass{mayReread: mayReread, progress: r.options.Progress, total: r.size}
		for _, f := range r.files {
			more, err := fileTasks(f, p, prepare, yield)
			if more && err != nil {
				// As a task, the error comes after the rows that were read before it.
				yield(func() (worked[T], error) { return worked[T]{}, f.fail(err) })
			}
			if !more || err != nil {
				return
			}
		}
	}
	newWorker := func() parallel.Worker[task[T], worked[T]] {
		return func(_ context.Context, t task[T]) (worked[T], error) { return t() }
	}
	return func(yield func(T, error) bool) {
		for w, err := range parallel.Ordered(r.ctx, tasks, newWorker) {
			if !yield(w.result, err) || err != nil {
				return
			}
			batches.Put(w.batch)
		}
	}
}

// fileTasks yields a task for each chunk of a file, and reports whether more are wanted.
func fileTasks[T any](
	f *File, p *pass, prepare func(*File) (func(*Batch) (T, error), error), yield func(task[T]) bool,
) (more bool, err error) {
	if err := f.sniff(); err != nil {
		return true, err
	}
	work, err := prepare(f)
	if err != nil {
		return true, err
	}
	more = true
	err = f.source.chunks(p, func(parse chunk) bool {
		more = yield(func() (worked[T], error) {
			b, err := parse()
			if err != nil {
				return worked[T]{}, f.fail(err)
			}
			result, err := work(b)
			return worked[T]{b, result}, f.fail(err)
		})
		return more
	})
	if more && err == nil {
		err = f.finishFingerprint()
	}
	return more, err
}
