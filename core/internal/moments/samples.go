package moments

import "math"

// SetSamples makes m the moments of some samples, measured from origin. Sample
// i has weight weights[i] and its coordinates at coords[i*dims:]; which lists
// the samples to use and must not be empty.
func (m Moments) SetSamples(coords, weights []float64, which []int32, origin []float64) {
	dims := m.Dims
	// Measuring from a sample leaves equal samples with exactly no spread.
	total, heaviest := 0.0, which[0]
	for _, i := range which {
		total += weights[i]
		if weights[i] > weights[heaviest] {
			heaviest = i
		}
	}
	base := coords[int(heaviest)*dims:][:dims]
	if dims == 2 && 1/total <= math.MaxFloat64 {
		setPlanar((*[9]float64)(m.Values), coords, weights, which, base, total)
	} else {
		m.setAny(coords, weights, which, base, total)
	}
	for k := range base {
		m.Mean()[k] += base[k] - origin[k]
	}
	m.SetWeight(total)
}

func (m Moments) setAny(coords, weights []float64, which []int32, base []float64, total float64) {
	clear(m.Values)
	dims, mean, cov, skew := m.Dims, m.Mean(), m.Cov(), m.Skew()
	for _, i := range which {
		share := weights[i] / total
		for k, x := range coords[int(i)*dims:][:dims] {
			mean[k] += share * (x - base[k])
		}
	}
	var centred [MaxDims]float64
	for _, i := range which {
		share, at := weights[i]/total, 0
		for k, x := range coords[int(i)*dims:][:dims] {
			centred[k] = x - base[k] - mean[k]
			pull, row := share*centred[k], cov[at:at+k+1]
			for j := range row {
				row[j] += pull * centred[j]
			}
			at += k + 1
		}
	}
	// A third pass, because E|U|⁴ − (E|U|²)² would cancel on a ring.
	trace, kurt := m.Trace(), 0.0
	for _, i := range which {
		excess := -trace
		for k, x := range coords[int(i)*dims:][:dims] {
			centred[k] = x - base[k] - mean[k]
			excess += centred[k] * centred[k]
		}
		pull := weights[i] / total * excess
		for k := range skew {
			skew[k] += pull * centred[k]
		}
		kurt += pull * excess
	}
	m.SetKurt(kurt)
}

// setPlanar is setAny with its sums in registers, for two dimensions.
func setPlanar(m *[9]float64, coords, weights []float64, which []int32, base []float64, total float64) {
	var x, y, xx, xy, yy, skewX, skewY, kurt float64
	inverse, baseX, baseY := 1/total, base[0], base[1]
	for _, i := range which {
		share := weights[i] * inverse
		x += share * (coords[2*i] - baseX)
		y += share * (coords[2*i+1] - baseY)
	}
	for _, i := range which {
		share, dx, dy := weights[i]*inverse, coords[2*i]-baseX-x, coords[2*i+1]-baseY-y
		xx += share * dx * dx
		xy += share * dx * dy
		yy += share * dy * dy
	}
	for _, i := range which {
		dx, dy := coords[2*i]-baseX-x, coords[2*i+1]-baseY-y
		excess := dx*dx + dy*dy - (xx + yy)
		pull := weights[i] * inverse * excess
		skewX += pull * dx
		skewY += pull * dy
		kurt += pull * excess
	}
	*m = [9]float64{total, x, y, xx, xy, yy, skewX, skewY, kurt}
}

// A Batch is some samples and some pieces of shapes that are summarised together.
type Batch struct {
	Coords, Weights []float64 // of the samples, one after another
	Pieces          List
	Origin          []float64 // of the pieces' means

	// Once the samples alone have been cut into parts, ByPart lists them part after part, with
	// neighbours near each other, and PartEnds says where in it each part ends.
	ByPart   []int32
	PartEnds []int
}

// PieceCount is the number of pieces.
func (b *Batch) PieceCount() int { return b.Pieces.Len() }
