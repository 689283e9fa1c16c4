package mining

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// An Assignment is one object's place in a k-means clustering.
type Assignment struct {
	Row     int32
	Cluster int32   // from 1, in the order of each cluster's first row
	Mean    float64 // of the squared distance to the cluster's centre
}

// KMeans divides objects into at most k clusters so that the sum of their mean
// squared distances to the centres is low. That mean is the squared distance from
// the object's own centre plus a constant, so only the centres decide. It keeps
// the best of several k-means++ starts.
func KMeans(ctx context.Context, objects []object.Object, k int, seed uint64) ([]Assignment, error) {
	const starts = 4
	if k < 1 {
		return nil, fmt.Errorf("k is %d; want 1 or more", k)
	}
	if len(objects) == 0 {
		return nil, nil
	}
	objects, err := together(ctx, objects)
	if err != nil {
		return nil, err
	}
	points := kd.Points{Dims: record.Record(objects[0]).Axes()}
	for _, o := range objects {
		points.Coords = append(points.Coords, record.Record(o).Moments().Mean()...)
	}
	runs := make([]lloyd, starts)
	err = parallel.Each(ctx, starts, 1, func() func(int) error {
		return func(i int) error {
			runs[i] = lloyd{points: points, states: make([]pointState, len(objects))}
			runs[i].seed(ctx, k, rand.New(rand.NewPCG(seed, uint64(i))))
			if ctx.Err() == nil { // or there may be no centres
				runs[i].converge(ctx)
				runs[i].settle(ctx)
			}
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	best := slices.MinFunc(runs, func(a, b lloyd) int { return cmp.Compare(a.cost, b.cost) })
	assignments, numbers := make([]Assignment, len(objects)), map[int]int32{}
	for i, state := range best.states {
		if numbers[state.center] == 0 {
			numbers[state.center] = int32(len(numbers) + 1)
		}
		mean := best.squared(i, state.center) + record.Record(objects[i]).Moments().Trace()
		assignments[i] = Assignment{int32(i), numbers[state.center], mean}
	}
	return assignments, nil
}

// together returns the objects in the space where they all meet.
func together(ctx context.Context, objects []object.Object) ([]object.Object, error) {
	if slices.ContainsFunc(objects, object.Object.IsZero) {
		return nil, object.ErrZero
	}
	common := record.Record(objects[0]).Space()
	for _, o := range objects {
		var err error
		common, err = space.Meet(common, record.Record(o).Space())
		if err != nil {
			return nil, err
		}
	}
	return tree.MoveAll(ctx, objects, common)
}

// lloyd is one run of Lloyd's algorithm, with Hamerly's bounds to skip the points
// that cannot have changed centre.
type lloyd struct {
	points, centers kd.Points
	states          []pointState
	cost            float64

	// For each centre: how many points it has, and the sum of their offsets from it. That sum is 0 once the
	// centre has moved, so a round has to add up only the points that change centre.
	sizes   []float64
	offsets kd.Points
}

type pointState struct {
	center int
	// At least the distance to that centre, and at most the distance to any other.
	own, other float64
}

func (l *lloyd) squared(point, center int) float64 {
	return kd.Squared(l.points.At(point), l.centers.At(center))
}

func (l *lloyd) count() int { return len(l.centers.Coords) / l.centers.Dims }

// seed picks each centre with a chance in proportion to its squared distance from those before.
func (l *lloyd) seed(ctx context.Context, k int, rng *rand.Rand) {
	l.centers.Dims = l.points.Dims
	for i := range l.states {
		l.states[i] = pointState{own: math.Inf(1), other: math.Inf(1)}
	}
	cumulative := make([]float64, len(l.states))
	for chosen := rng.IntN(len(l.states)); l.count() < k && ctx.Err() == nil; {
		l.centers.Coords = append(l.centers.Coords, l.points.At(chosen)...)
		total, newest := 0.0, l.count()-1
		for i := range l.states {
			l.states[i].consider(newest, math.Sqrt(l.squared(i, newest)))
			total += l.states[i].own * l.states[i].own
			cumulative[i] = total
		}
		if total == 0 {
			return // every point is at a centre
		}
		chosen, _ = slices.BinarySearch(cumulative, total*(1-rng.Float64()))
	}
}

func (s *pointState) consider(center int, distance float64) {
	if distance < s.own {
		s.center, s.own, s.other = center, distance, s.own
	} else if distance < s.other {
		s.other = distance
	}
}

func (l *lloyd) converge(ctx context.Context) {
	const mostRounds = 300
	l.tallyAll()
	for round, changed := 0, true; changed && round < mostRounds && ctx.Err() == nil; round++ {
		moves := l.moveCenters()
		farthest := slices.Max(moves)
		changed = false
		for i := range l.states {
			s := &l.states[i]
			s.own, s.other = s.own+moves[s.center], s.other-farthest
			if s.own <= s.other {
				continue
			}
			s.own = math.Sqrt(l.squared(i, s.center))
			if s.own <= s.other || ctx.Err() != nil {
				continue
			}
			before := s.center
			s.other = math.Inf(1)
			for center := range moves {
				if squared := l.squared(i, center); center != before && squared < s.other*s.other {
					s.consider(center, math.Sqrt(squared))
				}
			}
			if s.center != before {
				l.tally(i, before, -1)
				l.tally(i, s.center, 1)
				changed = true
			}
		}
	}
}

// settle works out the centres afresh, and then the cost. A very distant point leaves its rounding error in a
// centre that it has left.
func (l *lloyd) settle(ctx context.Context) {
	l.tallyAll()
	l.moveCenters()
	for i := 0; i < len(l.states) && ctx.Err() == nil; i++ {
		l.cost += l.squared(i, l.states[i].center)
	}
}

func (l *lloyd) tallyAll() {
	l.sizes = make([]float64, l.count())
	l.offsets = kd.Points{Dims: l.centers.Dims, Coords: make([]float64, len(l.centers.Coords))}
	for i, s := range l.states {
		l.tally(i, s.center, 1)
	}
}

// tally gives a point to a centre, or with a sign of -1 takes it away.
func (l *lloyd) tally(point, center int, sign float64) {
	l.sizes[center] += sign
	sum, from := l.offsets.At(center), l.centers.At(center)
	for k, x := range l.points.At(point) {
		sum[k] += sign * (x - from[k])
	}
}

// moveCenters puts each centre at the mean of its points, and returns how far each moved.
func (l *lloyd) moveCenters() []float64 {
	moves := make([]float64, len(l.sizes))
	for center, size := range l.sizes {
		step := l.offsets.At(center)
		floats.Scale(1/max(size, 1), step)
		floats.Add(l.centers.At(center), step)
		moves[center] = floats.Norm(step, 2)
		clear(step)
	}
	return moves
}
