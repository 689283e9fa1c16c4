package value

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

// hasDigitsOfTime reports whether text has the length and the century of YYYYMMDDhh[mm[ss]].
func hasDigitsOfTime(text []byte) bool {
	n := len(text)
	return (n == 10 || n == 12 || n == 14) && (string(text[:2]) == "19" || string(text[:2]) == "20")
}

// parseDigits reads YYYYMMDD[hh[mm[ss]]].
func parseDigits(text []byte) (t Time, ok bool) {
	t.HasClock = hasDigitsOfTime(text)
	if len(text) != len("20200304") && !t.HasClock {
		return t, false
	}
	s := scanner{text}
	date, _ := s.number(8)
	t.hour, _ = s.number(2)
	t.minute, _ = s.number(2)
	t.second, _ = s.number(2)
	return t, len(s.rest) == 0 && t.setDate(date/10000, 4, date/100%100, date%100) && t.hasValidClock()
}

// isISODate reports whether text starts in the shape of 2020-03-04, as most times do.
func isISODate(text []byte) bool {
	return len(text) >= len("2020-03-04") && text[4] == '-' && text[7] == '-'
}

// parseTime reads a date and a time of day, in either order or alone. ordered
// reports that order decided what it means.
func parseTime(text []byte, order Order) (t Time, ordered, ok bool) {
	const longest = 64
	text = bytes.TrimSpace(text)
	if len(text) < len("1:23") || len(text) > longest {
		return t, false, false
	}
	start, separator := findClock(text, order)
	if start < 0 {
		ordered, ok = t.readDate(text, order)
		return t, ordered, ok
	}
	clock := scanner{text[start:]}
	if !t.readClock(&clock, separator) {
		return t, false, false
	}
	before := bytes.TrimRight(text[:start], "T ,_")
	after := bytes.TrimLeft(clock.rest, " ,")
	switch {
	case len(before) == 0 && len(after) == 0:
		return t, separator == '.', true
	case len(before) > 0 && len(after) > 0: // Tue Mar  3 10:00:00 2020
		before = slices.Concat(before, []byte(" "), after)
	case len(after) > 0:
		before = after
	}
	ordered, ok = t.readDate(before, order)
	if ok && (t.year == 0 || t.year == 9999) { // its zone could move it out of four digits
		ok = t.UTC().Year() == t.year
	}
	return t, ordered, ok
}

// findClock returns where the time of day starts, or -1, and what separates its parts.
func findClock(text []byte, order Order) (start int, separator byte) {
	start = bytes.IndexByte(text, ':')
	if start >= 0 {
		for digits := 0; digits < 2 && start > 0 && text[start-1]-'0' <= 9; digits++ {
			start--
		}
		return start, ':'
	}
	if len(text) >= len("20200304T1015") && text[8] == 'T' {
		return 9, 0
	}
	start = bytes.LastIndexByte(text, ' ') + 1
	if bytes.Count(text[start:], []byte(".")) == 2 && (order == Clock || start >= len("1/2/03 ")) {
		return start, '.'
	}
	return -1, 0
}

type scanner struct{ rest []byte }

// number reads up to most digits, and returns how many there were.
func (s *scanner) number(most int) (n, digits int) {
	for ; digits < min(most, len(s.rest)) && s.rest[digits]-'0' <= 9; digits++ {
		n = 10*n + int(s.rest[digits]-'0')
	}
	s.rest = s.rest[digits:]
	return n, digits
}

// skip reads the first of the words that is next, in any letter case.
func (s *scanner) skip(words ...string) bool {
	for _, word := range words {
		if len(s.rest) >= len(word) && strings.EqualFold(string(s.rest[:len(word)]), word) {
			s.rest = s.rest[len(word):]
			return true
		}
	}
	return false
}

// twoDigits reads a separator, unless it is 0, and two digits, or else nothing.
func (s *scanner) twoDigits(separator byte) (n int, ok bool) {
	ahead := *s
	if separator != 0 {
		if len(s.rest) == 0 || s.rest[0] != separator {
			return 0, false
		}
		ahead.rest = s.rest[1:]
	}
	n, digits := ahead.number(2)
	if digits != 2 {
		return 0, false
	}
	*s = ahead
	return n, true
}

func (t *Time) readClock(s *scanner, separator byte) bool {
	var digits int
	t.hour, digits = s.number(2)
	t.minute, t.HasClock = s.twoDigits(separator)
	if !t.HasClock || digits == 0 {
		return false
	}
	var hasSeconds bool
	t.second, hasSeconds = s.twoDigits(separator)
	if hasSeconds && len(s.rest) > 1 && (s.rest[0] == '.' || s.rest[0] == ',') && s.rest[1]-'0' <= 9 {
		s.rest = s.rest[1:]
		all := s.rest
		_, digits = s.number(len(all))
		t.fraction = all[:digits]
	}
	if len(s.rest) > 0 && !t.readSuffixes(s) {
		return false
	}
	return t.hasValidClock()
}

