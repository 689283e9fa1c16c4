package law

import "example.com/nearish/core/internal/record"

// A selfDistance is the mean distance between two independent copies of an object.
type selfDistance struct {
	of   record.Record
	mean float64
}

// selves remembers those of the latest two objects, because a query often compares one with many.
type selves struct {
	pair   Distribution
	recent [2]selfDistance
}

// Energy is 2E‖A − B‖ − E‖A − A′‖ − E‖B − B′‖.
func (d *Distribution) Energy() float64 {
	if d.a.Equal(d.b) {
		return 0
	}
	if d.selves == nil {
		d.selves = new(selves)
	}
	s := d.selves
	s.pair.Context = d.Context
	return max(0, 2*s.meanBetween(d.a, d.b)-(s.meanWithin(d.a, 0)+s.meanWithin(d.b, 1)))
}

func (s *selves) meanBetween(a, b record.Record) float64 {
	_ = s.pair.Set(a, b) // they have met
	return s.pair.Expected()
}

// meanWithin leaves the answer in one place of recent.
func (s *selves) meanWithin(r record.Record, place int) float64 {
	const largestKept = 1 << 20 // bytes
	if known := &s.recent[place]; !known.of.IsZero() && known.of.Equal(r) {
		return known.mean
	}
	mean := s.meanBetween(r, r)
	if !s.pair.cancelled() && r.Size() <= largestKept {
		s.recent[place] = selfDistance{r.Clone(), mean}
	}
	return mean
}
