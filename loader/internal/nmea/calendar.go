package nmea

import (
	"slices"
	"time"
)

// MaxUndated is how many fixes wait for a later one to give them a date.
const MaxUndated = 50_000

const day = 24 * time.Hour

// A calendar dates the fixes that have only a time of day, from their neighbours that have a date.
type calendar struct {
	use     func(*Fix)
	last    *Fix   // that was passed on
	waiting []*Fix // without a date
}

// step is the time from one clock to the next. One that is less than an hour earlier is out of order,
// and any other that is earlier has passed midnight.
func step(from, to time.Duration) time.Duration {
	return (to-from+day+time.Hour)%day - time.Hour
}

// add takes the next fix. date is zero if it has none.
func (c *calendar) add(fix *Fix, date time.Time) {
	if date.IsZero() {
		c.waiting = append(c.waiting, fix)
		if len(c.waiting) > MaxUndated {
			c.countForward(len(c.waiting))
		}
		return
	}
	fix.Time, fix.Dated = date.Add(fix.clock), true
	c.waiting = append(c.waiting, fix)
	c.countForward(c.beforeLongestPause())
	for i := len(c.waiting) - 2; i >= 0; i-- {
		earlier, later := c.waiting[i], c.waiting[i+1]
		earlier.Time, earlier.Dated = later.Time.Add(-step(earlier.clock, later.clock)), true
	}
	for _, waiting := range c.waiting {
		c.use(waiting)
	}
	c.last, c.waiting = fix, c.waiting[:0]
}

// beforeLongestPause counts the waiting fixes that belong with the last date and not with the next.
// If whole days passed between the two, the receiver was off, and the clock jumps there.
func (c *calendar) beforeLongestPause() (count int) {
	if c.last == nil || !c.last.Dated {
		return 0
	}
	previous, longest := c.last, time.Duration(0)
	for i, fix := range c.waiting {
		if pause := step(previous.clock, fix.clock).Abs(); pause > longest {
			count, longest = i, pause
		}
		previous = fix
	}
	return count
}

// countForward passes on some waiting fixes, each timed from the one before.
func (c *calendar) countForward(count int) {
	for _, fix := range c.waiting[:count] {
		fix.Time = time.Time{}.Add(fix.clock)
		if c.last != nil {
			fix.Time, fix.Dated = c.last.Time.Add(step(c.last.clock, fix.clock)), c.last.Dated
		}
		c.use(fix)
		c.last = fix
	}
	c.waiting = slices.Delete(c.waiting, 0, count)
}
