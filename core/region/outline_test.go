package region_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/core/testclouds"
)

var outlineClouds = flag.Int("outlines", 15, "how many clouds of each real data set to outline")

var outlineShares = []float64{0.05, 0.25, 0.5, 0.8, 0.95, 0.99}

func outlineOf(t testing.TB, o object.Object, p float64) region.Geometry {
	t.Helper()
	g, err := region.Outline(o, p)
	if err == nil {
		err = g.Validate()
	}
	if err != nil {
		t.Fatalf("the outline of %v at %v: %v", o, p, err)
	}
	return g
}

// shareInOutline counts the samples, which are x and y, that have an odd number of edges to their right.
func shareInOutline(g region.Geometry, samples testclouds.Cloud) float64 {
	count, rings := 0, slices.Concat(g.Polygons...)
	for _, s := range samples {
		isHere := func(at region.Point) bool { return math.Hypot(at[0]-s[0], at[1]-s[1]) < 1e-10 }
		inside := slices.ContainsFunc(g.Points, isHere)
		for _, ring := range rings {
			for i, b := range ring[1:] {
				if a := ring[i]; (a[1] > s[1]) != (b[1] > s[1]) && s[0] < a[0]+(s[1]-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
					inside = !inside
				}
			}
		}
		if inside {
			count++
		}
	}
	return float64(count) / float64(len(samples))
}

func probInOutline(t testing.TB, g region.Geometry, o object.Object) float64 {
	t.Helper()
	r, err := region.New(g)
	if err != nil {
		t.Fatal(err)
	}
	prob, err := r.Prob(o, 0)
	if err != nil {
		t.Fatal(err)
	}
	return prob
}

// checkOutline returns the errors of what an outline holds, by the samples and by Prob.
func checkOutline(t *testing.T, name string, o object.Object, p float64, samples testclouds.Cloud) [2]float64 {
	t.Helper()
	g, atom := outlineOf(t, o, p), heaviestPlace(samples)
	share, prob := shareInOutline(g, samples), probInOutline(t, g, o)
	misses := [2]float64{outlineError(share, p, atom), outlineError(prob, p, atom)}
	if max(misses[0], misses[1]) > 0.03+1e-6 {
		t.Errorf("%s, %v: the outline at %v holds %.3f of the samples, and Prob is %.3f", name, o, p, share, prob)
	}
	return misses
}

func outlineArea(g region.Geometry) (area float64) {
	for _, ring := range slices.Concat(g.Polygons...) {
		for i, b := range ring[1:] {
			area += (ring[i][0] - b[0]) * (ring[i][1] + b[1] - 2*ring[0][1]) / 2
		}
	}
	return area
}

// cloudOnEarth builds the object of some longitudes and latitudes.
func cloudOnEarth(t testing.TB, samples testclouds.Cloud) object.Object {
	var builder object.Builder
	for _, s := range samples {
		if err := builder.AddGeo(1, s[1], s[0]); err != nil {
			t.Fatal(err)
		}
	}
	return builder.Object()
}

// realOutlineClouds returns the samples of a real data set with x first, and a way to build their objects.
func realOutlineClouds(t testing.TB, name string) ([]testclouds.Cloud, func(testclouds.Cloud) object.Object) {
	clouds := testclouds.Real[name](t)
	if !strings.HasPrefix(name, "bird") {
		return clouds, func(c testclouds.Cloud) object.Object { return c.Object(t, false) }
	}
	for _, sample := range slices.Concat(clouds...) {
		slices.Reverse(sample)
	}
	return clouds, func(c testclouds.Cloud) object.Object { return cloudOnEarth(t, c) }
}

// heaviestPlace is the greatest share of the samples that have the same x and y.
func heaviestPlace(samples testclouds.Cloud) float64 {
	counts, most := map[region.Point]int{}, 0
	for _, s := range samples {
		counts[region.Point(s)]++
		most = max(most, counts[region.Point(s)])
	}
	return float64(most) / float64(len(samples))
}

// outlineError is how far a share is from p. An excess does not count if no nearer share may be possible.
func outlineError(share, p, atom float64) float64 {
	if excess := share - p; excess > 0.03 && excess < atom-0.03+1e-9 {
		return 0
	}
	return math.Abs(share - p)
}

