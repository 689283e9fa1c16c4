package inside_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/core/testclouds"
)

// travel follows a geodesic of WGS-84 from a place, by Runge and Kutta's method.
func travel(from point, east, north float64) (lon, lat float64) {
	const a, squaredEccentricity, degree = 6378137, 6.69437999014e-3, math.Pi / 180
	length := math.Hypot(east, north)
	rate := func(at, step [3]float64, share float64) [3]float64 { // of longitude, latitude and azimuth
		sinLat, cosLat := math.Sincos(at[1] + share*step[1])
		sin, cos := math.Sincos(at[2] + share*step[2])
		w := math.Sqrt(1 - squaredEccentricity*sinLat*sinLat)
		eastward := sin * w / a / cosLat
		return [3]float64{eastward, cos * w * w * w / a / (1 - squaredEccentricity), eastward * sinLat}
	}
	at, steps := [3]float64{from[0] * degree, from[1] * degree, math.Atan2(east, north)}, math.Ceil(length/4e5)
	for range int(steps) {
		h := length / steps
		k1 := rate(at, at, 0)
		k2 := rate(at, k1, h/2)
		k3 := rate(at, k2, h/2)
		k4 := rate(at, k3, h)
		for i := range at {
			at[i] += h * (k1[i] + 2*k2[i] + 2*k3[i] + k4[i]) / 6
		}
	}
	return at[0] / degree, at[1] / degree
}

func TestShapesOnEarthMatchALattice(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(8, 8)), testclouds.Must(t)
	var tally errorTally
	for i := range 60 {
		center, size := point{340*rng.Float64() - 170, 120*rng.Float64() - 60}, math.Pow(10, 5.5*rng.Float64())
		g := polygon(coast(rng, point{center[0] + size/1e5, center[1]}, []int{5, 20, 200}[i%3], size/7e4))
		e := ellipse{size, size * math.Pow(10, -2*rng.Float64()), 360 * rng.Float64()}
		place := must(object.Geo(center[1], center[0], make([]float64, i%2)...))
		o, at := must(e.around(place)), e.at
		if i%4 == 3 {
			o = must(object.Box(place, e.major, e.minor, 7))
			at = func(u, v float64) (x, y float64) { return e.major * (2*u - 1), e.minor * (2*v - 1) }
		}
		want := overSquare(func(u, v float64) float64 {
			east, north := at(u, v)
			lon, lat := travel(center, east, north)
			return holds(g, 0, lon, lat)
		})
		tally.add(probOf(t, o, g, 0), want)
	}
	tally.check(t, "shapes", 3e-4, 0.002)
}

// The truth is the exact answer in the plane, for the ring's image there in many short edges.
func TestGaussiansOnEarthMatchQuadrature(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(9, 9)), testclouds.Must(t)
	for _, c := range []struct{ size, worst float64 }{{10, 2e-6}, {1e3, 2e-5}, {1e4, 1e-4}, {3e5, 3e-4}} {
		var tally errorTally
		for i := range 16 {
			center := point{340*rng.Float64() - 170, 120*rng.Float64() - 60}
			shore := coast(rng, point{center[0] + c.size/1e5, center[1]}, []int{5, 20, 2000, 2000}[i%4], c.size/7e4)
			var image ring
			for k, to := range shore[1:] {
				pieces := 1 + 1000/len(shore)
				for piece := range pieces {
					share := float64(piece) / float64(pieces)
					image = append(image, aim(center, point{
						shore[k][0] + share*(to[0]-shore[k][0]), shore[k][1] + share*(to[1]-shore[k][1]),
					}))
				}
			}
			e := ellipse{c.size, c.size * math.Pow(10, -rng.Float64()), 360 * rng.Float64()}
			got := probOf(t, must(e.around(must(object.Geo(center[1], center[0])))), polygon(shore), 0)
			tally.add(got, e.inRing(point{}, append(image, image[0])))
		}
		tally.check(t, fmt.Sprint("σ = ", c.size), c.worst, c.worst)
	}
}

// aim is the inverse of travel.
func aim(from, to point) (way point) {
	for range 40 {
		lon, lat := travel(from, way[0], way[1])
		if math.Abs(to[0]-lon)+math.Abs(to[1]-lat) < 1e-13 {
			break
		}
		way[0] += (to[0] - lon) * 111e3 * math.Cos(to[1]*math.Pi/180)
		way[1] += (to[1] - lat) * 111e3
	}
	return way
}

