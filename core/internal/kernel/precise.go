package kernel

import (
	"math"
	"sync"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/moments"
)

// PartsPrecise is Mixture.Below in double precision, for objects that are tiny beside their distance.
// It takes the limit itself.
func PartsPrecise(a, b *block.Block, limit float64) float64 {
	return SumParts(a, b, func(gap moments.Gap) float64 { return wilsonHilferty(gap, limit) })
}

var unpackBuffers = sync.Pool{New: func() any { return new(moments.List) }}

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
	return gauss.CDF((math.Cbrt(limit/mean)-1)/root + root)
}
