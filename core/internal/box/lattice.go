package box

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"example.com/nearish/core/internal/gauss"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// A lattice averages over evenly spread positions of both shapes. The frame's axis that moves the distance
// most needs no positions, as the probability along it is known.
type lattice struct {
	*frame
	order  []int // of the axes, with that one last
	points int
	seed   uint32
	starts []float64 // for the first few points, the centre of the frame's shape; empty until needed

	expanded  bool
	expansion expansion
	chords    chords
}

// Coordinate j of point i of n is the fraction of i·multiplierʲ/n. The multiplier is the best of 2,000
// at random, by the squared error for smooth periodic functions over n = 2⁸ to 2¹⁷, in 16 dimensions
// whose weights fall.
const multiplier = 54587

// Up to this many points, a lattice is visited anew for each radius.
const fewPoints = 1 << 11

// set readies the lattice for a pair that has a share of a mixture's weight. Pairs with different
// seeds err independently, so each needs fewer points.
func (l *lattice) set(f *frame, share float64, seed int) {
	const fewest, leastAxesToExpand = 8, 8
	points := 1 << 15
	if len(f.sizes) > 3 && share > 0.25 {
		points = 1 << 18
	}
	wanted := max(fewest, int(float64(points)*math.Pow(min(share, 1), 0.75)))
	l.frame, l.points, l.seed = f, min(points, 1<<bits.Len(uint(wanted-1))), uint32(seed)
	l.order, l.starts, l.chords.cells = l.order[:0], l.starts[:0], l.chords.cells[:0]
	for k := range f.sizes {
		l.order = append(l.order, k)
	}
	slices.SortStableFunc(l.order, func(j, k int) int { return cmp.Compare(f.sway(j), f.sway(k)) })
	l.expanded = l.points > fewPoints && len(f.sizes) >= leastAxesToExpand && l.expansion.set(f)
}

// below passes gradually, as the probability gets small, from a way that is accurate in absolute terms
// to one that is so in relative terms.
func (l *lattice) below(s float64) float64 {
	const small = 0.002
	var bulk float64
	switch {
	case l.points <= fewPoints:
		return l.byStretches(s)
	case l.expanded:
		bulk = l.expansion.below(s)
	default:
		bulk = l.byChords(s)
	}
	trust := max(bulk/small, 0)
	if trust >= 1 {
		return bulk
	}
	return trust*bulk + (1-trust)*min(l.byStretches(s), small)
}

// A walk is one coordinate of the points, as a fraction of 2³².
type walk struct{ at, stride uint32 }

// next folds the coordinate as a tent, which makes any function of it periodic.
func (w *walk) next() float64 {
	w.at += w.stride
	return math.Abs(float64(int32(w.at))+0.5) * 0x1p-31
}

// walks has one for each line of the other shape, and one for each axis of the frame's.
type walks struct{ lines, axes [moments.MaxDims]walk }

func (l *lattice) walks(points int) (all walks) {
	stride, hash := uint32(1<<32/uint64(points)), uint64(l.seed)
	start := func() walk {
		hash = (hash ^ hash>>29 + 1) * 0x9e3779b97f4a7c15
		stride *= multiplier
		return walk{uint32(hash >> 32), stride}
	}
	dims := len(l.sizes)
	for i := range dims {
		if i < len(l.lines)/dims {
			all.lines[i] = start()
		}
		if i+2 <= dims {
			all.axes[l.order[dims-2-i]] = start()
		}
	}
	return all
}

// position is the quantile of a profile of size 1.
func position(profile shape.Profile, prob float64) float64 {
	if profile == shape.Uniform {
		return 2*prob - 1
	}
	return gauss.Quantile(min(max(prob, 0x1p-53), 1-0x1p-53))
}

// appendStart appends the centre of the frame's shape, as seen from the next position of the other.
func (l *lattice) appendStart(starts []float64, w *walks) []float64 {
	dims := len(l.sizes)
	starts = append(starts, l.center...)
	start := starts[len(starts)-dims:]
	for i := range len(l.lines) / dims {
		along := position(l.other, w.lines[i].next())
		for k, component := range l.lines[i*dims:][:dims] {
			start[k] += along * component
		}
	}
	return starts
}

// byStretches goes along the frame's axes for each point. It takes the probability of the stretch that is
// still inside the ball, and a position in that stretch, which leaves a smaller ball for the next axis.
// The product of those probabilities has the answer as its mean, and falls as the ball's volume does.
func (l *lattice) byStretches(s float64) (sum float64) {
	dims, points := len(l.sizes), min(l.points, fewPoints)
	w := l.walks(points)
	for len(l.starts) < points*dims {
		l.starts = l.appendStart(l.starts, &w)
	}
	var draws [moments.MaxDims]float64
	for start := range slices.Chunk(l.starts, dims) {
		for k := range dims {
			draws[k] = w.axes[k].next()
		}
		left, product := s, 1.0
		for i, k := range l.order {
			center, size := math.Abs(start[k]), l.sizes[k]
			low, width := inside(l.profile, center, size, left)
			product *= width
			if !(product > 0) || i == dims-1 {
				break
			}
			x := center + size*position(l.profile, low+width*draws[k])
			left = max(left-x*x, 0)
		}
		sum += product
	}
	return sum / float64(points)
}

// inside returns the probability that a coordinate is below −√s, and that it is within ±√s.
func inside(profile shape.Profile, center, size, s float64) (low, width float64) {
	r := math.Sqrt(s)
	switch {
	case size == 0 && center <= r:
		return 0, 1
	case size == 0:
		return 0, 0
	case profile == shape.Uniform:
		from, to := max(-r, center-size), min(r, center+size)
		return (from - center + size) / (2 * size), max(to-from, 0) / (2 * size)
	}
	table := normalTable()
	low = table.cdf((-r - center) / size)
	if r < 1e-3*size {
		return low, 2 * r / size * gauss.Density(center/size)
	}
	return low, max(table.cdf((r-center)/size)-low, 0)
}
