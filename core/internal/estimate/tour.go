package estimate

import (
	"context"
	"slices"

	"example.com/nearish/core/parallel"
)

// districtSize is how many of a tree's rows stay in a core's cache together.
const districtSize = 32 * leafSize

// Tour returns the rows of some partners in the order that is quickest to probe: by the district of the tree
// in which they lie, and then as they come.
func (t *Tree) Tour(ctx context.Context, partners []Estimate) ([]int32, error) {
	districts := make([]int32, len(partners))
	err := parallel.Each(ctx, len(partners), 1<<14, func() func(int) error {
		return func(row int) error {
			districts[row] = t.districtOf(partners[row])
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	// This is a counting sort.
	next := make([]int32, slices.Max(districts)+2)
	for _, district := range districts {
		next[district+1]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	rows := make([]int32, len(partners))
	for row, district := range districts {
		rows[next[district]] = int32(row)
		next[district]++
	}
	return rows, nil
}

// districtOf is the number of the first leaf in the district.
func (t *Tree) districtOf(e Estimate) int32 {
	n, position := t.root(), e.position()
	for n.To-n.From > districtSize {
		left, right := n.children()
		n = left
		if cut := t.cuts[right.From/leafSize]; cut.axis < len(position) && position[cut.axis] >= cut.gap.high {
			n = right
		}
	}
	return int32(n.From / leafSize)
}

// A Batch is some estimates side by side in memory. Fetching many in one tight loop lets the processor wait for
// them all at once, and not for each when it is needed.
type Batch struct {
	Estimates []Estimate
	values    []float64
}

// Gather sets the batch to some rows.
func (b *Batch) Gather(from []Estimate, rows []int32) {
	b.Estimates = slices.Grow(b.Estimates[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		b.Estimates[i] = from[row]
	}
	b.values = slices.Grow(b.values[:0], len(rows)*min(len(from[0].values), mostGathered))
	for i, e := range b.Estimates {
		if len(e.values) <= mostGathered {
			b.values = append(b.values, e.values...)
			b.Estimates[i].values = b.values[len(b.values)-len(e.values):]
		}
	}
}

// mostGathered is the most values of an estimate that are worth copying. A larger takes longer to use than to fetch.
const mostGathered = 16
