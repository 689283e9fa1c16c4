package search

import (
	"context"
	"iter"
	"strconv"

	"example.com/nearish/core/clock"
	"example.com/nearish/core/internal/tree"
	"example.com/nearish/core/object"
	"example.com/nearish/core/parallel"
)

// A windowed search cuts time into slabs, each at least a window long, and gives each slab
// a tree. A fix can then match only in its own slab and the two beside it, however long
// the tracks are and wherever they go. A stage is a run of slabs that are indexed together.
const (
	leastPerSlab  = 2 * tree.LeafSize // a leaf for each side
	leastPerStage = 8192
)

// A stage is the same stretch of time on the two sides of a join.
type stage struct {
	left, right stretch
	// No pair with a fix in a later stage begins before this.
	settled clock.Time
}

// A stretch is some slabs of one timeline.
type stretch struct {
	fixes []Fix
	slabs []string   // the number of each fix's slab, as the name of its group
	index tree.Index // whose rows are positions in fixes
}

// indexedStages yields the stages in order of time, and indexes the next few on all cores.
// A large stage waits for its turn: it can use all cores alone, and a few might fill memory.
func indexedStages(ctx context.Context, left, right *Timeline, window clock.Span) iter.Seq2[*stage, error] {
	indexIfSmall := func(ctx context.Context, s *stage) (*stage, error) {
		if s.isLarge() {
			return s, nil
		}
		return s, s.build(ctx, left, right)
	}
	newWorker := func() parallel.Worker[*stage, *stage] { return indexIfSmall }
	return func(yield func(*stage, error) bool) {
		for s, err := range parallel.Ordered(ctx, cutStages(left.fixes, right.fixes, window), newWorker) {
			if err == nil && s.isLarge() {
				err = s.build(ctx, left, right)
			}
			if !yield(s, err) {
				return
			}
		}
	}
}

func (s *stage) isLarge() bool { return len(s.left.fixes)+len(s.right.fixes) > 4*leastPerStage }

func (s *stage) build(ctx context.Context, left, right *Timeline) error {
	if err := s.left.build(ctx, left); err != nil || left == right {
		return err
	}
	return s.right.build(ctx, right)
}

func cutStages(left, right []Fix, window clock.Span) iter.Seq[*stage] {
	return func(yield func(*stage) bool) {
		c := cutter{left: left, right: right, window: window}
		for c.remaining() > 0 {
			if !yield(c.stage()) {
				return
			}
		}
	}
}

// A cutter holds the fixes that are in no slab yet.
type cutter struct {
	left, right []Fix
	window      clock.Span
	slabs       int
}

func (c *cutter) remaining() int { return len(c.left) + len(c.right) }

// earliest is the time of the next fix on either side.
func (c *cutter) earliest() clock.Time {
	if len(c.left) == 0 || len(c.right) > 0 && c.right[0].Time.Compare(c.left[0].Time) < 0 {
		return c.right[0].Time
	}
	return c.left[0].Time
}

func (c *cutter) stage() *stage {
	s := new(stage)
	left, right := c.left, c.right
	for rest := max(c.remaining()-leastPerStage, 0); c.remaining() > rest; {
		s.settled = c.earliest()
		c.addSlab(s)
	}
	s.left.fixes = left[:len(s.left.slabs)]
	s.right.fixes = right[:len(s.right.slabs)]
	return s
}

// addSlab takes whole windows until there are enough fixes for a tree.
func (c *cutter) addSlab(s *stage) {
	name := strconv.Itoa(c.slabs)
	c.slabs++
	for rest := max(c.remaining()-leastPerSlab, 0); c.remaining() > rest; {
		start := c.earliest()
		c.left = s.left.take(c.left, name, start, c.window)
		c.right = s.right.take(c.right, name, start, c.window)
	}
}

// take puts the fixes of one window in a slab, and returns those that follow.
func (s *stretch) take(fixes []Fix, slab string, start clock.Time, window clock.Span) []Fix {
	for len(fixes) > 0 && window.Reaches(start, fixes[0].Time) {
		s.slabs = append(s.slabs, slab)
		fixes = fixes[1:]
	}
	return fixes
}

// slabsAround names a slab and the two beside it.
func slabsAround(slab string) []string {
	number, _ := strconv.Atoi(slab)
	return []string{strconv.Itoa(number - 1), slab, strconv.Itoa(number + 1)}
}

func (s *stretch) build(ctx context.Context, from *Timeline) error {
	const fixesPerTask = leastPerStage
	objects := make([]object.Object, len(s.fixes))
	err := parallel.Each(ctx, len(objects), fixesPerTask, func() func(int) error {
		var memory object.Arena
		return func(i int) (err error) {
			objects[i], err = memory.Decode(from.stored.At(int(s.fixes[i].Row)))
			return err
		}
	})
	if err != nil {
		return err
	}
	if err := s.index.Build(ctx, objects, s.slabs); err != nil {
		return err
	}
	s.index.Label(func(i int32) int32 { return s.fixes[i].Track })
	return nil
}
