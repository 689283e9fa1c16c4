package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// powers are the powers of ten that a float64 holds exactly.
var powers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// A simple number is digits with at most a minus sign and one decimal mark. Nearly
// every number in a file is one, and reads exactly as digits / 10^decimals.
type simple struct {
	digits          uint64
	whole, decimals int // how many digits stand before and after the mark
	negative        bool
}

func (s simple) float() float64 {
	x := float64(int64(s.digits)) / powers[s.decimals&15]
	if s.negative {
		return -x
	}
	return x
}

func parseSimple(text []byte, mark byte) (s simple, ok bool) {
	if s.negative = len(text) > 0 && text[0] == '-'; s.negative {
		text = text[1:]
	}
	s.whole = len(text)
	for i, b := range text {
		switch {
		case b-'0' <= 9:
			s.digits = 10*s.digits + uint64(b-'0')
		case b == mark && s.decimals == 0 && i+1 < len(text):
			s.whole, s.decimals = i, len(text)-i-1
		default:
			return s, false
		}
	}
	return s, s.whole > 0 && s.whole+s.decimals < len(powers)
}

// Short reads the first n bytes of text if they are a simple number with up to
// seven digits on each side of its mark. It works on eight bytes at once, and by
// arithmetic alone, so that no branch depends on the number.
func Short(text *[24]byte, n uint, mark byte) (x float64, ok bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	sign := (uint(text[0]^'-') - 1) >> 8 & 1
	word := binary.LittleEndian.Uint64(text[sign:])
	marks := word ^ ones*uint64(mark)
	n -= sign
	whole := uint(bits.TrailingZeros64((marks-ones)&^marks&highs|0x80<<(8*n))) >> 3
	decimals := n - whole - -(n-whole)>>(bits.UintSize-1)
	// Each side's digits move to the top of a word, which leaves zeros below them.
	before := (word ^ ones*'0') << ((64 - 8*whole) & 63)
	after := (binary.LittleEndian.Uint64(text[(sign+whole+1)&15:]) ^ ones*'0') << ((56 - 8*decimals) & 63) << 8
	wrong := (before | (before + ones*0x76) | after | (after + ones*0x76)) & highs
	scale := powers[decimals&7]
	x = (float64(eightDigits(before))*scale + float64(eightDigits(after))) / scale
	return math.Float64frombits(math.Float64bits(x) | uint64(sign)<<63), wrong|uint64((whole-1)|whole|decimals)>>3 == 0
}

func eightDigits(word uint64) int64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32)
}

// A spelling is a number in any usual form.
type spelling struct {
	value            float64
	integer          int64
	isInteger        bool // written as a whole number that fits
	grouped, decimal bool // it has thousands separators; it has a decimal mark
	code             bool // its digits are more than a number keeps: 007, or 25 of them
}

var groupSeparators = []string{",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "’"}

func parseSpelling(text []byte, mark byte) (s spelling, ok bool) {
	text = bytes.TrimSpace(text)
	var room [64]byte
	plain := room[:0]
	if rest, minus := bytes.CutPrefix(text, []byte("−")); minus {
		plain, text = append(plain, '-'), rest
	} else if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		plain, text = append(plain, text[0]), text[1:]
	}
	signed := len(plain)
	if bytes.EqualFold(text, []byte("inf")) || bytes.EqualFold(text, []byte("infinity")) {
		s.value, _ = strconv.ParseFloat(string(append(plain, "inf"...)), 64)
		return s, true
	}
	plain, text = appendDigits(plain, text)
	if first := len(plain) - signed; 1 <= first && first <= 3 && plain[signed] != '0' {
		plain, text, s.grouped = appendGroups(plain, text, mark)
	}
	whole := len(plain) - signed
	if s.decimal = len(text) > 0 && text[0] == mark; s.decimal {
		plain, text = appendDigits(append(plain, '.'), text[1:])
	}
	if len(text) == 0 && !s.decimal && whole > 0 {
		var err error
		s.integer, err = strconv.ParseInt(string(plain), 10, 64)
		s.isInteger = err == nil
		const phoneDigits = 8
		s.code = err != nil || whole > 1 && plain[signed] == '0' || plain[0] == '+' && whole >= phoneDigits
	}
	// Fortran writes D for E, but always with a sign after it.
	if len(text) > 1 && (text[0]|0x20 == 'e' || text[0]|0x20 == 'd' && s.decimal) {
		if plain, text = append(plain, 'e'), text[1:]; text[0] == '-' || text[0] == '+' {
			plain, text = append(plain, text[0]), text[1:]
		}
		plain, text = appendDigits(plain, text)
	}
	if len(text) > 0 || len(plain) == signed {
		return s, false
	}
	var err error
	s.value, err = strconv.ParseFloat(string(plain), 64)
	return s, err == nil || s.code && math.IsInf(s.value, 0)
}

func appendDigits(plain, text []byte) (longer, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return append(plain, text[:n]...), text[n:]
}

// appendGroups takes groups of three digits that follow one kind of separator.
func appendGroups(plain, text []byte, mark byte) (longer, rest []byte, grouped bool) {
	for _, separator := range groupSeparators {
		groups := 0
		for separator[0] != mark && len(text) > len(separator) && string(text[:len(separator)]) == separator {
			more, after := appendDigits(plain, text[len(separator):])
			if len(more) != len(plain)+3 {
				break
			}
			if groups++; separator == "." && groups == 3 && len(after) == 0 {
				break // an IP address
			}
			plain, text = more, after
		}
		if groups > 0 {
			return plain, text, true
		}
	}
	return plain, text, false
}
