package loader

import (
	"slices"
	"sync"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
)

// samples is what a batch's rows add to their objects.
type samples struct {
	batch   *tabular.Batch
	skips   []Skip
	leftOut []bool  // by row of the batch
	used    []int32 // the rows of the batch that are not left out

	// These are by row of the batch at first, and in the end by row of used.
	values  []float64 // one for each of the recipe's numbers
	keys    []key
	objects [][]byte // from Options.Object, encoded

	doubts doubts
	ids    []byte // the text of the keys that are not short
	packed packed // values, if they can be
	slow   []int  // scratch space for the rows whose numbers need a second look
}

var sampleBuffers = sync.Pool{New: func() any { return new(samples) }}

func newSamples(b *tabular.Batch) *samples {
	s := sampleBuffers.Get().(*samples)
	*s = samples{
		batch:   b,
		leftOut: append(s.leftOut[:0], make([]bool, b.Len())...),
		used:    s.used[:0],
		values:  s.values,
		keys:    s.keys[:0],
		ids:     s.ids[:0],
		packed:  s.packed,
		slow:    s.slow,
	}
	return s
}

// skip leaves a row out for the first reason that is found.
func (s *samples) skip(row int, reason Reason, detail string) {
	s.leaveOut(row, Skip{Place: Place(s.batch.Place(row)), Reason: reason, Detail: detail})
}

func (s *samples) leaveOut(row int, why Skip) {
	if !s.leftOut[row] {
		s.leftOut[row] = true
		s.skips = append(s.skips, why)
	}
}

// compact removes the rows that are left out. Each row has width values.
func (s *samples) compact(width int) {
	used := slices.Grow(s.used[:0], len(s.leftOut))[:len(s.leftOut)]
	count := 0
	for row, leftOut := range s.leftOut {
		if !leftOut {
			used[count] = int32(row)
			count++
		}
	}
	s.used = used[:count]
	if len(s.skips) > 0 {
		s.values = keepRows(s.values, s.used, width)
		s.keys = keepRows(s.keys, s.used, 1)
		s.objects = keepRows(s.objects, s.used, 1)
	}
}

func keepRows[T any](cells []T, rows []int32, width int) []T {
	if len(cells) == 0 {
		return cells
	}
	for to, from := range rows {
		copy(cells[to*width:][:width], cells[int(from)*width:])
	}
	return cells[:len(rows)*width]
}

// axes says how many coordinates the first row has, and whether they are on Earth or on the sky.
func (s *samples) axes(r *recipe) (dims int, curved bool, err error) {
	if s.objects == nil {
		return r.dims, r.curved, nil
	}
	first, err := object.Decode(s.objects[0])
	return first.Dims(), first.Space().OnEarth() || first.Space().OnSky(), err
}
