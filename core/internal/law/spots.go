package law

import (
	"math"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/record"
)

// SpotsAtOnce is the most positions that Spots take.
const SpotsAtOnce = block.Size

// Spots are some positions of one object, whose answers will be averaged. Against a summary
// they take a lane each of one kernel. They reuse their memory.
type Spots struct {
	Distribution // for one at a time

	points    []record.Record
	low, high []float64
	radius    float64
	block     block.Block
	other     record.BlockSource
	gaps      kernel.Gaps
	mixture   kernel.Mixture
}

// Set takes over some points, for questions about a radius.
func (s *Spots) Set(points []record.Record, radius float64) {
	axes := points[0].Axes()
	s.points, s.radius = points, radius
	s.low, s.high = append(s.low[:0], points[0].Moments().Mean()...), append(s.high[:0], points[0].Moments().Mean()...)
	for _, point := range points {
		for k, x := range point.Moments().Mean() {
			s.low[k], s.high[k] = min(s.low[k], x), max(s.high[k], x)
		}
	}
	_, squaredExtent := bound.BoxDistances(s.low, s.high, s.low, s.high)
	s.block = block.Block{
		Origin: s.low, Unit: block.UnitFor(math.Sqrt(squaredExtent) + radius), Parts: len(points),
		Data: append(s.block.Data[:0], make([]float32, block.Len(axes))...),
	}
	for i, point := range points {
		for k, x := range point.Moments().Mean() {
			s.block.Data[(1+k)*block.Size+i] = float32((x - s.low[k]) / s.block.Unit)
		}
	}
}

// Within sets the probability that an object is within the radius of each point that is wanted.
// It returns false, and may set nothing, if all are 0.
func (s *Spots) Within(o record.Record, wanted uint16, probs *[SpotsAtOnce]float32) bool {
	if o.Space() == s.points[0].Space() {
		// No distance is shorter than the straight line.
		low, high := o.Box()
		nearest, _ := bound.BoxDistances(s.low, s.high, low, high)
		if o.Blur() == 0 && nearest > s.radius*s.radius*(1+1e-9) {
			return false
		}
		if s.allAtOnce(o, probs) {
			return true
		}
	}
	for i, point := range s.points {
		probs[i] = 0
		if wanted>>i&1 != 0 && s.Distribution.Set(point, o) == nil {
			probs[i] = float32(s.Tail(s.Limit(s.radius), Below))
		}
	}
	return true
}

// allAtOnce reports whether a summary's parts could answer.
func (s *Spots) allAtOnce(o record.Record, probs *[SpotsAtOnce]float32) bool {
	// The mean over the positions, and then over many neighbours, blurs parts more than one partner does.
	const mostExposure = 4 / sharpBelow
	in := o.Tag()
	if o.Kind() != record.Parts || s.exposure(o, s.points[0]).exceeds(mostExposure) || !in.ChordIsArc(s.radius) ||
		s.radius*s.radius > singleForTails*o.Moments().Trace() {
		return false
	}
	s.other.Set(o)
	*probs = [SpotsAtOnce]float32{}
	for i := range s.other.Len() {
		if !s.mixture.Set(&s.gaps, s.other.At(i), &s.block) {
			return false
		}
		for lane, prob := range s.mixture.BelowByLane(s.cubeRoot(s.radius * s.radius)) {
			probs[lane] += prob
		}
	}
	return true
}
