package value

import (
	"bytes"
	"cmp"
	"math"
)

// The two decimal marks, as indexes.
const (
	point = iota
	comma
)

var marks = [2]byte{'.', ','}

// A Profile counts the ways in which a column's cells could be read. The counts of
// some cells do not depend on their order, or on how they were split among profiles.
type Profile struct {
	counts [tallies]int
	// Examples.
	marker       string
	doubtful     [2]string // by decimal mark: a number such as 1,234, whose mark may separate thousands
	doubtfulTime string    // a time that two orders read differently
}

// What a Profile counts.
const (
	cells    = iota // that are neither empty nor a marker
	declared        // numbers that the file declares to be numbers
	quoted          // numbers that it declares to be text
	codes           // such as 007
	padded          // codes of two digits
	digits          // integers from 0 to 9
	huge            // integers that a real would round
	booleans
	angles   // such as 48°30′
	lettered // such as 48.5N, which could be a code
	times    // in any order
	ordered  // times that need an order
	stamps   // dates with a time of day
	zoned    // those of them with a zone

	// By decimal mark.
	numbers
	reals   = numbers + 2
	grouped = reals + 2
	only    = grouped + 2 // numbers under this mark and not the other

	inOrder = only + 2 // by Order: those of the ordered times that it reads
	tallies = inOrder + int(orders)
)

func (p *Profile) note(what int, happened bool) { p.counts[what] += count(happened) }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Add counts a cell.
func (p *Profile) Add(c Cell, missing *Missing) {
	switch {
	case len(c.Bytes) == 0:
	case c.isNumber():
		if s, _ := c.number(); !math.IsNaN(s.value) && !missing.HasNumber(s.value) {
			p.counts[declared]++
			p.addNumber(c, &s, &s)
		}
	case missing.hasText(c.Bytes) || p.addSimple(c, missing):
	case markerOf(c.Bytes) != noMarker:
		if p.marker == "" || markerOf(c.Bytes) < markerOf([]byte(p.marker)) {
			p.marker = string(c.Bytes)
		}
	case !hasDigit(c.Bytes) && len(c.Bytes) > len("-infinity"):
		p.counts[cells]++
	case !isISODate(c.Bytes) && p.addSpelling(c, missing):
	default:
		p.counts[cells]++
		p.addOther(c.Bytes)
	}
}

// addSimple is the quick way for numbers that need no second look.
func (p *Profile) addSimple(c Cell, missing *Missing) bool {
	s, ok := parseSimple(c.Bytes, '.')
	if !ok || c.Form == String || s.decimals == 0 && s.whole > 1 && c.Bytes[count(s.negative)] == '0' {
		return false
	}
	mayBeThousands := s.decimals == 3 && s.whole <= 3 && c.Bytes[count(s.negative)] != '0'
	if mayBeThousands && p.doubtful[point] == "" {
		return false
	}
	if missing != nil && missing.HasNumber(s.float()) {
		return true
	}
	p.counts[cells]++
	p.counts[numbers+point]++
	p.note(numbers+comma, s.decimals == 0 || mayBeThousands)
	p.note(grouped+comma, mayBeThousands)
	p.note(reals+point, s.decimals > 0)
	p.note(only+point, s.decimals > 0 && !mayBeThousands)
	p.note(digits, len(c.Bytes) == 1)
	return true
}

func (p *Profile) addSpelling(c Cell, missing *Missing) bool {
	var read [2]*spelling
	var room [2]spelling
	for mark := range read {
		s, ok := parseSpelling(c.Bytes, marks[mark])
		if ok && !s.grouped && missing.HasNumber(s.value) {
			return true
		}
		if ok {
			room[mark] = s
			read[mark] = &room[mark]
		}
	}
	if read[point] == nil && read[comma] == nil {
		return false
	}
	p.addNumber(c, read[point], read[comma])
	return true
}

