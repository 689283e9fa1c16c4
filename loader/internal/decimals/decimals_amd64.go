//go:build !purego

package decimals

import (
	"math"

	"golang.org/x/sys/cpu"
)

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		fastest = readVectors
		describeLayouts()
	}
}

const vectorBytes = longest + 1

// A layout says how to read a number of some length, with its mark at some place.
type layout struct {
	// shuffle moves the digits, without the mark, to the end of a vector. A negative place gives a zero.
	shuffle [vectorBytes]int8
	divisor float64
	_       float64
}

// layouts are by length and by the place of the mark, which is the length if there is none.
var layouts [vectorBytes][vectorBytes]layout

func describeLayouts() {
	for length := range vectorBytes {
		for markAt := range length + 1 {
			l, from := &layouts[length][markAt], length
			for to := longest; to >= 0; to-- {
				from--
				if from == markAt {
					from--
				}
				l.shuffle[to] = int8(from)
			}
			l.divisor = math.Pow10(max(length-markAt-1, 0))
		}
	}
}

func readVectors(values []float64, stride int, c *Column) {
	if cap(c.Text) < vectorBytes {
		readPortable(values, stride, c)
		return
	}
	_, _ = values[(c.Len-1)*stride], c.Spans[(c.Len-1)*c.Stride] // the assembly checks only the text's bounds
	const valueBytes, spanBytes = 8, 8
	readAVX2(&values[0], stride*valueBytes, &c.Spans[0][0], c.Stride*spanBytes, c.Len,
		&c.Text[:1][0], uint32(cap(c.Text)-vectorBytes), c.Flags, uint32(c.Mark), &layouts[0][0].shuffle[0])
}
