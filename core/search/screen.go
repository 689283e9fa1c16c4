package search

import (
	"context"
	"math/bits"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/tree"
)

// A screening decides most pairs of two leaves at once, from their moments in single precision.
type screening struct {
	screen      kernel.Screen
	left, right tree.Blocks
}

// screening returns nil if none can serve a meeting, or pay for itself, or if ctx is done.
func (j *join) screening(ctx context.Context, m *tree.Meeting) *screening {
	const fewest, mostSkew, mostAxes = 128, 16, 8
	radius, _ := j.criterion.Threshold()
	left, right, in := m.Left.Len(), m.Right.Len(), m.Left.Space
	if min(left, right) < fewest || max(left, right) > mostSkew*min(left, right) || in.Axes > mostAxes ||
		!(1e-50 < radius && radius < 1e50) || !in.ChordIsArc(radius) {
		return nil
	}
	screen, ok := tree.ScreenOf(&j.criterion)
	if !ok {
		return nil
	}
	s := &screening{screen: screen}
	var err error
	s.left, err = m.Left.Blocks(ctx, radius)
	s.right = s.left
	if err == nil && m.Right.Forest != m.Left.Forest {
		s.right, err = m.Right.Blocks(ctx, radius)
	}
	if err != nil {
		return nil
	}
	return s
}

// judge returns a verdict for each object on the left, if the leaves can be screened.
func (c *comparer) judge(leaves *leafPair) (verdicts *[block.Size]kernel.Verdict, ok bool) {
	s := leaves.screening
	if s == nil {
		return nil, false
	}
	a, b := s.left.Of(leaves.left), s.right.Of(leaves.right)
	if a == nil || b == nil || !c.gaps.Set(a, b) {
		return nil, false
	}
	s.screen.Judge(&c.gaps, &c.verdicts)
	return &c.verdicts, true
}

// compareScreened is compareLeaves, given the verdicts.
func (c *comparer) compareScreened(j *join, leaves *leafPair, verdicts *[block.Size]kernel.Verdict) error {
	left, right := &leaves.meeting.Left, &leaves.meeting.Right
	all, plain := uint16(1<<(leaves.right.To-leaves.right.From)-1), j.admits == nil && left.HasAll()
	for i, verdict := range verdicts[:leaves.left.To-leaves.left.From] {
		open, sure := all&^verdict.Beyond, verdict.Within
		if j.self && leaves.left == leaves.right {
			open &^= 2<<i - 1
		}
		if j.wantProb {
			sure = 0
		}
		a := left.Row(leaves.left.From + i)
		for ; open != 0; open &= open - 1 {
			b := right.Row(leaves.right.From + bits.TrailingZeros16(open))
			switch {
			case !plain && !j.wants(leaves.meeting, a, b):
			case sure&open&-open != 0:
				c.found = append(c.found, Match{A: a, B: b})
			default:
				if err := c.test(j, leaves.meeting, a, b); err != nil {
					return err
				}
			}
		}
	}
	return c.pair.Context.Err()
}
