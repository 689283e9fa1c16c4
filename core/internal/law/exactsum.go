package law

import "math"

// An exactSum keeps twice the digits of a float64. Centres 1e8 σ apart need them:
// the answer turns on the last digits of r² − |δ|².
type exactSum struct{ high, low float64 }

func (s *exactSum) addSquaredDifference(a, b float64) {
	delta, lost := twoSum(a, -b)
	square := float64(delta * delta)
	sum, carry := twoSum(s.high, square)
	s.high, s.low = sum, s.low+carry+math.FMA(delta, delta, -square)+2*delta*lost
}

// twoSum is Knuth's: a + b, and what rounding took from it.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	partB := sum - a
	return sum, a - (sum - partB) + (b - partB)
}
