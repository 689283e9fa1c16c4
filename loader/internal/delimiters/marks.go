// Package delimiters finds the bytes of delimited text that a parser must look at, 64 at
// a time. It has an AVX2 version, chosen at run time, and one portable twin.
package delimiters

import "encoding/binary"

// The assembly is written by go generate in core/internal/kernel.

// fastest is the version that suits the processor.
var fastest = markPortable

// Mark sets bit i%64 of marks[i/64] if byte i of text may end or complicate a
// field: if it is the separator, or no greater than a double quote, as spaces and
// line ends are. text must be 64 times as long as marks.
func Mark(marks []uint64, text []byte, separator byte) { fastest(marks, text, separator) }

// markPortable tests the eight bytes of a word at once. Adding 0x7f − n to the low
// seven bits of a byte sets its top bit if they exceed n, and never carries.
func markPortable(marks []uint64, text []byte, separator byte) {
	const (
		ones = 0x0101010101010101
		lows = 0x7f7f7f7f7f7f7f7f
		// Multiplying by gather moves the lowest bit of byte i to bit 56 + i.
		gather = 0x0102040810204080
	)
	clear(marks)
	for i := range 8 * len(marks) {
		word := binary.LittleEndian.Uint64(text[8*i:])
		other := word ^ ones*uint64(separator)
		notSeparator := other&lows + lows | other
		aboveQuote := word&lows + ones*(0x7f-'"') | word
		marked := ^(notSeparator&aboveQuote | lows) >> 7
		marks[i/8] |= marked * gather >> 56 << (i % 8 * 8)
	}
}
