// Package nmea turns the NMEA 0183 sentences of a satellite receiver into fixes.
//
// The fields are as the manuals of Garmin's and Trimble's receivers give them.
package nmea

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"
)

// MaxSentenceBytes limits a sentence that is used. The standard allows 82, which precise receivers pass.
const MaxSentenceBytes = 1024

// startOf returns where the first sentence of a line starts, or -1. A logger may write anything before it.
func startOf(line []byte) int {
	const shortestAddress, longestAddress = 4, 10
	for at, b := range line {
		if b != '$' && b != '!' {
			continue
		}
		address := line[at+1 : min(len(line), at+longestAddress+2)]
		end := bytes.IndexFunc(address, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
		if end >= shortestAddress && address[0] >= 'A' && address[end] == ',' {
			return at
		}
	}
	return -1
}

// sentences yields each sentence of a line, after its $, and whatever follows it.
// There are several if a line end was lost.
func sentences(line []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for start := startOf(line); start >= 0; {
			line = line[start+1:]
			start = startOf(line)
			sentence := line
			if start >= 0 {
				sentence = line[:start]
			}
			if !yield(sentence) {
				return
			}
		}
	}
}

// Detect reports whether text is a log: most of its first lines have a sentence that is not a quoted field.
func Detect(text []byte) bool {
	const sampleBytes = 8192
	lead, certain := 0, false
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range bytes.FieldsFuncSeq(text[:min(len(text), sampleBytes)], isLineEnd) {
		start := startOf(line)
		if start < 0 || start > 0 && line[start-1] == '"' {
			if line[0] != '#' {
				lead--
			}
			continue
		}
		lead++
		body, checked, err := verify(line[start+1:])
		certain = certain || checked && err == nil || kindOf(body) != other
	}
	return certain && lead >= 0
}

// verify returns a sentence without its checksum, which is the exclusive or of its bytes.
func verify(sentence []byte) (body []byte, checked bool, err error) {
	body, stated, checked := bytes.Cut(sentence, []byte("*"))
	if !checked {
		return bytes.TrimSpace(body), false, nil
	}
	var sum byte
	for _, b := range body {
		sum ^= b
	}
	stated = bytes.TrimSpace(stated[:min(2, len(stated))])
	if n, err := strconv.ParseUint(string(stated), 16, 8); err != nil || byte(n) != sum {
		return body, true, fmt.Errorf("the checksum is %q, but the sentence gives \"%02X\"", stated, sum)
	}
	return body, true, nil
}

// A kind is a type of sentence.
type kind int

const (
	gga   kind = iota // position, height and quality
	rmc               // position, motion and date
	gst               // errors
	zda               // date
	other             // any that is not used
)

var kinds = [other]struct {
	name    string
	fields  int // at least, with the address
	numbers []numberField
}{
	gga: {"GGA", 13, []numberField{{6, Quality}, {7, Satellites}, {8, HDOP}, {9, Elevation}, {11, GeoidHeight}}},
	rmc: {"RMC", 10, []numberField{{7, Knots}, {8, Course}}},
	gst: {"GST", 9, []numberField{
		{2, RangeRMS}, {3, SDMajor}, {4, SDMinor}, {5, Azimuth}, {6, SDNorth}, {7, SDEast}, {8, SDUp},
	}},
	zda: {"ZDA", 5, nil},
}

// A numberField says which field of a sentence holds a measure.
type numberField struct {
	position int
	Measure
}

// kindOf ignores the talker, which is the first two letters. An address that starts with P is a maker's own.
func kindOf(body []byte) kind {
	if len(body) > 5 && body[0] != 'P' && body[5] == ',' {
		for k := range kinds {
			if string(body[2:5]) == kinds[k].name {
				return kind(k)
			}
		}
	}
	return other
}

// A sentence is one of a kind that is used.
type sentence struct {
	kind     kind
	body     string
	fields   []string
	clock    time.Duration // since midnight, in UTC
	date     time.Time     // zero if it has none
	lat, lon float64
	void     bool // the receiver says that it has no position
}

func (s *sentence) talker() string { return s.body[:2] }

