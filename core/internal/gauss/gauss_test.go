package gauss

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

func newForm(axes ...Axis) (*Form, func(s float64) Limit) {
	f := new(Form)
	f.Reset()
	for _, axis := range axes {
		f.Add(axis.Variance, axis.Offset)
	}
	return f, func(s float64) Limit { return Limit{s, s - f.offsets - f.fixed} }
}

var legendre = func() (nodes [2][12]float64) {
	quad.Legendre{}.FixedLocations(nodes[0][:], nodes[1][:], 0, 1)
	return nodes
}()

// byQuadrature integrates over the first axis, and the others recursively. The
// last has a closed form. Axes should come narrowest first.
func byQuadrature(axes []Axis, s float64, panels int) (below, above float64) {
	sigma, offset, r := math.Sqrt(axes[0].Variance), math.Sqrt(axes[0].Offset), math.Sqrt(max(s, 0))
	normal := distuv.UnitNormal
	above = normal.CDF((offset-r)/sigma) + normal.CDF((-offset-r)/sigma)
	if len(axes) == 1 && r*(1+offset/sigma) > 0.1*sigma {
		return normal.CDF((r-offset)/sigma) - normal.CDF((-r-offset)/sigma), above
	}
	// With x = r sin θ the integrand is smooth at both ends.
	from, to := math.Asin(max(-1, min(1, (offset-12*sigma)/r))), math.Asin(min(1, (offset+12*sigma)/r))
	if len(axes) == 1 {
		panels = 1
	}
	for i := 0; i < panels && r > 0; i++ {
		for j, node := range legendre[0] {
			sin, cos := math.Sincos(from + (to-from)*(float64(i)+node)/float64(panels))
			density := normal.Prob((r*sin-offset)/sigma) / sigma
			weight := legendre[1][j] * (to - from) / float64(panels) * r * cos * density
			low, high := 1.0, 0.0
			if len(axes) > 1 {
				low, high = byQuadrature(axes[1:], s*cos*cos, panels)
			}
			below, above = below+weight*low, above+weight*high
		}
	}
	return below, above
}

func randomAxes(rng *rand.Rand, dims int, decades float64) (axes []Axis) {
	for range dims {
		sigma := math.Pow(10, -decades*rng.Float64())
		offset := []float64{0, sigma, 1, 20}[rng.IntN(4)] * rng.NormFloat64()
		axes = append(axes, Axis{sigma * sigma, offset * offset})
	}
	slices.SortFunc(axes, func(a, b Axis) int { return int(math.Copysign(1, a.Variance-b.Variance)) })
	return axes
}

// limitAt bisects for where a tail has some probability.
func limitAt(f *Form, limit func(float64) Limit, tail float64, upper bool) float64 {
	low, high := 1e-40, 1e6
	for range 80 {
		s := math.Sqrt(low * high)
		if below, above := f.Tails(limit(s), upper); upper && above > tail || !upper && below < tail {
			low = s
		} else {
			high = s
		}
	}
	return high
}

func TestAgainstQuadratureInBothTails(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var worstAbsolute, worstRelative float64
	for trial := range 330 {
		dims, panels := 1+trial%2, 200
		if trial >= 300 {
			dims, panels = 3, 24
		}
		axes := randomAxes(rng, dims, []float64{0.5, 2, 5}[trial%3])
		f, limit := newForm(axes...)
		for _, upper := range []bool{false, true} {
			for _, tail := range []float64{0.4, math.Pow(10, -15*rng.Float64()), 1e-15} {
				s := limitAt(f, limit, tail, upper)
				got, gotAbove := f.Tails(limit(s), upper)
				want, wantAbove := byQuadrature(axes, s, panels)
				if upper {
					got, want = gotAbove, wantAbove
				}
				worstAbsolute = max(worstAbsolute, math.Abs(got-want))
				worstRelative = max(worstRelative, math.Abs(got/want-1))
				if !(math.Abs(got-want) <= min(1e-9, 1e-6*want)) {
					t.Errorf("%v at %v, upper %v: got %v, want %v", axes, s, upper, got, want)
				}
			}
		}
	}
	t.Logf("worst error %.1e, relative %.1e", worstAbsolute, worstRelative)
}

// The two methods share no step, so each checks the other in any dimension.
func TestTheSeriesAndTheContourAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	compared := 0
	for range 3000 {
		axes := randomAxes(rng, 1+rng.IntN(1<<rng.IntN(7)), 0.5*rng.Float64())
		for i := range axes {
			axes[i].Offset = min(axes[i].Offset, 2*rng.Float64())
		}
		f, limit := newForm(axes...)
		s := f.mean * math.Exp(rng.NormFloat64())
		if want, ok := f.series(s); ok {
			compared++
			got, _ := f.contour(limit(s), s > f.mean)
			if s > f.mean {
				got = 1 - got
			}
			if !(math.Abs(got-want) <= 1e-10*want) {
				t.Fatalf("%v at %v: contour %v, series %v", axes, s, got, want)
			}
		}
	}
	if compared < 2000 {
		t.Errorf("only %d forms were compared", compared)
	}
}

func TestSetFactorFindsTheEigenvalues(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, dims := range []int{1, 2, 3, 7, 64} {
		factor, offset := make([]float64, 2*dims*dims), make([]float64, dims)
		for i := range factor {
			factor[i], offset[i%dims] = rng.NormFloat64(), rng.NormFloat64()
		}
		var cov mat.SymDense
		var eigen mat.EigenSym
		cov.SymOuterK(1, mat.NewDense(dims, 2*dims, factor))
		eigen.Factorize(&cov, true)
		var axes []Axis
		for k, value := range eigen.Values(nil) {
			along := mat.Dot(mat.NewVecDense(dims, offset), mat.NewVecDense(dims, mat.Col(nil, k, eigen.RawQ())))
			axes = append(axes, Axis{value, along * along})
		}
		reference, limit := newForm(axes...)
		var f Form
		f.SetFactor(factor, offset)
		want, _ := reference.Tails(limit(reference.mean), false)
		if got, _ := f.Tails(limit(reference.mean), false); math.Abs(got-want) > 1e-11 {
			t.Errorf("%d-D: got %v, want %v", dims, got, want)
		}
	}
}

func BenchmarkForms(b *testing.B) {
	for name, c := range map[string]struct {
		axes []Axis
		s    float64
	}{
		"round":      {[]Axis{{1, 4}, {1, 1}}, 6},
		"3-D":        {[]Axis{{1, 4}, {3, 1}, {6, 2}}, 16},
		"thin":       {[]Axis{{1e-10, 0.2}, {1, 1}}, 2},
		"far-centre": {[]Axis{{1, 1e16}, {4, 0}}, 1e16 + 1e8},
	} {
		f, limit := newForm(c.axes...)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.Tails(limit(c.s), false)
			}
		})
	}
}
