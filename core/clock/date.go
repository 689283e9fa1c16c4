package clock

import "time"

// ParseDate reads a date, a time of day or both, in the forms that SQLite's date functions
// read. The ticks are seconds since 1970, and it keeps nanoseconds where SQLite keeps
// milliseconds. As there, a time is in UTC unless it has a zone, and on 1 January 2000 unless it has a date.
func ParseDate(text []byte) (t Time, ok bool) {
	s := scanner{rest: text}
	year, month, day := 2000, 1, 1
	hasDate := len(text) > 2 && text[2] != ':'
	if hasDate {
		year, month, day = s.date()
		s.skipAll(spaces + "T")
	}
	if !hasDate || len(s.rest) > 0 {
		t = s.timeOfDay()
		s.require(t.Compare(Whole(secondsPerDay)) <= 0)
		t.ticks -= s.zone()
	}
	t.ticks += time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix()
	return t, !s.failed && len(s.rest) == 0
}

const secondsPerDay = 24 * 60 * 60

const (
	spaces = " \t\n\v\f\r"
	digits = "0123456789"
)

// A scanner reads on after a fault, and remembers it.
type scanner struct {
	rest   []byte
	failed bool
}

func (s *scanner) date() (year, month, day int) {
	sign := 1
	if s.skip("-") {
		sign = -1
	}
	year = sign * s.number(4, 0, 9999)
	s.expect("-")
	month = s.number(2, 1, 12)
	s.expect("-")
	return year, month, s.number(2, 1, 31)
}

func (s *scanner) timeOfDay() Time {
	t := Time{ticks: s.hoursAndMinutes(24)}
	if !s.skip(":") {
		return t
	}
	t.ticks += int64(s.number(2, 0, 59))
	if s.skip(".") {
		decimals := s.skipAll(digits)
		s.require(len(decimals) > 0)
		t.billionths = billionthsOf(decimals)
	}
	return t
}

// zone returns the seconds east of UTC.
func (s *scanner) zone() (east int64) {
	s.skipAll(spaces)
	switch {
	case s.skip("Zz"):
	case s.skip("+"):
		east = s.hoursAndMinutes(14)
	case s.skip("-"):
		east = -s.hoursAndMinutes(14)
	}
	s.skipAll(spaces)
	return east
}

// hoursAndMinutes reads HH:MM as seconds.
func (s *scanner) hoursAndMinutes(mostHours int) int64 {
	hours := s.number(2, 0, mostHours)
	s.expect(":")
	return int64(3600*hours + 60*s.number(2, 0, 59))
}

// number reads exactly width digits.
func (s *scanner) number(width, least, most int) (n int) {
	for range width {
		if len(s.rest) == 0 || s.rest[0]-'0' > 9 {
			s.failed = true
			return least
		}
		n = 10*n + int(s.rest[0]-'0')
		s.rest = s.rest[1:]
	}
	s.require(least <= n && n <= most)
	return n
}

// skip reads one byte, if it is in a set.
func (s *scanner) skip(set string) bool {
	if len(s.rest) == 0 {
		return false
	}
	for i := range len(set) {
		if set[i] == s.rest[0] {
			s.rest = s.rest[1:]
			return true
		}
	}
	return false
}

// skipAll reads for as long as the bytes are in a set, and returns them.
func (s *scanner) skipAll(set string) []byte {
	start := s.rest
	n := 0
	for s.skip(set) {
		n++
	}
	return start[:n]
}

func (s *scanner) expect(set string) { s.require(s.skip(set)) }

func (s *scanner) require(holds bool) { s.failed = s.failed || !holds }
