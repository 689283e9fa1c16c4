package parts

import (
	"math"

	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/kernel"
)

// These were chosen for the least error on real clouds and on heavy-tailed,
// lobed, thin and stray-ridden ones.
const (
	// A group wider than this many cores gains no urgency by being wider still.
	widest = 6
	// A group is cut into shells once its squared distance from the middle has a
	// variance above this share of its squared mean.
	shellAbove  = 0.5
	remoteAbove = 20 // cores
	meansSteps  = 2
	// Each 2-means step moves the cut this much further toward the lighter side.
	tailBias = 1.3
)

// A splitter divides weighted items into a few groups whose distances from
// other objects are close to gamma-distributed. It keeps cutting the most urgent
// group: by 2-means if it is compact, and into a ball and a shell if it has a
// long tail, which no few planes would remove.
type splitter struct {
	// Its spare column is the squared distance from the middle of the items, plus core².
	divide.Table
	groups []group
	core   float64 // the typical distance from the middle

	sums   []kernel.PowerSums // for each group, then for a trial cut
	normal []float64
}

// A group is a range of rows.
type group struct {
	divide.Span
	weight  float64
	urgency float64 // about the error that a cut would remove
	tailed  bool
	remote  bool // whether it reaches far beyond the core
}

func (s *splitter) radial() []float64 { return s.Column(s.Axes()) }

func (s *splitter) sumsOf(index int) []kernel.PowerSums {
	columns := s.Axes() + 1
	return s.sums[index*columns:][:columns]
}

// split makes at most most groups, and up to spare more for remote shells after the first few.
func (s *splitter) split(most, spare int) []group {
	const fewShells = 1
	shells := 0
	s.findCore()
	s.normal = divide.Resize(s.normal, s.Axes())
	s.sums = divide.Resize(s.sums, (most+spare+1)*(s.Axes()+1))
	trial := s.sumsOf(most + spare)[:s.Axes()]
	s.groups = append(s.groups[:0], group{Span: divide.Span{To: len(s.Order)}})
	s.measure(0)
	for len(s.groups) < most {
		best, urgency := 0, 0.0
		for i := range s.groups {
			if s.groups[i].urgency > urgency {
				best, urgency = i, s.groups[i].urgency
			}
		}
		switch g := &s.groups[best]; {
		case urgency == 0:
			return s.groups
		case g.tailed:
			s.selectShell(g)
			if g.remote {
				shells++
				if fewShells < shells && shells <= fewShells+spare {
					most++
				}
			}
		default:
			s.selectHalf(g, s.sumsOf(best), trial)
		}
		s.cut(best)
	}
	return s.groups
}

// findCore fills in the spare column.
func (s *splitter) findCore() {
	radial := s.radial()
	clear(radial)
	for k := range s.Axes() {
		for i, x := range s.Column(k) {
			radial[i] += x * x
		}
	}
	squaredCore := roughMedian(radial, s.Weights())
	s.core = math.Sqrt(squaredCore)
	for i := range radial {
		radial[i] += squaredCore
	}
}

// roughMedian is within a factor of 2 of the weighted median of the values that
// are not negligible. They are at most 128.
func roughMedian(values, weights []float64) float64 {
	const bins, topExponent = 128, 1023 + 7
	var histogram [bins]float64
	left := 0.0
	for i, x := range values {
		if bin := topExponent - math.Float64bits(x)>>52; bin < bins {
			histogram[bin] += weights[i]
			left += weights[i] / 2
		}
	}
	for bin, weight := range &histogram {
		left -= weight
		if left <= 0 {
			return 1.4 * math.Float64frombits(uint64(topExponent-bin)<<52)
		}
	}
	return 1
}

func (s *splitter) measure(index int) {
	g, sums := &s.groups[index], s.sumsOf(index)
	g.weight = s.Sum(g.Span, sums)
	g.urgency = 0
	if g.Len() == 1 {
		return
	}
	share := 1 / g.weight
	var away, squares float64
	for _, sum := range sums[:s.Axes()] {
		away += sum.First * share * sum.First * share
		squares += sum.Second * share
	}
	// A remote group matters only at radii as large as its distance.
	spread := math.Sqrt(math.Abs(squares-away) + 1e-15*squares)
	g.urgency = g.weight * spread / (widest*s.core + spread + math.Sqrt(away))

	radial := sums[s.Axes()]
	variation := radial.Second/radial.First*g.weight/radial.First - 1
	g.remote = squares > remoteAbove*remoteAbove*s.core*s.core
	g.tailed = variation > shellAbove
	if g.tailed {
		g.urgency = g.weight * variation / (1 + variation)
	}
}

// selectShell selects the rows beyond the geometric mean of their distances.
func (s *splitter) selectShell(g *group) {
	weights := s.Weights()[g.From:g.To]
	logs := 0.0
	for i, x := range s.radial()[g.From:g.To] {
		logs += weights[i] * float64(int64(math.Float64bits(x))) // a float's bits are nearly its logarithm
	}
	s.SelectAbove(g.Span, s.Axes(), math.Float64frombits(uint64(logs/g.weight)))
}

// selectHalf cuts across the widest axis, then turns and moves the cut by 2-means.
func (s *splitter) selectHalf(g *group, sums, trial []kernel.PowerSums) {
	share := 1 / g.weight
	axis := divide.Widest(sums[:s.Axes()], g.weight)
	s.SelectAbove(g.Span, axis, sums[axis].First*share)
	for range meansSteps {
		weight := s.SumSelected(g.Span, trial)
		if weight == 0 || weight >= g.weight {
			return
		}
		var threshold, length float64
		for k := range s.normal {
			center := sums[k].First * share
			s.normal[k] = trial[k].First - weight*center
			threshold += s.normal[k] * center
			length += s.normal[k] * s.normal[k]
		}
		s.Select(g.Span, s.normal, threshold+tailBias*length*(1/weight-1/(g.weight-weight))/2)
	}
}

// cut makes a new group of the selected rows.
func (s *splitter) cut(index int) {
	g := &s.groups[index]
	rest, selected, ok := s.Cut(g.Span)
	if !ok {
		g.urgency = 0
		return
	}
	g.Span = rest
	s.groups = append(s.groups, group{Span: selected})
	s.measure(index)
	s.measure(len(s.groups) - 1)
}
