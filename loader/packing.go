package loader

import (
	"math"
	"slices"
	"sync/atomic"
)

// Rows that wait for their objects are most of a load's memory, and touching that memory is much
// of its time. So for as long as their values are short decimals, as a sensor's mostly are, they
// are packed into half the room, exactly.

// packed is some values, each times scale. A scale of 0 says that they could not be packed.
type packed struct {
	values []int32
	scale  float64
}

// A packer packs the batches of one load, on any goroutine. Its scale only grows, so that
// nearly all of them have the same.
type packer struct{ decimals atomic.Int32 }

func (p *packer) pack(into *packed, values []float64) {
	const mostDecimals = 9
	into.values = slices.Grow(into.values[:0], len(values))[:len(values)]
	for {
		decimals := p.decimals.Load()
		if decimals > mostDecimals {
			into.scale = 0
			return
		}
		into.scale = math.Pow10(int(decimals))
		if into.set(values) {
			return
		}
		p.decimals.CompareAndSwap(decimals, decimals+1)
	}
}

// set stores each value times the scale as an integer, and reports whether dividing gives them all back.
func (p *packed) set(values []float64) (exact bool) {
	// From 2⁵² to 2⁵³ a float64 counts in steps of 1. So adding 1.5·2⁵² rounds a small
	// number to an integer, and leaves it in the low bits in two's complement.
	const rounder = 0x1.8p52
	integers, scale := p.values[:len(values)], p.scale
	for i, x := range values {
		n := int32(math.Float64bits(x*scale + rounder))
		integers[i] = n
		if float64(n)/scale != x {
			return false
		}
	}
	return true
}
