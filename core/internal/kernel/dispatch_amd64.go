//go:build !purego

package kernel

import (
	"math"

	"golang.org/x/sys/cpu"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
)

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		fastest = table{"AVX2", partsByAVX2, countByAVX2, selectByAVX2, sumByAVX2, rangeByAVX2, positivesByAVX2}
	}
}

// The assembly checks no bounds, so each function here first reads the last value that it will.

func partsByAVX2(a, b *block.Block, limit float64) float64 {
	// Beyond these, single precision would underflow or overflow.
	const leastScale, mostShift = 0x1p-28, 0x1p32
	scale := a.Unit / b.Unit
	if !(scale >= leastScale || scale == 0) || a.Parts == 0 {
		return PartsPrecise(a, b, limit)
	}
	var shift [moments.MaxDims]float32
	for k, origin := range a.Origin {
		units := (origin - b.Origin[k]) / b.Unit
		if !(math.Abs(units) < mostShift) {
			return PartsPrecise(a, b, limit)
		}
		shift[k] = float32(units)
	}
	dims := len(a.Origin)
	_, _ = a.Data[block.Len(dims)-1], b.Data[block.Len(dims)-1]
	root := float32(math.Cbrt(min(limit/b.Unit/b.Unit, math.MaxFloat32)))
	return float64(partsAVX2(&a.Data[0], &b.Data[0], min(a.Parts, block.Size), dims, &shift[0], float32(scale), root))
}

func countByAVX2(a, b Samples, dims int, limit float64) (inside, outside float64) {
	if len(b.Weights) < 4 || len(a.Weights) == 0 {
		return countPortable(a, b, dims, limit)
	}
	_, _ = a.Coords[(dims-1)*a.Stride+len(a.Weights)-1], b.Coords[(dims-1)*b.Stride+len(b.Weights)-1]
	return countAVX2(a.Coords, a.Weights, b.Coords, b.Weights, a.Stride, b.Stride, dims, limit)
}

func selectByAVX2(c Columns, selected, weights, normal []float64, threshold float64) {
	if len(weights) == 0 {
		return
	}
	_, _ = selected[len(weights)+Spare-1], c.Values[(len(normal)-1)*c.Stride+len(weights)-1]
	selectAVX2(&selected[0], &weights[0], len(weights), &c.Values[0], c.Stride, &normal[0], len(normal), threshold)
}

func sumByAVX2(c Columns, sums []PowerSums, weights []float64) float64 {
	if len(weights) == 0 {
		return c.sumPortable(sums, weights)
	}
	_ = c.Values[(len(sums)-1)*c.Stride+len(weights)-1]
	return sumAVX2(&sums[0].First, len(sums), &weights[0], len(weights), &c.Values[0], c.Stride)
}

func rangeByAVX2(values []float64) (low, high float64) {
	if len(values) < 4 {
		return rangePortable(values)
	}
	return rangeAVX2(&values[0], len(values))
}

func positivesByAVX2(words []uint64, values []float64) {
	clear(words)
	if len(values) == 0 {
		return
	}
	octets, last := (len(values)+7)/8, len(values)-1
	_, _ = values[:8*octets], words[last/WordBits]
	positivesAVX2(&words[0], &values[0], octets)
	words[last/WordBits] &= math.MaxUint64 >> (WordBits - 1 - last%WordBits)
}
