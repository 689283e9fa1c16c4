package value

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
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
	// OrderMatters reports that some time is read by Order, and Marker is a usual
	// spelling of missing that was seen and is taken so.
	OrderMatters bool
	Marker       string

	// Unsure reports that the times so far, such as 01/01/2020, fit more than one order.
	Unsure bool

	keepMarkers, padded, huge, orderKnown bool
}

// Evidence is what is known about a column beyond its own cells.
type Evidence struct {
	Name      string
	Missing   *Missing
	Kind      Kind     // as the user says, or Empty
	Mark      byte     // as the user says, or 0
	Order     string   // as the user says, or ""
	FileMark  byte     // what the file's other columns show, or 0
	Elsewhere *Profile // of the same column in all the files
}

// An AmbiguousError says that a column can be read in two ways.
type AmbiguousError struct{ Column, Example, Readings, Flag string }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("column %q is ambiguous: %q could be %s; say which with %s",
		e.Column, e.Example, e.Readings, e.Flag)
}

// Decide returns the format of a column with this profile.
func (p *Profile) Decide(e Evidence) (f Format, err error) {
	f = Format{Kind: e.Kind, Missing: e.Missing, Mark: cmp.Or(e.Mark, '.')}
	if e.Order != "" {
		f.Order = Order(slices.Index(OrderNames, e.Order))
		f.orderKnown = true
	}
	times := p.times[DayFirst] + p.timesOnly[MonthFirst] + p.timesOnly[Clock]
	switch {
	case e.Kind == Text:
	case e.Kind == Times || e.Kind == Empty && p.mostly(times):
		f.Kind = Times
		err = p.decideOrder(&f, e)
	case e.Kind != Empty || p.mostly(max(p.numbers[point], p.numbers[comma])):
		err = p.decideNumbers(&f, e)
	case p.cells > 0:
		f.Kind = Text
	}
	// Among codes such as US and DE, NA is one more.
	f.keepMarkers = e.Kind == Text || p.twoLetters > 0 && p.twoLetters == p.cells
	if f.isMarker([]byte(p.marker)) {
		f.Marker = p.marker
	}
	return f, err
}

func (p *Profile) decideNumbers(f *Format, e Evidence) error {
	f.Mark = cmp.Or(e.Mark, p.Mark(), e.Elsewhere.Mark())
	if f.Mark == 0 {
		f.Mark = cmp.Or(e.FileMark, '.')
		example := p.doubtful[comma]
		switch {
		case e.FileMark == ',':
			example = p.doubtful[point]
		case e.FileMark == '.' && p.doubtful[point] == "":
			example = ""
		}
		if example != "" {
			return &AmbiguousError{e.Name, example, "a fraction or thousands", "--decimal point or --decimal comma"}
		}
	}
	mark := count(f.Mark == ',')
	f.huge = p.huge > 0 && e.Kind == Empty
	f.Grouped = p.grouped[mark] > 0 || e.Mark != 0
	isTimePart := slices.Contains(timeParts, strings.ToLower(strings.TrimRight(e.Name, "_0123456789")))
	f.padded = e.Kind != Empty || p.codes == p.padded && isTimePart
	codes := p.codes * count(!f.padded)
	odd := p.cells - p.numbers[mark]
	switch {
	case e.Kind != Empty:
	case codes > 0 && (p.reals[mark] == 0 || p.mostly(codes)):
		f.Kind = Text
	case codes+odd > 0:
		f.Kind = Mixed
	case p.reals[mark] > 0:
		f.Kind = Real
	default:
		f.Kind = Integer
	}
	return nil
}

// In columns of these names, 07 is a number and not a code.
var timeParts = strings.Fields("yy yr year mm mo mon month dd dy day hh hr hour mi mn min minute ss sec second week")

