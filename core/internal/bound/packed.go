package bound

import "math"

// A Packed is all of an Extent but its Size, each part rounded up to 16 bits: those of a float64 that
// follow its sign. From the lowest they are kurt, radius, blur and slack. Stored indexes fix this.
type Packed uint64

const fieldBits, droppedBits = 16, 47

// Pack returns the extent in little room.
func (e *Extent) Pack() (p Packed) {
	for i, x := range [...]float64{e.kurt, e.radius, e.blur, e.slack} {
		roundedUp := (math.Float64bits(math.Abs(x)) + 1<<droppedBits - 1) >> droppedBits
		p |= Packed(roundedUp) << (i * fieldBits)
	}
	return p
}

func (p Packed) field(i int) Packed { return p >> (i * fieldBits) & (1<<fieldBits - 1) }

// Unpack returns an extent of some Size that holds the one that was packed.
func (p Packed) Unpack(size float64) Extent {
	value := func(i int) float64 { return math.Float64frombits(uint64(p.field(i)) << droppedBits) }
	return Extent{variance: size * size, kurt: value(0), radius: value(1), blur: value(2), slack: value(3)}
}

// Cover returns what holds both.
func (p Packed) Cover(other Packed) (both Packed) {
	for i := range 4 {
		both |= max(p.field(i), other.field(i)) << (i * fieldBits)
	}
	return both
}

// Boundless is the extent of an object that could be anywhere.
var Boundless = Extent{slack: math.Inf(1)}
