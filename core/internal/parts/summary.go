// Package parts summarises a cloud of any size as a few parts, each with its own
// moments. One stray sample dominates the moments of a whole cloud; among parts
// it spoils only its own.
package parts

import (
	"math"
	"slices"
	"sync"

	"example.com/nearish/core/internal/moments"
)

// While more may be added, a Summary keeps finer parts than it will end with.
const (
	finer   = 3  // times as many, after regrouping
	crowded = 12 // times as many, before it must regroup
)

// A Summary holds the parts of everything added to it, in bounded memory.
type Summary struct {
	// Overlapping says that pieces of shapes went in. They overlap, and so need more parts.
	Overlapping bool

	dims int // that users see

	origin []float64 // of every mean below, so that large offsets cost no digits
	parts  moments.List
	total  moments.Moments
}

// NewSummary returns an empty summary of things that lie near origin, and
// spread in dims dimensions.
func NewSummary(origin []float64, dims int) *Summary {
	axes := len(origin)
	return &Summary{dims: dims, origin: slices.Clone(origin), parts: moments.List{Dims: axes}, total: moments.New(axes)}
}

// Usual is how many parts the accuracy between two clouds usually calls for. A volume
// needs more than an area.
func Usual(dims int, overlapping bool) int {
	switch {
	case dims <= 2 && !overlapping:
		return 16
	case dims <= 2 || dims > ManyDims || !overlapping:
		return 32
	}
	return 128
}

// ManyDims is the number of dimensions beyond which more parts are little better than few.
const ManyDims = 8

// spareShells is how many shells of strays may come on top of that, so that they do not
// starve the core. It is what there is room for beside the grains: none on a surface,
// where a part has three axes. A volume has enough parts anyway.
func (s *Summary) spareShells() int {
	switch len(s.origin) {
	case 1:
		return 16
	case 2:
		return 6
	}
	return 0
}

// wanted is how many parts suit what has been added, or else a first batch of samples. The
// distance between two pieces of a hollow cloud has less of a tail than a gamma does. From
// four dimensions it takes small pieces to hide that.
func (s *Summary) wanted(coords, weights []float64) int {
	const probes, hollowBelow = 256, 0.15 // of a Gaussian's κ, which is 2 tr Σ²
	usual := Usual(s.dims, s.Overlapping)
	if s.dims < 4 || s.dims > ManyDims || s.Overlapping {
		return usual
	}
	seen := s.total
	if seen.Weight() == 0 {
		which := make([]int32, min(len(weights), probes))
		for i := range which {
			which[i] = int32(i * len(weights) / len(which))
		}
		seen = moments.New(s.dims)
		seen.SetSamples(coords, weights, which, s.origin)
	}
	if seen.Kurt() >= hollowBelow*2*seen.SquaredNorm() {
		return usual
	}
	return usual << min(s.dims-3, 2)
}

// append adds a copy of m, whose mean is measured from origin, and returns it.
func (s *Summary) append(m moments.Moments, origin []float64, weight float64) moments.Moments {
	s.parts.Values = append(s.parts.Values, m.Values...)
	added := s.parts.At(s.parts.Len() - 1)
	for k := range origin {
		added.Mean()[k] += origin[k] - s.origin[k]
	}
	added.SetWeight(weight)
	return added
}

// Clone returns the same summary in memory of its own.
func (s *Summary) Clone() *Summary {
	twin := *s
	twin.origin = slices.Clone(s.origin)
	twin.parts.Values, twin.total.Values = slices.Clone(s.parts.Values), slices.Clone(s.total.Values)
	return &twin
}

// Weight is that of all that has been added.
func (s *Summary) Weight() float64 { return s.total.Weight() }

// Origin is where the summary measures from.
func (s *Summary) Origin() []float64 { return s.origin }

// AddWhole adds exact moments, with another weight, to those of everything. Its pieces must
// follow in a batch.
func (s *Summary) AddWhole(whole moments.Moments, origin []float64, weight float64) {
	s.total.Merge(s.append(whole, origin, weight))
	s.parts.Values = s.parts.Values[:len(s.parts.Values)-len(whole.Values)]
}

// AddParts adds something that is already in parts, whose weights add up to 1.
// whole is its exact moments, and weight replaces its own. Each has an origin
// that its means are measured from.
func (s *Summary) AddParts(
	whole moments.Moments, wholeOrigin []float64, weight float64, parts moments.List, partsOrigin []float64,
) {
	s.AddWhole(whole, wholeOrigin, weight)
	for i := range parts.Len() {
		s.append(parts.At(i), partsOrigin, weight*parts.At(i).Weight())
	}
	if s.parts.Len() > crowded*Usual(s.dims, s.Overlapping) {
		s.regroup(&moments.Batch{}, finer)
	}
}

