package region

import "math"

// A flaw keeps rings from bounding an area.
type flaw int

const (
	noFlaw flaw = iota
	edgesCross
	edgesCoincide
	wrongCover // some place is covered twice, or is in more holes than outer rings
)

// findFlaw returns a flaw of the polygons taken together, and its place.
//
// It tests only edges that become neighbours on a sweeping line (Shamos and Hoey, "Geometric intersection
// problems", 1976). The libraries compare rings in pairs, which is too slow for a coastline with its
// lakes, and do not say where a ring crosses itself.
func findFlaw(polygons ...[][]Point) (flaw, Point) {
	oneRing := len(polygons) == 1 && len(polygons[0]) == 1
	found, place := noFlaw, Point{}
	for stop := range sweep(sweptEdges(polygons)) {
		if at, crosses := stop.crossing(); crosses {
			return edgesCross, at
		}
		here := stop.flaw()
		if here == edgesCoincide {
			return here, stop.at
		}
		if found == noFlaw { // a crossing further on would be the cause of a wrong cover
			found, place = here, stop.at
		}
		if oneRing && found == wrongCover && stop.arriving+len(stop.leaving) > 2 {
			return edgesCross, stop.at
		}
	}
	return found, place
}

// crossing tests the edges that have just become neighbours.
func (s *sweepStop) crossing() (Point, bool) {
	if len(s.leaving) == 0 {
		return s.below.crossing(s.above)
	}
	if at, crosses := s.below.crossing(s.leaving[0]); crosses {
		return at, true
	}
	return s.above.crossing(s.leaving[len(s.leaving)-1])
}

func (s *sweepStop) flaw() flaw {
	found := noFlaw
	for i, e := range s.leaving {
		coincides := i+1 < len(s.leaving) && sideOf(s.at, e.to, s.leaving[i+1].to) == 0
		switch {
		case coincides && (e.ring != s.leaving[i+1].ring || !e.onRimOfMap()):
			return edgesCoincide
		case !coincides && e.cover != 0 && e.cover != 1:
			found = wrongCover
		}
	}
	return found
}

// onRimOfMap reports whether e lies along ±180° or a pole, where rings of world maps run out and back.
func (e *sweptEdge) onRimOfMap() bool {
	return e.from[0] == e.to[0] && math.Abs(e.to[0]) == 180 || e.from[1] == e.to[1] && math.Abs(e.to[1]) == 90
}
