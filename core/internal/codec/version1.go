package codec

import (
	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// Version 1 kept a place as four axes: the position on the surface below it, and its height.
// It did not record scales, and its summaries had no detail.
const version1Axes, heightAxis = 4, 3

// version1Space is the flat space in which an object of version 1 is read.
func version1Space(axes int) space.Space {
	in := space.OfDims(axes)
	in.Units = space.Unknown
	return in
}

func readVersion1(data []byte, room record.Room) (record.Record, error) {
	const flagBoxes = flagSky // whose bit it had
	const known = flagWeighted | flagEarth | flagHeights | flagBoxes | flagFromShapes
	var h record.Header
	if err := commonHeader(&h, data); err != nil {
		return record.Record{}, err
	}
	flags, c := data[flagsAt], cursor{rest: data[headerBytes:]}
	onEarth := flags&flagEarth != 0
	if flags&^known != 0 || onEarth && h.Tag.Axes != version1Axes {
		return record.Record{}, errHeader
	}
	h.Tag, h.HasBoxes = version1Space(int(h.Tag.Axes)).Tag, flags&flagBoxes != 0
	h.Count = c.int64()
	h.Blur = c.float64()
	if onEarth {
		room = record.Fresh
	}
	r := record.New(&h, room)
	c.words(r.Statistics())
	if h.Kind == record.Parts {
		c.words(r.Body()[:record.PartsWords(r.Axes(), r.Len())])
		r.Header().Grades = record.Ungraded
	} else {
		c.words(r.Body())
	}
	if err := c.end(); err != nil || !onEarth {
		return r, err
	}
	if !r.Plausible() {
		return record.Record{}, errImpossible
	}
	return onEarth1(r, flags&flagHeights != 0)
}

// onEarth1 upgrades a place from its four axes.
func onEarth1(r record.Record, heights bool) (record.Record, error) {
	to := space.Earth.Space(heights)
	if r.Kind() != record.Parts {
		return r.Mapped(to, space.FromFourAxes)
	}
	level := mapSummary(r, space.Earth.Space(false), dropHeight, record.Record{})
	if !heights {
		return level, nil
	}
	return mapSummary(r, to, raise, level), nil
}

// mapSummary maps each part, and the whole, from four axes to three.
func mapSummary(
	r record.Record, to space.Space, mapPart func(to, from moments.Moments), level record.Record,
) record.Record {
	pieces, origin := r.Parts()
	old := r.Moments()
	s := record.Summary{Whole: moments.New(3), Origin: make([]float64, 3), Level: level}
	space.FromFourAxes.Position(s.Origin, origin)
	s.Parts.Reset(3, pieces.Len())
	for i := range pieces.Len() {
		part := s.Parts.At(i)
		floats.Add(pieces.At(i).Mean(), origin)
		mapPart(part, pieces.At(i))
		floats.Sub(part.Mean(), s.Origin)
		s.Whole.Merge(part)
	}
	floats.Add(s.Whole.Mean(), s.Origin)
	s.Whole.SetWeight(old.Weight())
	low, high := r.Box()
	if low[heightAxis] == 0 && high[heightAxis] == 0 && old.AxisVariance(heightAxis) == 0 {
		dropHeight(s.Whole, old) // which is then exact, where the parts are rounded
	}
	s.Low, s.High = low[:3], high[:3]
	if to.Heights {
		s.Low, s.High = raiseBox(low, high)
		s.Heights.Add(1, old.Mean()[heightAxis], old.AxisVariance(heightAxis))
	}
	s.Unit = block.UnitOf(s.Parts)
	h := record.Header{Count: r.Header().Count, Blur: r.Blur(), FromShapes: r.Header().FromShapes}
	return record.OfParts(to, h, &s)
}

// dropHeight keeps the first three axes. s and κ mix the height in, so they shrink as
// they would in a Gaussian: by the trace, and by the sum of the squares of Σ.
func dropHeight(to, from moments.Moments) {
	to.SetWeight(from.Weight())
	copy(to.Mean(), from.Mean())
	copy(to.Cov(), from.Cov())
	copy(to.Skew(), from.Skew())
	to.SetKurt(from.Kurt())
	if before := from.SquaredNorm(); before > 0 {
		floats.Scale(to.Trace()/from.Trace(), to.Skew())
		to.SetKurt(from.Kurt() * (to.SquaredNorm() / before))
	}
}

// raise lifts a part to its height, with its height axis along the normal and its other
// axes widened as the Earth's radius is: Σ becomes JΣJᵀ.
func raise(to, from moments.Moments) {
	at := from.Mean()
	widening := 1 + at[heightAxis]/max(floats.Norm(at[:3], 2), 1)
	image := func(into, vector []float64) {
		step := [version1Axes]float64(vector)
		floats.Scale(widening, step[:heightAxis])
		space.FromFourAxes.Vector(into, step[:], at)
	}
	var half [3][version1Axes]float64 // JΣ
	var vector [3]float64
	for k, column := range from.CovMatrix() {
		image(vector[:], column)
		half[0][k], half[1][k], half[2][k] = vector[0], vector[1], vector[2]
	}
	for i := range half {
		image(vector[:], half[i][:])
		vector[i] = max(vector[i], 0)
		copy(to.Cov()[moments.Triangle(i):], vector[:i+1])
	}
	to.SetWeight(from.Weight())
	space.FromFourAxes.Position(to.Mean(), at)
	image(to.Skew(), from.Skew())
	to.SetKurt(from.Kurt())
	if from.Trace() > 0 {
		growth := to.Trace() / from.Trace()
		floats.Scale(growth, to.Skew())
		to.SetKurt(from.Kurt() * growth * growth)
	}
}

// raiseBox returns a box around every position at one of the heights above the box. A
// normal's component is the position's over a radius of curvature, between these two.
func raiseBox(low, high []float64) (newLow, newHigh []float64) {
	newLow, newHigh = make([]float64, 3), make([]float64, 3)
	record.EmptyBox(newLow, newHigh)
	for _, radius := range []float64{6.33e6, 6.41e6} {
		for _, height := range []float64{low[heightAxis], high[heightAxis]} {
			for k := range newLow {
				ends := [2]float64{low[k] * (1 + height/radius), high[k] * (1 + height/radius)}
				newLow[k], newHigh[k] = min(newLow[k], ends[0], ends[1]), max(newHigh[k], ends[0], ends[1])
			}
		}
	}
	return newLow, newHigh
}