func (p *Profile) decideOrder(f *Format, e Evidence) error {
	f.OrderMatters = p.timesOnly != [orders]int{} || p.doubtfulTime != [orders]string{}
	f.Unsure = !f.orderKnown && p.ordered > 0 && p.timesOnly == [orders]int{}
	f.orderKnown = f.orderKnown || p.ordered > 0
	// A date order from the user leaves alone a column that can only be clocks.
	if e.Order != "" && p.times[Clock] <= max(p.times[DayFirst], p.times[MonthFirst]) {
		return nil
	}
	f.Order = Order(slices.Index(p.times[:], slices.Max(p.times[:YearFirst])))
	for rival := f.Order + 1; rival < YearFirst; rival++ {
		example := p.doubtfulTime[rival]
		own, other := e.Elsewhere.timesOnly[f.Order], e.Elsewhere.timesOnly[rival]
		dotted := strings.Count(example, ".") >= 2 && !strings.ContainsAny(example, "/-")
		switch {
		case p.times[rival] < p.times[f.Order] && p.timesOnly[rival] == 0:
		case p.timesOnly[rival] > 0 && p.timesOnly[f.Order] > 0:
			return fmt.Errorf("column %q mixes times in the orders %s and %s; say which holds with --date-order",
				e.Name, OrderNames[f.Order], OrderNames[rival])
		case example == "" || own > 0 && other == 0:
		case rival == MonthFirst && dotted: // 03.04.2020 is always day first
		case own == 0 && other > 0:
			f.Order = rival
		case rival == Clock:
			return &AmbiguousError{e.Name, example, "a date or a time of day", "--date-order dmy or --date-order hms"}
		default:
			return &AmbiguousError{e.Name, example, "day first or month first", "--date-order dmy or --date-order mdy"}
		}
	}
	return nil
}

func (f *Format) isMarker(text []byte) bool {
	found := markerOf(text)
	return found != noMarker && (f.Kind != Text || found == strongMarker && !f.keepMarkers)
}

// A Status is the outcome of reading a cell.
type Status uint8

// The statuses.
const (
	OK Status = iota
	Absent
	Bad
)

// Number reads a cell as a number, which may be infinite.
func (f *Format) Number(c Cell) (float64, Status) {
	s, status := f.spelling(c)
	return s.value, status
}

func (f *Format) spelling(c Cell) (s spelling, status Status) {
	ok := true
	if len(c.Bytes) == 0 || !c.isNumber() && f.Missing.hasText(c.Bytes) {
		return s, Absent
	} else if c.isNumber() {
		s, ok = c.number()
	} else if quick, isSimple := parseSimple(c.Bytes, f.Mark); isSimple {
		s = quick.spelling()
		s.code = s.isInteger && quick.whole > 1 && c.Bytes[count(quick.negative)] == '0'
	} else {
		s, ok = parseSpelling(c.Bytes, f.Mark)
		if !ok && markerOf(c.Bytes) != noMarker {
			return s, Absent
		}
	}
	switch {
	case !ok || s.grouped && !f.Grouped:
		return s, Bad
	case math.IsNaN(s.value) || f.Missing.HasNumber(s.value):
		return s, Absent
	}
	return s, OK
}

// Time reads a cell as a time.
func (f *Format) Time(c Cell) (Time, Status) {
	if f.isAbsent(c) {
		return Time{}, Absent
	}
	t, ordered, ok := parseTime(c.Text(), f.Order)
	ok = ok && (f.orderKnown || !ordered)
	if !ok && c.Form != Binary && len(c.Bytes) == len("20200304") {
		t, _, ok = parseTime(c.Bytes, YearFirst)
		ok = ok && !bytes.ContainsAny(c.Bytes, "-/.")
	}
	if !ok {
		return t, Bad
	}
	return t, OK
}

func (f *Format) isAbsent(c Cell) bool {
	if c.isNumber() || f.Missing != nil && f.Missing.numbers != nil && markerOf(c.Bytes) == noMarker {
		_, status := f.spelling(c)
		return status == Absent
	}
	return len(c.Bytes) == 0 || f.Missing.hasText(c.Bytes) || f.isMarker(c.Bytes)
}

// AppendText appends a cell as text: a time in ISO 8601, and anything else as it
// is. The status is Bad if that is not valid UTF-8.
func (f *Format) AppendText(text []byte, c Cell) ([]byte, Status) {
	if f.isAbsent(c) {
		return text, Absent
	}
	if f.Kind == Times {
		if t, status := f.Time(c); status == OK {
			return t.AppendISO(text), OK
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
		case status == Absent:
			return nil, true
		case status == Bad || (s.code || c.Form == String) && !f.padded:
		case s.isInteger:
			return s.integer, true
		default:
			return s.value, true
		}
	}
	var room [64]byte
	text, status := f.AppendText(room[:0], c)
	if status != OK {
		return nil, status == Absent
	}
	return string(text), true
}
