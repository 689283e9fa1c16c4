// Package value reads the cells of sensor files: numbers, times and missing
// values, in the ways that people spell them. A Profile gathers what a column's
// cells look like, and a Format is the reading that was decided from it.
package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Form is what a file says about a cell's type.
type Form uint8

// The forms.
const (
	Plain  Form = iota // text of no declared type
	String             // text that is declared to be text
	Binary             // a little-endian float64
	Number             // a number that is declared to be one, spelt as strconv.ParseFloat reads it
)

// A Cell is one value as a file holds it. An empty one is missing.
type Cell struct {
	Bytes []byte
	Form  Form
}

func (c Cell) float() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(c.Bytes)) }

func (c Cell) isNumber() bool { return c.Form >= Binary }

// number reads a cell that is declared to be a number. No decimal mark or other guess has a say in it.
func (c Cell) number() (s spelling, ok bool) {
	if c.Form == Binary {
		return spelling{value: c.float()}, true
	}
	if quick, isSimple := parseSimple(c.Bytes, '.'); isSimple {
		return quick.spelling(), true
	}
	integer, err := strconv.ParseInt(string(c.Bytes), 10, 64)
	s = spelling{integer: integer, isInteger: err == nil}
	s.code = err != nil && len(bytes.TrimLeft(c.Bytes, "-0123456789")) == 0
	s.value, err = strconv.ParseFloat(string(c.Bytes), 64)
	return s, err == nil || math.IsInf(s.value, 0)
}

// Text is the cell as text.
func (c Cell) Text() []byte {
	if c.Form != Binary {
		return c.Bytes
	}
	notation := byte('g')
	if size := math.Abs(c.float()); 1 <= size && size < 1e21 {
		notation = 'f' // an id such as 1234567 keeps its digits
	}
	return strconv.AppendFloat(nil, c.float(), notation, -1, 64)
}

// A Look is what a cell seems to be, before its column's Format is known.
type Look uint8

// The looks.
const (
	Blank Look = iota // empty, or a usual spelling of missing
	Typed             // a number or a time
	Word
)

// LookOf returns what a cell seems to be.
func LookOf(text []byte) Look {
	if len(text) == 0 || markerOf(text) != noMarker {
		return Blank
	}
	if _, ok := parseSimple(text, '.'); ok {
		return Typed
	}
	var p Profile
	p.Add(Cell{Bytes: text}, nil)
	isPlace := p.counts[lettered] > 0 && bytes.ContainsRune(text, '.') // N1 is more often a name
	if p.mostNumbers()+p.counts[times]+p.counts[angles] > 0 || isPlace {
		return Typed
	}
	return Word
}

// Missing is the values that a user declares to be missing.
type Missing struct {
	texts   []string
	numbers []float64 // match in any spelling
}

// Add declares one more value missing.
func (m *Missing) Add(text string) {
	m.texts = append(m.texts, text)
	if x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		m.numbers = append(m.numbers, x)
	}
}

func (m *Missing) hasText(text []byte) bool {
	return m != nil && slices.ContainsFunc(m.texts, func(missing string) bool { return missing == string(text) })
}

// HasNumber reports whether a number stands for missing. m may be nil.
func (m *Missing) HasNumber(x float64) bool { return m != nil && slices.Contains(m.numbers, x) }

// A marker is a usual spelling of a missing value. The later, the less it could be anything else.
type marker uint8

const (
	noMarker   marker = iota
	weakMarker        // a value wherever there are words
	wordMarker        // a value in a column of text: NA is Namibia, and NAN an airport
	sureMarker        // what only programs write
)

func markerOf(text []byte) marker {
	if len(text) > len("missing") {
		return noMarker
	}
	switch string(text) {
	case "N/A", "n/a", "#N/A", "<NA>", "NaN", "-nan", "NaT", "NULL", `\N`:
		return sureMarker
	case "NA", "nan", "NAN", "null":
		return wordMarker
	case "-", "--", "---", "–", "—", "?", ".", "M", "MM", "na", "n.a.", "N.A.", "Null", "None",
		"missing", "Missing", "MISSING", "#NULL!", "#NUM!", "#DIV/0!", "#VALUE!":
		return weakMarker
	}
	return noMarker
}

func parseBoolean(text []byte) (truth, ok bool) {
	truth = bytes.EqualFold(text, []byte("true"))
	return truth, truth || bytes.EqualFold(text, []byte("false"))
}

func hasDigit(text []byte) bool {
	return slices.ContainsFunc(text, func(b byte) bool { return b-'0' <= 9 })
}
