package object_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

func scaled(t *testing.T, factors ...float64) object.Space {
	space, err := object.Scaled(factors...)
	if err != nil {
		t.Fatal(err)
	}
	return space
}

func build(t *testing.T, space object.Space, cloud testclouds.Cloud) object.Object {
	builder := object.Builder{Space: space}
	for _, sample := range cloud {
		if err := builder.Add(1, sample...); err != nil {
			t.Fatal(err)
		}
	}
	return builder.Object()
}

func within(t *testing.T, a, b object.Object, r float64) float64 {
	pair, err := distance.Between(a, b, distance.Auto)
	if err != nil {
		t.Fatal(err)
	}
	return pair.Within(r)
}

// The same objects made from coordinates that were multiplied by hand are the truth.
func TestRealUnitsAreScaledWhenTheyMeetAScaledObject(t *testing.T) {
	rng, must, factors := rand.New(rand.NewPCG(1, 1)), testclouds.Must(t), []float64{4, 0.5}
	byHand := func(k int, x float64) float64 { return x * factors[k] }
	space, few := scaled(t, factors...), testclouds.Generate(rng, "ring", 2, 9)
	center, moved := must(object.Point(1, -2)), must(object.Point(4, -1))
	twins := [][2]object.Object{
		{center, moved},
		{must(space.Point(1, -2)), moved},
		{few.Object(t, true), few.Map(byHand).Object(t, true)},
		{must(object.Box(center, 1, 3)), must(object.Box(moved, 4, 1.5))},
		{must(object.Gaussian(must(space.Point(1, -2)), 2)), must(object.Gaussian(moved, 8, 1))},
		{
			must(object.GaussianCov(center, [][]float64{{1, 1}, {1, 4}})),
			must(object.GaussianCov(moved, [][]float64{{16, 2}, {2, 1}})),
		},
	}
	for _, samples := range []int{20, 300} {
		cloud := testclouds.Generate(rng, "gaussian", 2, samples)
		o, truth := must(object.Decode(build(t, space, cloud).Bytes())), cloud.Map(byHand).Object(t, false)
		unscaled := cloud.Object(t, true)
		if !floats.EqualApprox(o.Center(), unscaled.Center(), 1e-12) || math.Abs(o.Spread()-truth.Spread()) > 1e-12 ||
			!floats.EqualApprox(o.Covariance()[0], unscaled.Covariance()[0], 1e-12) {
			t.Errorf("got %v, want the centre of %v and the spread of %v", o, unscaled, truth)
		}
		for _, twin := range twins {
			got, want := within(t, twin[0], o, 7), within(t, twin[1], truth, 7)
			if math.Abs(got-want) > 2e-3 || want < 0.05 || want > 0.95 {
				t.Errorf("%v and %v: got %v, want %v", twin[0], o, got, want)
			}
			pooled, wantPooled := testclouds.Pool(t, twin[0], o), testclouds.Pool(t, twin[1], truth)
			if pooled.Space() != space || math.Abs(pooled.Spread()-wantPooled.Spread()) > 1e-9 {
				t.Errorf("pooled with %v: got %v, want %v", twin[0], pooled, wantPooled)
			}
		}
	}
}

func TestWhatCannotBeScaledIsRefused(t *testing.T) {
	must := testclouds.Must(t)
	own := must(scaled(t, 2, 3e9).Point(0, 0))
	summary := testclouds.Generate(rand.New(rand.NewPCG(2, 2)), "ring", 2, 99).Object(t, false)
	var old object.Object
	if err := old.UnmarshalJSON([]byte(`{"nearish":1,"kind":"samples","dims":2,"samples":[[1,1]]}`)); err != nil {
		t.Fatal(err)
	}
	for want, other := range map[string]object.Object{
		"2,3e+09 and another has 2,0.5": must(scaled(t, 2, 0.5).Point(0, 0)),
		"summary in real units":         summary,
		"format 1":                      must(object.Decode(testclouds.Pool(t, old, summary).Bytes())),
		"too large":                     must(object.Point(0, 1e60)),
	} {
		_, err := distance.Between(own, other, distance.Auto)
		if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, object.ErrUnknownScales) != (want == "format 1") {
			t.Errorf("got %v, want %q", err, want)
		}
		var builder object.Builder
		if builder.Pool(other, 1) != nil || builder.Pool(own, 1) == nil || builder.Object().Count() != other.Count() {
			t.Errorf("pooling with %v was not refused, or lost it", other)
		}
	}
}

func TestErrorBarsAreSmall(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(3, 3)), testclouds.Must(t)
	for range 200 {
		lat, lon := 180*rng.Float64()-90, 360*rng.Float64()-180
		for _, place := range []object.Object{must(object.Geo(lat, lon)), must(object.Geo(lat, lon, 99*lon))} {
			for _, o := range []object.Object{
				must(object.Ellipse(place, 9, 2, lon, 0.5)),
				must(object.Circle(place, 9, 0.5)),
				must(object.GaussianCov(place, [][]float64{{4, 1}, {1, 9}})),
				must(object.Box(place, 1, 2, 3)),
			} {
				back := must(object.Decode(o.Bytes()))
				if size := len(o.Bytes()); size > 96 || fmt.Sprint(back.Covariance()) != fmt.Sprint(o.Covariance()) {
					t.Fatalf("%v takes %d bytes, and comes back as %v", o, size, back)
				}
			}
		}
	}
	if o := must(object.Gaussian(must(object.Point(make([]float64, 64)...)), 3)); len(o.Bytes()) > 600 {
		t.Errorf("%v takes %d bytes", o, len(o.Bytes()))
	}
}

func TestACovarianceThatWasRoundedInPrint(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(4, 4)), testclouds.Must(t)
	for _, format := range []string{"%.6f", "%.4f", "%.5g"} {
		for dims := 2; dims <= 4; dims++ {
			for range 50 {
				// A Gaussian along one line, whose covariance is singular.
				line, cov := make([]float64, dims), make([][]float64, dims)
				for k := range line {
					line[k] = 0.4 + rng.Float64()
				}
				for i := range cov {
					for _, other := range line {
						printed, _ := strconv.ParseFloat(fmt.Sprintf(format, line[i]*other), 64)
						cov[i] = append(cov[i], printed)
					}
				}
				origin := must(object.Point(make([]float64, dims)...))
				got := within(t, must(object.GaussianCov(origin, cov)), origin, floats.Norm(line, 2))
				if math.Abs(got-math.Erf(1/math.Sqrt2)) > 1e-3 {
					t.Fatalf("%v: got %v", cov, got)
				}
			}
		}
	}
	for _, wrong := range [][][]float64{
		{{1, 1.01}, {1.01, 1}}, {{1, 2}, {2, 1}}, {{0.333333, 0.4715}, {0.4715, 0.666667}},
	} {
		if _, err := object.GaussianCov(must(object.Point(0, 0)), wrong); err == nil {
			t.Errorf("%v was taken for a covariance", wrong)
		}
	}
}
