package box

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
)

// A chord is the last axis of a lattice at one or more of its points: how far its centre is from 0 along
// itself, and the squared distance across.
type chord struct{ along, across, count float64 }

// chords merges those that are alike, so that a radius costs far less than a visit to every point.
type chords struct{ all, cells []chord }

// byChords is the mean share of a chord that lies in the ball.
func (l *lattice) byChords(s float64) (sum float64) {
	last := l.order[len(l.order)-1]
	if len(l.chords.cells) == 0 {
		l.drawChords(last)
		l.chords.merge()
	}
	for _, c := range l.chords.cells {
		if c.across <= s {
			_, width := inside(l.profile, c.along, l.sizes[last], s-c.across)
			sum += c.count * width
		}
	}
	return sum / float64(l.points)
}

func (l *lattice) drawChords(last int) {
	var room [moments.MaxDims]float64
	w := l.walks(l.points)
	l.chords.all = slices.Grow(l.chords.all[:0], l.points)
	for range l.points {
		start, across := l.appendStart(room[:0], &w), 0.0
		for _, k := range l.order[:len(l.order)-1] {
			x := start[k] + l.sizes[k]*position(l.profile, w.axes[k].next())
			across += x * x
		}
		l.chords.all = append(l.chords.all, chord{math.Abs(start[last]), across, 1})
	}
}

// merge keeps the mean of each cell of a grid. It is finer across, where a chord enters the ball
// as steeply as a square root.
func (c *chords) merge() {
	const rows, columns = 48, 1024
	least, most := c.all[0], c.all[0]
	for _, one := range c.all {
		least.along, least.across = min(least.along, one.along), min(least.across, one.across)
		most.along, most.across = max(most.along, one.along), max(most.across, one.across)
	}
	cell := func(share float64, side int) int {
		if share < 1 {
			return int(share * float64(side))
		}
		return side - 1
	}
	c.cells = append(c.cells[:0], make([]chord, rows*columns)...)
	for _, one := range c.all {
		row := cell((one.along-least.along)/(most.along-least.along), rows)
		column := cell(math.Sqrt((one.across-least.across)/(most.across-least.across)), columns)
		sum := &c.cells[row*columns+column]
		*sum = chord{sum.along + one.along, sum.across + one.across, sum.count + 1}
	}
	c.cells = slices.DeleteFunc(c.cells, func(sum chord) bool { return sum.count == 0 })
	for i, sum := range c.cells {
		c.cells[i] = chord{sum.along / sum.count, sum.across / sum.count, sum.count}
	}
}
