package inside

import (
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/planar"
	"example.com/nearish/core/internal/space"
)

// A Screen judges the nodes of a tree of centres. It is immutable and safe to share.
type Screen struct {
	question
	p       float64
	stray   bound.Stray
	escapes *bound.Stray // that of 1 − p; nil if a probability must be exactly 1 to pass unseen
}

// Screen returns that for a probability of at least p, among objects of one space. It fails if Prob would.
func (r *Region) Screen(in space.Space, margin, p float64, wantProb bool) (*Screen, error) {
	s := &Screen{p: p}
	if err := s.set(r, in, margin); err != nil {
		return nil, err
	}
	s.stray = s.strayOf(p)
	if p < 1 && !wantProb {
		s.escapes = new(s.strayOf(1 - p))
	}
	return s, nil
}

// Judge is for all objects that have their centre in a box and are within an extent. Those must be of the
// objects as they are, with any heights. Unless some may pass, Prob is surely below p. If all do, it is
// surely at least p, and it is 1 if it is wanted.
func (s *Screen) Judge(low, high []float64, extent *bound.Extent) (some, all bool) {
	const spare, wellSpare = 1 + 1e-6, 1.1 // so that rounding cannot make this bolder than Meter.Test
	var p patch
	stray := spare * s.stray.Of(extent)
	distance := s.cover(&p, low, high, stray)
	if distance > endless || s.p > 1 {
		return true, false
	}
	if found := s.side(&p, distance+spare*s.margin); found != within {
		return found == astride || !(s.p > 0), false
	}
	reach := wellSpare * extent.Whole(planar.Horizon)
	if s.escapes != nil {
		reach = min(reach, spare*s.escapes.Of(extent))
	}
	if reach <= stray {
		return true, true
	}
	distance = s.cover(&p, low, high, reach)
	return true, distance <= endless && s.side(&p, distance) == within
}

func (q *question) strayOf(prob float64) bound.Stray {
	if q.tag.Curved() {
		return bound.NewStray(prob, 3)
	}
	return bound.NewStray(prob, 2)
}
