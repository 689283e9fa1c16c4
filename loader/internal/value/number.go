package value

import (
	"bytes"
	"math"
	"strconv"
)

// powers are the powers of ten that a float64 holds exactly.
var powers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// A simple number is digits with at most a minus sign and one decimal mark. Nearly
// every number in a file is one. With at most 15 digits, both digits and 10^decimals
// are below 2⁵³ and so exact as float64s. Their quotient is then rounded only once,
// to the nearest float64, which is what strconv.ParseFloat gives.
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

func (s simple) spelling() spelling {
	x := s.float()
	return spelling{value: x, integer: int64(x), isInteger: s.decimals == 0}
}

func parseSimple(text []byte, mark byte) (s simple, ok bool) {
	if len(text) > 0 && text[0] == '-' {
		s.negative = true
		text = text[1:]
	}
	s.whole = len(text)
	for i, b := range text {
		switch {
		case b-'0' <= 9: // a byte below '0' wraps around to more
			s.digits = 10*s.digits + uint64(b-'0')
		case b == mark && s.decimals == 0 && i+1 < len(text):
			s.whole = i
			s.decimals = len(text) - i - 1
		default:
			return s, false
		}
	}
	return s, s.whole > 0 && s.whole+s.decimals < len(powers)
}

// A spelling is a number in any usual form.
type spelling struct {
	value            float64
	integer          int64
	isInteger        bool // written as a whole number that fits
	grouped, decimal bool // it has thousands separators; it has a decimal mark
	code             bool // it says more than a number keeps: 007, 12E3, or 25 digits
}

// isHuge reports whether it is an integer that a real would round.
func (s spelling) isHuge() bool { return s.isInteger && (s.integer > 1<<53 || s.integer < -1<<53) }

var groupSeparators = []string{",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "’"}

func parseSpelling(text []byte, mark byte) (s spelling, ok bool) {
	text = bytes.TrimSpace(text)
	var room [64]byte
	plain := room[:0]
	if rest, minus := bytes.CutPrefix(text, []byte("−")); minus {
		plain = append(plain, '-')
		text = rest
	} else {
		plain, text = appendSign(plain, text)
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
	if len(text) > 0 && text[0] == mark {
		s.decimal = true
		plain, text = appendDigits(append(plain, '.'), text[1:])
	}
	if len(text) == 0 && !s.decimal && whole > 0 {
		var err error
		s.integer, err = strconv.ParseInt(string(plain), 10, 64)
		s.isInteger = err == nil
		const phoneDigits = 8
		s.code = err != nil || whole > 1 && plain[signed] == '0' || plain[0] == '+' && whole >= phoneDigits
	}
	// Fortran writes D for E, after a decimal mark. Setting bit 0x20 makes a letter lower case.
	if len(text) > 1 && (text[0]|0x20 == 'e' || text[0]|0x20 == 'd' && s.decimal) {
		s.code = !s.decimal && text[0] == 'E' && text[1]-'0' <= 9 // no program writes a number as 12E3
		plain, text = appendSign(append(plain, 'e'), text[1:])
		plain, text = appendDigits(plain, text)
	}
	if len(text) > 0 || len(plain) == signed {
		return s, false
	}
	var err error
	s.value, err = strconv.ParseFloat(string(plain), 64)
	return s, err == nil || s.code && math.IsInf(s.value, 0)
}

func appendSign(plain, text []byte) (longer, rest []byte) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return append(plain, text[0]), text[1:]
	}
	return plain, text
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
			groups++
			if separator == "." && groups == 3 && len(after) == 0 {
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
