package kernel

import "example.com/nearish/core/internal/block"

// A Census is, for each lane, the distribution of how many of some independent events happen, as long as
// they are fewer than needed. It reuses its memory.
type Census struct {
	// Fewer is the probability that they are.
	Fewer  [block.Size]float32
	needed int
	counts []lanes // the probability of exactly so many
	least  int     // no lane can have fewer
}

// Reset forgets all events, and starts with the first few lanes.
func (c *Census) Reset(needed, used int) {
	c.Fewer = lanes{}
	for j := range used {
		c.Fewer[j] = 1
	}
	c.needed, c.counts, c.least = needed, append(c.counts[:0], c.Fewer), 0
}

// Add takes one more event, with its probability in each lane. It works only on the counts that are possible,
// which are far fewer than a large number needed.
func (c *Census) Add(probs *[block.Size]float32) {
	if len(c.counts) < c.needed && c.counts[len(c.counts)-1] != (lanes{}) {
		c.counts = append(c.counts, lanes{})
	}
	addEvent(&eventArgs{c.counts[c.least:], probs, &c.Fewer})
	if c.least < len(c.counts)-1 && c.counts[c.least] == (lanes{}) {
		c.least++
	}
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