func TestOutlinesOfRealCloudsHoldTheirShare(t *testing.T) {
	for _, name := range []string{
		"birds", "bird-days", "auslan", "weather-days", "months-temp-and-dewpoint", "months-temp-and-wind",
	} {
		clouds, build := realOutlineClouds(t, name)
		var bySamples, byProb []float64
		for i := 0; i < len(clouds); i += 1 + len(clouds) / *outlineClouds {
			o := build(clouds[i])
			for _, p := range outlineShares {
				misses := checkOutline(t, name, o, p, clouds[i])
				bySamples, byProb = append(bySamples, misses[0]), append(byProb, misses[1])
			}
		}
		t.Logf("%s, %d outlines: by the samples, mean %.4f and worst %.4f; by Prob, %.4f and %.4f", name, len(byProb),
			stat.Mean(bySamples, nil), slices.Max(bySamples), stat.Mean(byProb, nil), slices.Max(byProb))
	}
}

func TestOutlinesOfAwkwardClouds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 7))
	for _, shape := range testclouds.Shapes {
		for _, n := range []int{7, 40, 400, 5000} {
			for _, units := range [][2]float64{{1, 0}, {100, 0}, {1, 1e9}} {
				cloud := testclouds.Generate(rng, shape, 2, n).Map(func(axis int, x float64) float64 {
					return [...]float64{x*units[0] + units[1], x}[axis]
				})
				for _, keep := range []bool{false, true} {
					o, p := cloud.Object(t, keep), outlineShares[rng.IntN(len(outlineShares))]
					checkOutline(t, fmt.Sprint(shape, units), o, p, cloud)
					if !reflect.DeepEqual(outlineOf(t, o, p), outlineOf(t, o, p)) {
						t.Errorf("%s, %v: two outlines differ", shape, o)
					}
				}
			}
		}
	}
}

// A summary's grains are round, and so cannot say where the samples of so thin a cloud are as closely.
func TestOutlinesWithAxesOfVeryDifferentUnits(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 7))
	for _, shape := range testclouds.Shapes {
		cloud := testclouds.Generate(rng, shape, 2, 400)
		cloud = cloud.Map(func(axis int, x float64) float64 { return [...]float64{1e6 * x, x}[axis] })
		checkOutline(t, shape, cloud.Object(t, true), 0.25, cloud)
		summary := cloud.Object(t, false)
		g := outlineOf(t, summary, 0.25)
		share, prob := shareInOutline(g, cloud), probInOutline(t, g, summary)
		if math.Abs(share-0.25) > 0.05 || math.Abs(prob-0.25) > 0.03 {
			t.Errorf("%s: the outline at 0.25 holds %.3f of the samples, and Prob is %.3f", shape, share, prob)
		}
	}
}

func TestOutlinesOfEveryKind(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 7))
	for _, kind := range testclouds.Kinds[2:] {
		for _, dims := range []int{2, 3, 10} {
			model := testclouds.NewModel(t, rng, kind, testclouds.Normal(rng, dims, 100), 3)
			draws := make(testclouds.Cloud, 6000)
			for i := range draws {
				draws[i] = model.Draw(rng)
			}
			for _, p := range []float64{0.05, 0.5, 0.99} {
				checkOutline(t, kind, model.Object, p, draws)
			}
		}
	}
	for _, o := range testclouds.Zoo(t, rng) {
		if o.Dims() > 1 {
			outlineOf(t, o, 1e-9)
			outlineOf(t, o, 1)
		}
	}
}

