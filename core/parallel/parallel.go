// Package parallel spreads work over all cores and keeps its results in order.
package parallel

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync"
)

// A Worker does one task at a time, so it may keep scratch space between them.
type Worker[T, R any] func(ctx context.Context, task T) (R, error)

// tasksAhead is how many tasks for each core may be done before their turn.
const tasksAhead = 4

type job[T, R any] struct {
	task   T
	result R
	err    error
	done   chan struct{}
}

// Ordered yields the result of each task in the order of the tasks. It stays a
// bounded number of tasks ahead of the caller, ends at the first error, and
// leaves no goroutine running when it returns. newWorker is called once a core.
func Ordered[T, R any](ctx context.Context, tasks iter.Seq[T], newWorker func() Worker[T, R]) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		cores := runtime.GOMAXPROCS(0)
		todo := make(chan *job[T, R], cores*tasksAhead)
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(todo)
		defer cancel()

		var pending []*job[T, R]
		deliver := func() bool {
			oldest := pending[0]
			pending = pending[1:]
			<-oldest.done
			return yield(oldest.result, oldest.err) && oldest.err == nil
		}
		started := 0
		for task := range tasks {
			if started < cores {
				started++
				work := newWorker()
				workers.Go(func() {
					for j := range todo {
						j.run(ctx, work)
						// The caller would otherwise wait for a core until the tasks ran out, and then work alone.
						runtime.Gosched()
					}
				})
			}
			j := &job[T, R]{task: task, done: make(chan struct{})}
			pending = append(pending, j)
			todo <- j
			if len(pending) == cap(todo) && !deliver() {
				return
			}
		}
		for len(pending) > 0 {
			if !deliver() {
				return
			}
		}
		if err := ctx.Err(); err != nil { // the tasks may have stopped short too
			yield(*new(R), err)
		}
	}
}

func (j *job[T, R]) run(ctx context.Context, work Worker[T, R]) {
	defer close(j.done)
	defer func() {
		// On this goroutine a panic would end the whole program.
		if cause := recover(); cause != nil {
			j.err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	j.err = ctx.Err()
	if j.err == nil {
		j.result, j.err = work(ctx, j.task)
	}
	if j.err == nil {
		j.err = ctx.Err() // a worker that is cancelled may stop short
	}
}

// A Span is the positions from From up to To.
type Span struct{ From, To int }

// Spans cuts n positions into spans of at most size.
func Spans(n, size int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := 0; from < n; from += size {
			if !yield(Span{from, min(from+size, n)}) {
				return
			}
		}
	}
}

// Each calls a function for every position below n, size positions to a task.
// newWorker makes that function once a core.
func Each(ctx context.Context, n, size int, newWorker func() func(i int) error) error {
	spanWorker := func() Worker[Span, struct{}] {
		do := newWorker()
		return func(ctx context.Context, span Span) (none struct{}, err error) {
			for i := span.From; i < span.To && err == nil && ctx.Err() == nil; i++ {
				err = do(i)
			}
			return none, err
		}
	}
	for _, err := range Ordered(ctx, Spans(n, size), spanWorker) {
		if err != nil {
			return err
		}
	}
	return nil
}

// Failed is a stream, like Ordered's, that yields only an error.
func Failed[T any](err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { yield(*new(T), err) }
}
