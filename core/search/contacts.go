package search

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sort"

	"example.com/nearish/core/clock"
	"example.com/nearish/core/distance"
)

// A Contact is a run of hits between two tracks. A hit is a match of Timeline.Pairs, and
// lasts from the earlier of its fixes to the later.
type Contact struct {
	A, B         int32 // a row of each track, the lower track first
	Began, Ended Fix
	Hits         int64
	Prob         float64 // the highest of the hits; may be 0 if it was not asked for
}

// Contacts yields the contacts in batches, soon after each has ended. A contact lasts for as long
// as the next hit begins at most gap after the latest end. Hits are counted, and not kept.
func (t *Timeline) Contacts(
	ctx context.Context, c distance.Criterion, window, gap clock.Span, wantProb bool,
) iter.Seq2[[]Contact, error] {
	return func(yield func([]Contact, error) bool) {
		book := ledger{gap: gap, byTracks: map[[2]int32]*account{}}
		for s, err := range t.betweenTracks(c, window, wantProb).run(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, m := range s.matches {
				book.add(s.left[m.A], s.right[m.B], m.Prob)
			}
			if s.passed > 0 && !yield(book.settle(s.settled, s.passed), nil) {
				return
			}
		}
		yield(book.close(func(*Contact) bool { return true }), nil)
	}
}

// A ledger holds the contacts that a later hit could still extend.
type ledger struct {
	gap      clock.Span
	byTracks map[[2]int32]*account
	accounts []*account // the same, in an order that is repeatable
	credit   int        // the hits and fixes since contacts were last closed
}

// An account is the open contacts of two tracks: in order of time, and more than the gap apart.
type account struct {
	tracks [2]int32
	open   []Contact
}

// add enters a hit. Hits come in any order, so one may bridge several contacts.
func (l *ledger) add(a, b Fix, prob float64) {
	if a.Track > b.Track {
		a, b = b, a
	}
	merged := Contact{A: a.Row, B: b.Row, Began: earlier(a, b), Ended: later(a, b), Hits: 1, Prob: prob}
	acct := l.account([2]int32{a.Track, b.Track})
	open := acct.open
	from := sort.Search(len(open), func(i int) bool { return l.gap.Reaches(open[i].Ended.Time, merged.Began.Time) })
	to := from
	for to < len(open) && l.gap.Reaches(merged.Ended.Time, open[to].Began.Time) {
		merged.absorb(&open[to])
		to++
	}
	acct.open = slices.Replace(open, from, to, merged)
	l.credit++
}

func (l *ledger) account(tracks [2]int32) *account {
	acct := l.byTracks[tracks]
	if acct == nil {
		acct = &account{tracks: tracks}
		l.byTracks[tracks] = acct
		l.accounts = append(l.accounts, acct)
	}
	return acct
}

// settle returns contacts that are over, given that no hit to come begins before some time.
// It looks through the accounts only once it has done as much other work, or a long gap would be quadratic.
func (l *ledger) settle(settled clock.Time, passed int) []Contact {
	l.credit += passed
	if l.credit < len(l.accounts) {
		return nil
	}
	l.credit = 0
	return l.close(func(c *Contact) bool { return !l.gap.Reaches(c.Ended.Time, settled) })
}

// close removes and returns the contacts that are over.
func (l *ledger) close(isOver func(*Contact) bool) (closed []Contact) {
	kept := l.accounts[:0]
	for _, acct := range l.accounts {
		for len(acct.open) > 0 && isOver(&acct.open[0]) {
			closed = append(closed, acct.open[0])
			acct.open = acct.open[1:]
		}
		if len(acct.open) > 0 {
			kept = append(kept, acct)
		} else {
			delete(l.byTracks, acct.tracks)
		}
	}
	clear(l.accounts[len(kept):])
	l.accounts = kept
	return closed
}

func (c *Contact) absorb(other *Contact) {
	c.Began = earlier(c.Began, other.Began)
	c.Ended = later(c.Ended, other.Ended)
	c.Hits += other.Hits
	c.Prob = max(c.Prob, other.Prob)
}

// compareFixes breaks ties by row, so that a contact does not depend on the order of its hits.
func compareFixes(a, b Fix) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Row, b.Row)) }

func earlier(a, b Fix) Fix {
	if compareFixes(a, b) <= 0 {
		return a
	}
	return b
}

func later(a, b Fix) Fix {
	if compareFixes(a, b) >= 0 {
		return a
	}
	return b
}