func TestOutlinesHaveTheShapeOfTheirClouds(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 7))
	for _, c := range []struct {
		name         string
		draw         func(i int, x, y float64) []float64
		parts, rings int
		area         float64 // of the true region that holds 0.9
	}{
		{"one lobe", func(_ int, x, y float64) []float64 { return []float64{x, y} }, 1, 1, 14.47},
		{"two lobes", func(i int, x, y float64) []float64 { return []float64{x + 8*float64(i%2), y} }, 2, 2, 28.9},
		{"thin", func(_ int, x, y float64) []float64 { return []float64{x, x + y/10} }, 1, 1, 1.447},
		{"strays", func(i int, x, y float64) []float64 {
			if i%100 == 0 {
				return []float64{1e6 * x, 1e6 * y}
			}
			return []float64{x, y}
		}, 1, 1, 15.07},
		{"ring", func(_ int, x, _ float64) []float64 {
			sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
			return []float64{(10 + x) * cos, (10 + x) * sin}
		}, 1, 2, 206.7},
	} {
		for _, n := range []int{300, 3000} {
			cloud := make(testclouds.Cloud, n)
			for i := range cloud {
				cloud[i] = c.draw(i, rng.NormFloat64(), rng.NormFloat64())
			}
			g := outlineOf(t, cloud.Object(t, false), 0.9)
			rings, area := len(slices.Concat(g.Polygons...)), outlineArea(g)
			if len(g.Polygons) != c.parts || rings != c.rings || math.Abs(area/c.area-1) > 0.25 {
				t.Errorf("%s of %d: %d polygons, %d rings and an area of %.4g; want %d, %d and %v",
					c.name, n, len(g.Polygons), rings, area, c.parts, c.rings, c.area)
			}
		}
	}
}

func TestAnOutlineResolvesANestBesideAMigration(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 7))
	var cloud testclouds.Cloud
	for range 1000 {
		along := 5 * rng.Float64()
		cloud = append(cloud, []float64{1e-4 * rng.NormFloat64(), 1e-4 * rng.NormFloat64()},
			[]float64{along, along + 0.1*rng.NormFloat64()})
	}
	o := cloudOnEarth(t, cloud)
	// Each is 0.8 of its half: a circle of radius 1.794σ, and a strip 2 × 1.282σ high.
	for p, want := range map[float64]float64{0.4: 1.011e-7, 0.9: 1.282} {
		if area := outlineArea(outlineOf(t, o, p)); math.Abs(area/want-1) > 0.25 {
			t.Errorf("the outline at %v has an area of %.4g square degrees, want %v", p, area, want)
		}
	}
}

func TestOutlinesAtTheDateLineAndThePoles(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(5, 7)), testclouds.Must(t)
	places := [][2]float64{{52, 5}, {-17, 180}, {60, -179.9999}, {90, 0}, {-90, 40}, {89.9999, 170}, {-86, -100}}
	for _, at := range places {
		for _, sigma := range []float64{0.01, 20, 4e5} {
			center := must(object.Geo(at[0], at[1]))
			gaussian, box := must(object.Gaussian(center, sigma, sigma/3)), must(object.Box(center, sigma, sigma/3))
			normal, uniform := make(testclouds.Cloud, 4000), make(testclouds.Cloud, 4000)
			for i := range normal {
				normal[i] = placeBeside(at, sigma*rng.NormFloat64(), sigma/3*rng.NormFloat64())
				uniform[i] = placeBeside(at, sigma*(2*rng.Float64()-1), sigma/3*(2*rng.Float64()-1))
			}
			objects := []object.Object{gaussian, box, cloudOnEarth(t, normal), testclouds.Pool(t, gaussian, box)}
			for _, p := range []float64{0.3, 0.95} {
				for i, o := range objects {
					truth := [...]testclouds.Cloud{normal, uniform, normal, slices.Concat(normal, uniform)}[i]
					checkOutline(t, "on Earth", o, p, truth)
					for _, v := range slices.Concat(slices.Concat(outlineOf(t, o, p).Polygons...)...) {
						if math.Abs(v[0]) > 180 || math.Abs(v[1]) > 90 {
							t.Fatalf("%v: the outline has the vertex %v", o, v)
						}
					}
				}
			}
		}
	}
}

// placeBeside returns the longitude and latitude under a step from a latitude and longitude, on a sphere.
func placeBeside(from [2]float64, east, north float64) []float64 {
	const radius, degree = 6.38e6, math.Pi / 180
	sin, cos := math.Sincos(from[0] * degree)
	out, up := radius*cos-north*sin, radius*sin+north*cos
	lon := math.Remainder(from[1]+math.Atan2(east, out)/degree, 360)
	return []float64{lon, math.Atan2(up, math.Hypot(east, out)) / degree}
}

