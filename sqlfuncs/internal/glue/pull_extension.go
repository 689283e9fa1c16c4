//go:build extension

package glue

import "iter"

// pullBatches is iter.Pull2 by a goroutine. A coroutine that starts in a call from C must stay on that thread,
// and the host may ask for the next row on any. Waking a goroutine takes longer than a small search does,
// so one that is likely to find few rows is first tried right here.
func pullBatches[T any](batches iter.Seq2[[]T, error], few bool) (next func() ([]T, error, bool), stop func()) {
	p := &puller[T]{batches: batches, tryHere: few}
	return p.next, p.stop
}

type puller[T any] struct {
	batches iter.Seq2[[]T, error]
	tryHere bool
	ended   bool

	// The goroutine gives one batch for each token, so a batch lasts until the next is wanted.
	wanted chan struct{}
	given  chan pulled[T]
}

type pulled[T any] struct {
	batch []T
	err   error
}

//nolint:revive // its results are those of iter.Pull2
func (p *puller[T]) next() ([]T, error, bool) {
	if p.tryHere {
		p.tryHere = false
		if all, ok, err := p.allIfFew(); ok {
			p.ended = true
			return all, err, true
		}
	}
	if p.ended {
		return nil, nil, false
	}
	if p.wanted == nil {
		p.wanted, p.given = make(chan struct{}), make(chan pulled[T])
		go p.run()
	} else {
		p.wanted <- struct{}{}
	}
	got, more := <-p.given
	p.ended = !more
	return got.batch, got.err, more
}

func (p *puller[T]) allIfFew() (all []T, ok bool, err error) {
	const few = 4096
	for batch, err := range p.batches {
		all = append(all, batch...)
		if err != nil || len(all) > few {
			return nil, err != nil, err
		}
	}
	return all, true, nil
}

func (p *puller[T]) run() {
	defer close(p.given)
	defer func() {
		if cause := recover(); cause != nil { // which would end the host's whole process
			p.given <- pulled[T]{err: panicError(cause)}
			<-p.wanted
		}
	}()
	for batch, err := range p.batches {
		p.given <- pulled[T]{batch, err}
		if _, more := <-p.wanted; !more {
			return
		}
	}
}

func (p *puller[T]) stop() {
	if p.wanted != nil && !p.ended {
		close(p.wanted)
		<-p.given // which is closed once the search has ended
	}
	p.ended = true
}
