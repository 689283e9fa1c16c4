package mining

import (
	"math"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/law"
)

// outposts are a few of an object's positions, which lie as far apart as they can. So they include its strays
// and its edges. Each has the weight of the positions that are nearest to it.
type outposts struct {
	positions
	nearest []tagged // for each position, its gap from an outpost and which that is
}

// A tagged is a squared distance with a number in its last bits. They sort as the distances do, and
// the least or the greatest is found without a branch.
type tagged uint64

const mostTag = 1<<16 - 1

func tag(squared float64, number int) tagged { return tagged(math.Float64bits(squared)).with(number) }

func (t tagged) with(number int) tagged { return t&^mostTag | tagged(number) }

func (t tagged) number() int { return int(t & mostTag) }

// pick takes the position that is farthest from those taken, again and again (Gonzalez, 1985).
// It returns how far the next would have been.
func (o *outposts) pick(p *positions) (gap float64) {
	o.reset(p.axes)
	o.nearest = o.nearest[:0]
	var farthest tagged
	for i := range p.weights {
		o.nearest = append(o.nearest, math.MaxUint64)
		farthest = max(farthest, tag(kd.Squared(p.at(0), p.at(i)), i))
	}
	for spot := 0; spot == 0 || spot < law.SpotsAtOnce && farthest > mostTag; spot++ {
		outpost := o.add(0)
		copy(outpost, p.at(farthest.number()))
		farthest = 0
		for i, before := range o.nearest {
			nearest := min(before, tag(kd.Squared(outpost, p.coords[i*p.axes:]), spot))
			o.nearest[i], farthest = nearest, max(farthest, nearest.with(i))
		}
	}
	for i, nearest := range o.nearest {
		o.weights[nearest.number()] += p.weights[i]
	}
	return math.Sqrt(math.Float64frombits(uint64(farthest.with(0))))
}