func TestOutlinesThatAreNotPolygons(t *testing.T) {
	must := testclouds.Must(t)
	point := must(object.Point(1, 2, 3))
	const withinOneSigma = 0.6826894921370859
	for _, c := range []struct {
		o    object.Object
		p    float64
		want []region.Point
	}{
		{point, 0.5, []region.Point{{1, 2}}},
		{must(object.Geo(52.5, -4.25, 100)), 1, []region.Point{{-4.25, 52.5}}},
		{must(object.Gaussian(point, 0, 0, 5)), 0.5, []region.Point{{1, 2}}},
		{testclouds.Cloud{{0, 0}, {5, 5}, {5, 5}, {9, 1}}.Object(t, false), 0.7, []region.Point{{5, 5}, {0, 0}}},
		{must(object.Box(point, 0, 4, 1)), 0.5, []region.Point{{1, 0}, {1, 4}}},
		{must(object.GaussianCov(must(object.Point(0, 0)), [][]float64{{1, 2}, {2, 4}})), withinOneSigma,
			[]region.Point{{-1, -2}, {1, 2}}},
	} {
		g := outlineOf(t, c.o, c.p)
		got := append(slices.Concat(g.Lines...), g.Points...)
		if len(g.Lines) == 1 && got[0][1] > got[1][1] {
			slices.Reverse(got)
		}
		near := func(a, b region.Point) bool { return math.Hypot(a[0]-b[0], a[1]-b[1]) < 1e-9 }
		if g.Polygons != nil || !slices.EqualFunc(got, c.want, near) {
			t.Errorf("%v: the outline is %v, want %v", c.o, g, c.want)
		}
		if prob := probInOutline(t, g, c.o); prob < c.p-1e-9 {
			t.Errorf("%v: Prob is %v in the outline at %v", c.o, prob, c.p)
		}
	}
}

func TestOutlinesOfThinGaussians(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(8, 7)), testclouds.Must(t)
	for _, center := range []object.Object{
		must(object.Point(5e5, 6e6)), must(object.Geo(10, 180)), must(object.Geo(-89.99, 79)), must(object.Geo(52, 5)),
	} {
		for _, ratio := range []float64{0, 1e-9, 1e-6, 2e-4, 1e-2} {
			for _, size := range []float64{0.01, 1000, 2e5} {
				o := must(object.Ellipse(center, size, size*ratio, 360*rng.Float64(), 0.5))
				p := outlineShares[rng.IntN(len(outlineShares))]
				if prob := probInOutline(t, outlineOf(t, o, p), o); math.Abs(prob-p) > 0.01 {
					t.Errorf("%v, %v as wide as long: Prob is %v in the outline at %v", o, ratio, prob, p)
				}
			}
		}
	}
}

func TestAnOutlineHoldsAHeavyPointAmongThinGaussians(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(10, 7)), testclouds.Must(t)
	point := must(object.Geo(22.7, 144.4))
	for range 20 {
		thin := func() object.Object { return must(object.Ellipse(point, rng.Float64(), 1e-4, 360*rng.Float64(), 0.5)) }
		o := testclouds.Pool(t, thin(), thin(), point)
		if prob := probInOutline(t, outlineOf(t, o, 0.3), o); prob < 0.3 || prob > 0.36 {
			t.Errorf("%v: Prob is %v in the outline at 0.3; want the point's third", o, prob)
		}
	}
}

func TestOutlineRefuses(t *testing.T) {
	must := testclouds.Must(t)
	for _, c := range []struct {
		o    object.Object
		p    float64
		want string
	}{
		{object.Object{}, 0.5, "NULL"},
		{must(object.Point(1)), 0.5, "two dimensions"},
		{must(object.Point(1, 2)), 0, "p is 0"},
		{must(object.Point(1, 2)), math.NaN(), "p is NaN"},
	} {
		if _, err := region.Outline(c.o, c.p); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v at %v: %v; want %q", c.o, c.p, err, c.want)
		}
	}
}

func BenchmarkOutline(b *testing.B) {
	for _, n := range []int{24, 400, 5000} {
		o := testclouds.Generate(rand.New(rand.NewPCG(6, 7)), "two-lobed", 2, n).Object(b, false)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := region.Outline(o, 0.9); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
