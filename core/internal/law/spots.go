package law

import (
	"math"
	"math/bits"
	"slices"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/kd"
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
	sight     grain.Sight
	coords    []float64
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
		if o.Blur() == 0 && kd.SquaredGap(s.low, s.high, low, high) > s.radius*s.radius*(1+1e-9) {
			return false
		}
		straight := o.Tag().ChordIsArc(s.radius)
		if straight && o.Kind() == record.Parts && s.ofSummary(o, wanted, probs) {
			return true
		}
		if straight && IsThinned(o) {
			s.ofSomeSamples(o, probs)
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

// ofSummary reports whether a summary's grains or its parts could answer for all the points.
func (s *Spots) ofSummary(o record.Record, wanted uint16, probs *[SpotsAtOnce]float32) bool {
	// The mean over the positions, and then over many neighbours, blurs parts more than one partner does.
	const mostExposure = 4 / sharpBelow
	*probs = [SpotsAtOnce]float32{}
	if s.exposure(o, s.points[0]) > mostExposure {
		s.sight.Set(o.Detail())
		for ; wanted != 0; wanted &= wanted - 1 {
			i := bits.TrailingZeros16(wanted)
			s.sight.From(grain.Blob{Center: s.points[i].Moments().Mean()})
			probs[i] = float32(s.sight.Within(s.radius))
		}
		return true
	}
	if s.radius*s.radius > singleForTails*o.Moments().Trace() {
		return false
	}
	s.other.Set(o)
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

// thinnedTo is how many samples stand for very many. They are kept in the order of a k-d tree, so
// evenly spaced ones give a share to about 0.002.
const thinnedTo = 2048

// IsThinned reports whether an object has so many samples that Spots count only some.
func IsThinned(o record.Record) bool {
	return o.Kind() == record.Samples && o.Len() > 2*thinnedTo && !o.Header().Weighted
}

func (s *Spots) ofSomeSamples(o record.Record, probs *[SpotsAtOnce]float32) {
	all := o.Run(0, 1)
	s.coords = s.coords[:0]
	for column := range slices.Chunk(all.Coords, all.Stride) {
		for i := range thinnedTo {
			s.coords = append(s.coords, column[(2*i+1)*len(column)/(2*thinnedTo)])
		}
	}
	some := kernel.Samples{Coords: s.coords, Weights: record.Ones(thinnedTo), Stride: thinnedTo, Even: true}
	for i, point := range s.points {
		one := point.Run(0, 1)
		probs[i] = float32(kernel.Count(&one, &some, o.Axes(), s.radius*s.radius).Inside / thinnedTo)
	}
}
