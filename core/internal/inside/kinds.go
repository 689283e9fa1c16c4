package inside

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/planar"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
)

// sum adds up the shares of an object's pieces.
func (m *Meter) sum(o record.Record) float64 {
	switch o.Kind() {
	case record.Samples:
		return m.samples(o)
	case record.Shapes:
		return m.shapes(o.Shapes())
	}
	if m.tag.Heights {
		m.tag.Heights = false
		prob := m.summary(o.Level())
		m.tag.Heights = true
		return prob
	}
	return m.summary(o)
}

// A mean is a weighted one of shares. It is exactly 1 if they all are.
type mean struct{ sum, weight float64 }

func (a *mean) add(weight, share float64) {
	a.sum += weight * share
	a.weight += weight
}

func (a *mean) value() float64 {
	if !(a.weight > 0 && a.sum > 0) {
		return 0
	}
	return a.sum / max(a.weight, a.sum)
}

func (m *Meter) samples(o record.Record) float64 {
	var all mean
	m.numbers = divide.Resize(m.numbers, o.Axes())
	for i := range o.Len() {
		if i%256 == 255 && m.stopped() {
			break
		}
		o.Sample(i, m.numbers)
		all.add(o.Run(i, 1).Weights[0], m.point(m.numbers, 0))
	}
	return all.value()
}

// A view takes steps in the statistics' axes into the plane of the geometry.
type view struct{ x, y [3]float64 }

func (q *question) viewAt(position []float64) view {
	if !q.tag.Curved() {
		return view{x: [3]float64{1}, y: [3]float64{0, 1}}
	}
	frame := q.tag.Frame(position)
	east, north := frame.Level()
	return view{east, north}
}

func (v *view) step(vector []float64) (step r2.Vec) {
	for k, component := range vector[:min(len(vector), len(v.x))] {
		step.X += component * v.x[k]
		step.Y += component * v.y[k]
	}
	return step
}

// covariance returns that of some moments in the plane.
func (v *view) covariance(of moments.Moments) (xx, xy, yy float64) {
	axes := min(of.Dims, len(v.x))
	for i := range axes {
		for j := range axes {
			entry := of.Cov()[moments.Triangle(max(i, j))+min(i, j)]
			xx += v.x[i] * entry * v.x[j]
			xy += v.x[i] * entry * v.y[j]
			yy += v.y[i] * entry * v.y[j]
		}
	}
	return xx, xy, yy
}

func (m *Meter) shapes(list shape.List) float64 {
	var all mean
	for i := 0; i < list.Len() && (i == 0 || !m.stopped()); i++ {
		s := list.At(i)
		v := m.viewAt(s.Center())
		m.steps = m.steps[:0]
		for k, size := range s.Sizes() {
			// An axis that points straight up leaves only rounding in the plane.
			if step := v.step(s.Axis(k)); size > 0 && (!m.tag.Curved() || r2.Norm2(step) > 1e-24) {
				m.steps = append(m.steps, r2.Scale(size, step))
			}
		}
		if s.Profile() == shape.Uniform {
			all.add(s.Weight(), m.box(s.Center(), m.steps))
			continue
		}
		var basis planar.Basis
		for _, step := range m.steps {
			basis.Widen(step)
		}
		all.add(s.Weight(), m.gaussian(s.Center(), &basis, planar.FineComb))
	}
	return all.value()
}

func (m *Meter) summary(o record.Record) float64 {
	if m.UsesGrains(o) {
		return m.grains(o)
	}
	var all mean
	m.eachPart(o, func(part moments.Moments) {
		v := m.viewAt(part.Mean())
		basis := planar.Cholesky(v.covariance(part))
		if basis == (planar.Basis{}) {
			const singlePrecision = 0x1p-23 * (1 << 20) // in the blocks' units
			all.add(part.Weight(), m.point(part.Mean(), singlePrecision*o.Unit()))
		} else if !m.stopped() {
			all.add(part.Weight(), m.gaussian(part.Mean(), &basis, planar.FineComb))
		}
	})
	return all.value()
}

func (m *Meter) eachPart(o record.Record, visit func(moments.Moments)) {
	m.numbers = divide.Resize(m.numbers, moments.Len(o.Axes()))
	part := moments.Moments{Dims: o.Axes(), Values: m.numbers}
	var room [8]block.Block
	for _, b := range o.Blocks(room[:0]) {
		for i := range b.Parts {
			b.Unpack(i, part)
			floats.Add(part.Mean(), b.Origin)
			visit(part)
		}
	}
}

// UsesGrains reports whether a summary is measured by its grains: whether they are narrower than its parts in
// the first two axes. Grains are round, so they are not if the cloud is much wider in some other axis.
func (m *Meter) UsesGrains(o record.Record) bool {
	if !o.HasDetail() || o.Tag().Dims() == 2 {
		return o.HasDetail()
	}
	var ofParts, ofGrains float64
	m.eachPart(o, func(part moments.Moments) {
		ofParts += part.Weight() * math.Sqrt(math.Sqrt(part.AxisVariance(0)*part.AxisVariance(1)))
	})
	detail := o.Detail()
	detail.Walk(m.numbers[:o.Axes()], func(weight, spread, slack float64, _ []float64) {
		ofGrains += weight * math.Sqrt(spread/float64(o.Axes())+slack*slack)
	})
	return ofGrains < ofParts
}

func (m *Meter) grains(o record.Record) float64 {
	var all mean
	m.numbers = divide.Resize(m.numbers, o.Axes())
	detail, dims := o.Detail(), float64(o.Tag().Dims())
	detail.Walk(m.numbers, func(weight, spread, slack float64, center []float64) {
		if spread == 0 {
			all.add(weight, m.point(center, slack))
			return
		}
		sigma := math.Sqrt(spread / dims)
		var p patch
		switch m.sideOfBox(&p, center, center, 4*sigma) {
		case outside:
			all.add(weight, 0)
		case within:
			all.add(weight, 1)
		case astride:
			if !m.stopped() {
				round := planar.Basis{U: r2.Vec{X: sigma}, V: r2.Vec{Y: sigma}}
				all.add(weight, m.gaussian(center, &round, planar.CoarseComb))
			}
		}
	})
	return all.value()
}
