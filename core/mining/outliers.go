package mining

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/law"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/parallel"
	"example.com/nearish/core/search"
)

// An Outlier is how alone one object is.
type Outlier struct {
	Row       int32
	Neighbors float64 // the expected number of others within the radius
	Prob      float64 // that there are fewer than k
}

// Outliers yields an Outlier for every object, by row. Prob is 0 without wantProb.
//
// An object's distances to the others all depend on where it is. Given that,
// they are independent, so Prob is the mean over its positions of a
// Poisson–binomial tail.
func Outliers(
	ctx context.Context, ix *search.Index, radius float64, k int, wantProb bool,
) iter.Seq2[[]Outlier, error] {
	return outliers(ctx, ix, radius, k, true, wantProb)
}

// OutlierProbs is Outliers with only Prob, which takes a fraction of the time.
func OutlierProbs(ctx context.Context, ix *search.Index, radius float64, k int) iter.Seq2[[]Outlier, error] {
	return outliers(ctx, ix, radius, k, false, true)
}

func outliers(
	ctx context.Context, ix *search.Index, radius float64, k int, wantNeighbors, wantProb bool,
) iter.Seq2[[]Outlier, error] {
	c, err := distance.NewCriterion(radius, negligible, distance.Auto)
	if err != nil {
		return parallel.Failed[[]Outlier](err)
	}
	const rowsPerTask = 16
	tasks := parallel.Spans(len(inner(ix).Objects()), rowsPerTask)
	return parallel.Ordered(ctx, tasks, func() parallel.Worker[parallel.Span, []Outlier] {
		n := &neighborhood{index: inner(ix), reach: tree.ReachOf(&c), radius: radius, k: k}
		n.company = company{radius: radius, counted: map[int32]bool{}}
		return func(ctx context.Context, span parallel.Span) (found []Outlier, err error) {
			n.pair.Context = ctx
			for row := int32(span.From); int(row) < span.To; row++ {
				outlier, err := n.judge(row, wantNeighbors, wantProb)
				if err != nil {
					return nil, err
				}
				found = append(found, outlier)
			}
			return found, ctx.Err()
		}
	})
}

// A neighborhood is the possible neighbours of one object at a time.
type neighborhood struct {
	index  *tree.Index
	reach  bound.Reach
	radius float64
	k      int

	pair            distance.Pair
	queries         []tree.Query
	rows            []int32
	neighbors, room []neighbor
	needed          int // of those, once the all but certain ones are left out

	whereabouts whereabouts
	company     company
}

// A neighbor is within the radius with a probability from low to high.
type neighbor struct {
	row       int32
	object    record.Record
	low, high float64
	prob      float64 // NaN until it is needed
	apart     float64 // the mean squared distance
}

func (n *neighborhood) judge(row int32, wantNeighbors, wantProb bool) (outlier Outlier, err error) {
	outlier.Row = row
	n.queries, err = n.index.Queries(n.pair.Context, n.index.Objects()[row], distance.Auto)
	if err != nil {
		return outlier, err
	}
	o := record.Record(n.index.Objects()[row])
	if wantProb {
		n.whereabouts.set(o, row)
		n.company.setObject(n.pair.Context, o)
		wantProb = !n.isSurrounded(o, row)
	}
	if !wantNeighbors && !wantProb {
		return outlier, nil
	}
	n.rows = tree.Candidates(n.queries, &n.reach, n.rows[:0])
	// If a few of a crowd are all but sure to be enough, the rest cannot matter.
	const crowd = 8 // times as many as those few
	for few := 64 + 8*min(n.k, len(n.rows)); wantProb && len(n.rows)/crowd > few && n.isCrowded(few); few *= crowd {
		if err := n.gather(row, len(n.rows)/few); err != nil {
			return outlier, err
		}
		outlier.Prob = n.fewer(row)
		wantProb = outlier.Prob >= tolerance
	}
	if wantNeighbors || wantProb {
		err = n.gather(row, 1)
	}
	if wantNeighbors && err == nil {
		outlier.Neighbors = n.expected()
	}
	if wantProb && err == nil {
		outlier.Prob = n.fewer(row)
	}
	return outlier, err
}

// isSurrounded is company.surrounds, for an object that meets all the others where it is.
func (n *neighborhood) isSurrounded(o record.Record, row int32) bool {
	const positions, stretch = 128, 1.4 // so few would otherwise miss a tail of 2%
	w := &n.whereabouts
	if len(n.queries) > 1 || n.queries[0].Space != o.Space() || n.k >= len(n.index.Objects()) {
		return false
	}
	if !w.takeAll() {
		w.takeLattice(positions, stretch)
	}
	return n.company.surrounds(&w.positions, &n.queries[0], row, n.k)
}

