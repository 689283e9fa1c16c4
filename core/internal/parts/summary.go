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
	crowded = 24 // times as many, before it must regroup
)

// A Summary holds the parts of everything added to it, in bounded memory.
type Summary struct {
	// Most is how many parts there may be at the end. It must be set before anything
	// is added, and may be raised later.
	Most int

	origin []float64 // of every mean below, so that large offsets cost no digits
	parts  moments.List
	total  moments.Moments
}

// NewSummary returns an empty summary of things that lie near origin.
func NewSummary(origin []float64) *Summary {
	dims := len(origin)
	return &Summary{origin: slices.Clone(origin), parts: moments.List{Dims: dims}, total: moments.New(dims)}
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

// Origin is where the summary measures from.
func (s *Summary) Origin() []float64 { return s.origin }

// AddParts adds something that is already in parts, whose weights add up to 1.
// whole is its exact moments, and weight replaces its own. Each has an origin
// that its means are measured from.
func (s *Summary) AddParts(
	whole moments.Moments, wholeOrigin []float64, weight float64, parts moments.List, partsOrigin []float64,
) {
	s.total.Merge(s.append(whole, wholeOrigin, weight))
	s.parts.Values = s.parts.Values[:len(s.parts.Values)-len(whole.Values)]
	for i := range parts.Len() {
		s.append(parts.At(i), partsOrigin, weight*parts.At(i).Weight())
	}
	if s.parts.Len() > crowded*s.Most {
		s.regroup(nil, nil, finer*s.Most)
	}
}

// AddSamples adds a batch of samples, whose coordinates lie one after another.
// Larger batches give better parts.
func (s *Summary) AddSamples(coords, weights []float64) { s.regroup(coords, weights, finer*s.Most) }

// Finish adds the last samples, if any. It returns the exact moments of everything
// and its parts, which are measured from origin and whose weights add up to 1.
// The summary cannot be used afterwards.
func (s *Summary) Finish(coords, weights []float64) (whole moments.Moments, origin []float64, parts moments.List) {
	s.regroup(coords, weights, s.Most)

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
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// regroup turns the present parts and some new samples into at most most parts.
func (s *Summary) regroup(coords, weights []float64, most int) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	s.lay(&w.splitter, coords, weights)
	groups := w.split(most)

	w.merged.Reset(s.total.Dims, len(groups)+1)
	batch := w.merged.At(len(groups))
	for i, g := range groups {
		merged := w.merged.At(i)
		w.samples = w.samples[:0]
		for _, item := range w.order[g.from:g.to] {
			if old := int(item) - len(weights); old >= 0 {
				merged.Merge(s.parts.At(old))
			} else {
				w.samples = append(w.samples, item)
			}
		}
		if len(w.samples) > 0 {
			batch.SetSamples(coords, weights, w.samples, s.origin)
			merged.Merge(batch)
			s.total.Merge(batch)
		}
	}
	s.parts.Values = append(s.parts.Values[:0], w.merged.Values[:len(groups)*len(batch.Values)]...)
}

// lay gives the splitter the samples and then the parts. A part's spread is one
// more axis: a wide shell of strays does not belong with the core at its centre.
func (s *Summary) lay(into *splitter, coords, weights []float64) {
	dims, samples, parts := s.total.Dims, len(weights), s.parts.Len()
	into.reset(dims+min(parts, 1), samples+parts)
	spreads, shares := into.column(dims), into.weights()
	clear(spreads)
	copy(shares, weights)
	for i := range parts {
		part := s.parts.At(i)
		spreads[samples+i], shares[samples+i] = math.Sqrt(part.Trace()), part.Weight()
	}
	for k, origin := range s.origin {
		column := into.column(k)
		for i := range samples {
			column[i] = coords[i*dims+k] - origin
		}
		for i := range parts {
			column[samples+i] = s.parts.At(i).Mean()[k]
		}
		middle := Middle(column, 1)
		for i := range column {
			column[i] -= middle
		}
	}
}

// Middle is one of every stride-th value, near their median. Strays do not move it.
func Middle(values []float64, stride int) float64 {
	var room [11]float64
	n := (len(values) + stride - 1) / stride
	probes := room[:min(n, len(room))]
	for i := range probes {
		probes[i] = values[(2*i+1)*n/(2*len(probes))*stride]
	}
	// Counting has no branches to mispredict, as a sort has.
	for _, x := range probes {
		below, notAbove := 0, 0
		for _, other := range probes {
			below, notAbove = below+count(other < x), notAbove+count(other <= x)
		}
		if below <= len(probes)/2 && len(probes)/2 < notAbove {
			return x
		}
	}
	return probes[0]
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
