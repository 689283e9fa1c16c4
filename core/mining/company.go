package mining

import (
	"context"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/law"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/tree"
)

// A company counts the neighbours of a few positions of one object at once. Given those, they are independent.
type company struct {
	radius  float64
	spots   law.Spots
	points  []record.Record
	weights []float64 // of the spots
	census  kernel.Census
	probs   [law.SpotsAtOnce]float32

	open  uint16  // the spots that may yet have too few
	doubt float64 // the probability that the object is at one of the spots, and has too few

	outposts outposts
	counted  map[int32]bool
}

func (c *company) setObject(ctx context.Context, o record.Record) {
	c.spots.Context, c.spots.Softness = ctx, o.Softness()
	if len(c.points) > 0 && c.points[0].Space() == o.Space() {
		return
	}
	c.points = c.points[:0]
	for range law.SpotsAtOnce {
		c.points = append(c.points, record.Point(o.Space(), o.Moments().Mean()))
	}
}

// start takes as many positions as it can, from first on.
func (c *company) start(p *positions, first, needed int) {
	c.weights = p.weights[first:min(first+law.SpotsAtOnce, len(p.weights))]
	points := c.points[:len(c.weights)]
	for i, point := range points {
		copy(point.Body(), p.at(first+i))
		point.DescribePoint()
	}
	c.spots.Set(points, c.radius)
	c.census.Reset(needed, len(points))
	c.review()
}

func (c *company) add(neighbor record.Record) {
	if c.spots.Within(neighbor, c.open, &c.probs) {
		c.census.Add(&c.probs)
		c.review()
	}
}

func (c *company) review() {
	const settled = tolerance / 10
	open, doubt := uint16(0), 0.0
	for spot, weight := range c.weights {
		fewer := c.census.Fewer[spot]
		doubt += weight * float64(fewer)
		if fewer >= settled {
			open |= 1 << spot
		}
	}
	c.open, c.doubt = open, doubt
}

// fewer is the probability that too few of some neighbours are within the radius: its mean and its range.
func (c *company) fewer(p *positions, neighbors []neighbor, needed int) (mean, width float64) {
	least, most := float32(1), float32(0)
	for first := 0; first < len(p.weights); first += law.SpotsAtOnce {
		c.start(p, first, needed)
		for i, enough := 0, c.doubt*tolerance; i < len(neighbors) && c.doubt > enough && c.goesOn(); i++ {
			neighbors[min(i+2, len(neighbors)-1)].object.PrefetchParts(p.axes)
			c.add(neighbors[i].object)
		}
		mean += c.doubt
		for _, fewer := range c.census.Fewer[:len(c.weights)] {
			least, most = min(least, fewer), max(most, fewer)
		}
	}
	return mean, float64(most - least)
}

func (c *company) goesOn() bool { return c.spots.Context.Err() == nil }

// surrounds reports whether an object is all but sure to have enough neighbours, as most are. It is if even
// the outposts of its positions have enough, among those whose centres are within the radius.
func (c *company) surrounds(p *positions, query *tree.Query, self int32, needed int) bool {
	const mostGap = 0.4 // of the radius; between outposts that are farther apart, there may be an empty place
	const enough = tolerance / 2
	if c.outposts.pick(p) > mostGap*c.radius {
		return false
	}
	c.start(&c.outposts.positions, 0, needed)
	clear(c.counted)
	c.counted[self] = true
	byCenters, squared := bound.NewReach(0, 1, false), c.radius*c.radius
	// The inner outposts are the last, and their neighbours serve the others too.
	for spot, left := len(c.weights)-1, 0.0; spot >= 0 && c.doubt > enough && left < enough; spot-- {
		ownDoubt := func() float64 { return c.weights[spot] * float64(c.census.Fewer[spot]) }
		query.Closest(c.outposts.at(spot), squared, &byCenters, func(row int32) float64 {
			if ownDoubt() < enough/law.SpotsAtOnce || c.doubt <= enough || !c.goesOn() {
				return tree.Enough
			}
			if !c.counted[row] {
				c.counted[row] = true
				c.add(record.Record(query.Objects[row]))
			}
			return squared
		})
		left += ownDoubt() / 10 // the neighbours of other outposts seldom take more than this off
	}
	return c.doubt <= enough
}
