package value

import (
	"math"
	"unicode/utf8"
)

// A Kind is the type of a column.
type Kind uint8

// The kinds.
const (
	Empty Kind = iota
	Integer
	Real
	Mixed // mostly numbers; each cell keeps the type that holds it exactly
	Times
	Text
)

// KindNames are the kinds as a user spells them.
var KindNames = []string{"empty", "integer", "real", "mixed", "time", "text"}

func (k Kind) String() string { return KindNames[k] }

// Join returns the kind of a column whose files have these formats.
func Join(formats []Format) (kind Kind) {
	huge := false
	for _, f := range formats {
		if low, high := min(kind, f.Kind), max(kind, f.Kind); low != Empty && low != high && high > Mixed {
			return Text
		}
		kind = max(kind, f.Kind)
		huge = huge || f.huge
	}
	if kind == Real && huge {
		return Mixed
	}
	return kind
}

// A Format is how to read a column's cells.
type Format struct {
	Kind    Kind
	Mark    byte // the decimal mark
	Grouped bool // whether thousands may be separated
	Order   Order
	Missing *Missing
	Factor  *Factor
	// Hemispheres are those of the letters N, S, E and W that may stand beside a number.
	Hemispheres string
	TimeForm    TimeForm

	// OrderGuessed reports that the times showed their Order. Marker is a usual spelling of missing that was seen.
	OrderGuessed bool
	Marker       string
	// Unsure reports that more cells could change the reading: there are none so far, or only
	// times such as 01/01/2020. MarkUnseen reports that nothing has shown the decimal mark.
	Unsure, MarkUnseen bool

	stated                     Kind
	booleans, huge, orderKnown bool
}

// IsMarker reports whether a cell is a usual spelling of missing that cannot be a value of the column.
func (f *Format) IsMarker(c Cell) bool {
	switch markerOf(c.Bytes) {
	case sureMarker:
		return f.Kind != Text || f.stated != Text && c.Form != String
	case wordMarker:
		return f.Kind != Text
	case weakMarker:
		return f.Kind != Text && f.Kind != Mixed
	default:
		return false
	}
}

// GuessesMissing reports whether a cell is missing only because its column does not seem to hold text.
func (f *Format) GuessesMissing(c Cell) bool {
	return markerOf(c.Bytes) == wordMarker && f.Kind != Text && f.stated == Empty && !f.Missing.hasText(c.Bytes)
}

// StatedAsTimes reports whether the user has said that the column holds times.
func (f *Format) StatedAsTimes() bool { return f.stated == Times }

// A Status is the outcome of reading a cell.
type Status uint8

// The statuses.
const (
	OK Status = iota
	Absent
	Bad
)

// Number reads a cell as a number, which may be infinite, and multiplies it by the factor.
func (f *Format) Number(c Cell) (float64, Status) {
	s, status := f.spelling(c)
	return f.Factor.Times(s.value), status
}

func (f *Format) spelling(c Cell) (s spelling, status Status) {
	ok := true
	if len(c.Bytes) == 0 || !c.isNumber() && f.Missing.hasText(c.Bytes) {
		return s, Absent
	} else if c.isNumber() {
		s, ok = c.number()
	} else if quick, isSimple := parseSimple(c.Bytes, f.Mark); isSimple {
		s = quick.spelling()
	} else if markerOf(c.Bytes) != noMarker {
		return s, Absent
	} else {
		s, ok = f.unusualSpelling(c.Bytes)
	}
	switch {
	case !ok:
		return spelling{}, Bad
	case math.IsNaN(s.value) || f.Missing.HasNumber(s.value):
		return spelling{}, Absent
	}
	return s, OK
}

func (f *Format) unusualSpelling(text []byte) (spelling, bool) {
	if s, ok := parseSpelling(text, f.Mark); ok {
		return s, f.Grouped || !s.grouped
	}
	if truth, ok := parseBoolean(text); ok {
		return simple{digits: uint64(count(truth))}.spelling(), f.booleans
	}
	a, ok := parseAngle(text)
	return spelling{value: a.degrees}, ok && a.fits(f.Hemispheres)
}

// Time reads a cell as a time.
func (f *Format) Time(c Cell) (Time, Status) {
	if f.isAbsent(c) {
		return Time{}, Absent
	}
	text := c.Text()
	t, ok := parseDigits(text)
	if ok {
		ok = !t.HasClock || f.datesInDigits()
	} else {
		var ordered bool
		t, ordered, ok = parseTime(text, f.Order)
		ok = ok && (f.orderKnown || !ordered)
	}
	if !ok {
		return t, Bad
	}
	return t, OK
}

// datesInDigits reports whether the user has said that a number such as 2022090106 is a date and an hour.
func (f *Format) datesInDigits() bool {
	return f.stated == Times || f.orderKnown && f.Order == YearFirst
}

// MayBeDate reports whether a number could be the digits of a date and a time, so that
// it must not be taken for a count since 1970.
func (f *Format) MayBeDate(c Cell) bool {
	if f.stated == Integer || f.stated == Real {
		return false
	}
	text := c.Text()
	_, ok := parseDigits(text)
	return ok || f.datesInDigits() && hasDigitsOfTime(text)
}

func (f *Format) isAbsent(c Cell) bool {
	if c.isNumber() || f.Missing != nil && f.Missing.numbers != nil && markerOf(c.Bytes) == noMarker {
		_, status := f.spelling(c)
		return status == Absent
	}
	return len(c.Bytes) == 0 || f.Missing.hasText(c.Bytes) || f.IsMarker(c)
}

// AppendText appends a cell as an id: a time in ISO 8601, and anything else as it
// is. The status is Bad if that is not valid UTF-8.
func (f *Format) AppendText(text []byte, c Cell) ([]byte, Status) {
	// Only the first rows may have been seen, and any later one could show M or - to be a name.
	if markerOf(c.Bytes) == weakMarker && !f.Missing.hasText(c.Bytes) {
		return append(text, c.Bytes...), OK
	}
	return f.appendText(text, c, TimeForm{iso: true, offsets: true})
}

func (f *Format) appendText(text []byte, c Cell, form TimeForm) ([]byte, Status) {
	if f.isAbsent(c) {
		return text, Absent
	}
	if f.Kind == Times {
		if t, status := f.Time(c); status == OK {
			return form.Append(text, &t), OK
		}
	}
	if c.Form != Binary && !utf8.Valid(c.Bytes) {
		return text, Bad
	}
	return append(text, c.Text()...), OK
}

// Typed reads a cell as nil, an int64, a float64 or a string. What does not fit
// the column's kind stays text. ok is false if that is not valid UTF-8.
func (f *Format) Typed(c Cell) (typed any, ok bool) {
	if f.Kind <= Mixed {
		switch s, status := f.spelling(c); {
		case status != OK:
		case f.Factor != nil:
			return f.Factor.Times(s.value), true
		case s.isInteger:
			return s.integer, true
		default:
			return s.value, true
		}
	}
	var room [64]byte
	text, status := f.appendText(room[:0], c, f.TimeForm)
	if status != OK {
		return nil, status == Absent
	}
	return string(text), true
}
