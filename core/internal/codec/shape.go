package codec

import (
	"slices"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// A stored shape is a byte of these flags, and then as float64 its weight if flagged,
// its centre, its sizes, and as many of its axes as the frame at its centre does not give.
const (
	shapeUniform  = 1 << iota
	shapeWeighted // its weight is not 1
	shapeRound    // one size serves for every dimension
	shapeTurned   // its first axis is stored, the second is that turned, and the rest are the frame's
	shapeSkewed   // every axis is stored, with a size for each
	knownShapes   = 1<<iota - 1
)

// AppendShape appends a shape in as few bytes as give it back exactly.
func AppendShape(data []byte, in space.Tag, s shape.Shape) []byte {
	flags := orientationOf(in, s) |
		flagIf(s.Profile() == shape.Uniform, shapeUniform) |
		flagIf(s.Weight() != 1, shapeWeighted)
	if sizes := s.Sizes()[:in.Dims()]; flags&shapeSkewed == 0 && slices.Min(sizes) == slices.Max(sizes) {
		flags |= shapeRound
	}
	data = append(data, flags)
	weight, center, sizes, axes := storedFields(flags, in, s)
	for _, field := range [...][]float64{weight, center, sizes, axes} {
		data = appendWords(data, field...)
	}
	return data
}

// storedFields returns views of the numbers that are stored under some flags.
func storedFields(flags byte, in space.Tag, s shape.Shape) (weight, center, sizes, axes []float64) {
	sizes = s.Sizes()[:in.Dims()]
	if flags&shapeWeighted != 0 {
		weight = s.Values[:1]
	}
	if flags&shapeRound != 0 {
		sizes = sizes[:1]
	}
	if flags&shapeTurned != 0 {
		axes = s.Axis(0)
	}
	if flags&shapeSkewed != 0 {
		sizes, axes = s.Sizes(), s.Axes()
	}
	return weight, s.Center(), sizes, axes
}

func orientationOf(in space.Tag, s shape.Shape) byte {
	if in.Level() && s.Sizes()[2] != 0 {
		return shapeSkewed
	}
	frame := in.Frame(s.Center())
	var room [moments.MaxDims]float64
	expected, orientation := room[:s.Dims], byte(0)
	for k := range s.Dims {
		implyAxis(expected, k, s, &frame, orientation)
		switch {
		case slices.Equal(expected, s.Axis(k)):
		case k == 0 && s.Dims > 1:
			orientation = shapeTurned
		default:
			return shapeSkewed
		}
	}
	return orientation
}

// implyAxis sets into to axis k of a shape that is upright or turned.
func implyAxis(into []float64, k int, s shape.Shape, frame *space.Frame, flags byte) {
	switch turned := flags&shapeTurned != 0; {
	case turned && k == 0:
		copy(into, s.Axis(0))
	case turned && k == 1:
		frame.Turn(into, s.Axis(0))
	default:
		frame.Axis(into, k)
	}
}

// ReadShapes reads what AppendShape wrote into a list that is as long.
func ReadShapes(data []byte, in space.Tag, into shape.List) {
	c := cursor{rest: data}
	for i := range into.Len() {
		c.shape(in, into.At(i))
	}
}

func (c *cursor) shape(in space.Tag, s shape.Shape) {
	flags := c.byte()
	s.SetWeight(1)
	s.SetProfile(shape.Profile(flags & shapeUniform))
	clear(s.Sizes())
	weight, center, sizes, axes := storedFields(flags, in, s)
	c.words(weight)
	c.words(center)
	c.words(sizes)
	c.words(axes)
	if flags&^knownShapes != 0 || flags&shapeTurned != 0 && s.Dims == 1 || !(s.Weight() > 0) ||
		record.CheckSizes("size", s.Sizes()...) != nil {
		c.broken = true
	}
	if flags&shapeSkewed != 0 || c.broken {
		return
	}
	if in.Curved() || flags&shapeTurned != 0 {
		frame := in.Frame(center)
		for k := range s.Dims {
			implyAxis(s.Axis(k), k, s, &frame, flags)
		}
	} else {
		s.SetUpright()
	}
	for k := 1; flags&shapeRound != 0 && k < in.Dims(); k++ {
		s.Sizes()[k] = sizes[0]
	}
}