// parse returns nil for a sentence that says nothing, as before the receiver knows the time.
func parse(k kind, body string) (_ *sentence, err error) {
	s := &sentence{kind: k, body: body, fields: strings.Split(body, ",")}
	f := s.fields
	if len(f) < kinds[k].fields {
		return nil, fmt.Errorf("%s has only %d of its fields", f[0], len(f)-1)
	}
	switch k {
	case gga:
		s.void = strings.Trim(f[6], "0") == "" || f[2]+f[4] == ""
		err = s.readPosition(f[2:6])
	case rmc:
		const mode = 12 // since version 2.3
		s.void = f[2] != "A" || len(f) > mode && f[mode] == "N" || f[3]+f[5] == ""
		err = s.readPosition(f[3:7])
		if !s.void && f[9] != "" && err == nil {
			s.date, err = parseDate(f[9])
		}
	case zda:
		s.date, _ = time.Parse("02012006", f[2]+f[3]+f[4]) // it is empty or zeros until it is known
	}
	if f[1] == "" && (s.void || k >= gst) {
		return nil, nil
	}
	for _, number := range kinds[k].numbers {
		if text := f[number.position]; text != "" && !isDecimal(strings.TrimLeft(text[:1], "+-")+text[1:]) {
			return nil, fmt.Errorf("field %d of %s is %q, which is not a number", number.position, f[0], text)
		}
	}
	if err != nil {
		return nil, err
	}
	s.clock, err = parseClock(f[1])
	return s, err
}

func (s *sentence) readPosition(fields []string) error {
	if s.void {
		return nil
	}
	var latOK, lonOK bool
	s.lat, latOK = parseAngle(fields[0], fields[1], "N", "S", 90)
	s.lon, lonOK = parseAngle(fields[2], fields[3], "E", "W", 180)
	if !latOK || !lonOK {
		return fmt.Errorf("%q is not a position in degrees and minutes", strings.Join(fields, ","))
	}
	return nil
}

// isDecimal reports whether text is digits with at most one point.
func isDecimal(text string) bool {
	digits := 0
	for i := range len(text) {
		if text[i]-'0' <= 9 {
			digits++
		}
	}
	return digits > 0 && digits <= 100 && (digits == len(text) || digits == len(text)-1 && strings.Contains(text, "."))
}

// parseAngle reads dddmm.mmm, in which the two digits before the point start the minutes.
func parseAngle(text, hemisphere, positive, negative string, most float64) (angle float64, ok bool) {
	whole, _, _ := strings.Cut(text, ".")
	split := max(0, len(whole)-2)
	degrees, _ := strconv.ParseFloat("0"+text[:split], 64)
	minutes, _ := strconv.ParseFloat(text[split:], 64)
	angle = degrees + minutes/60
	// Rounding makes some receivers write 60.0000.
	ok = isDecimal(text) && minutes <= 60 && angle <= most
	if hemisphere == negative {
		return 0 - angle, ok // never −0
	}
	return angle, ok && hemisphere == positive
}

// parseClock reads hhmmss.sss. A leap second is the 60th.
func parseClock(text string) (time.Duration, error) {
	whole, fraction, _ := strings.Cut(text, ".")
	n, _ := strconv.Atoi(whole)
	hour, minute, second := n/10000, n/100%100, n%100
	if !isDecimal(text) || len(whole) != 6 || hour > 23 || minute > 59 || second > 60 {
		return 0, fmt.Errorf("%q is not a time as hhmmss", text)
	}
	nanoseconds, _ := strconv.Atoi((fraction + "000000000")[:9])
	return time.Duration(3600*hour+60*minute+second)*time.Second + time.Duration(nanoseconds), nil
}

// parseDate reads ddmmyy. GPS began in 1980.
func parseDate(text string) (time.Time, error) {
	date, err := time.Parse("020106", text)
	if err != nil {
		return date, fmt.Errorf("%q is not a date as ddmmyy", text)
	}
	if date.Year() < 1980 {
		date = date.AddDate(100, 0, 0)
	}
	return date, nil
}

var (
	errNoChecksum = errors.New("the sentence is cut short: it has no checksum, and earlier ones do")
	errNoStart    = errors.New("the sentence has lost its start")
	errTooLong    = fmt.Errorf("the sentence is longer than %d bytes, which is the limit", MaxSentenceBytes)
)
