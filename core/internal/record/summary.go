package record

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// The body of a summary is a unit, an origin, and the data of each block of its parts.
type summary struct{}

// A Summary is what an object of kind Parts is made from.
type Summary struct {
	Whole     moments.Moments
	Low, High []float64
	// The parts' weights add up to 1, and their means are measured from Origin.
	Parts  moments.List
	Origin []float64
	Unit   float64
}

// OfParts returns the object of a summary, whose parts it overwrites.
func OfParts(h Header, s *Summary) Record {
	h.Kind, h.Items = Parts, uint32(s.Parts.Len())
	r := New(&h, Fresh)
	copy(r.Moments().Values, s.Whole.Values)
	low, high := r.Box()
	copy(low, s.Low)
	copy(high, s.High)
	r.body()[0] = s.Unit
	copy(r.body()[1:], s.Origin)
	var room [2]block.Block
	block.Pack(r.Blocks(room[:0]), s.Parts)
	return r
}

// Unit is that of the blocks.
func (r Record) Unit() float64 { return r.body()[0] }

// Blocks appends the blocks of an object of kind Parts.
func (r Record) Blocks(blocks []block.Block) []block.Block {
	axes, body := r.Axes(), r.body()
	return block.Append(blocks, body[1:1+axes], body[0], r.Len(), View[float32](body[1+axes:]))
}

// Parts returns a copy of the parts of an object of kind Parts. Their weights
// add up to 1, and their means are measured from origin.
func (r Record) Parts() (pieces moments.List, origin []float64) {
	pieces.Reset(r.Axes(), r.Len())
	blocks := r.Blocks(nil)
	for i := range r.Len() {
		blocks[i/block.Size].Unpack(i%block.Size, pieces.At(i))
	}
	return pieces, blocks[0].Origin
}

func (summary) noun(*Header) string { return "cloud" }

func (summary) bodyWords(axes, items int, _ bool) int {
	return 1 + axes + block.Count(items)*block.Len(axes)/2
}

func (summary) pourInto(r Record, sink Sink, weight float64) error {
	pieces, origin := r.Parts()
	sink.AddParts(r, weight*r.Moments().Weight(), pieces, origin)
	return nil
}

func (summary) present(r Record, source *BlockSource) {
	source.blocks, source.cut = r.Blocks(source.blocks[:0]), source.cut[:0]
}

// A part is drawn as the Gaussian with its mean and covariance.
func (summary) members(r Record) shape.List {
	list := shape.List{Dims: r.Axes()}
	pieces, origin := r.Parts()
	for i := range pieces.Len() {
		list.Values = append(list.Values, gaussianLike(pieces.At(i), origin).Values...)
	}
	return list
}

// gaussianLike factors the covariance as L D Lᵀ. The columns of L, which are not
// orthogonal, become the axes, and the roots of D the sizes. Unlike a library's
// Cholesky factor, this one accepts the singular covariance of a part with few samples.
func gaussianLike(part moments.Moments, origin []float64) shape.Shape {
	const singlePrecision = 1e-5
	s := shape.New(shape.Gaussian, origin)
	s.SetWeight(part.Weight())
	floats.Add(s.Center(), part.Mean())
	for k := range s.Dims {
		column := s.Axis(k)
		for i := k; i < s.Dims; i++ {
			column[i] = part.Cov()[moments.Triangle(i)+k]
			for j := range k {
				column[i] -= s.Sizes()[j] * s.Sizes()[j] * s.Axis(j)[i] * s.Axis(j)[k]
			}
		}
		if pivot := column[k]; pivot > singlePrecision*part.AxisVariance(k) {
			s.Sizes()[k] = math.Sqrt(pivot)
			floats.Scale(1/pivot, column)
		}
	}
	return s
}
