package record

import (
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// Heights gathers the mean and the variance of the heights of things in a curved space.
// They do not follow from the moments, as the surface bends away under a large object.
// The zero Heights is ready to use.
type Heights struct{ values [5]float64 }

func (h *Heights) moments() moments.Moments { return moments.Moments{Dims: 1, Values: h.values[:]} }

// Add adds something by the mean and the variance of its own heights.
func (h *Heights) Add(weight, mean, variance float64) {
	added := Heights{[5]float64{weight, mean, variance}}
	h.moments().Merge(added.moments())
}

// AddSamples adds samples, whose coordinates lie one after another.
func (h *Heights) AddSamples(in space.Tag, coords, weights []float64) {
	for i, weight := range weights {
		h.Add(weight, in.Frame(coords[i*int(in.Axes):]).Height, 0)
	}
}

// AddShapes adds shapes.
func (h *Heights) AddShapes(in space.Tag, list shape.List) {
	for i := range list.Len() {
		s, variance := list.At(i), 0.0
		frame := in.Frame(s.Center())
		for k := range s.Dims {
			rise := frame.Rise(s.Axis(k))
			variance += s.Variance(k) * rise * rise
		}
		h.Add(s.Weight(), frame.Height, variance)
	}
}

func (h *Heights) store(r Record) {
	r.Extras()[0], r.Extras()[1] = h.moments().Mean()[0], h.moments().Trace()
}