// AddBatch adds a batch, whose pieces are measured from Origin. Larger ones give better parts.
func (s *Summary) AddBatch(batch *moments.Batch) { s.regroup(batch, finer) }

// Finish adds the last batch. It returns the exact moments of everything
// and its parts, which are measured from origin and whose weights add up to 1.
// The summary cannot be used afterwards.
func (s *Summary) Finish(batch *moments.Batch) (whole moments.Moments, origin []float64, parts moments.List) {
	s.regroup(batch, 1)

	// Single precision is finest near the origin, so that goes where the weight is.
	heaviest := s.parts.At(0)
	for i := range s.parts.Len() {
		if part := s.parts.At(i); part.Weight() > heaviest.Weight() {
			heaviest = part
		}
	}
	var moved [moments.MaxDims]float64
	for k, old := range s.origin {
		s.total.Mean()[k] += old
		s.origin[k] += heaviest.Mean()[k]
		moved[k] = s.origin[k] - old
	}
	for i := range s.parts.Len() {
		part := s.parts.At(i)
		part.SetWeight(part.Weight() / s.total.Weight())
		for k := range s.origin {
			part.Mean()[k] -= moved[k]
		}
	}
	return s.total, s.origin, s.parts
}

type workspace struct {
	splitter
	merged  moments.List
	samples []int32
	pieces  []float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// regroup turns the present parts and a batch into times as many parts as are wanted.
func (s *Summary) regroup(batch *moments.Batch, times int) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	coords, weights := batch.Coords, batch.Weights
	w.pieces = append(append(w.pieces[:0], s.parts.Values...), batch.Pieces.Values...)
	pieces := moments.List{Dims: s.parts.Dims, Values: w.pieces}
	s.lay(&w.splitter, coords, weights, pieces)
	groups := w.split(times*s.wanted(coords, weights), s.spareShells())

	w.merged.Reset(s.total.Dims, len(groups)+1)
	ofSamples := w.merged.At(len(groups))
	for i, g := range groups {
		merged := w.merged.At(i)
		samples := w.mergePieces(merged, pieces, w.Order[g.From:g.To], len(weights))
		if len(samples) > 0 {
			ofSamples.SetSamples(coords, weights, samples, s.origin)
			merged.Merge(ofSamples)
			s.total.Merge(ofSamples)
		}
	}
	s.parts.Values = append(s.parts.Values[:0], w.merged.Values[:len(groups)*len(ofSamples.Values)]...)
	batch.ByPart = batch.ByPart[:0]
	if len(pieces.Values) == 0 {
		w.noteParts(batch)
	}
}

// mergePieces merges the pieces among some items, and returns the rest. Items are numbered with the samples first.
func (w *workspace) mergePieces(into moments.Moments, pieces moments.List, items []int32, samples int) []int32 {
	if len(pieces.Values) == 0 {
		return items
	}
	w.samples = w.samples[:0]
	for _, item := range items {
		if piece := int(item) - samples; piece >= 0 {
			into.Merge(pieces.At(piece))
		} else {
			w.samples = append(w.samples, item)
		}
	}
	return w.samples
}

func (w *workspace) noteParts(batch *moments.Batch) {
	batch.ByPart = append(batch.ByPart, w.Order...)
	batch.PartEnds = batch.PartEnds[:0]
	for _, g := range w.groups {
		batch.PartEnds = append(batch.PartEnds, g.To)
	}
	slices.Sort(batch.PartEnds)
}

// lay gives the splitter the samples and then the parts. A part's spread is one
// more axis: a wide shell of strays does not belong with the core at its centre.
func (s *Summary) lay(into *splitter, coords, weights []float64, pieces moments.List) {
	dims, samples, parts := s.total.Dims, len(weights), pieces.Len()
	into.Reset(dims+min(parts, 1), 1, samples+parts)
	spreads, shares := into.Column(dims), into.Weights()
	clear(spreads)
	copy(shares, weights)
	for i := range parts {
		part := pieces.At(i)
		spreads[samples+i], shares[samples+i] = math.Sqrt(part.Trace()), part.Weight()
	}
	for k, origin := range s.origin {
		column := into.Column(k)
		for i := range samples {
			column[i] = coords[i*dims+k] - origin
		}
		for i := range parts {
			column[samples+i] = pieces.At(i).Mean()[k]
		}
	}
	into.Normalize(dims)
}
