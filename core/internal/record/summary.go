package record

import (
	"errors"
	"math"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// The body of a summary has:
//
//	a unit and an origin
//	the data of each block of its parts
//	its grain.Detail, if it has one
//	if it has heights, the whole record of the same cloud on the level
type summary struct{}

// A Summary is what an object of kind Parts is made from.
type Summary struct {
	Whole     moments.Moments
	Low, High []float64
	// The parts' weights add up to 1, and their means are measured from Origin.
	Parts  moments.List
	Origin []float64
	Unit   float64
	Detail []byte

	// For an object with heights.
	Heights Heights
	Level   Record
}

// OfParts returns the object of a summary, whose parts it overwrites.
func OfParts(in space.Space, h Header, s *Summary) Record {
	h.Kind, h.Items = Parts, uint32(s.Parts.Len())
	h.DetailBytes, h.LevelWords = uint32(len(s.Detail)), uint32(len(s.Level.words))
	r := NewIn(in, h)
	copy(r.Moments().Values, s.Whole.Values)
	low, high := r.Box()
	copy(low, s.Low)
	copy(high, s.High)
	r.Body()[0] = s.Unit
	copy(r.Body()[1:], s.Origin)
	var room [2]block.Block
	block.Pack(r.Blocks(room[:0]), s.Parts)
	r.Header().Grades = r.findGrades()
	r.SetDetail(s.Detail)
	if in.Heights {
		s.Heights.store(r)
		r.SetLevel(s.Level)
	}
	return r
}

// PartsWords is the size of the unit, the origin and the blocks.
func PartsWords(axes, parts int) int { return 1 + axes + block.Count(parts)*block.Len(axes)/2 }

// Unit is that of the blocks.
func (r Record) Unit() float64 { return r.words[headerWords+StatisticsWords(r.Axes())] }

// Blocks appends the blocks of an object of kind Parts.
func (r Record) Blocks(blocks []block.Block) []block.Block {
	axes, body := r.Axes(), r.Body()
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

func (r Record) afterParts() []float64 { return r.Body()[PartsWords(r.Axes(), r.Len()):] }

// Grades are variances that say how sharp a summary is, in its squared units.
type Grades struct {
	Fine, Coarse float32 // the lower and the upper quartile, by weight, of its parts' traces
	Soft         float32 // its softness; this and Fine are 0 if it is rough
}

// Ungraded stands in a header for grades that must be worked out when they are needed.
var Ungraded = Grades{-1, -1, -1}

// Grades returns those of a summary.
func (r Record) Grades() Grades {
	if grades := r.Header().Grades; grades.Fine >= 0 {
		return grades
	}
	return r.findGrades()
}

// IsRough reports whether much of a summary's weight is in parts with long tails. Such a
// part hides a nest, or some other detail that even another cloud could see.
func (r Record) IsRough() bool { return r.HasDetail() && r.Grades().Soft == 0 }

// Variance is one of a summary's grades in its own lengths.
func (r Record) Variance(grade float32) float64 {
	unit := r.Unit()
	return float64(grade) * unit * unit
}

func (r Record) findGrades() (found Grades) {
	// A part is tailed if its κ is several times a Gaussian's, which in a plane is its trace squared.
	const tailedAbove, roughAbove = 3, 0.25
	type part struct{ trace, weight float32 }
	var tailed float32 // weight
	var room [2 * block.Size]part
	parts, axes := room[:0], r.Axes()
	data := View[float32](r.Body()[1+axes:])
	for i := range r.Len() {
		values := data[i/block.Size*block.Len(axes)+i%block.Size:]
		p := part{weight: values[0]}
		for k := range axes {
			p.trace += values[(axes+moments.Triangle(k+1))*block.Size]
		}
		if kurt := values[(moments.Len(axes)-1)*block.Size]; kurt > tailedAbove*p.trace*p.trace {
			tailed += p.weight
		}
		// There are few, so each is put in its place as it comes.
		parts = append(parts, p)
		for at := i; at > 0 && parts[at-1].trace > p.trace; at-- {
			parts[at], parts[at-1] = parts[at-1], p
		}
	}
	var below, fineWeight float32
	for _, p := range parts {
		if below <= 0.25 {
			found.Fine, fineWeight = p.trace, p.weight
		}
		if below <= 0.75 {
			found.Coarse = p.trace
		}
		below += p.weight
	}
	if tailed > roughAbove && r.HasDetail() {
		return Grades{Coarse: found.Coarse}
	}
	// A share w of an even cloud has about w^(2/d) of its trace.
	share := max(float64(fineWeight), 1/float64(r.Len()))
	found.Soft = found.Fine * float32(math.Pow(share, -2/float64(r.Tag().Dims())))
	return found
}

// HasDetail reports whether the object is a summary with grains.
func (r Record) HasDetail() bool { return r.Header().DetailBytes > 0 }

// Detail returns a summary's detail, which may have no data.
func (r Record) Detail() grain.Detail {
	anchor := grain.Anchor{Tag: r.Tag(), Origin: r.Body()[1 : 1+r.Axes()], Unit: r.Unit()}
	return grain.Detail{Anchor: anchor, Data: View[byte](r.afterParts())[:r.Header().DetailBytes]}
}

// SetDetail copies in the data of the detail.
func (r Record) SetDetail(data []byte) {
	if len(data) > 0 {
		words := r.afterParts()
		words[(len(data)-1)/WordBytes] = 0 // so that equal objects have equal contents
		copy(View[byte](words), data)
	}
}

// Level returns a summary with heights as it is without them.
func (r Record) Level() Record {
	body := r.Body()
	return Record{body[len(body)-int(r.Header().LevelWords):]}
}

// SetLevel copies in what Level returns.
func (r Record) SetLevel(level Record) { copy(r.Level().words, level.words) }

func (summary) noun(*Header) string { return "cloud" }

func (summary) itemWords(axes, items int, _ bool) int { return PartsWords(axes, items) }

func (summary) pourInto(r Record, sink Sink, weight float64) error { return sink.AddSummary(r, weight) }

// Its third and fourth moments mix the axes, so no map of a summary would keep them exact.
func (summary) mapped(r Record, _ space.Space, _ space.Map) (Record, error) {
	if r.Tag().Heights {
		return r.Level(), nil
	}
	return Record{}, errors.New("one object is scaled and another is a summary in real units, " +
		"which cannot be scaled; build both on the same scales")
}

func (summary) softness(r Record) float64 { return r.Variance(r.Grades().Soft) }

func (summary) present(r Record, source *BlockSource) {
	source.blocks, source.cut = r.Blocks(source.blocks[:0]), source.cut[:0]
}

func (summary) sift(r Record, into *Sieve) {
	if r.IsRough() {
		detail := r.Detail()
		detail.Each(into.add)
		return
	}
	var room [2]block.Block
	piece, center, rest := into.piece, into.piece.Mean(), &into.Rest
	for _, b := range r.Blocks(room[:0]) {
		for i := range b.Parts {
			if trace := b.Trace(i); trace <= into.mesh {
				b.Center(i, center)
				into.add(float64(b.Data[i]), trace, center)
				continue
			}
			b.Unpack(i, piece)
			for k, origin := range b.Origin {
				center[k] += origin - rest.origin[k]
			}
			rest.cells.Values = append(rest.cells.Values, piece.Values...)
		}
	}
}

// A grain, or a part where there are none, is drawn as the Gaussian with its mean and covariance.
func (summary) members(r Record) members {
	detail := r.Detail()
	if !detail.Valid() {
		return membersOfShapes(r.PartGaussians())
	}
	likely, perDimension := len(detail.Data)/(r.Axes()+1), 1/float64(r.Tag().Dims())
	m := members{weights: make([]float64, 0, likely), balls: make([]float64, 0, likely*(1+r.Axes()))}
	detail.Each(func(weight, spread float64, center []float64) {
		m.weights = append(m.weights, weight)
		m.balls = append(append(m.balls, math.Sqrt(spread*perDimension)), center...)
	})
	return m
}

// PartGaussians returns the Gaussian with the mean and the covariance of each part of a summary.
func (r Record) PartGaussians() shape.List {
	list := shape.List{Dims: r.Axes()}
	pieces, origin := r.Parts()
	for i := range pieces.Len() {
		list.Values = append(list.Values, shape.GaussianLike(pieces.At(i), origin).Values...)
	}
	return list
}
