package value

import (
	"bytes"
	"strconv"
	"strings"
)

// An angle is degrees as in 48.5N, W 9.25, 48°30′ or 48 30 15.2 N.
type angle struct {
	degrees    float64 // negative to the south and the west
	hemisphere byte    // or 0
	hasSign    bool    // a degree sign
}

// angleUnits are what may follow degrees, minutes and seconds.
var angleUnits = [3][]string{{"°", "º", "˚"}, {"′", "'", "’"}, {"″", `"`, "”", "''", "′′"}}

func parseAngle(text []byte) (a angle, ok bool) {
	const longest = 48
	text = bytes.TrimSpace(text)
	if len(text) < 2 || len(text) > longest {
		return a, false
	}
	s, negative := scanner{text}, false
	switch first, last := text[0], text[len(text)-1]; {
	case strings.IndexByte("NSEW", first) >= 0:
		a.hemisphere, s.rest = first, bytes.TrimSpace(text[1:])
	case strings.IndexByte("NSEW", last) >= 0:
		a.hemisphere, s.rest = last, text[:len(text)-1]
	default:
		negative = s.skip("-", "−")
	}
	// Summing in the smallest unit leaves one division, so that 48°30′ is exactly 48.5.
	sum, perDegree, whole := 0.0, 1.0, true
	for part := 0; part == 0 || len(s.rest) > 0; part++ {
		if part == len(angleUnits) || !whole {
			return a, false
		}
		var x float64
		x, whole, ok = s.decimal()
		if !ok || part > 0 && x >= 60 {
			return a, false
		}
		if part > 0 {
			sum, perDegree = 60*sum, 60*perDegree
		}
		sum += x
		s.skip(" ")
		hasUnit := s.skip(angleUnits[part]...) || part < 2 && s.skip(":")
		a.hasSign = a.hasSign || part == 0 && hasUnit && !bytes.ContainsRune(text, ':')
		s.skip(" ")
	}
	a.degrees = sum / perDegree
	if negative || a.hemisphere == 'S' || a.hemisphere == 'W' {
		a.degrees = 0 - a.degrees
	}
	return a, a.hasSign || a.hemisphere != 0
}

// decimal reads digits and perhaps a fraction. Either mark starts that, as an angle has no thousands.
func (s *scanner) decimal() (x float64, whole, ok bool) {
	var room [32]byte
	plain, rest := appendDigits(room[:0], s.rest)
	whole = len(plain) == 0 || len(rest) == 0 || rest[0] != '.' && rest[0] != ','
	if !whole {
		plain, rest = appendDigits(append(plain, '.'), rest[1:])
	}
	if len(plain) == 0 {
		return 0, false, false
	}
	s.rest = rest
	x, err := strconv.ParseFloat(string(plain), 64)
	return x, whole, err == nil
}

// fits reports whether the angle is a number in a column with these hemispheres, which may be none.
func (a angle) fits(hemispheres string) bool {
	if hemispheres == "" || a.hemisphere == 0 {
		return a.hasSign
	}
	return strings.IndexByte(hemispheres, a.hemisphere) >= 0
}
