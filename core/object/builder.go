package object

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/kernel"
	"example.com/nearish/core/moments"
	"example.com/nearish/core/parts"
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
	summary     *summary
}

// A summary is what a Builder no longer holds as samples.
type summary struct {
	*parts.Summary
	low, high []float64
}

// Add adds a sample. One of weight 0 is left out.
func (b *Builder) Add(weight float64, coords ...float64) error {
	if err := errors.Join(checkCoords(coords), checkWeight(weight)); err != nil {
		return err
	}
	if err := b.enter(header{axes: uint8(len(coords))}); err != nil || weight == 0 {
		return err
	}
	b.count++
	return b.addSample(weight, coords)
}

// Pool adds everything in an object, with its own weights multiplied by weight.
func (b *Builder) Pool(o Object, weight float64) error {
	if err := checkWeight(weight); err != nil {
		return err
	}
	if err := b.enter(*o.header()); err != nil {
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
		return errors.New("the object is a summary, whose samples are gone; build it with its samples kept")
	}
	b.count += o.Count()
	if o.Kind() == Samples {
		return b.poolSamples(o, weight)
	}
	low, high := o.Box()
	blocks := o.Blocks(nil)
	b.summarise(blocks[0].Origin).cover(low, high).AddBlocks(o.Moments(), whole, blocks)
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

func checkWeight(weight float64) error {
	if !(0 <= weight && weight <= MaxMagnitude) {
		return fmt.Errorf("weight is %v; want a number from 0 to %g", weight, MaxMagnitude)
	}
	return nil
}

// enter checks that what is being added shares the space of what came before.
func (b *Builder) enter(h header) error {
	if b.axes == 0 {
		b.axes = h.axes
	}
	return Space{Axes: int(b.axes)}.Check(Space{Axes: int(h.axes)})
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
		if summaryWords(len(coords))+len(b.coords)+len(b.weights) > MaxBytes/wordBytes {
			return fmt.Errorf("too many samples to keep: an object may take %d bytes", MaxBytes)
		}
	case b.summary == nil && b.mergeRepeats():
	default:
		b.summarisePending().AddSamples(b.coords, b.pendingWeights())
		b.coords, b.weights = b.coords[:0], nil
	}
	return nil
}

// batchSize is how many samples are summarised at a time. It is above the number
// that fit in the room of the parts.
func batchSize(axes int) int { return max(512, 16*axes) }

// mostParts is what the default's accuracy calls for: a volume needs more parts than an area.
func (b *Builder) mostParts() int {
	if b.axes <= 2 {
		return kernel.Lanes
	}
	return 2 * kernel.Lanes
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
	weights, room := b.pendingWeights(), partsWords(axes, b.mostParts())
	if len(b.coords)+len(b.weights) <= room {
		return true
	}
	var firsts []int // where each distinct sample starts in coords
	var totals []float64
	for i, weight := range weights {
		sample := b.coords[i*axes:][:axes]
		at := slices.IndexFunc(firsts, func(first int) bool {
			return b.coords[first] == sample[0] && slices.Equal(b.coords[first:][:axes], sample)
		})
		if at >= 0 {
			totals[at] += weight
		} else if firsts, totals = append(firsts, i*axes), append(totals, weight); len(firsts)*(axes+1) > room {
			return false
		}
	}
	for i, first := range firsts {
		copy(b.coords[i*axes:], b.coords[first:][:axes])
	}
	b.coords, b.weights = b.coords[:len(firsts)*axes], totals
	return true
}

// summarise returns the summary, and starts one at origin if there is none.
func (b *Builder) summarise(origin []float64) *summary {
	if b.summary == nil {
		b.summary = &summary{
			Summary: parts.NewSummary(origin, b.mostParts()),
			low:     slices.Repeat([]float64{math.Inf(1)}, len(origin)),
			high:    slices.Repeat([]float64{math.Inf(-1)}, len(origin)),
		}
	}
	return b.summary
}

// summarisePending returns the summary, with its box around the pending samples.
func (b *Builder) summarisePending() *summary {
	axes := int(b.axes)
	if b.summary == nil {
		origin := make([]float64, axes)
		for k := range origin {
			origin[k] = parts.Middle(b.coords[k:], axes)
		}
		b.summarise(origin)
	}
	for sample := range slices.Chunk(b.coords, axes) {
		b.summary.cover(sample, sample)
	}
	return b.summary
}

func (s *summary) cover(low, high []float64) *summary {
	for k := range s.low {
		if low[k] < s.low[k] {
			s.low[k] = low[k]
		}
		if high[k] > s.high[k] {
			s.high[k] = high[k]
		}
	}
	return s
}

// Object returns the pooled object, or the zero Object if nothing had any
// weight, and empties the Builder.
func (b *Builder) Object() Object {
	defer func() { *b = Builder{KeepSamples: b.KeepSamples} }()
	if len(b.coords) == 0 && b.summary == nil {
		return Object{}
	}
	h := header{axes: b.axes, flags: b.flags, count: b.count}
	if b.summary == nil && (b.KeepSamples || b.mergeRepeats()) {
		return h.samples(b.coords, b.pendingWeights())
	}
	whole, origin, pieces := b.summarisePending().Finish(b.coords, b.pendingWeights())
	return h.parts(whole, b.summary.low, b.summary.high, origin, pieces)
}

// parts returns an object made of pieces, whose means are measured from origin
// and whose weights add up to 1. It overwrites the pieces.
func (h header) parts(whole moments.Moments, low, high, origin []float64, pieces moments.List) Object {
	h.kind, h.items = Parts, uint32(pieces.Len())
	o := h.allocate()
	o.setSummary(whole, low, high)
	o.body()[0] = kernel.UnitOf(pieces)
	copy(o.body()[1:], origin)
	var room [2]kernel.Block
	kernel.Pack(o.Blocks(room[:0]), pieces)
	return o.seal()
}

func (o Object) setSummary(whole moments.Moments, low, high []float64) {
	copy(o.Moments().Values, whole.Values)
	ownLow, ownHigh := o.Box()
	copy(ownLow, low)
	copy(ownHigh, high)
}
