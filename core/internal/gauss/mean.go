package gauss

import (
	"math"
	"sync"
)

// A Term is one coordinate of a vector: an offset, a Gaussian and up to two uniform intervals, added up.
type Term struct {
	Offset, Variance float64
	Wide, Narrow     float64 // half-widths
}

// MeanLength is the mean length of a vector of independent terms, to about 1e-11 of itself.
//
// √q is the integral of (1 − exp(−tq)) / (2√π t^1.5) over all t > 0, and the mean of exp(−tq) is a product M(t)
// over the terms. With m the mean of q, and t in units of 1/m,
//
//	E√q = √m (1 + 1/(2√π) ∫ (exp(−t) − M(t)) / √t  d log t).
//
// That is smooth and falls away at both ends, so the trapezoid rule converges geometrically.
func MeanLength(terms []Term) float64 {
	var offsets, spread float64
	for _, x := range terms {
		offsets += x.Offset * x.Offset
		spread += x.Variance + (x.Wide*x.Wide+x.Narrow*x.Narrow)/3
	}
	mean, sum := offsets+spread, 0.0
	if spread <= 1e-16*offsets {
		return math.Sqrt(mean)
	}
	for _, at := range meanNodes() {
		transform := laplace(terms, at.t, 1/mean)
		sum += at.weight * (at.certain - transform)
		if at.t > 1 && at.weight*max(transform, at.certain) < 1e-14 {
			break
		}
	}
	return math.Sqrt(mean) * (1 + sum)
}

type meanNode struct{ t, certain, weight float64 }

var meanNodes = sync.OnceValue(func() (nodes []meanNode) {
	const from, to, step = -17, 30, 0.35 // of log t
	for logT := float64(from); logT < to; logT += step {
		t := math.Exp(logT)
		nodes = append(nodes, meanNode{t, math.Exp(-t), step / (2 * math.SqrtPi * math.Sqrt(t))})
	}
	return nodes
})

// laplace is the mean of exp(−t·unit·q). A Gaussian of variance v divides both t and the square of the result
// by 1 + 2tv.
func laplace(terms []Term, t, unit float64) float64 {
	widening, exponent, boxes := 1.0, 0.0, 1.0
	for _, x := range terms {
		own := 1 + 2*t*(x.Variance*unit)
		widening *= own
		if x.Wide == 0 {
			exponent += t / own * (x.Offset * x.Offset * unit)
			continue
		}
		scale := math.Sqrt(t/own) * math.Sqrt(unit)
		boxes *= smearedBell(math.Abs(x.Offset)*scale, x.Wide*scale, x.Narrow*scale)
	}
	return boxes * math.Exp(-exponent) / math.Sqrt(widening)
}

// smearedBell is the mean of exp(−y²), where y is x plus two uniform intervals.
func smearedBell(x, wide, narrow float64) float64 {
	const short = 0.05 // below which differences lose more digits than a Gauss–Legendre rule does
	switch {
	case wide == 0:
		return math.Exp(-x * x)
	case 0 < narrow && narrow < short:
		return meanOver(x, narrow, wide)
	case wide < short:
		return meanOver(x, wide, 0)
	case narrow == 0:
		return math.SqrtPi / 4 * (math.Erfc(x-wide) - math.Erfc(x+wide)) / wide
	}
	// The bell's second antiderivative is √π|y|/2 and this, which soon dies away.
	rest := func(y float64) float64 { return (math.Exp(-y*y) - math.SqrtPi*math.Abs(y)*math.Erfc(math.Abs(y))) / 2 }
	trapezoid := math.SqrtPi * min(max(wide+narrow-math.Abs(x), 0), 2*narrow)
	rests := rest(x+wide+narrow) - rest(x+wide-narrow) - rest(x-wide+narrow) + rest(x-wide-narrow)
	return (trapezoid + rests) / (4 * wide * narrow)
}

// meanOver is smearedBell, by the 4-point Gauss–Legendre rule over the first interval.
func meanOver(x, halfWidth, other float64) float64 {
	const inner, outer, innerWeight = 0.3399810435848563, 0.8611363115940526, 0.6521451548625461
	both := func(node float64) float64 {
		return (smearedBell(x-node*halfWidth, other, 0) + smearedBell(x+node*halfWidth, other, 0)) / 2
	}
	return innerWeight*both(inner) + (1-innerWeight)*both(outer)
}

// MeanLength is that of the vector whose square the form is.
func (f *Form) MeanLength() float64 {
	f.terms = append(f.terms[:0], Term{Offset: math.Sqrt(f.fixed)})
	for _, axis := range f.axes {
		f.terms = append(f.terms, Term{Offset: math.Sqrt(axis.Offset), Variance: axis.Variance})
	}
	return MeanLength(f.terms)
}
