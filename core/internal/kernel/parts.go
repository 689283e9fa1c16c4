package kernel

import (
	"math"
	"sync"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
)

const (
	// tieMargin lets two parts without spread count as within a limit that they
	// equal, although their positions are rounded to single precision.
	tieMargin = 2e-6
	// An h above mostH comes from a far tail, and would put weight near zero
	// that is not there.
	mostH = 0.18
)

// Parts estimates the weight of the pairs of samples, one from each block, whose
// squared distance is within limit. Each pair of parts contributes a gamma CDF
// with that pair's mean m and variance v, in the Wilson–Hilferty form
//
//	Φ((∛(limit/m) − 1 + h) / √h),  h = v / 9m².
//
// The result never decreases with limit.
func Parts(a, b *block.Block, limit float64) float64 {
	if a.Unit > b.Unit {
		a, b = b, a
	}
	return fastest.parts(a, b, limit)
}

var unpackBuffers = sync.Pool{New: func() any { return new(moments.List) }}

// PartsPrecise is the portable twin of Parts. It works in double precision, so
// it also serves objects that are tiny beside their distance.
func PartsPrecise(a, b *block.Block, limit float64) float64 {
	return SumParts(a, b, func(gap moments.Gap) float64 { return wilsonHilferty(gap, limit) })
}

// SumParts is the weighted sum of a function over the pairs of parts, one from each block.
func SumParts(a, b *block.Block, f func(moments.Gap) float64) float64 {
	unpacked := unpackBuffers.Get().(*moments.List)
	defer unpackBuffers.Put(unpacked)
	unpacked.Reset(len(a.Origin), b.Parts+1)
	for j := range b.Parts {
		b.Unpack(j, unpacked.At(j))
	}
	sum, row := 0.0, unpacked.At(b.Parts)
	for i := range a.Parts {
		a.Unpack(i, row)
		for k, origin := range a.Origin {
			row.Mean()[k] += origin - b.Origin[k]
		}
		for j := range b.Parts {
			other := unpacked.At(j)
			sum += row.Weight() * other.Weight() * f(moments.Between(row, other))
		}
	}
	return sum
}

func wilsonHilferty(gap moments.Gap, limit float64) float64 {
	mean := gap.Mean()
	if gap.Variance == 0 || mean <= 0 {
		if mean <= limit*(1+3*tieMargin) {
			return 1
		}
		return 0
	}
	root := min(math.Sqrt(gap.Variance)/(3*mean), math.Sqrt(mostH))
	return math.Erfc(-((math.Cbrt(limit/mean)-1)/root+root)/math.Sqrt2) / 2
}
