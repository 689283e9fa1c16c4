package parts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/kernel"
)

// These were chosen for the least error on real clouds and on heavy-tailed,
// lobed, thin and stray-ridden ones.
const (
	// A group wider than this many cores gains no urgency by being wider still.
	widest = 6
	// A group is cut into shells once its squared distance from the middle has a
	// variance above this share of its squared mean.
	shellAbove = 0.5
	meansSteps = 2
	// Each 2-means step moves the cut this much further toward the lighter side.
	tailBias = 1.3
)

// A splitter divides weighted items into a few groups whose distances from
// other objects are close to gamma-distributed. It keeps cutting the most urgent
// group: by 2-means if it is compact, and into a ball and a shell if it has a
// long tail, which no few planes would remove.
type splitter struct {
	axes, items int
	// The columns are the axes, measured from the middle of the items; then the
	// squared distance from there plus core²; then the weight.
	values []float64
	order  []int32 // which item stands in each row
	groups []group
	core   float64 // the typical distance from the middle

	sums             []kernel.PowerSums // for each group, then for a trial cut
	selected, normal []float64
	misplaced        []int32
}

// A group is a range of rows.
type group struct {
	from, to int
	weight   float64
	urgency  float64 // about the error that a cut would remove
	tailed   bool
}

func resize[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }

// reset makes room for the caller to fill in the axes and the weights.
func (s *splitter) reset(axes, items int) {
	s.axes, s.items = axes, items
	s.values = resize(s.values, (axes+2)*items)
	s.selected, s.normal = resize(s.selected, items+kernel.Spare), resize(s.normal, axes)
	s.order, s.misplaced = resize(s.order, items), resize(s.misplaced, items+2)
	for i := range s.order {
		s.order[i] = int32(i)
	}
}

func (s *splitter) column(k int) []float64 { return s.values[k*s.items:][:s.items] }
func (s *splitter) radial() []float64      { return s.column(s.axes) }
func (s *splitter) weights() []float64     { return s.column(s.axes + 1) }

// rows returns a group's columns, starting at one of them.
func (s *splitter) rows(g *group, column int) kernel.Columns {
	return kernel.Columns{Values: s.values[column*s.items+g.from:], Stride: s.items}
}

func (s *splitter) sumsOf(index int) []kernel.PowerSums { return s.sums[index*(s.axes+1):][:s.axes+1] }

func (s *splitter) split(most int) []group {
	s.normalize()
	s.sums = resize(s.sums, (most+1)*(s.axes+1))
	s.groups = append(s.groups[:0], group{to: s.items})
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
		default:
			s.selectHalf(g, s.sumsOf(best), s.sumsOf(most)[:s.axes])
		}
		s.divide(best)
	}
	return s.groups
}

// normalize scales the axes to ±1 and rounds them, so that gridded data breaks
// its ties the same way in any unit. It also finds the core.
func (s *splitter) normalize() {
	const tiny = 1e-300
	var largest uint64 // a size's bits sort as it does, and compare without a branch
	for _, x := range s.values[:s.axes*s.items] {
		largest = max(largest, math.Float64bits(x)<<1>>1)
	}
	scale := 1 / max(math.Float64frombits(largest), tiny)
	radial, weights := s.radial(), s.weights()
	clear(radial)
	for k := range s.axes {
		column := s.column(k)
		for i, x := range column {
			x = float64(float32(x * scale))
			column[i] = x
			radial[i] += x * x
		}
	}
	floats.Scale(1/max(floats.Sum(weights), tiny), weights)
	squaredCore := roughMedian(radial, weights)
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
	g.weight = s.rows(g, 0).Sum(sums, s.weights()[g.from:g.to])
	g.urgency = 0
	if g.to-g.from == 1 {
		return
	}
	share := 1 / g.weight
	var away, squares float64
	for _, sum := range sums[:s.axes] {
		away += sum.First * share * sum.First * share
		squares += sum.Second * share
	}
	// A remote group matters only at radii as large as its distance.
	spread := math.Sqrt(math.Abs(squares-away) + 1e-15*squares)
	g.urgency = g.weight * spread / (widest*s.core + spread + math.Sqrt(away))

	radial := sums[s.axes]
	variation := radial.Second/radial.First*g.weight/radial.First - 1
	g.tailed = variation > shellAbove
	if g.tailed {
		g.urgency = 2 * g.weight * variation / (1 + variation)
	}
}

// selectShell selects the rows beyond the geometric mean of their distances.
func (s *splitter) selectShell(g *group) {
	weights := s.weights()[g.from:g.to]
	logs := 0.0
	for i, x := range s.radial()[g.from:g.to] {
		logs += weights[i] * float64(int64(math.Float64bits(x))) // a float's bits are nearly its logarithm
	}
	s.normal[0] = 1
	s.rows(g, s.axes).Select(s.selected, weights, s.normal[:1], math.Float64frombits(uint64(logs/g.weight)))
}

// selectHalf cuts across the widest axis, then turns and moves the cut by 2-means.
func (s *splitter) selectHalf(g *group, sums, trial []kernel.PowerSums) {
	rows, weights, share := s.rows(g, 0), s.weights()[g.from:g.to], 1/g.weight
	axis, most := 0, math.Inf(-1)
	for k, sum := range sums[:s.axes] {
		if variance := sum.Second - sum.First*sum.First*share; variance > most {
			axis, most = k, variance
		}
	}
	s.normal[0] = 1
	s.rows(g, axis).Select(s.selected, weights, s.normal[:1], sums[axis].First*share)
	for range meansSteps {
		weight := rows.Sum(trial, s.selected[:len(weights)])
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
		rows.Select(s.selected, weights, s.normal, threshold+tailBias*length*(1/weight-1/(g.weight-weight))/2)
	}
}

// divide makes a new group of the selected rows.
func (s *splitter) divide(index int) {
	g := &s.groups[index]
	selected := s.selected[:g.to-g.from]
	staying := len(selected)
	for _, weight := range selected {
		staying -= isPositive(weight)
	}
	if staying == 0 || staying == len(selected) {
		g.urgency = 0
		return
	}
	// Listing the rows to exchange first avoids branches that cannot be predicted.
	front, back := s.misplaced[:len(s.misplaced)/2], s.misplaced[len(s.misplaced)/2:]
	n := 0
	for i, weight := range selected[:staying] {
		front[n] = int32(g.from + i)
		n += isPositive(weight)
	}
	front, n = front[:n], 0
	for i, weight := range selected[staying:] {
		back[n] = int32(g.from + staying + i)
		n += 1 - isPositive(weight)
	}
	exchange(s.order, front, back)
	for k := range s.axes + 2 {
		exchange(s.column(k), front, back)
	}

	added := group{from: g.from + staying, to: g.to}
	g.to = added.from
	s.groups = append(s.groups, added)
	s.measure(index)
	s.measure(len(s.groups) - 1)
}

func isPositive(weight float64) int { return int(-math.Float64bits(weight) >> 63) }

func exchange[T any](column []T, front, back []int32) {
	for n, i := range front {
		j := back[n]
		column[i], column[j] = column[j], column[i]
	}
}
