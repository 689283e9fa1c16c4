package kernel

import "encoding/binary"

// Mark sets bit i%64 of marks[i/64] if byte i of text may end or complicate a
// field: if it is the separator, or no greater than a double quote, as spaces and
// line ends are. text must be 64 times as long as marks.
func Mark(marks []uint64, text []byte, separator byte) {
	if !hasAVX2 || len(marks) == 0 {
		markPortable(marks, text, separator)
		return
	}
	_ = text[64*len(marks)-1] // the assembly checks no bounds
	markAVX2(&marks[0], len(marks), &text[0], uint32(separator))
}

func markPortable(marks []uint64, text []byte, separator byte) {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	clear(marks)
	for i := range 8 * len(marks) {
		word := binary.LittleEndian.Uint64(text[8*i:])
		other := word ^ ones*uint64(separator)
		// Each sum sets a byte's top bit if the byte is of no interest, and never carries.
		plain := (other&lows + lows | other) & (word&lows + ones*(0x7f-'"') | word)
		marks[i/8] |= ^(plain | lows) >> 7 * 0x0102040810204080 >> 56 << (i % 8 * 8)
	}
}