// isCrowded reports whether the centres of most of a few candidates are within the radius.
func (n *neighborhood) isCrowded(few int) bool {
	near := 0
	for i := range few {
		q, o := tree.Operands(n.queries, n.rows[i*len(n.rows)/few])
		if kd.Squared(record.Record(q).Moments().Mean(), record.Record(o).Moments().Mean()) <= n.radius*n.radius {
			near++
		}
	}
	return near > few/2
}

// gather finds the neighbours among every so many of the candidates, by their bounds alone.
func (n *neighborhood) gather(row int32, every int) error {
	n.room = slices.Grow(n.room[:0], len(n.rows))
	n.neighbors = n.room
	axes := int(n.queries[0].Space.Axes)
	for i := 0; i < len(n.rows); i += every {
		other := n.rows[i]
		ahead := n.rows[min(i+8*every, len(n.rows)-1)]
		record.Record(n.index.Objects()[ahead]).PrefetchStatistics(axes)
		q, o := tree.Operands(n.queries, other)
		if err := n.pair.Set(q, o, distance.Auto); err != nil {
			return err
		}
		if low, high := n.pair.Bounds(n.radius); high >= negligible && other != row {
			apart, _, _ := distance.MeanVariance(q, o)
			own := record.Record(n.index.Objects()[other]) // o may have been moved to meet q
			n.neighbors = append(n.neighbors, neighbor{other, own, low, high, math.NaN(), apart})
		}
	}
	return nil
}

// expected is the mean number of neighbours. It sets the prob of each.
func (n *neighborhood) expected() (sum float64) {
	for i := 0; i < len(n.neighbors) && n.pair.Context.Err() == nil; i++ {
		other := &n.neighbors[i]
		if math.IsNaN(other.prob) {
			q, o := tree.Operands(n.queries, other.row)
			_ = n.pair.Set(q, o, distance.Auto) // as it has been before
			other.prob = n.pair.Within(n.radius)
		}
		sum += other.prob
	}
	return sum
}

// tolerance is the error in probability that any one shortcut may make.
const tolerance = 1e-3

const manyNeighbors = 512

func nearerFirst(a, b neighbor) int {
	if a.apart < b.apart || a.apart == b.apart && a.row < b.row {
		return -1
	}
	return 1
}

// fewer is the probability of fewer than k neighbours.
func (n *neighborhood) fewer(row int32) float64 {
	if len(n.neighbors) < n.k {
		return 1
	}
	// In a crowd every neighbour matters, and one as much as another.
	isCrowd := len(n.neighbors) > manyNeighbors && n.isCrowded(manyNeighbors)
	if !isCrowd {
		slices.SortFunc(n.neighbors, nearerFirst)
	}
	low, high := n.limits()
	if high-low >= tolerance && !n.isQuick(row, isCrowd) {
		n.expected()
		for i := range n.neighbors {
			n.neighbors[i].low, n.neighbors[i].high = n.neighbors[i].prob, n.neighbors[i].prob
		}
		slices.SortFunc(n.neighbors, func(a, b neighbor) int {
			return cmp.Or(cmp.Compare(b.prob, a.prob), cmp.Compare(a.row, b.row))
		})
		low, high = n.limits()
	}
	if high-low < tolerance {
		return (low + high) / 2
	}
	n.keepDoubtful()
	fewer := n.whereabouts.mean(func(p *positions) (mean, width float64) {
		return n.company.fewer(p, n.neighbors, n.needed)
	})
	return min(max(fewer, low), high)
}

// isQuick reports whether trying every neighbour at each position costs less than first finding which matter.
func (n *neighborhood) isQuick(row int32, isCrowd bool) bool {
	o := record.Record(n.index.Objects()[row])
	isCheap := o.Kind() == record.Parts && o.Blur() == 0 || law.IsThinned(o)
	return isCheap && (len(n.neighbors) <= manyNeighbors || isCrowd)
}

// limits are by Markov's inequality, on the neighbours that are there and on the first few that are not.
func (n *neighborhood) limits() (low, high float64) {
	high = 1
	var present, missing float64
	for i, other := range n.neighbors {
		present, missing = present+other.high, missing+1-other.low
		if i+1 >= n.k {
			high = min(high, missing/float64(i+2-n.k))
		}
	}
	return max(0, 1-present/float64(n.k)), high
}

// keepDoubtful leaves out the neighbours that are all but impossible or all but certain.
func (n *neighborhood) keepDoubtful() {
	dropped := 0.0
	for len(n.neighbors) > 0 {
		last := len(n.neighbors) - 1
		dropped += n.neighbors[last].high
		if dropped > tolerance {
			break
		}
		n.neighbors = n.neighbors[:last]
	}
	n.needed = n.k
	doubt := 0.0
	for len(n.neighbors) > 0 && n.needed > 1 {
		doubt += 1 - n.neighbors[0].low
		if doubt > tolerance {
			break
		}
		n.neighbors = n.neighbors[1:]
		n.needed--
	}
}
