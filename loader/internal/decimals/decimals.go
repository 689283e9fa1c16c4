// Package decimals reads whole columns of plain decimal numbers, as nearly all in a file are.
// It has an AVX2 version, chosen at run time, and one portable twin.
//
// With at most 15 digits, both the digits as an integer and 10^decimals are below 2⁵³ and so exact as
// float64s. Their quotient is then rounded only once, which is what strconv.ParseFloat gives.
package decimals

// The assembly is written by go generate in core/internal/kernel.

// fastest is the version that suits the processor.
var fastest = readPortable

const longest = 15 // bytes

// A Column is some cells of a text.
type Column struct {
	Text []byte // its spare capacity may be read, and makes the last cells faster
	// Cell i starts at Spans[i*Stride][0], and ends at the other number without its Flags.
	Spans       [][2]uint32
	Stride, Len int
	Flags       uint32
	Mark        byte // the decimal mark
}

// Read sets every stride-th of values to the number in a cell. It sets NaN for a cell that has other
// flags, or that is not digits with at most a minus sign before them and a mark among them. It
// may do so for any other too, and mostly does for long ones.
func (c *Column) Read(values []float64, stride int) {
	if c.Len > 0 {
		fastest(values, stride, c)
	}
}
