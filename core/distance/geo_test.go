package distance_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

const (
	equatorialRadius, flattening = 6378137.0, 1 / 298.257223563
	degree                       = math.Pi / 180
)

// earthCentred is the textbook position of a place.
func earthCentred(lat, lon, height float64) []float64 {
	const eccentricity2 = flattening * (2 - flattening)
	sinLat, cosLat := math.Sincos(lat * degree)
	sinLon, cosLon := math.Sincos(lon * degree)
	n := equatorialRadius / math.Sqrt(1-eccentricity2*sinLat*sinLat)
	fromAxis := (n + height) * cosLat
	return []float64{fromAxis * cosLon, fromAxis * sinLon, (n*(1-eccentricity2) + height) * sinLat}
}

// travel follows the WGS-84 geodesic from a place, by integrating its differential
// equation in Earth-centred coordinates. It shares nothing with package geo.
func travel(lat, lon, east, north float64) (toLat, toLon float64) {
	const squash = (1 - flattening) * (1 - flattening)
	sinLat, cosLat := math.Sincos(lat * degree)
	sinLon, cosLon := math.Sincos(lon * degree)
	n := equatorialRadius / math.Sqrt(1-(1-squash)*sinLat*sinLat)
	state := [6]float64{n * cosLat * cosLon, n * cosLat * sinLon, n * squash * sinLat,
		-east*sinLon - north*sinLat*cosLon, east*cosLon - north*sinLat*sinLon, north * cosLat}
	slope := func(s, along [6]float64, by float64) [6]float64 {
		for i := range s {
			s[i] += by * along[i]
		}
		bend := -(s[3]*s[3] + s[4]*s[4] + s[5]*s[5]/squash) / (s[0]*s[0] + s[1]*s[1] + s[2]*s[2]/(squash*squash))
		return [6]float64{s[3], s[4], s[5], bend * s[0], bend * s[1], bend * s[2] / squash}
	}
	steps := math.Ceil(math.Hypot(east, north)/3e5) + 1
	for range int(steps) {
		k1 := slope(state, state, 0)
		k2 := slope(state, k1, 0.5/steps)
		k3 := slope(state, k2, 0.5/steps)
		k4 := slope(state, k3, 1/steps)
		for i := range state {
			state[i] += (k1[i] + 2*k2[i] + 2*k3[i] + k4[i]) / (6 * steps)
		}
	}
	return math.Atan2(state[2], squash*math.Hypot(state[0], state[1])) / degree, math.Atan2(state[1], state[0]) / degree
}

var awkwardPlaces = [][2]float64{{0, 0}, {90, 0}, {-90, 45}, {89.99999, -120}, {52, 180}, {-33, -179.9999999}, {45, 7}}

func TestDistancesFollowTheGeodesic(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(1, 1)), testclouds.Must(t)
	for _, c := range []struct{ upTo, tolerance float64 }{
		{10, 1e-6}, {1e6, 2e-5}, {1e7, 1e-5}, {1.5e7, 1e-5}, {1.99e7, 5e-4},
	} {
		worst := 0.0
		for trial := range 3000 {
			from := [2]float64{math.Asin(2*rng.Float64()-1) / degree, 360*rng.Float64() - 180}
			if trial%2 == 0 {
				from = awkwardPlaces[rng.IntN(len(awkwardPlaces))]
			}
			length := c.upTo * (1 - 0.5*rng.Float64()*rng.Float64())
			sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
			lat, lon := travel(from[0], from[1], length*sin, length*cos)
			p := pair(t, must(object.Geo(from[0], from[1])), must(object.Geo(lat, lon)), distance.Auto)
			r := p.Radius(0.5)
			worst = max(worst, math.Abs(r/length-1))
			if p.Within(r) != 1 || p.Within(r*(1-1e-6)) != 0 {
				t.Fatalf("the radius %v is not where the probability steps", r)
			}
		}
		if t.Logf("up to %v m: worst %.2g", c.upTo, worst); worst > c.tolerance {
			t.Errorf("want at most %v", c.tolerance)
		}
	}
}

