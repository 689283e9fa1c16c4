package bound

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
)

// A Packed is all of an Extent but its Size, and then a Softness. From the lowest bits it has kurt, radius,
// blur and slack, each rounded up to the first bits of a float64 after its sign. The top 7 bits are the
// softness in 128ths of the size, rounded down. Stored indexes fix this.
type Packed uint64

var packedFields = [...]struct{ from, bits uint }{{0, 14}, {14, 16}, {30, 16}, {46, 11}}

const softnessFrom, softnessSteps = 57, 128

// Pack returns the extent and a softness in little room.
func (e *Extent) Pack(softness float64) (p Packed) {
	for i, x := range [...]float64{e.kurt, e.radius, e.blur, e.slack} {
		dropped := 63 - packedFields[i].bits
		roundedUp := (math.Float64bits(math.Abs(x)) + 1<<dropped - 1) >> dropped
		p |= Packed(roundedUp) << packedFields[i].from
	}
	if softness > 0 && e.variance > 0 {
		p |= Packed(min(softness/e.Size()*softnessSteps, softnessSteps-1)) << softnessFrom
	}
	return p
}

func (p Packed) field(i int) Packed { return p >> packedFields[i].from & (1<<packedFields[i].bits - 1) }

func (p Packed) value(i int) float64 {
	return math.Float64frombits(uint64(p.field(i)) << (63 - packedFields[i].bits))
}

// Unpack returns an extent of some Size that holds the one that was packed.
func (p Packed) Unpack(size float64) Extent {
	return Extent{variance: size * size, kurt: p.value(0), radius: p.value(1), blur: p.value(2), slack: p.value(3)}
}

// Softness is at most the one that was packed with an extent of some Size.
func (p Packed) Softness(size float64) float64 {
	return size * float64(p>>softnessFrom) / softnessSteps
}

// Cover returns what holds both, and has no softness.
func (p Packed) Cover(other Packed) (both Packed) {
	for i, f := range packedFields {
		both |= max(p.field(i), other.field(i)) << f.from
	}
	return both
}

// Boundless is the extent of an object that could be anywhere.
var Boundless = Extent{slack: math.Inf(1)}

// Softness returns the least deviation, along any direction, of an object that is one Gaussian or one point.
func Softness(r record.Record) (deviation float64, ok bool) {
	if r.Kind() != record.Shapes || r.Len() != 1 || r.Shapes().At(0).Profile() != shape.Gaussian {
		return 0, r.IsPoint()
	}
	sizes := r.Shapes().At(0).Sizes()
	if r.Tag().Level() && sizes[2] == 0 { // distances there are along the surface
		sizes = sizes[:2]
	}
	return slices.Min(sizes), true
}

// Shortfall is by how many times their softness the reach of two such objects falls short of the radius.
//
// Their distance is at least its part along the line between their centres. That is Gaussian, with
// the mean δ and a deviation of at least the softness σ. So where δ ≤ r, P(distance ≤ r) ≤ Φ((r − δ)/σ).
func (c *Reach) Shortfall() float64 { return c.shortfall }
