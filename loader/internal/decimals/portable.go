package decimals

import (
	"encoding/binary"
	"math"
	"math/bits"
)

func readPortable(values []float64, stride int, c *Column) {
	text := c.Text[:cap(c.Text)]
	for i := range c.Len {
		span, ok := c.Spans[i*c.Stride], false
		if from, length := int(span[0]), (span[1]^c.Flags)-span[0]; length <= longest && from+24 <= len(text) {
			values[i*stride], ok = short((*[24]byte)(text[from:]), uint(length), c.Mark)
		}
		if !ok {
			values[i*stride] = math.NaN()
		}
	}
}

var powers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// short reads the first n bytes of text, where n < 16, if they are a decimal with up
// to seven digits on each side of its mark. It works on eight bytes at once, and by
// arithmetic alone, so that no branch depends on the number. Words are little-endian:
// the first byte of the text is the lowest.
func short(text *[24]byte, n uint, mark byte) (x float64, ok bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080 // ones·b has b in every byte

	// Of all bytes, only 0 borrows from bit 8 when 1 is taken from it.
	sign := (uint(text[0]^'-') - 1) >> 8 & 1
	n -= sign
	word := binary.LittleEndian.Uint64(text[sign:])

	// marks has a zero byte wherever the mark is. Of all bytes b, only 0 has its top bit set in
	// (b − 1) &^ b. Its borrow may flag bytes above it, but only the lowest flag is used.
	// A flag at byte n stands for the end of a number that has no mark.
	marks := word ^ ones*uint64(mark)
	flags := (marks-ones)&^marks&highs | 0x80<<(8*n)
	whole := uint(bits.TrailingZeros64(flags)) >> 3

	// The rest is the mark and the decimals, or nothing. −rest has its top bit set unless rest is 0.
	rest := n - whole
	decimals := rest - (-rest)>>(bits.UintSize-1)

	// XOR with '0' turns a digit into its value, and any other byte into more than 9. Each side's
	// digits then move to the top of a word, which leaves leading zeros below them. The
	// decimals move in two steps, so that when there are none all 64 bits are shifted out.
	before := (word ^ ones*'0') << ((64 - 8*whole) & 63)
	after := binary.LittleEndian.Uint64(text[(sign+whole+1)&15:])
	after = (after ^ ones*'0') << ((56 - 8*decimals) & 63) << 8

	// 0x76 + 10 = 0x80, so a byte above 9 has its top bit set before or after adding 0x76.
	notDigits := (before | (before + ones*0x76) | after | (after + ones*0x76)) & highs
	// whole must be from 1 to 7 and decimals at most 7: then none of these has a bit above its third.
	tooLong := uint64((whole-1)|whole|decimals) >> 3

	// The numerator is an integer below 10¹⁴, so this is exact.
	scale := powers[decimals&7]
	x = (float64(eightDigits(before))*scale + float64(eightDigits(after))) / scale
	return math.Float64frombits(math.Float64bits(x) | uint64(sign)<<63), notDigits|tooLong == 0
}

// eightDigits returns the number whose decimal digits are the bytes of word, the first lowest.
//
// Take lanes of w bits that each hold k digits, with a in one and b in the next above it.
// Multiplying by 10ᵏ·2ʷ + 1 puts 10ᵏ·a + b in b's lane, where it fits without a carry. The shift
// brings that down to a's lane, and the mask keeps every second one. So each step
// doubles w and k: from 8 lanes of one digit, to one of eight.
func eightDigits(word uint64) int64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32)
}
