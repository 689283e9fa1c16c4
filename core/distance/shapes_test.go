package distance_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

func numbers(t *testing.T, text ...string) (values []float64) {
	for field := range strings.FieldsSeq(strings.Join(text, " ")) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, x)
	}
	return values
}

// chiSquares returns the CDF of Σ wⱼ χ²(dofⱼ, ncⱼ), with the variance shared
// between two Gaussians so that their axes have to be combined.
func chiSquares(t *testing.T, weights, dofs, noncentralities []float64, x float64) float64 {
	var center, sigmaA, sigmaB []float64
	for j, weight := range weights {
		for i := range int(dofs[j]) {
			center = append(center, math.Sqrt(weight*noncentralities[j])*float64(1-min(i, 1)))
			sigmaA, sigmaB = append(sigmaA, math.Sqrt(0.3*weight)), append(sigmaB, math.Sqrt(0.7*weight))
		}
	}
	must := testclouds.Must(t)
	a := must(object.Gaussian(must(object.Point(center...)), sigmaA...))
	b := must(object.Gaussian(must(object.Point(make([]float64, len(center))...)), sigmaB...))
	return pair(t, a, b, distance.Exact).CDF(x)
}

// A few rows of the tables that TestPublishedTables reads whole, so that they are checked
// where the tables are absent.
func TestPublishedValues(t *testing.T) {
	type list = []float64
	for _, c := range []struct {
		source                         string
		weights, dofs, noncentralities list
		x, want, tolerance             float64
	}{
		// Davies's cases (1980), as hail-is/hail has them.
		{"Davies", list{6, 3, 1}, list{1, 1, 1}, list{0, 0, 0}, 7, 0.493555, 1e-4},
		{"Davies", list{7, 3}, list{6, 2}, list{6, 2}, 100, 0.591339, 1e-4},
		// Chan's collision cases 1 and 8, as CS-SI/Orekit has them.
		{"Chan", list{25 * 25, 50 * 50}, list{1, 1}, list{0, 0.2 * 0.2}, 5 * 5, 9.742e-3, 1e-6},
		{"Chan", list{1e6, 9e6}, list{1, 1}, list{10 * 10, 0}, 10 * 10, 3.219e-27, 1e-30},
		// Wang and Kennedy (1994), as boostorg/math has them.
		{"Wang and Kennedy", list{1}, list{5}, list{1}, 9.23636, 0.8272918751175548, 1e-13},
		{"Wang and Kennedy", list{1}, list{11}, list{21}, 24.72497, 0.2539481822183126, 1e-13},
	} {
		got := chiSquares(t, c.weights, c.dofs, c.noncentralities, c.x)
		if !(math.Abs(got-c.want) <= c.tolerance) {
			t.Errorf("%s at %v: got %v, want %v", c.source, c.x, got, c.want)
		}
	}
}

func TestPublishedTables(t *testing.T) {
	rows := func(name string) [][]string {
		return testclouds.Records(t, testclouds.DataFiles(t, "tables/"+name)[0])[1:]
	}
	for _, row := range rows("davies1980.csv") {
		v := numbers(t, row[4:8]...)
		got := chiSquares(t, numbers(t, row[0]), numbers(t, row[1]), numbers(t, row[2]), v[0])
		if math.Abs(got-v[1]) > v[2] || math.Abs(got-v[3]) > 1e-10 {
			t.Errorf("Davies %v: got %v", row, got)
		}
	}
	for _, row := range rows("orekit_2d_pc.csv") {
		v := numbers(t, row[1:]...)
		if got := chiSquares(t, []float64{v[2] * v[2], v[3] * v[3]}, []float64{1, 1},
			[]float64{v[0] * v[0] / (v[2] * v[2]), v[1] * v[1] / (v[3] * v[3])}, v[4]*v[4]); !near(got, v[10], 1e-8) {
			t.Errorf("%s: got %v, want %v", row[0], got, v[10])
		}
	}
	for _, row := range rows("wang_kennedy1994_ncx2.csv") {
		if v := numbers(t, row...); v[0] <= 64 {
			if got := chiSquares(t, []float64{1}, v[:1], v[1:2], v[2]); !near(got, v[3], 1e-13) {
				t.Errorf("Wang and Kennedy %v: got %v", row, got)
			}
		}
	}
}

