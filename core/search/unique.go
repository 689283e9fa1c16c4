package search

import (
	"context"
	"slices"
)

// Taking the likeliest pair that is left each time would need every pair in memory. But both sides rank pairs by
// the same likelihood, so that is the only stable matching, and proposals find it too (Gale and Shapley, 1962).
// In each round, every row on the left that has no partner lists its likeliest few that would take it.

// A courtship is the pairs so far.
type courtship struct {
	*matching
	held []Counterpart // by B; A is −1 if it has none
}

func (m *matching) oneToOne(ctx context.Context, single []int32) ([]Counterpart, error) {
	const mostListed = 1 << 22 // in one round
	c := courtship{m, slices.Repeat([]Counterpart{{A: -1}}, len(m.right.estimates))}
	for few := 1; len(single) > 0; {
		var listed []Counterpart
		for batch, err := range m.shortlists(ctx, single, few, c.wouldTake) {
			if err != nil {
				return nil, err
			}
			listed = append(listed, batch...)
		}
		left := c.propose(listed)
		if 2*len(left) > len(single) { // many want the same ones
			few *= 4
		}
		single = left
		few = max(1, min(few, mostListed/(len(single)+1)))
	}
	pairs := slices.DeleteFunc(c.held, func(pair Counterpart) bool { return pair.A < 0 })
	slices.SortFunc(pairs, m.compare)
	return pairs, nil
}

func (c *courtship) wouldTake(pair Counterpart) bool {
	return c.held[pair.B].A < 0 || c.compare(pair, c.held[pair.B]) < 0
}

// propose works through the shortlists of a round. It returns the rows that have no partner, and may yet find one.
func (c *courtship) propose(listed []Counterpart) (single []int32) {
	untried := map[int32][]Counterpart{} // by A, of those that hold a partner
	for len(listed) > 0 {
		n := 1
		for n < len(listed) && listed[n].A == listed[0].A {
			n++
		}
		suitor, list := listed[0].A, listed[:n]
		listed = listed[n:]
		// Whoever loses a partner proposes next.
		for suitor >= 0 {
			at := slices.IndexFunc(list, c.wouldTake)
			if at < 0 {
				single = append(single, suitor)
				break
			}
			if at+1 < len(list) {
				untried[suitor] = list[at+1:]
			}
			pair := list[at]
			suitor = c.held[pair.B].A
			c.held[pair.B] = pair
			list = untried[suitor]
			delete(untried, suitor)
		}
	}
	return single
}
