package object

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// A Builder pools samples and objects into one object. Unless it keeps samples,
// it takes bounded memory however much is added. The zero Builder is ready to use.
type Builder struct {
	// KeepSamples keeps every sample, for exact answers, instead of parts.
	KeepSamples bool

	axes, flags uint8
	count       int64
	coords      []float64 // of the samples not yet summarised, one after another
	weights     []float64 // nil while every weight is 1
	shapes      []float64 // not yet summarised
	summary     *summary
}

func (b *Builder) header() header { return header{axes: b.axes, flags: b.flags, count: b.count} }

// Add adds a sample. One of weight 0 is left out.
func (b *Builder) Add(weight float64, coords ...float64) error {
	if err := checkCoords(coords); err != nil {
		return err
	}
	return b.add(&header{axes: uint8(len(coords))}, weight, coords)
}

// AddEach adds samples of weight 1 to several builders, sooner than Add would.
// Sample i starts at coords[i*dims] and belongs to builders[owners[i]].
func AddEach(builders []Builder, owners []uint8, coords []float64, dims int) error {
	limit := (batchSize(dims) - 1) * dims
	for i, owner := range owners {
		b, sample := &builders[owner], coords[i*dims:][:dims]
		n := len(b.coords)
		easy := int(b.axes) == dims && b.flags == 0 && b.weights == nil && n < limit && n+dims <= cap(b.coords)
		for k := 0; k < dims && easy; k++ {
			b.coords[:n+dims][n+k], easy = sample[k], math.Abs(sample[k]) <= MaxMagnitude
		}
		if easy {
			b.coords, b.count = b.coords[:n+dims], b.count+1
		} else if err := b.Add(1, sample...); err != nil {
			return err
		}
	}
	return nil
}

// AddGeo adds a sample on Earth, as Geo describes it.
func (b *Builder) AddGeo(weight, lat, lon float64, height ...float64) error {
	h, place, err := locate(lat, lon, height)
	if err != nil {
		return err
	}
	return b.add(&h, weight, place[:])
}

func (b *Builder) add(h *header, weight float64, coords []float64) error {
	if err := b.enter(h, weight); err != nil || weight == 0 {
		return err
	}
	b.count++
	return b.addSample(weight, coords)
}

// Pool adds everything in an object, with its own weights multiplied by weight.
func (b *Builder) Pool(o Object, weight float64) error {
	if err := b.enter(o.header(), weight); err != nil {
		return err
	}
	whole := weight * o.Moments().Weight()
	if whole == 0 {
		return nil
	}
	if whole > MaxMagnitude*MaxMagnitude || o.Count() > math.MaxInt64-b.count {
		return errors.New("the pooled weight or count is too large")
	}
	if o.Kind() == Parts && b.KeepSamples {
		return errSamplesGone
	}
	b.count += o.Count()
	switch o.Kind() {
	case Samples:
		return b.poolSamples(o, weight)
	case Shapes:
		return b.poolShapes(o, weight)
	}
	b.summariseParts(o, whole)
	return nil
}

var errSamplesGone = errors.New("the object is a summary, whose samples are gone; build it with its samples kept")

func (b *Builder) poolShapes(o Object, weight float64) error {
	added := shape.List{Dims: o.axes(), Values: slices.Clone(o.body())}
	for i := range added.Len() {
		if s := added.At(i); weight*s.Weight() > 0 {
			s.SetWeight(weight * s.Weight())
			b.shapes = append(b.shapes, s.Values...)
		}
	}
	if b.KeepSamples {
		return b.checkSize()
	}
	if b.summary != nil || len(b.shapes) > b.room() {
		b.summariseShapes()
	}
	return nil
}

func (b *Builder) poolSamples(o Object, weight float64) error {
	var buffer [moments.MaxDims]float64
	coords := buffer[:b.axes]
	for i := range o.Len() {
		o.Sample(i, coords)
		if share := weight * o.SampleWeight(i); share > 0 {
			if err := b.addSample(share, coords); err != nil {
				return err
			}
		}
	}
	return nil
}

// enter checks what is being added: its weight, and that it shares the space of what came before.
func (b *Builder) enter(h *header, weight float64) error {
	if !(0 <= weight && weight <= MaxMagnitude) {
		return fmt.Errorf("weight is %v; want a number from 0 to %g", weight, MaxMagnitude)
	}
	if own := (Space{int(b.axes), b.flags&flagGeographic != 0}); b.axes != 0 && own != h.space() {
		return own.Check(h.space())
	}
	b.axes, b.flags = h.axes, b.flags|h.flags&(spaceFlags|flagShapes)
	return nil
}

