package kernel

import "example.com/nearish/core/internal/block"

// A Census is, for each lane, the distribution of how many of some independent events happen, as long as
// they are fewer than needed. It reuses its memory.
type Census struct {
	// Fewer is the probability that they are.
	Fewer  [block.Size]float32
	needed int
	counts []lanes // the probability of exactly so many
}

// Reset forgets all events.
func (c *Census) Reset(needed int) {
	for j := range c.Fewer {
		c.Fewer[j] = 1
	}
	c.needed, c.counts = needed, append(c.counts[:0], c.Fewer)
}

// Add takes one more event, with its probability in each lane.
func (c *Census) Add(probs *[block.Size]float32) {
	if len(c.counts) < c.needed {
		c.counts = append(c.counts, lanes{})
	}
	addEvent(&eventArgs{c.counts, probs, &c.Fewer})
}

type eventArgs struct {
	counts     []lanes
	probs, sum *lanes
}

// A count below leastCount is dropped, because arithmetic on what it would underflow to is slow.
const leastCount = 1e-12

func addEventPortable(e *eventArgs) {
	var before, sum lanes
	for i := range e.counts {
		for j, count := range e.counts[i] {
			next := count + e.probs[j]*(before[j]-count)
			if next < leastCount {
				next = 0
			}
			e.counts[i][j], before[j], sum[j] = next, count, sum[j]+next
		}
	}
	*e.sum = sum
}