// addNumber counts a cell's readings under the two marks, of which one may be nil.
func (p *Profile) addNumber(c Cell, underPoint, underComma *spelling) {
	both := underPoint != nil && underComma != nil
	for mark, s := range [2]*spelling{underPoint, underComma} {
		if s == nil {
			continue
		}
		p.counts[numbers+mark]++
		p.note(reals+mark, !s.isInteger && !s.code)
		p.note(grouped+mark, s.grouped)
		p.note(only+mark, !both)
		if s.decimal && both && p.doubtful[mark] == "" {
			p.doubtful[mark] = string(c.Bytes)
		}
	}
	s := cmp.Or(underPoint, underComma)
	p.counts[cells]++
	p.note(quoted, c.Form == String)
	p.note(codes, s.code)
	p.note(padded, s.code && len(c.Bytes) == 2)
	p.note(digits, len(c.Bytes) == 1)
	p.note(huge, s.isHuge())
}

// addOther counts what is not a number in digits alone.
func (p *Profile) addOther(text []byte) {
	if !hasDigit(text) {
		_, ok := parseBoolean(text)
		p.note(booleans, ok)
	} else if !p.addTime(text) {
		a, ok := parseAngle(text)
		p.note(angles, ok && a.hasSign)
		p.note(lettered, ok && !a.hasSign)
	}
}

func (p *Profile) addTime(text []byte) bool {
	if !bytes.ContainsAny(text, "-/:. T") {
		return false
	}
	var first Time
	found := false
	for order := range orders {
		t, needsOrder, ok := parseTime(text, order)
		if !ok || !needsOrder && order > DayFirst {
			continue
		}
		if !found {
			first, found = t, true
			p.counts[times]++
			p.note(ordered, needsOrder)
			p.AddZone(&t)
		} else if p.doubtfulTime == "" && !t.UTC().Equal(first.UTC()) {
			p.doubtfulTime = string(text)
		}
		if !needsOrder {
			break
		}
		p.counts[inOrder+int(order)]++
	}
	return found
}

// AddZone counts a time as far as MixesZones needs it.
func (p *Profile) AddZone(t *Time) {
	p.note(stamps, t.HasDate && t.HasClock)
	p.note(zoned, t.HasDate && t.HasZone)
}

// MixesZones reports whether some of the times state a zone and others do not.
func (p *Profile) MixesZones() bool {
	return p.counts[zoned] > 0 && p.counts[zoned] != p.counts[stamps]
}

// Merge adds the counts of another profile.
func (p *Profile) Merge(other *Profile) {
	for what, n := range other.counts {
		p.counts[what] += n
	}
	if p.marker == "" || other.marker != "" && markerOf([]byte(other.marker)) < markerOf([]byte(p.marker)) {
		p.marker = other.marker
	}
	p.doubtfulTime = cmp.Or(p.doubtfulTime, other.doubtfulTime)
	for mark := range marks {
		p.doubtful[mark] = cmp.Or(p.doubtful[mark], other.doubtful[mark])
	}
}

// IsEmpty reports whether every cell was empty.
func (p *Profile) IsEmpty() bool { return p.counts[cells] == 0 && p.marker == "" }

// mostly reports whether most cells that are not missing are among some.
func (p *Profile) mostly(some int) bool { return 2*some > p.counts[cells] }

func (p *Profile) mostNumbers() int { return max(p.counts[numbers+point], p.counts[numbers+comma]) }

// Mark returns the decimal mark that the numbers show beyond doubt, or 0.
func (p *Profile) Mark() byte {
	points, commas := p.counts[only+point], p.counts[only+comma]
	if !p.mostly(p.mostNumbers()) || points == commas {
		return 0
	}
	return marks[count(commas > points)]
}

// Marker returns the spelling of missing that stands among the column's numbers, or "".
func (p *Profile) Marker() string {
	if p.counts[cells] == 0 || p.mostNumbers() < p.counts[cells] {
		return ""
	}
	return p.marker
}