func (t *Time) hasValidClock() bool {
	const leapSecond = 60
	return t.minute < 60 && t.second <= leapSecond && (t.hour < 24 || t.hour == 24 && t.minute+t.second == 0)
}

// readSuffixes reads AM or PM, and a zone.
func (t *Time) readSuffixes(s *scanner) bool {
	s.skip(" ", "\u202f")
	afternoon := s.skip("PM", "p.m.")
	hasHalf := afternoon || s.skip("AM", "a.m.")
	if hasHalf {
		if t.hour > 12 {
			return false
		}
		t.hour %= 12
		if afternoon {
			t.hour += 12
		}
		s.skip(" ")
	}
	t.HasZone = s.skip("Z", "UTC", "GMT")
	west := s.skip("-")
	hasOffset := west || s.skip("+")
	if hasOffset {
		hours, digits := s.number(2)
		s.skip(":")
		minutes, _ := s.twoDigits(0)
		t.HasZone = true
		t.offset = 60*hours + minutes
		if west {
			t.offset = -t.offset
		}
		s.skip(" UTC")
		return digits > 0 && hours < 24 && minutes < 60
	}
	return true
}

func (t *Time) readDate(text []byte, order Order) (ordered, ok bool) {
	if len(text) == len("2020-03-04") && isISODate(text) {
		year, isYear := parseSimple(text[:4], 0)
		month, day := scanner{text[4:]}, scanner{text[7:]}
		m, _ := month.twoDigits('-')
		d, _ := day.twoDigits('-')
		return false, isYear && t.setDate(int(year.digits), year.whole, m, d)
	}
	s := scanner{text}
	var parts, digits [3]int
	var separators [2]byte
	found, named := 0, -1
	for len(s.rest) > 0 {
		switch b := s.rest[0]; {
		case b == '/' || b == '-' || b == '.' || b == ' ' || b == ',':
			s.rest = s.rest[1:]
			if found == 0 && b != ' ' && b != ',' {
				return false, false
			}
			if 0 < found && found < 3 && separators[found-1] == 0 {
				separators[found-1] = b
			}
		case found == 3:
			return false, false
		case b-'0' <= 9:
			parts[found], digits[found] = s.number(8)
			found++
			if len(s.rest) > 0 && s.rest[0] > '9' {
				s.skip("st", "nd", "rd", "th")
			}
		default:
			month, ok := s.name()
			if !ok || month > 0 && named >= 0 {
				return false, false
			}
			if month > 0 {
				parts[found] = month
				named = found
				found++
			}
		}
	}
	numeric := named < 0
	evenlySeparated := separators[0] == separators[1] && strings.ContainsRune("/-.", rune(separators[0]))
	switch {
	case found == 1 && digits[0] == 8 && t.HasClock:
		return false, t.setDate(parts[0]/10000, 4, parts[0]/100%100, parts[0]%100)
	case found != 3 || named == 2 || numeric && !evenlySeparated:
		return false, false
	case digits[0] == 4:
		return false, t.setDate(parts[0], 4, parts[1], parts[2])
	case order == YearFirst && digits[2] != 4 && named != 0:
		isVersion := separators[0] == '.' && digits[1]+digits[2] < 4
		return numeric, !isVersion && t.setDate(parts[0], digits[0], parts[1], parts[2])
	case numeric && digits[2] == 2 && separators[0] != '/' && digits[0]+digits[1] < 4:
		return false, false // a version, such as 1.2.10
	case named == 0 || numeric && order == MonthFirst:
		return numeric, t.setDate(parts[2], digits[2], parts[0], parts[1])
	}
	return numeric, (order == DayFirst || !numeric) && t.setDate(parts[2], digits[2], parts[1], parts[0])
}

// name reads a month, or a day of the week, for which it returns 0.
func (s *scanner) name() (month int, ok bool) {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	starts := func(full string) bool {
		return 3 <= n && n <= len(full) && strings.EqualFold(full[:n], string(s.rest[:n]))
	}
	for i := range 12 {
		if starts(time.Month(i + 1).String()) {
			month, ok = i+1, true
		}
		ok = ok || starts(time.Weekday(i%7).String())
	}
	s.rest = s.rest[n:]
	return month, ok
}

func (t *Time) setDate(year, yearDigits, month, day int) bool {
	const firstYear = 1969 // of two digits, as in POSIX
	if yearDigits == 2 {
		year = firstYear + (year+100-firstYear%100)%100
	}
	t.year, t.month, t.day = year, month, day
	t.HasDate = true
	// Day 0 of the next month is the last of this one.
	return (yearDigits == 2 || yearDigits == 4) && 1 <= month && month <= 12 && 1 <= day &&
		(day <= 28 || day <= time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day())
}