func TestDateLineAndPoles(t *testing.T) {
	const polarDegree = 111693.98 // metres of a meridian
	must := testclouds.Must(t)
	event := func(lat, lon, sigma float64) object.Object {
		return must(object.Gaussian(must(object.Geo(lat, lon)), sigma))
	}
	cut := region.Geometry{Polygons: [][]ring{{rectangle(170, -20, 180, 0)}, {rectangle(-180, -20, -170, 0)}}}
	arctic, world := polygon(rectangle(-180, 89, 180, 90)), polygon(rectangle(-180, -90, 180, 90))
	withinOne, inDisc := 2*normalCDF(1)-1, -math.Expm1(-0.5)
	for name, c := range map[string]struct {
		o                       object.Object
		g                       region.Geometry
		margin, want, tolerance float64
	}{
		"on a meridian":     {event(35, -120, 1e4), line(point{-120, 30}, point{-120, 40}), 1e4, withinOne, 2e-4},
		"on a parallel":     {event(60, 10, 1e4), line(point{-50, 60}, point{70, 60}), 1e4, withinOne, 2e-4},
		"a slanting fault":  {event(35, -120, 1e4), line(point{-125, 40}, point{-115, 30}), 1e4, withinOne, 2e-4},
		"on the date line":  {event(5, 180, 1e4), line(point{-180, 0}, point{-180, 9}), 1e4, withinOne, 2e-4},
		"astride a cut":     {event(-10, 180, 1e4), cut, 0, 1, 1e-9},
		"beside a cut":      {event(-10, -179.95, 1e4), cut, 0, 1, 1e-9},
		"a cut's end":       {event(0, -180, 1e4), cut, 0, 0.5, 1e-9},
		"a cut's margin":    {event(0, 180, 1e4), cut, 1e4, normalCDF(1), 2e-4},
		"a box on a cut":    {must(object.Box(must(object.Geo(0, 179.99)), 5e3)), cut, 0, 0.5, 1e-9},
		"singular on a cut": {must(object.Gaussian(must(object.Geo(0, 180)), 0, 99)), cut, 0, 0.5, 1e-9},
		"from 0 to 360":     {event(0, -100, 1e4), polygon(rectangle(170, 0, 260, 50)), 0, 0.25, 1e-9},
		"on a pole":         {event(90, 17, polarDegree), arctic, 0, inDisc, 1e-4},
		"on the south pole": {event(-90, 0, polarDegree), polygon(rectangle(0, -90, 360, -89)), 0, inDisc, 1e-4},
		"beside a pole":     {event(89.99, 100, 2e3), arctic, 0, 1, 1e-7},
		"a cap's margin":    {event(90, 0, 2*polarDegree), arctic, polarDegree, inDisc, 5e-4},
		"a sector":          {event(90, 0, 10), polygon(rectangle(10, 80, 100, 90)), 0, 0.25, 1e-9},
		"the world":         {event(20, 170, 2e6), world, 0, 1, 1e-4},
		"a hemisphere":      {event(0, 170, 2e6), polygon(rectangle(-180, 0, 180, 90)), 0, 0.5, 1e-4},
		"a point on a pole": {must(object.Geo(90, -60)), polygon(rectangle(10, 80, 100, 90)), 0, 1, 0},
		"a point on a cut":  {must(object.Geo(-5, -180)), polygon(rectangle(170, -20, 180, 0)), 0, 1, 0},
		"over a cut":        {must(object.Geo(-5, -179.9)), polygon(rectangle(170, -20, 180, 0)), 12e3, 1, 0},
		"over a pole":       {must(object.Geo(89, 0)), line(point{170, 89}, point{180, 89}), 2 * polarDegree, 1, 0},
		"all around":        {event(10, 10, 5), line(point{-170, -9}, point{-160, -9}), 3e7, 1, 0},
	} {
		expect(t, name, probOf(t, c.o, c.g, c.margin), c.want, c.tolerance)
	}
}

func TestTheBoundaryCountsOnEarth(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(10, 10)), testclouds.Must(t)
	for i := range 2000 {
		lon, lat := 700*rng.Float64()-350, 177*rng.Float64()-89
		g, height := polygon(rectangle(lon, lat, lon+1, lat+1)), []float64{9000 * rng.Float64()}[:i%2]
		for _, p := range append(g.Polygons[0][0][1:5:5], point{lon, lat + 0.3}, point{lon + 0.3, lat}) {
			expect(t, fmt.Sprint(p), probOf(t, must(object.Geo(p[1], p[0], height...)), g, 0), 1, 0)
		}
		expect(t, "just outside", probOf(t, must(object.Geo(lat-1e-10, lon+0.5, height...)), g, 0), 0, 0)
	}
}

func TestMarginsOnEarthAreDistances(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(11, 11)), testclouds.Must(t)
	for range 500 {
		from, length := point{200*rng.Float64() - 100, 100*rng.Float64() - 50}, math.Pow(10, 6.5*rng.Float64())
		sin, cos := math.Sincos(7 * rng.Float64())
		lon, lat := travel(from, length*sin, length*cos)
		here := must(object.Geo(from[1], from[0]))
		pair, err := distance.Between(here, must(object.Geo(lat, lon)), distance.Auto)
		if err != nil {
			t.Fatal(err)
		}
		g := region.Geometry{Points: ring{{lon, lat}}}
		expect(t, fmt.Sprint("more than ", length), probOf(t, here, g, pair.Expected()*(1+3e-5)), 1, 0)
		expect(t, fmt.Sprint("less than ", length), probOf(t, here, g, pair.Expected()*(1-3e-5)), 0, 0)

		_, lat = travel(from, 0, length)
		parallel := line(point{-170, lat}, point{170, lat})
		expect(t, fmt.Sprint("a parallel within ", length), probOf(t, here, parallel, length*(1+3e-5)), 1, 0)
		expect(t, fmt.Sprint("a parallel beyond ", length), probOf(t, here, parallel, length*(1-3e-5)), 0, 0)
	}
}

// The truth is the share of certain points that are within the margin.
func TestMarginsOnEarthMatchALattice(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(21, 21)), testclouds.Must(t)
	var tally errorTally
	for range 16 {
		center, size := point{175 + 10*rng.Float64(), 130*rng.Float64() - 65}, math.Pow(10, 1+4.3*rng.Float64())
		g, margin := anyGeometry(rng, center, size/1e5), size*math.Exp(rng.NormFloat64()-1)
		r, e := prepare(t, g), ellipse{size, size * math.Pow(10, -rng.Float64()), 360 * rng.Float64()}
		want := overSquare(func(u, v float64) float64 {
			east, north := e.at(u, v)
			lon, lat := travel(center, east, north)
			prob, _ := r.Prob(must(object.Geo(lat, lon)), margin)
			return prob
		})
		tally.add(probOf(t, must(e.around(must(object.Geo(center[1], center[0])))), g, margin), want)
	}
	tally.check(t, "Gaussians", 3e-4, 0.002)
}
