package nmea

import (
	"bytes"
	"cmp"
	"slices"
	"time"
)

// A Measure is a number that a fix may have.
type Measure int

// The measures. Lengths are in metres, and errors are one standard deviation.
const (
	Elevation   Measure = iota // above mean sea level
	SDEast                     // of the longitude
	SDNorth                    // of the latitude
	SDUp                       // of the height
	SDMajor                    // the longer semi-axis of the error ellipse
	SDMinor                    // the shorter
	Azimuth                    // of the longer, in degrees clockwise from true north
	Quality                    // 1 alone, 2 differential, 4 RTK fixed, 5 RTK float, 6 dead reckoning, …
	Satellites                 // in use
	HDOP                       // the horizontal dilution of precision
	GeoidHeight                // of mean sea level above the ellipsoid
	Knots                      // speed over the ground
	Course                     // over the ground, in degrees clockwise from true north
	RangeRMS                   // of the ranges' residuals
	Measures                   // how many there are
)

// A Fix is what the sentences of one instant say together.
type Fix struct {
	Line     int64 // of its first sentence
	Lat, Lon float64
	// Time is in UTC. In a log without dates, the first day is that of the zero Time.
	Time    time.Time
	Dated   bool
	Numbers [Measures]string // as they were written; "" if they were not

	clock time.Duration
}

// A Log gathers the lines of a file into fixes.
type Log struct {
	// Positions counts the sentences that are meant to give a position, and Void those that had none.
	Positions, Void int

	calendar
	epochs    []*epoch // that may get more sentences, oldest first
	started   bool     // a sentence has been seen
	checksums bool     // one has had a checksum
}

// NewLog returns a log that passes each fix to use, in order, some lines after its own.
func NewLog(use func(*Fix)) *Log { return &Log{calendar: calendar{use: use}} }

// An epoch is the sentences of one instant.
type epoch struct {
	line      int64
	clock     time.Duration
	sentences [other]*sentence
}

// openEpochs allows for a sentence that the receiver sends after those of the next instants.
const openEpochs = 4

// Add reads a line. It returns the first fault in it, and uses the sentences that have none.
func (l *Log) Add(line []byte, number int64) (err error) {
	found := false
	for text := range sentences(line) {
		found = true
		err = cmp.Or(err, l.addSentence(text, number))
	}
	line = bytes.TrimSpace(line)
	if !found && l.started && len(line) > 3 && line[len(line)-3] == '*' && bytes.Contains(line, []byte(",")) {
		return errNoStart
	}
	l.started = l.started || found
	return err
}

func (l *Log) addSentence(text []byte, line int64) error {
	body, checked, err := verify(text)
	k := kindOf(body)
	if k == gga || k == rmc {
		l.Positions++
	}
	switch {
	case err != nil || k == other:
		return err
	case len(body) > MaxSentenceBytes:
		return errTooLong
	case l.checksums && !checked:
		return errNoChecksum
	}
	l.checksums = checked
	s, err := parse(k, string(body))
	if err != nil {
		return err
	}
	if k <= rmc && (s == nil || s.void) {
		l.Void++
	}
	if s != nil {
		l.place(s, line)
	}
	return nil
}

// place puts a sentence in the epoch of its time.
func (l *Log) place(s *sentence, line int64) {
	for _, e := range slices.Backward(l.epochs) {
		if e.clock != s.clock {
			continue
		}
		held := e.sentences[s.kind]
		if held != nil && held.talker() == s.talker() && held.body != s.body {
			break // the receiver gives fixes more often than its clock shows
		}
		// GN is the solution from all the constellations together.
		if held == nil || held.void || s.talker() == "GN" && !s.void {
			e.sentences[s.kind] = s
		}
		return
	}
	if len(l.epochs) == openEpochs {
		l.finish(l.epochs[0])
		l.epochs = slices.Delete(l.epochs, 0, 1)
	}
	e := &epoch{line: line, clock: s.clock}
	e.sentences[s.kind] = s
	l.epochs = append(l.epochs, e)
}

// finish makes a fix of an epoch, unless it has no position or any of its sentences is void.
func (l *Log) finish(e *epoch) {
	position := cmp.Or(e.sentences[gga], e.sentences[rmc])
	if position == nil {
		return
	}
	fix := &Fix{Line: e.line, Lat: position.lat, Lon: position.lon, clock: e.clock}
	var date time.Time
	for _, s := range e.sentences {
		if s == nil {
			continue
		}
		if s.void {
			return
		}
		for _, number := range kinds[s.kind].numbers {
			fix.Numbers[number.Measure] = s.fields[number.position]
		}
		if !s.date.IsZero() {
			date = s.date
		}
	}
	l.add(fix, date)
}

// Close passes on the fixes that remain.
func (l *Log) Close() {
	for _, e := range l.epochs {
		l.finish(e)
	}
	l.epochs = nil
	l.countForward(len(l.waiting))
}
