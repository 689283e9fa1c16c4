package inside

import (
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/space"
)

// A Screen rules out the nodes of a tree of centres. It is immutable and safe to share.
type Screen struct {
	question
	open  bool // whether every object qualifies
	stray bound.Stray
}

// Screen returns that for a probability of at least p, among objects of one space. It fails if Prob would.
func (r *Region) Screen(in space.Space, margin, p float64) (*Screen, error) {
	s := &Screen{open: !(p > 0)}
	if err := s.set(r, in, margin); err != nil {
		return nil, err
	}
	s.stray = s.strayOf(p)
	return s, nil
}

// Excludes reports whether Prob is surely below p for every object that has its centre in a box and
// is within an extent. Those must be of the objects as they are, with any heights.
func (s *Screen) Excludes(low, high []float64, extent *bound.Extent) bool {
	const spare = 1 + 1e-6 // so that rounding cannot make this bolder than Meter.hold
	var p patch
	distance := s.cover(&p, low, high, spare*s.stray.Of(extent))
	return !s.open && distance <= endless && s.side(&p, distance+spare*s.margin) == outside
}

func (q *question) strayOf(prob float64) bound.Stray {
	if q.tag.Curved() {
		return bound.NewStray(prob, 3)
	}
	return bound.NewStray(prob, 2)
}
