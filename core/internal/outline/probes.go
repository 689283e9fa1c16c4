package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/planar"
)

// A probe is some of the object's weight at one position. The probes inside an outline say what it holds.
type probe struct {
	weight   float64
	position r3.Vec
	coords   Point
	doubt    Point   // as in its piece
	height   float64 // of the density
}

// heavy is the weight from which it matters on which side of an outline a probe falls.
const heavy = 0.0015

// golden is the step of the sequence that fills an interval most evenly.
const golden = math.Phi - 1

func fraction(x float64) float64 { return x - math.Floor(x) }

// appendProbes spreads a piece's weight over probes. turn varies their pattern from piece to piece.
func (one *piece) appendProbes(probes []probe, on sheet, turn float64) []probe {
	const inAll, fewest, ofAGrain = 2000, 16, 3
	if len(one.axes) == 0 {
		return append(probes, probe{weight: one.weight, position: one.center, doubt: one.doubt})
	}
	n := max(int(inAll*one.weight), fewest)
	if one.grain {
		n = max(n*ofAGrain/fewest, ofAGrain)
	}
	local := on.frame(one.center)
	spread := one.scatter(local)
	basis := planar.Cholesky(spread.xx, spread.xy, spread.yy)
	for i := range n {
		// A Fibonacci lattice: one number rises evenly, and the other by the golden step.
		even, around := (float64(i)+0.5)/float64(n), fraction(turn+golden*float64(i))
		var offset r3.Vec
		if one.uniform {
			offset = one.inBox(i, even, around)
		} else {
			radius := min(math.Sqrt(-2*math.Log1p(-even)), 0.95*gaussianReach)
			if one.grain {
				radius = 2 * math.Sqrt(even) // a disc with the same spread
			}
			sin, cos := math.Sincos(2 * math.Pi * around)
			at := basis.At(r2.Vec{X: radius * cos, Y: radius * sin})
			offset = local.vector(at.X, at.Y)
		}
		at := on.position(on.coords(r3.Add(one.center, offset)))
		probes = append(probes, probe{weight: one.weight / float64(n), position: at, doubt: one.doubt})
	}
	return probes
}

// inBox returns the offset of a box's i-th probe, given how far along the first two axes it is.
func (one *piece) inBox(i int, first, second float64) (offset r3.Vec) {
	for k, axis := range one.axes {
		share := fraction(float64(i) * math.Sqrt(float64(k)+0.1))
		if k < 2 {
			share = [...]float64{first, second}[k]
		}
		offset = r3.Add(offset, r3.Scale(2*share-1, axis))
	}
	return offset
}

// ties reports whether no outline should part a probe from a higher one: they are as high, or may be
// one reading that was stored twice with different rounding.
func (p *probe) ties(higher *probe) bool {
	const doubts = 4
	reach := doubts * (max(p.doubt[0], p.doubt[1]) + max(higher.doubt[0], higher.doubt[1]))
	const asHigh, nearlyAsHigh = 1 - 1e-9, 1 - 1e-3
	return p.height >= asHigh*higher.height ||
		p.height >= nearlyAsHigh*higher.height && r3.Norm2(r3.Sub(p.position, higher.position)) <= reach*reach
}

// levelFor returns the height above which the probes weigh p. They are in order, the highest first.
func levelFor(probes []probe, p float64) float64 {
	var heights, lows, shares []float64 // of each run of tied probes
	for i, one := range probes {
		if i == 0 || !one.ties(&probes[i-1]) {
			heights, lows, shares = append(heights, one.height), append(lows, 0), append(shares, 0)
		}
		lows[len(lows)-1] = one.height
		shares[len(shares)-1] += one.weight
	}
	n := howMany(shares, p)
	heights = append(heights, 0)
	// A little more weight may buy a wider gap, which keeps the outline clear of a heavy probe.
	const littleMore = 0.002
	extra := 0.0
	for next := n; next < len(shares)-1 && extra+shares[next] <= littleMore; next++ {
		extra += shares[next]
		if lows[next]-heights[next+1] > lows[n-1]-heights[n] || shares[n-1] > 10*littleMore {
			n = next + 1
		}
	}
	// Halfway to the next leaves both some room, but the next may be a stray.
	const mostRoom = 0.8
	return max((lows[n-1]+heights[n])/2, mostRoom*lows[n-1])
}