func TestCentresAHundredMillionSigmasApart(t *testing.T) {
	must := testclouds.Must(t)
	x, y := 6e7+0.1, 8e7+0.3
	p := pair(t, must(object.Gaussian(must(object.Point(x, y)), 1)), must(object.Point(0, 0)), distance.Exact)
	square := func(v float64) *big.Float { return new(big.Float).SetPrec(200).Mul(big.NewFloat(v), big.NewFloat(v)) }
	apart := square(x)
	apart.Sqrt(apart.Add(apart, square(y)))
	for _, step := range []float64{-8, -1, 0, 0.5, 8} {
		r := math.Hypot(x, y) + step
		z, _ := new(big.Float).Sub(big.NewFloat(r), apart).Float64()
		z -= 1 / (2 * r) // the mean effect of the axis across; the next term is near 1e-16
		below, above := p.Within(r), p.Beyond(r)
		if !near(below, distuv.UnitNormal.CDF(z), 1e-10) || !near(above, distuv.UnitNormal.CDF(-z), 1e-10) {
			t.Errorf("at z = %v: got %v and %v, want %v", z, below, above, distuv.UnitNormal.CDF(z))
		}
	}
}

func TestASingularGaussianIsALine(t *testing.T) {
	must := testclouds.Must(t)
	line := must(object.GaussianCov(must(object.Point(0, 0)), [][]float64{{9, 12}, {12, 16}})) // σ = 5 along (3, 4)
	p := pair(t, line, must(object.Point(8, -6)), distance.Exact)                              // 10 off the line
	got, want := p.Within(math.Hypot(10, 5)), math.Erf(1/math.Sqrt2)
	if p.Within(9.999999) != 0 || !near(got, want, 1e-12) {
		t.Errorf("got %v and %v, want 0 and %v", p.Within(9.999999), got, want)
	}
}

func TestIntervalsAreExact(t *testing.T) {
	must := testclouds.Must(t)
	interval := must(object.Box(must(object.Point(10)), 2))
	for _, c := range []struct {
		other   object.Object
		r, want float64
	}{
		{must(object.Point(13)), 0.5, 0}, {must(object.Point(13)), 2, 0.25}, {must(object.Point(9)), 1.5, 0.625},
		{interval, 2, 0.75}, {must(object.Box(must(object.Point(14)), 1)), 2, 1.0 / 16},
	} {
		if p := pair(t, interval, c.other, distance.Exact); p.Within(c.r) != c.want || p.Beyond(c.r) != 1-c.want {
			t.Errorf("%v within %v: got %v, want %v", c.other, c.r, p.Within(c.r), c.want)
		}
	}
}

func TestEveryKindAgainstEveryKind(t *testing.T) {
	const draws = 200_000 // which alone leave a mean error near 0.0007
	for i, first := range testclouds.Kinds[3:] {
		for _, second := range testclouds.Kinds[:i+4] {
			t.Run(fmt.Sprint(first, "/", second), func(t *testing.T) {
				t.Parallel()
				rng := rand.New(rand.NewPCG(1, uint64(i)))
				var tally errorTally
				for _, dims := range []int{1, 2, 2, 3, 6} {
					a := testclouds.NewModel(t, rng, first, testclouds.Normal(rng, dims, 1), 1)
					b := testclouds.NewModel(t, rng, second, testclouds.Normal(rng, dims, 1), 1)
					truth := testclouds.Simulate(rng, a, b, draws)
					tally.add(t, pair(t, a.Object, b.Object, distance.Auto), truth, false)
					wantMean, wantVariance := truth.MeanVariance()
					mean, variance, _ := distance.MeanVariance(a.Object, b.Object)
					if !near(mean, wantMean, 0.03) || !near(variance, wantVariance, 0.2) {
						t.Errorf("got the moments %v and %v, want %v and %v", mean, variance, wantMean, wantVariance)
					}
				}
				tally.check(t, betweenClouds)
			})
		}
	}
}

func TestShapesDescribeOneDistribution(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(3, 3)), testclouds.Must(t)
	for _, dims := range []int{1, 2, 5} {
		gaussian := func() object.Object {
			return testclouds.NewModel(t, rng, "gaussian", testclouds.Normal(rng, dims, 2), 1).Object
		}
		checkConsistent(t, pair(t, gaussian(), gaussian(), distance.Exact), false, 1e-9)
		box := must(object.Box(must(object.Point(slices.Repeat([]float64{1}, dims)...)), 3))
		checkConsistent(t, pair(t, gaussian(), box, distance.Auto), false, 1e-4)
	}
	wide, narrow := must(object.Box(must(object.Point(0)), 2)), must(object.Box(must(object.Point(1)), 1))
	checkConsistent(t, pair(t, wide, narrow, distance.Exact), false, 1e-5)
	far := must(object.Ellipse(must(object.Geo(10, 20)), 9e4, 2e4, 30, 0.5))
	checkConsistent(t, pair(t, far, must(object.Geo(50, 60, 1e4)), distance.Exact), false, 1e-8)
}
