package kernel

import "math"

// Range returns the least and the greatest of some values, none of which may be NaN.
func Range(values []float64) (low, high float64) { return fastest.valueRange(values) }

func rangePortable(values []float64) (low, high float64) { return RangeOfEvery(1, values) }

// RangeOfEvery is the Range of every stride-th value.
func RangeOfEvery(stride int, values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := 0; i < len(values); i += stride {
		x := values[i]
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
	}
	return low, high
}

// WordBits is the number of values for each word that Positives fills.
const WordBits = 64

// Positives sets bit i of words if values[i] is positive, and clears every other. It may read
// Spare values after the last, so they must be within the slice's capacity.
func Positives(words []uint64, values []float64) { fastest.positives(words, values) }

func positivesPortable(words []uint64, values []float64) {
	clear(words)
	for i, x := range values {
		if x > 0 {
			words[i/WordBits] |= 1 << (i % WordBits)
		}
	}
}
