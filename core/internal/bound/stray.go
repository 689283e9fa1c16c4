package bound

import "math"

// A Stray says how far from its centre an object is, in any direction, with less than some probability.
// A Reach looks one way only, which will not do for a region that may surround the object.
type Stray struct{ deviations, blurs float64 }

// NewStray returns the stray of a probability above 0, as seen in some axes. By Markov's inequality, at
// most axes·σ²/d² of an object is d away. Of Gaussian noise in a plane, at most exp(−d²/2σ²) is.
func NewStray(prob float64, axes int) Stray {
	least := min(prob, 1) * (1 - 1e-9)
	return Stray{math.Sqrt(float64(axes)) / math.Sqrt(least), math.Sqrt(-2 * math.Log(least))}
}

// Of is that distance for every object of some extent.
func (s Stray) Of(e *Extent) float64 {
	return min(s.deviations*math.Sqrt(e.variance), e.radius+s.blurs*math.Sqrt(e.blur)) + e.slack
}