func TestSmallObjectsFarApartFollowTheGeodesic(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(3, 3)), testclouds.Must(t)
	for _, length := range []float64{3e5, 6e5, 1.1e6, 5e6, 1.5e7} {
		for _, place := range awkwardPlaces {
			sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
			lat, lon := travel(place[0], place[1], length*sin, length*cos)
			cloud := testclouds.Generate(rng, "ring", 2, 300).Map(func(k int, x float64) float64 {
				return [...]float64{lat, lon}[k] + 1e-6*x
			})
			here := must(object.Geo(place[0], place[1]))
			level, raised := must(object.Gaussian(here, 2)), must(object.Gaussian(here, 2, 2, 1))
			for _, a := range []object.Object{here, level, raised} {
				for _, b := range []object.Object{must(object.Geo(lat, lon, 0)), newSpecimen(t, cloud, true).object} {
					if got := pair(t, a, b, distance.Auto).Radius(0.5); !near(got, length, 1e-5) {
						t.Errorf("%v and %v: got %v, want %v", a, b, got, length)
					}
				}
			}
		}
	}
}

// Along the equator, the positions at one height lie on a circle.
func TestAHeightWidensTheArcAndADepthNarrowsIt(t *testing.T) {
	must := testclouds.Must(t)
	for _, height := range []float64{-3e6, -6e5, 1500, 4e5, 3.6e7} {
		for _, degrees := range []float64{1e-4, 0.2, 4, 60} {
			a, b := must(object.Geo(0, 10, height)), must(object.Geo(0, 10+degrees, height))
			want := (equatorialRadius + height) * degrees * degree
			if got := pair(t, a, b, distance.Auto).Expected(); !near(got, want, 1e-3) {
				t.Errorf("%v° at %v m: got %v, want %v", degrees, height, got, want)
			}
			straight := testclouds.Squared(earthCentred(0, 10, height), earthCentred(0, 10+degrees, height))
			if mean, _, _ := distance.MeanVariance(a, b); !near(mean, straight, 1e-9) {
				t.Errorf("%v° at %v m: got the mean %v, want %v", degrees, height, mean, straight)
			}
		}
		above := pair(t, must(object.Geo(46, 8, height)), must(object.Geo(46, 8, height+70)), distance.Auto)
		if !near(above.Expected(), 70, 1e-8) {
			t.Errorf("70 m above %v m: got %v", height, above.Expected())
		}
	}
}

// Each object with heights must meet one without as the same object made without them does.
func TestOnlyOneObjectHasHeights(t *testing.T) {
	const lat, lon, hill = 46.5, 8.0, 1500.0
	rng, must := rand.New(rand.NewPCG(4, 4)), testclouds.Must(t)
	high, low := must(object.Geo(lat, lon, hill)), must(object.Geo(lat, lon))
	twins := [][2]object.Object{
		{high, low},
		{must(object.Gaussian(high, 3, 5, 40)), must(object.Gaussian(low, 3, 5))},
		{must(object.Box(high, 3, 5, 40)), must(object.Box(low, 3, 5))},
		{
			must(object.GaussianCov(high, [][]float64{{9, 3, 20}, {3, 16, -9}, {20, -9, 400}})),
			must(object.GaussianCov(low, [][]float64{{9, 3}, {3, 16}})),
		},
	}
	for _, n := range []int{10, 200, 3000} {
		var samples, fixes [2]object.Builder
		for _, x := range testclouds.Generate(rng, "two-lobed", 3, n) {
			lat, lon, height := lat+2e-5*x[0], lon+2e-5*x[1], hill+30*x[2]
			err := errors.Join(
				samples[0].AddGeo(1, lat, lon, height),
				samples[1].AddGeo(1, lat, lon),
				fixes[0].Pool(must(object.Gaussian(must(object.Geo(lat, lon, height)), 1, 1, 9)), 1),
				fixes[1].Pool(must(object.Gaussian(must(object.Geo(lat, lon)), 1)), 1),
			)
			if err != nil {
				t.Fatal(err)
			}
		}
		twins = append(twins, [2]object.Object{samples[0].Object(), samples[1].Object()})
		twins = append(twins, [2]object.Object{fixes[0].Object(), fixes[1].Object()})
	}
	door := must(object.Geo(lat+1e-5, lon))
	for _, twin := range twins {
		stored := must(object.Decode(twin[0].Bytes()))
		if height := stored.Center()[2]; math.Abs(height-hill) > 200 {
			t.Errorf("%v has the height %v", stored, height)
		}
		for _, o := range []object.Object{stored, testclouds.Pool(t, stored, twin[1])} {
			got, want := pair(t, o, door, distance.Auto), pair(t, twin[1], door, distance.Auto)
			gotMean, gotVariance, _ := distance.MeanVariance(o, door)
			wantMean, wantVariance, _ := distance.MeanVariance(twin[1], door)
			r := want.Radius(0.6) * 1.001
			// At that height, a metre across is 0.02% less on the level.
			if math.Abs(got.Within(r)-want.Within(r)) > 0.01 || !near(gotMean, wantMean, 1e-3) ||
				math.Abs(gotVariance-wantVariance) > 2e-3*wantVariance+1e-12 {
				t.Errorf("%v: got %v, %v, %v; want %v, %v, %v",
					o, got.Within(r), gotMean, gotVariance, want.Within(r), wantMean, wantVariance)
			}
		}
	}
}

func TestACloudAllOverTheEarthAgainstPoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, samples := range []int{250, 20_000} {
		var cloud testclouds.Cloud
		for range samples {
			cloud = append(cloud, []float64{math.Asin(2*rng.Float64()-1) / degree * 0.8, 300*rng.Float64() - 150})
		}
		var tally errorTally
		tally.addPoints(t, rng, newSpecimen(t, cloud, true), 6)
		tally.check(t, againstPoints)
	}
}

func TestAntipodesAreWithinHalfTheWayRound(t *testing.T) {
	must := testclouds.Must(t)
	for _, method := range distance.Methods() {
		a, b := must(object.Gaussian(must(object.Geo(0, 10)), 5)), must(object.Geo(0, -170))
		if p := pair(t, a, b, method); p.Within(2.01e7) != 1 || p.Within(1.9e7) != 0 {
			t.Errorf("%v: got %v and %v", method, p.Within(2.01e7), p.Within(1.9e7))
		}
	}
}

// An ellipse and a point a little way off must behave as they do on a plane.
func TestEllipsesAnywhereOnEarth(t *testing.T) {
	must := testclouds.Must(t)
	for _, place := range awkwardPlaces {
		for _, size := range []float64{1e-3, 50, 5e4} {
			for _, azimuth := range []float64{0, 60, 135} {
				lat, lon := travel(place[0], place[1], 0.8*size, 0.5*size)
				within := func(center, point object.Object) float64 {
					ellipse := must(object.Ellipse(center, 2*size, size/10, azimuth, 0.5))
					return pair(t, ellipse, point, distance.Exact).Within(0.3 * size)
				}
				want := within(must(object.Point(0, 0)), must(object.Point(0.8*size, 0.5*size)))
				got := within(must(object.Geo(place[0], place[1])), must(object.Geo(lat, lon)))
				if !near(got, want, 2e-3) {
					t.Errorf("%v, size %v, azimuth %v: got %v, want %v", place, size, azimuth, got, want)
				}
			}
		}
	}
}

func TestCloudsAcrossTheDateLineAndThePoles(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var tally errorTally
	for _, place := range awkwardPlaces {
		var clouds [2]testclouds.Cloud
		var objects [2]object.Object
		for i := range clouds {
			var builder object.Builder
			clouds[i] = testclouds.Generate(rng, "two-lobed", 2, 200)
			for _, sample := range clouds[i] {
				lat, lon := travel(place[0], place[1], sample[0], sample[1])
				if err := builder.AddGeo(1, lat, lon); err != nil {
					t.Fatal(err)
				}
			}
			objects[i] = builder.Object()
		}
		truth := testclouds.AllPairs(clouds[0], clouds[1], pairLimit)
		tally.add(t, pair(t, objects[0], objects[1], distance.Auto), truth, false)
	}
	tally.check(t, betweenClouds)
}

func TestAPlaceKeepsItsCoordinates(t *testing.T) {
	must := testclouds.Must(t)
	for _, place := range awkwardPlaces {
		got := must(object.Gaussian(must(object.Geo(place[0], place[1], -12.5)), 1, 2)).Center()
		if !slices.Equal(got, append(place[:], -12.5)) {
			t.Errorf("got %v, want %v", got, place)
		}
	}
}
