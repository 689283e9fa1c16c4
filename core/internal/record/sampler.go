package record

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/shape"
)

// A Sampler draws positions of an object, in the axes of its space. It is safe to share.
type Sampler struct {
	axes  int
	level bool
	members
	cumulative []float64 // of the weights
	aliases    []alias   // nil if the weights are equal
	sharp      bool      // whether the members are balls without any size
}

// The members of an object are what a position is drawn from. They are shapes or else balls.
type members struct {
	weights []float64
	shapes  shape.List // whose axes need not be orthogonal
	balls   []float64  // for each, the σ of a round Gaussian and then its centre
}

func membersOfShapes(list shape.List) members {
	m := members{shapes: list}
	for i := range list.Len() {
		m.weights = append(m.weights, list.At(i).Weight())
	}
	return m
}

// NewSampler returns the sampler of an object.
func NewSampler(r Record) *Sampler {
	s := &Sampler{axes: r.Axes(), level: r.Tag().Level(), members: kinds[r.Kind()].members(r)}
	s.cumulative = floats.CumSum(make([]float64, len(s.weights)), s.weights)
	// The weights of equal grains differ by the rounding of their groups' shares.
	if low, high := kernel.Range(s.weights); high > low*(1+1e-6) {
		s.aliases = aliasesOf(s.weights, s.cumulative[len(s.weights)-1])
	}
	s.sharp = s.balls != nil
	for i := 0; i < len(s.balls) && s.sharp; i += 1 + s.axes {
		s.sharp = s.balls[i] == 0
	}
	return s
}

// Points is how many positions the object can have, or 0 if they are endless.
func (s *Sampler) Points() int {
	if !s.sharp {
		return 0
	}
	return len(s.weights)
}

// Point returns one of the Points, and its probability.
func (s *Sampler) Point(i int) (position []float64, prob float64) {
	return s.balls[i*(1+s.axes)+1:][:s.axes], s.weights[i] / s.cumulative[len(s.weights)-1]
}

// Draw sets position from numbers that are uniform in [0, 1): pick chooses the
// member, and there is a step for each axis. Numbers that are close give positions that are.
// A stretch above 1 favours the member's edges.
func (s *Sampler) Draw(position []float64, pick float64, steps []float64, stretch float64) {
	last := len(s.cumulative) - 1
	i, _ := slices.BinarySearch(s.cumulative[:last], pick*s.cumulative[last])
	table, isGaussian := normalTable(), s.isGaussian(i)
	for k, step := range steps {
		if isGaussian {
			position[k] = stretch * float64(table[int(step*normalQuantiles)])
		} else {
			position[k] = min(max(stretch*(2*step-1), -1), 1)
		}
	}
	s.place(position, i)
}

// Roll sets position at random, in a fraction of the time of Draw.
func (s *Sampler) Roll(position []float64, dice *Dice) {
	i := dice.choose(len(s.weights), s.aliases)
	if s.isGaussian(i) {
		dice.normals(position)
	} else {
		for k := range position {
			position[k] = 2*dice.Uniform() - 1
		}
	}
	s.place(position, i)
}

// RollFrom is the squared distance from a point to a position that Roll might give. It may overwrite room.
func (s *Sampler) RollFrom(point []float64, dice *Dice, room []float64) (squared float64) {
	// This is the whole of a simulation's time, so where it can it is Roll with nothing stored.
	if s.sharp {
		return kd.Squared(point, s.balls[dice.choose(len(s.weights), s.aliases)*(1+s.axes)+1:])
	}
	if s.balls == nil || s.level || s.axes > normalsAtOnce {
		s.Roll(room, dice)
		return kd.Squared(point, room)
	}
	ball, bits := s.balls[dice.choose(len(s.weights), s.aliases)*(1+s.axes):][:1+len(point)], dice.bits()
	for k, x := range point {
		delta := ball[1+k] + ball[0]*dice.normalOf(bits) - x
		squared, bits = squared+delta*delta, bits>>quantileBits
	}
	return squared
}

func (s *Sampler) isGaussian(member int) bool {
	return s.balls != nil || s.shapes.At(member).Profile() == shape.Gaussian
}

// place turns steps along the axes of a member, in its sizes, into a position.
func (s *Sampler) place(position []float64, member int) {
	if s.balls == nil {
		s.placeInShape(position, s.shapes.At(member))
		return
	}
	ball := s.balls[member*(1+s.axes):][:1+s.axes]
	sigma, center := ball[0], ball[1:]
	if s.level { // the step must lie flat
		floats.AddScaled(position, -floats.Dot(position, center)/floats.Dot(center, center), center)
	}
	for k, x := range center {
		position[k] = x + sigma*position[k]
	}
}

func (s *Sampler) placeInShape(position []float64, chosen shape.Shape) {
	var room [8]float64
	steps := append(room[:0], position...)
	copy(position, chosen.Center())
	for k, size := range chosen.Sizes() {
		for j, component := range chosen.Axis(k) {
			position[j] += size * steps[k] * component
		}
	}
}

// Approach is a distance from a point within which next to no position falls, or 0 if the members do not tell.
func (s *Sampler) Approach(point []float64) float64 {
	const reachInSigmas = 4.5 // beyond which a Gaussian has 3e-6 in any one direction
	if s.balls == nil {
		return 0
	}
	least := math.Inf(1)
	for ball := range slices.Chunk(s.balls, 1+s.axes) {
		if distance := math.Sqrt(kd.Squared(point, ball[1:])) - reachInSigmas*ball[0]; distance < least {
			least = distance
		}
	}
	return least
}
