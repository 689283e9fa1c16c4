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

// A Profile counts the ways in which a column's cells could be read.
type Profile struct {
	cells int // that are not missing
	words int // that are neither numbers nor times

	// By decimal mark.
	numbers, reals, grouped [2]int
	only                    [2]int    // numbers under this mark and not the other
	doubtful                [2]string // a number such as 1,234, whose mark may separate thousands
	codes, padded           int       // such as 007; those among them of two digits
	huge                    int       // integers that a real would round

	times, timesOnly [orders]int
	ordered          int            // times that need an order
	doubtfulTime     [orders]string // a time that an earlier order reads differently

	markers, twoLetters int
	marker              string
}

// Add counts a cell.
func (p *Profile) Add(c Cell, missing *Missing) {
	switch {
	case len(c.Bytes) == 0:
	case c.isNumber():
		if s, _ := c.number(); !math.IsNaN(s.value) && !missing.HasNumber(s.value) {
			p.cells++
			p.addNumber(true, true, !s.isInteger && !s.code)
			p.codes += count(s.code)
			p.huge += count(s.isHuge())
		}
	case missing.hasText(c.Bytes) || p.addSimple(c, missing):
	case markerOf(c.Bytes) != noMarker:
		p.markers++
		if p.marker == "" {
			p.marker = string(c.Bytes)
		}
	case p.addSpelling(c, missing):
	case p.addTime(c.Bytes):
		p.cells++
	default:
		p.cells++
		p.words++
		if len(c.Bytes) == 2 && c.Bytes[0]-'A' < 26 && c.Bytes[1]-'A' < 26 {
			p.twoLetters++
		}
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (p *Profile) addNumber(underPoint, underComma, isReal bool) {
	for mark, valid := range [2]bool{underPoint, underComma} {
		p.numbers[mark] += count(valid)
		p.reals[mark] += count(valid && isReal)
		p.only[mark] += count(valid && underPoint != underComma)
	}
}

// addSimple is the quick way for numbers that need no second look.
func (p *Profile) addSimple(c Cell, missing *Missing) bool {
	s, ok := parseSimple(c.Bytes, '.')
	leadingZero := s.whole > 1 && c.Bytes[count(s.negative)] == '0'
	if !ok || c.Form == String || leadingZero || s.decimals == 3 && s.whole <= 3 && p.only[point] == 0 {
		return false
	}
	if missing == nil || !missing.HasNumber(s.float()) {
		p.cells++
		p.addNumber(true, s.decimals == 0, s.decimals > 0)
	}
	return true
}

func (p *Profile) addSpelling(c Cell, missing *Missing) bool {
	var read [2]spelling
	var valid [2]bool
	for mark := range read {
		read[mark], valid[mark] = parseSpelling(c.Bytes, marks[mark])
		if valid[mark] && !read[mark].grouped && missing.HasNumber(read[mark].value) {
			return true
		}
	}
	if !valid[point] && !valid[comma] {
		return false
	}
	p.cells++
	for mark, s := range read {
		if !valid[mark] {
			continue
		}
		p.numbers[mark]++
		p.reals[mark] += count(!s.isInteger && !s.code)
		p.grouped[mark] += count(s.grouped)
		p.only[mark] += count(!valid[1-mark])
		if s.decimal && valid[1-mark] && p.doubtful[mark] == "" {
			p.doubtful[mark] = string(c.Bytes)
		}
	}
	s := read[count(!valid[point])]
	p.codes += count(s.code || c.Form == String)
	p.padded += count(s.code && len(c.Bytes) == 2 && c.Form != String)
	p.huge += count(s.isHuge())
	return true
}

func (p *Profile) addTime(text []byte) bool {
	if !bytes.ContainsAny(text, "0123456789") || !bytes.ContainsAny(text, "-/:. T") {
		return false
	}
	first, ordered, ok := parseTime(text, DayFirst)
	if ok && !ordered {
		for order := range p.times {
			p.times[order]++
		}
		return true
	}
	readings, last := count(ok), DayFirst
	p.times[DayFirst] += count(ok)
	for _, order := range []Order{MonthFirst, Clock} {
		t, _, valid := parseTime(text, order)
		if !valid {
			continue
		}
		if readings > 0 && !t.UTC().Equal(first.UTC()) && p.doubtfulTime[order] == "" {
			p.doubtfulTime[order] = string(text)
		}
		if readings == 0 {
			first = t
		}
		p.times[order]++
		readings++
		last = order
	}
	p.ordered += count(readings > 0)
	p.timesOnly[last] += count(readings == 1)
	return readings > 0
}

// Merge adds the counts of another profile.
func (p *Profile) Merge(other *Profile) {
	p.cells += other.cells
	p.words += other.words
	p.codes += other.codes
	p.padded += other.padded
	p.huge += other.huge
	p.markers += other.markers
	p.twoLetters += other.twoLetters
	p.marker = cmp.Or(p.marker, other.marker)
	p.ordered += other.ordered
	for mark := range marks {
		p.numbers[mark] += other.numbers[mark]
		p.reals[mark] += other.reals[mark]
		p.grouped[mark] += other.grouped[mark]
		p.only[mark] += other.only[mark]
		p.doubtful[mark] = cmp.Or(p.doubtful[mark], other.doubtful[mark])
	}
	for order := range p.times {
		p.times[order] += other.times[order]
		p.timesOnly[order] += other.timesOnly[order]
		p.doubtfulTime[order] = cmp.Or(p.doubtfulTime[order], other.doubtfulTime[order])
	}
}

// IsEmpty reports whether every cell was missing.
func (p *Profile) IsEmpty() bool { return p.cells == 0 && p.markers == 0 }

// mostly reports whether most cells that are not missing are among some.
func (p *Profile) mostly(some int) bool { return 2*some > p.cells }

// Mark returns the decimal mark that the numbers show beyond doubt, or 0.
func (p *Profile) Mark() byte {
	switch {
	case !p.mostly(max(p.numbers[point], p.numbers[comma])) || p.only[point] == p.only[comma]:
		return 0
	case p.only[comma] > p.only[point]:
		return ','
	}
	return '.'
}
