package kernel

import "math"

// Range returns the least and the greatest of some values, none of which may be NaN.
func Range(values []float64) (low, high float64) {
	if len(values) < Spare {
		return RangeOfEvery(1, values)
	}
	args := rangeArgs{values: values}
	valueRange(&args)
	return args.low, args.high
}

type rangeArgs struct {
	values    []float64
	low, high float64
}

func valueRangePortable(r *rangeArgs) { r.low, r.high = RangeOfEvery(1, r.values) }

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
func Positives(words []uint64, values []float64) {
	clear(words)
	if len(values) == 0 {
		return
	}
	last := len(values) - 1
	_, _ = values[:last/Spare*Spare+Spare], words[last/WordBits]
	positives(&positivesArgs{words, values})
	words[last/WordBits] &= math.MaxUint64 >> (WordBits - 1 - last%WordBits)
}

type positivesArgs struct {
	words  []uint64
	values []float64
}

func positivesPortable(p *positivesArgs) {
	for i, x := range p.values {
		if x > 0 {
			p.words[i/WordBits] |= 1 << (i % WordBits)
		}
	}
}

// Prefetch has the processor bring some values into its cache, and does not wait for them.
func Prefetch(values []float64) { prefetch(&prefetchArgs{values}) }

type prefetchArgs struct{ values []float64 }

func prefetchPortable(*prefetchArgs) {}