func (b *Builder) addSample(weight float64, coords []float64) error {
	if weight != 1 && b.weights == nil {
		b.weights = append([]float64{}, b.pendingWeights()...)
	}
	if b.weights != nil {
		b.weights = append(b.weights, weight)
	}
	b.coords = append(b.coords, coords...)
	switch {
	case len(b.coords) < batchSize(len(coords))*len(coords):
	case b.KeepSamples:
		return b.checkSize()
	case b.summary == nil && b.mergeRepeats():
	default:
		b.summarisePending().AddSamples(b.coords, b.pendingWeights())
		b.coords, b.weights = b.coords[:0], nil
	}
	return nil
}

func (b *Builder) wordsAsShapes() int {
	return len(b.shapes) + len(b.coords)/int(b.axes)*shape.Len(int(b.axes))
}

func (b *Builder) checkSize() error {
	words := len(b.coords) + len(b.weights)
	if len(b.shapes) > 0 {
		words = b.wordsAsShapes()
	}
	if summaryWords(int(b.axes))+words > MaxBytes/wordBytes {
		return fmt.Errorf("too many samples to keep: an object may take %d bytes", MaxBytes)
	}
	return nil
}

// room is how many words the parts would take.
func (b *Builder) room() int { return partsWords(int(b.axes), b.mostParts()) }

// batchSize is how many samples are summarised at a time. It is above the number
// that fit in the room of the parts.
func batchSize(axes int) int { return max(512, 32*axes) }

// mostParts is what the default's accuracy calls for. A volume needs more parts
// than an area, and overlapping shapes need more than samples do.
func (b *Builder) mostParts() int {
	h, parts := b.header(), kernel.Lanes
	if h.dims() > 2 {
		parts *= 2
	}
	if b.flags&flagShapes != 0 {
		parts *= 4
	}
	return parts
}

func (b *Builder) pendingWeights() []float64 {
	if b.weights != nil {
		return b.weights
	}
	return ones(len(b.coords) / int(b.axes))
}

// mergeRepeats reports whether the distinct pending samples take no more room
// than parts would, and if so leaves one of each.
func (b *Builder) mergeRepeats() bool {
	axes := int(b.axes)
	weights, room := b.pendingWeights(), b.room()
	if len(b.coords)+len(b.weights) <= room {
		return true
	}
	if hasManyLeads(b.coords, axes, room/(axes+1)) {
		return false
	}
	// Where each distinct sample starts in coords, its first coordinate, and its weight.
	firsts, leads, totals := make([]int, 0, 64), make([]float64, 0, 64), make([]float64, 0, 64)
samples:
	for i, weight := range weights {
		sample := b.coords[i*axes:][:axes]
		for at, lead := range leads {
			if lead == sample[0] && slices.Equal(b.coords[firsts[at]:][:axes], sample) {
				totals[at] += weight
				continue samples
			}
		}
		if firsts, leads, totals = append(firsts, i*axes), append(leads, sample[0]), append(totals, weight); len(firsts)*(axes+1) > room {
			return false
		}
	}
	for i, first := range firsts {
		copy(b.coords[i*axes:], b.coords[first:][:axes])
	}
	b.coords, b.weights = b.coords[:len(firsts)*axes], slices.Clone(totals)
	return true
}

// Object returns the pooled object, or the zero Object if nothing had any
// weight, and empties the Builder.
func (b *Builder) Object() Object {
	defer func() { *b = Builder{KeepSamples: b.KeepSamples, coords: b.coords[:0]} }()
	h := b.header()
	switch {
	case b.summary != nil:
	case len(b.coords) == 0 && len(b.shapes) == 0:
		return Object{}
	case len(b.shapes) == 0 && (b.KeepSamples || b.mergeRepeats()):
		return h.samples(b.coords, b.pendingWeights(), true)
	case len(b.shapes) > 0 && (b.KeepSamples || b.wordsAsShapes() <= b.room()):
		for i, weight := range b.pendingWeights() {
			point := shape.New(shape.Gaussian, b.coords[i*int(b.axes):][:b.axes])
			point.SetWeight(weight)
			b.shapes = append(b.shapes, point.Values...)
		}
		return h.shapes(shape.List{Dims: int(b.axes), Values: b.shapes})
	}
	b.summariseShapes()
	whole, origin, pieces := b.summarisePending().Finish(b.coords, b.pendingWeights())
	h.blur = b.summary.blur
	return h.parts(whole, b.summary.low, b.summary.high, origin, kernel.UnitOf(pieces), pieces)
}

// hasManyLeads is a quick way to see that more than limit samples are distinct: if
// their first coordinates hash to more than that many values.
func hasManyLeads(coords []float64, axes, limit int) bool {
	var seen [16]uint64
	for i := 0; i < len(coords) && limit >= 0; i += axes {
		hash := math.Float64bits(coords[i]+0) * 0x9e3779b97f4a7c15 >> 54 // −0 + 0 is 0
		limit -= int(^seen[hash/64] >> (hash % 64) & 1)
		seen[hash/64] |= 1 << (hash % 64)
	}
	return limit < 0
}
