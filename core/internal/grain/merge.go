package grain

import "example.com/nearish/core/internal/divide"

// merge turns the grains into at most most of them, by cutting the most urgent span
// until there are that many.
func (w *workspace) merge(most int) {
	w.lay()
	w.spare = list{w.grains.axes, w.spare.values[:0]}
	w.queue = append(w.queue[:0], w.plan(divide.Span{To: w.grains.len()}))
	for w.queue[0].urgency > 0 && len(w.queue) < most {
		low, high, ok := w.apply(w.queue[0])
		if !ok {
			w.queue.replaceFirst(cut{Span: low})
			continue
		}
		w.queue.replaceFirst(w.plan(low))
		w.queue.push(w.plan(high))
	}
	for _, c := range w.queue {
		w.addMerged(w.Order[c.From:c.To])
	}
	w.grains, w.spare = w.spare, w.grains
}

// addMerged adds to the spare list the one grain that has the weight, the mean and the
// spread of several. Measuring from one of them leaves equal samples with exactly no spread.
func (w *workspace) addMerged(members []int32) {
	first := w.grains.at(members[0])
	w.spare.values = append(w.spare.values, first...)
	if len(members) == 1 {
		return
	}
	merged := w.spare.values[len(w.spare.values)-len(first):]
	clear(merged)
	for _, i := range members {
		merged[weightAt] += w.grains.at(i)[weightAt]
	}
	spread := 0.0
	for _, i := range members {
		g := w.grains.at(i)
		share, squared := g[weightAt]/merged[weightAt], g[spreadAt]
		for k := centerAt; k < len(g); k++ {
			offset := g[k] - first[k]
			merged[k] += share * offset
			squared += offset * offset
		}
		spread += share * squared
	}
	for k := centerAt; k < len(merged); k++ {
		spread -= merged[k] * merged[k]
		merged[k] += first[k]
	}
	merged[spreadAt] = max(spread, 0)
}

// A queue is a binary heap with the most urgent cut first. container/heap would allocate
// for each cut.
type queue []cut

func (q *queue) push(c cut) {
	*q = append(*q, c)
	heap, at := *q, len(*q)-1
	for at > 0 && heap[(at-1)/2].urgency < c.urgency {
		heap[at] = heap[(at-1)/2]
		at = (at - 1) / 2
	}
	heap[at] = c
}

func (q *queue) replaceFirst(c cut) {
	heap, at := *q, 0
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1].urgency > heap[child].urgency {
			child++
		}
		if heap[child].urgency <= c.urgency {
			break
		}
		heap[at] = heap[child]
		at = child
	}
	heap[at] = c
}
