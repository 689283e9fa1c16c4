// Package divide cuts a set of weighted items into groups, one cut at a time. Its callers
// decide which group to cut, and where.
package divide

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/kernel"
)

// A Table has a row for each item, and reorders them so that each group is a Span of rows.
// Its columns are the axes, any spare ones, and the weight. It reuses its memory.
type Table struct {
	// Order says which item stands in each row.
	Order []int32

	axes, columns, items int
	values               []float64
	selected             []float64 // the weights of the rows that the next Cut moves, and 0 for the others
	marks                []uint64  // a bit for each of those
	misplaced            []int32
}

// A Span is the rows From up to To.
type Span struct{ From, To int }

// Len is the number of rows.
func (s Span) Len() int { return s.To - s.From }

// Resize returns n values, in the memory of values if that is enough.
func Resize[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }

// Reset makes room for the caller to fill in the axes and the weights.
func (t *Table) Reset(axes, spare, items int) {
	t.axes, t.columns, t.items = axes, axes+spare+1, items
	t.values = Resize(t.values, t.columns*items)
	t.selected = Resize(t.selected, items+kernel.Spare)
	t.Order, t.misplaced = Resize(t.Order, items), Resize(t.misplaced, items)
	t.marks = Resize(t.marks, items/kernel.WordBits+1)
	for i := range t.Order {
		t.Order[i] = int32(i)
	}
}

// Axes is the number of axes.
func (t *Table) Axes() int { return t.axes }

// Column returns column k.
func (t *Table) Column(k int) []float64 { return t.values[k*t.items:][:t.items] }

// Weights returns the last column.
func (t *Table) Weights() []float64 { return t.Column(t.columns - 1) }

// Normalize measures each axis from its middle, and scales them all to ±1 and the weights
// to a total of 1. It rounds the axes, so that gridded data breaks its ties the same way
// in any unit. The axes from centred on keep their zero.
func (t *Table) Normalize(centred int) {
	const tiny = 1e-300
	largest := tiny
	for k := range t.axes {
		column := t.Column(k)
		if k < centred {
			floats.AddConst(-Middle(column, 1), column)
		}
		low, high := kernel.Range(column)
		largest = max(largest, -low, high)
	}
	values, scale := t.values[:t.axes*t.items], 1/largest
	for i, x := range values {
		values[i] = float64(float32(x * scale))
	}
	floats.Scale(1/max(floats.Sum(t.Weights()), tiny), t.Weights())
}

func (t *Table) rows(s Span, column int) kernel.Columns {
	return kernel.Columns{Values: t.values[column*t.items+s.From:], Stride: t.items}
}

// Sum fills sums, one for each of the first columns, and returns the span's weight.
func (t *Table) Sum(s Span, sums []kernel.PowerSums) float64 {
	return t.rows(s, 0).Sum(sums, t.Weights()[s.From:s.To])
}

// SumSelected is Sum for the rows that are selected.
func (t *Table) SumSelected(s Span, sums []kernel.PowerSums) float64 {
	return t.rows(s, 0).Sum(sums, t.selected[:s.Len()])
}

// Select selects the rows whose dot product with normal exceeds threshold.
func (t *Table) Select(s Span, normal []float64, threshold float64) {
	t.rows(s, 0).Select(t.selected, t.Weights()[s.From:s.To], normal, threshold)
}

var one = []float64{1}

// SelectAbove selects the rows that exceed threshold in one column.
func (t *Table) SelectAbove(s Span, column int, threshold float64) {
	t.rows(s, column).Select(t.selected, t.Weights()[s.From:s.To], one, threshold)
}

// Widest returns the axis with the most variance, from the sums of a span of some weight.
func Widest(sums []kernel.PowerSums, weight float64) (axis int) {
	most, share := math.Inf(-1), 1/weight
	for k, sum := range sums {
		if variance := sum.Second - sum.First*sum.First*share; variance > most {
			axis, most = k, variance
		}
	}
	return axis
}

// Cut moves the selected rows to the end of their span. ok is false if that leaves a side empty.
func (t *Table) Cut(s Span) (rest, selected Span, ok bool) {
	marks := t.marks[:(s.Len()+kernel.WordBits-1)/kernel.WordBits]
	kernel.Positives(marks, t.selected[:s.Len()])
	moving := 0
	for _, word := range marks {
		moving += bits.OnesCount64(word)
	}
	if moving == 0 || moving == s.Len() {
		return s, s, false
	}
	staying := s.Len() - moving
	front := appendRows(t.misplaced[:0], marks, Span{0, staying}, 0)
	back := appendRows(front[len(front):], marks, Span{staying, s.Len()}, math.MaxUint64)
	exchange(t.Order[s.From:], front, back)
	for k := range t.columns {
		exchange(t.Column(k)[s.From:], front, back)
	}
	return Span{s.From, s.From + staying}, Span{s.From + staying, s.To}, true
}

// appendRows appends the rows of a span whose bit in marks differs from that in usual.
func appendRows(rows []int32, marks []uint64, s Span, usual uint64) []int32 {
	for first := s.From; first < s.To; {
		skipped := first % kernel.WordBits
		n := min(kernel.WordBits-skipped, s.To-first)
		word := (marks[first/kernel.WordBits] ^ usual) >> skipped & (1<<n - 1)
		for ; word != 0; word &= word - 1 {
			rows = append(rows, int32(first+bits.TrailingZeros64(word)))
		}
		first += n
	}
	return rows
}

func exchange[T any](column []T, front, back []int32) {
	for n, j := range back[:len(front)] {
		i := front[n]
		column[i], column[j] = column[j], column[i]
	}
}

// Middle is one of every stride-th value, near their median. Strays do not move it.
func Middle(values []float64, stride int) float64 {
	var room [11]float64
	n := (len(values) + stride - 1) / stride
	probes := room[:min(n, len(room))]
	for i := range probes {
		probes[i] = values[(2*i+1)*n/(2*len(probes))*stride]
	}
	// Counting has no branches to mispredict, as a sort has.
	for _, x := range probes {
		below, notAbove := 0, 0
		for _, other := range probes {
			below, notAbove = below+count(other < x), notAbove+count(other <= x)
		}
		if below <= len(probes)/2 && len(probes)/2 < notAbove {
			return x
		}
	}
	return probes[0]
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
