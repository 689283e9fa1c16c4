package moments

// Gap describes the squared distance between two independent objects.
type Gap struct {
	Centers  float64 // |δ|², with δ the difference of the means
	Trace    float64 // tr Σa + tr Σb
	Along    float64 // δᵀ(Σa + Σb)δ
	Variance float64 // of the squared distance
}

// Mean is the mean of the squared distance.
func (g Gap) Mean() float64 { return g.Centers + g.Trace }

// Between returns what a sum over all pairs of samples would:
//
//	mean     = |δ|² + tr Σa + tr Σb
//	variance = 4 δᵀ(Σa + Σb)δ + 4 δ·(sa − sb) + κa + κb + 4 tr(Σa Σb)
//
// Swapping a and b changes no bit of the result.
func Between(a, b Moments) Gap {
	if a.Dims == 2 {
		return betweenPlanar((*[9]float64)(a.Values), (*[9]float64)(b.Values))
	}
	return betweenAny(a, b)
}

func betweenAny(a, b Moments) Gap {
	meanA, covA, skewA := a.Mean(), a.Cov(), a.Skew()
	meanB, covB, skewB := b.Mean(), b.Cov(), b.Skew()
	var g Gap
	var rest float64
	at := 0
	for i := range meanA {
		var pull, cross float64
		rowA, rowB := covA[at:at+i], covB[at:at+i]
		for j := range rowA {
			pull += (rowA[j] + rowB[j]) * (meanA[j] - meanB[j])
			cross += rowA[j] * rowB[j]
		}
		at += i
		delta, both := meanA[i]-meanB[i], covA[at]+covB[at]
		g.Centers += float64(delta * delta)
		g.Trace += both
		g.Along += delta * (2*pull + both*delta)
		rest += 2*cross + covA[at]*covB[at] + delta*(skewA[i]-skewB[i])
		at++
	}
	g.Variance = positive(4*(g.Along+rest) + (a.Kurt() + b.Kurt()))
	return g
}

// betweenPlanar is betweenAny unrolled for two dimensions, the commonest case.
func betweenPlanar(a, b *[9]float64) Gap {
	const x, y, xx, xy, yy, skewX, skewY, kurt = 1, 2, 3, 4, 5, 6, 7, 8
	dx, dy := a[x]-b[x], a[y]-b[y]
	bothX, bothY := a[xx]+b[xx], a[yy]+b[yy]
	along := dx*(bothX*dx+2*(a[xy]+b[xy])*dy) + bothY*dy*dy
	rest := a[xx]*b[xx] + 2*a[xy]*b[xy] + a[yy]*b[yy] + dx*(a[skewX]-b[skewX]) + dy*(a[skewY]-b[skewY])
	return Gap{
		Centers:  float64(dx*dx) + float64(dy*dy),
		Trace:    bothX + bothY,
		Along:    along,
		Variance: positive(4*(along+rest) + (a[kurt] + b[kurt])),
	}
}

// positive drops a rounding error below zero, faster than the NaN-aware max.
func positive(x float64) float64 {
	if x < 0 {
		return 0
	}
	return x
}

// VarianceFromAxes is the variance of the squared distance if every axis of both
// objects were an independent Gaussian: Σ 4δ²σ² + 2σ⁴, with σ² the two objects'
// variances on an axis added up.
func VarianceFromAxes(a, b Moments) float64 {
	sum, meanB := 0.0, b.Mean()
	for k, meanA := range a.Mean() {
		delta, both := meanA-meanB[k], a.AxisVariance(k)+b.AxisVariance(k)
		sum += both * (4*delta*delta + 2*both)
	}
	return sum
}
