// Package grain keeps the detail of a cloud, which a sharp partner can see.
//
// A few parts are enough between two clouds, because each blurs the other. A point sees
// every part. So a summary also has a few hundred grains: each is a weight, a centre and
// one spread, and takes a few bytes. While the samples fit, each is a grain.
package grain

import (
	"math"
	"slices"
	"sync"

	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

// A list is grains, one after another.
type list struct {
	axes   int
	values []float64
}

// The numbers of a grain. Its spread is its mean squared distance from its centre.
const weightAt, spreadAt, centerAt = 0, 1, 2

func (l *list) len() int { return len(l.values) / (centerAt + l.axes) }

func (l *list) at(i int32) []float64 {
	size := centerAt + l.axes
	return l.values[int(i)*size:][:size]
}

// pick copies one of the numbers of some grains.
func (l *list) pick(into []float64, number int, members []int32) {
	values, size := l.values[number:], centerAt+l.axes
	into = into[:len(members)]
	for at, i := range members {
		into[at] = values[int(i)*size]
	}
}

// A Collector gathers the grains of one object, in bounded memory.
type Collector struct {
	// Room is the most bytes that the detail may take. It must be set before anything is added.
	Room int

	tag    space.Tag
	grains list
	// The weight of the heaviest object whose detail went in.
	heaviestDetail float64
	lost           bool // whether grains would have had to be merged where that is of no use
}

// mostDims is the most dimensions in which round grains are better than parts.
const mostDims = 8

// NewCollector returns a collector for an object in some space.
func NewCollector(in space.Tag) *Collector {
	return &Collector{tag: in, grains: list{axes: int(in.Axes)}}
}

// Clone returns the same collector in memory of its own.
func (c *Collector) Clone() *Collector {
	twin := *c
	twin.grains.values = slices.Clone(c.grains.values)
	return &twin
}

// Add adds a grain.
func (c *Collector) Add(weight, spread float64, center []float64) {
	if c.lost || !(weight > 0) {
		return
	}
	c.grains.values = append(append(c.grains.values, weight, spread), center...)
	if c.grains.len() >= 3*c.mostSamples() {
		c.AddBatch(&moments.Batch{})
	}
}

// AddBatch adds a batch. Each of its pieces becomes a round grain.
func (c *Collector) AddBatch(batch *moments.Batch) {
	w := c.gather(batch)
	defer workspaces.Put(w)
	if w.grains.len() > 3*c.mostSamples()/2 {
		c.lost = c.tag.Dims() > mostDims
		w.merge(c.mostSamples())
	}
	c.grains.values = append(c.grains.values[:0], w.grains.values...)
	if c.lost {
		c.grains.values = nil
	}
}

// AddDetail adds the grains of a valid detail, with a total weight.
func (c *Collector) AddDetail(d *Detail, weight float64) {
	c.heaviestDetail = max(c.heaviestDetail, weight)
	d.Each(func(share, spread float64, center []float64) { c.Add(weight*share, spread, center) })
}

// Finish adds the last batch, and returns the data of the detail. total is the
// weight of all that went in. The collector cannot be used afterwards.
func (c *Collector) Finish(batch *moments.Batch, total float64, at Anchor) []byte {
	w := c.gather(batch)
	defer workspaces.Put(w)
	dims, n := c.tag.Dims(), w.grains.len()
	data := make([]byte, 0, min(c.Room, n*(2*dims+3)+4*headerBytes(w.grains.axes)))
	// An object that has gained little is being appended to. It may be packed thousands of
	// times, and rounding to whole steps each time would blur it.
	mustBeFine, coordBytes := c.heaviestDetail > 0.9*total, dims
	if mustBeFine {
		coordBytes *= 2
	}
	most := c.most(coordBytes)
	for !c.lost && w.grains.len() > 0 {
		if w.grains.len() > most {
			if dims > mostDims {
				break
			}
			most = min(most, c.most(coordBytes+2))
			w.merge(most)
		}
		if !mustBeFine && w.fineBytes(dims) <= c.Room {
			if packed, ok := w.packByPart(data, at, batch); ok && len(packed) <= c.Room {
				return packed
			}
			if packed := w.pack(data, at, true); len(packed) <= c.Room {
				return packed
			}
		}
		packed := w.pack(data, at, mustBeFine)
		if len(packed) <= c.Room {
			return packed
		}
		most = w.grains.len()*c.Room/len(packed) - 1
	}
	return nil
}

// fineBytes is the least that the grains would take with fractions of a step.
func (w *workspace) fineBytes(dims int) int {
	n, each := w.grains.len(), 2*dims
	if n > 1 && w.grains.at(0)[weightAt] != w.grains.at(1)[weightAt] {
		each++
	}
	return n*each + n/groupSize*headerBytes(w.grains.axes)
}

// most is about how many grains of some bytes fit in the room, with their groups' headers.
func (c *Collector) most(bytes int) int {
	const usualGroup = 0.72 * groupSize
	return int(float64(c.Room) / (float64(bytes) + float64(headerBytes(c.grains.axes))/usualGroup))
}

// mostSamples is how many grains of equal weight and no spread do.
func (c *Collector) mostSamples() int { return c.most(c.tag.Dims()) }

type workspace struct {
	divide.Table
	grains, spare list
	sums          []kernel.PowerSums
	queue         queue
	packer        packer
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// gather returns a workspace with the collector's grains and a batch.
func (c *Collector) gather(batch *moments.Batch) *workspace {
	w, axes := workspaces.Get().(*workspace), c.grains.axes
	w.grains = list{axes, append(w.grains.values[:0], c.grains.values...)}
	if c.lost {
		return w
	}
	size, from := centerAt+axes, len(w.grains.values)
	to := from + (len(batch.Weights)+batch.PieceCount())*size
	w.grains.values = slices.Grow(w.grains.values, to-from)[:to]
	free := w.grains.values[from:]
	for i, weight := range batch.Weights {
		free[i*size+weightAt] = weight
		free[i*size+spreadAt] = 0
	}
	for k := range axes {
		for from, to := k, centerAt+k; from < len(batch.Coords); from, to = from+axes, to+size {
			free[to] = batch.Coords[from]
		}
	}
	free = free[len(batch.Weights)*size:]
	for i := range batch.PieceCount() {
		piece := batch.Pieces.At(i)
		free[weightAt], free[spreadAt] = piece.Weight(), piece.Trace()
		for k, x := range piece.Mean() {
			free[centerAt+k] = batch.Origin[k] + x
		}
		free = free[size:]
	}
	return w
}

// lay fills the table with the grains. Their width is one more axis, if they have any: a
// wide grain does not belong with a narrow one at its centre.
func (w *workspace) lay() {
	axes, n := w.grains.axes, w.grains.len()
	size, widths := centerAt+axes, 0
	for i := spreadAt; i < len(w.grains.values) && widths == 0; i += size {
		if w.grains.values[i] > 0 {
			widths = 1
		}
	}
	w.Reset(axes+widths, 0, n)
	fill := func(column []float64, at int) {
		for i := range column {
			column[i] = w.grains.values[i*size+at]
		}
	}
	for k := range axes {
		fill(w.Column(k), centerAt+k)
	}
	fill(w.Weights(), weightAt)
	if widths > 0 {
		for i := range n {
			w.Column(axes)[i] = math.Sqrt(w.grains.values[i*size+spreadAt])
		}
	}
	w.Normalize(axes)
	w.sums = divide.Resize(w.sums, w.Axes())
}

// A cut is across a span's widest axis, at its mean. That soon sets strays apart.
type cut struct {
	divide.Span
	axis    int
	mean    float64
	urgency float64
}

// plan finds a span's cut. Its urgency is its weight, times so low a power of its variance
// that a nest gets grains as well as a migration does.
//
// Where the span's grains have widths already, what matters is how much merging would widen
// them. A sample that falls on a heavy grain changes it little and should join it, but a
// stray would smear it for good.
func (w *workspace) plan(s divide.Span) cut {
	if s.Len() == 1 {
		return cut{Span: s}
	}
	weight := w.Sum(s, w.sums)
	if !(weight > 0) {
		return cut{Span: s}
	}
	var between, within float64
	for k, sum := range w.sums {
		mean, squares := sum.First/weight, sum.Second/weight
		between += math.Abs(squares-mean*mean) + 1e-15*squares
		if k == w.grains.axes {
			within = mean * mean
		}
	}
	axis, total := divide.Widest(w.sums, weight), between+within+math.SmallestNonzeroFloat64
	urgency := weight * math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(total))))
	if within > 0 {
		const mostWidening = 30
		urgency *= between / total * min(math.Sqrt(total/within), mostWidening)
	}
	return cut{s, axis, w.sums[axis].First / weight, urgency}
}

func (w *workspace) apply(c cut) (low, high divide.Span, ok bool) {
	w.SelectAbove(c.Span, c.axis, c.mean)
	return w.Cut(c.Span)
}
