package distance_test

import (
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
		{10, 1e-6}, {1e6, 1e-4}, {1e7, 5e-3}, {1.5e7, 1e-2}, {1.99e7, 5e-2},
	} {
		worst := 0.0
		for trial := range 3000 {
			from := [2]float64{math.Asin(2*rng.Float64()-1) / degree, 360*rng.Float64() - 180}
			if trial%2 == 0 {
				from = awkwardPlaces[rng.IntN(len(awkwardPlaces))]
			}
			length, rise := c.upTo*(1-0.5*rng.Float64()*rng.Float64()), c.upTo*0.01*rng.NormFloat64()
			sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
			lat, lon := travel(from[0], from[1], length*sin, length*cos)
			p := pair(t, must(object.Geo(from[0], from[1], 500)), must(object.Geo(lat, lon, 500+rise)), distance.Auto)
			r := p.Radius(0.5)
			worst = max(worst, math.Abs(r/math.Hypot(length, rise)-1))
			if p.Within(r) != 1 || p.Within(r*(1-1e-6)) != 0 {
				t.Fatalf("the radius %v is not where the probability steps", r)
			}
		}
		if t.Logf("up to %v m: worst %.2g", c.upTo, worst); worst > c.tolerance {
			t.Errorf("want at most %v", c.tolerance)
		}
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
	tally.check(t, 0.003)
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
