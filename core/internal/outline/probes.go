package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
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
	a, b, d := one.scatter(local).cholesky()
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
			offset = local.vector(radius*a*cos, radius*(b*cos+d*sin))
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

// levelFor returns the height above which the probes weigh p. They are in order, the highest first.
func levelFor(probes []probe, p float64) float64 {
	var heights, shares []float64
	for i, one := range probes {
		if i == 0 || one.height < probes[i-1].height*(1-1e-9) {
			heights = append(heights, one.height)
			shares = append(shares, 0)
		}
		shares[len(shares)-1] += one.weight
	}
	// Halfway to the next leaves both some room, but the next may be a stray.
	const mostRoom = 0.8
	n := howMany(shares, p)
	heights = append(heights, 0)
	return max((heights[n-1]+heights[n])/2, mostRoom*heights[n-1])
}
