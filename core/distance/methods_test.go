package distance_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/testclouds"
)

// paperVAO substitutes Gaussian raw moments into equation 10, as section III-C.3 does.
func paperVAO(a, b testclouds.Cloud, mean float64) float64 {
	raw := func(c testclouds.Cloud, axis int) [5]float64 {
		var values []float64
		for _, sample := range c {
			values = append(values, sample[axis])
		}
		m, v := stat.PopMeanVariance(values, nil)
		return [5]float64{1, m, m*m + v, m * (m*m + 3*v), m*m*m*m + 6*m*m*v + 3*v*v}
	}
	sum, earlier := 0.0, 0.0
	for axis := range a[0] {
		x, y := raw(a, axis), raw(b, axis)
		square := x[2] + y[2] - 2*x[1]*y[1]
		sum += x[4] + y[4] + 6*x[2]*y[2] - 4*x[3]*y[1] - 4*y[3]*x[1] + 2*earlier*square
		earlier += square
	}
	return sum - mean*mean
}

func TestThePapersMethodsFollowItsFormulas(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		dims, apart := 1+trial%4, float64(trial)/3
		a := testclouds.Generate(rng, "two-lobed", dims, 80)
		b := testclouds.Generate(rng, "thin", dims, 60).Map(func(_ int, x float64) float64 { return x + apart })
		mean, vas := testclouds.AllPairs(a, b, pairLimit).MeanVariance()
		vao, s := paperVAO(a, b, mean), mean*(0.5+rng.Float64())
		kept := pair(t, a.Object(t, true), b.Object(t, true), distance.Auto)
		for method, want := range map[distance.VarianceMethod]float64{
			distance.VAS: vas, distance.VAPRS: vas, distance.VAO: vao,
		} {
			if got, err := kept.Variance(method); err != nil || !near(got, want, 1e-9) {
				t.Errorf("%v: got %v, %v; want %v", method, got, err, want)
			}
		}
		for variance, methods := range map[float64][3]distance.Method{
			vas: {distance.DAGS, distance.DAGmS, distance.DAHS}, vao: {distance.DAGO, distance.DAGmO, distance.DAHO},
		} {
			normal := distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}
			gamma := distuv.Gamma{Alpha: mean * mean / variance, Beta: mean / variance}
			want := [3]float64{normal.CDF(s) - normal.CDF(-s), gamma.CDF(s), gamma.CDF(s)}
			if gamma.Alpha > 12 {
				want[2] = want[0]
			}
			for i, method := range methods {
				if got := pair(t, a.Object(t, false), b.Object(t, false), method).CDF(s); !near(got, want[i], 1e-9) {
					t.Errorf("%v at k = %v: got %v, want %v", method, gamma.Alpha, got, want[i])
				}
			}
			always := distance.Pair{HybridShape: math.Inf(1)}
			err := always.Set(a.Object(t, false), b.Object(t, false), methods[2])
			if err != nil || !near(always.CDF(s), want[1], 1e-9) {
				t.Errorf("%v with no limit on k is not the gamma", methods[2])
			}
		}
	}
}

// checkConsistent checks that a pair's functions describe one distribution.
func checkConsistent(t *testing.T, p *distance.Pair, discrete bool, tolerance float64) {
	t.Helper()
	for _, prob := range []float64{1e-6, 0.01, 0.3, 0.5, 0.9, 0.999} {
		s, r := p.Quantile(prob), p.Radius(prob)
		slack := tolerance
		if discrete {
			slack = 0
		}
		if p.CDF(s) < prob-slack || p.Within(r) < prob-slack || s > 0 && p.CDF(math.Nextafter(s, 0)) >= prob+slack {
			t.Errorf("the quantile at %v is %v, where the CDF is %v", prob, s, p.CDF(s))
		}
		if sum := p.Within(r) + p.Beyond(r); math.Abs(sum-1) > 1e-12 {
			t.Errorf("within and beyond add up to %v", sum)
		}
	}
	from, to := p.Quantile(0.1), p.Quantile(0.9)
	nodes, slack := 200, tolerance
	if discrete {
		nodes, slack = 1000, 0.03 // the range ends inside a bin
	}
	// In the logarithm, because a gamma's density may be very steep near 0.
	from = max(from, to*1e-9)
	density := func(u float64) float64 { return math.Exp(u) * p.PDF(math.Exp(u)) }
	integral := quad.Fixed(density, math.Log(from), math.Log(to), nodes, nil, 0)
	if want := p.CDF(to) - p.CDF(from); math.Abs(integral-want) > slack {
		t.Errorf("the pdf integrates to %v where the CDF rises by %v", integral, want)
	}
	const steps = 4000
	end, expected := p.Radius(1-1e-9), 0.0
	for i := range steps {
		expected += p.Beyond((float64(i)+0.5)*end/steps) * end / steps
	}
	if got := p.Expected(); !near(got, expected, 1e-3) {
		t.Errorf("the expected distance is %v, and the area under the tail %v", got, expected)
	}
}

func TestEachMethodDescribesOneDistribution(t *testing.T) {
	for _, method := range distance.Methods() {
		t.Run(method.String(), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(2, 2))
			for _, shape := range []string{"gaussian", "two-lobed", "ring"} {
				for _, apart := range []float64{0, 20} {
					a := testclouds.Generate(rng, shape, 2, 90).Object(t, method.NeedsSamples())
					b := testclouds.Generate(rng, shape, 2, 90).Map(func(_ int, x float64) float64 { return x + apart })
					tolerance := 1e-9
					if method == distance.Auto {
						tolerance = 2e-3 // two parts of one sample each make a step
					}
					p := pair(t, a, b.Object(t, method.NeedsSamples()), method)
					checkConsistent(t, p, method.NeedsSamples(), tolerance)
				}
			}
		})
	}
}

func TestACertainDistance(t *testing.T) {
	a, b := testclouds.Cloud{{0, 0}}.Object(t, false), testclouds.Cloud{{3, 4}, {3, 4}}.Object(t, false)
	for _, method := range distance.Methods() {
		p := pair(t, a, b, method)
		got := [...]float64{
			p.Within(4.999), p.Within(5), p.Radius(0), p.Radius(0.3), p.Radius(1), p.Expected(), p.PDF(24), p.PDF(25),
		}
		if want := [...]float64{0, 1, 5, 5, 5, 5, 0, math.Inf(1)}; got != want {
			t.Errorf("%v: got %v, want %v", method, got, want)
		}
		if same := pair(t, a, a, method); same.Within(0) != 1 || same.Radius(0.5) != 0 {
			t.Errorf("%v: a point is not at distance 0 from itself", method)
		}
	}
}
