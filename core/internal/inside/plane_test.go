package inside_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/core/testclouds"
)

func TestGaussiansMatchQuadrature(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(1, 1)), testclouds.Must(t)
	var polygons, coasts errorTally
	for i := range 3000 {
		outer, hole := star(rng, point{}, 8+rng.IntN(40), 1, 3), star(rng, point{}, 3+rng.IntN(9), 0.2, 0.9)
		center := []point{{rng.NormFloat64(), rng.NormFloat64()}, outer[2], hole[1]}[i%3]
		e := ellipse{major: math.Exp(2*rng.NormFloat64() - 1), azimuth: 360 * rng.Float64()}
		e.minor = e.major * math.Pow(10, -float64(rng.IntN(3))*3*rng.Float64())
		got := probOf(t, must(e.around(must(object.Point(center[:]...)))), polygon(outer, hole), 0)
		polygons.add(got, e.inRing(center, outer)-e.inRing(center, hole))
	}
	polygons.check(t, "polygons", 1e-10, 1e-9)

	shore := coast(rng, point{5e5, 4e6}, 20000, 1000)
	island := prepare(t, polygon(shore))
	for range 150 {
		e := ellipse{major: math.Pow(10, 4*rng.Float64()-0.5), azimuth: 360 * rng.Float64()}
		e.minor = e.major * math.Pow(10, -float64(rng.IntN(3))*rng.Float64())
		center := shore[rng.IntN(len(shore))]
		center[0] += e.major * rng.NormFloat64()
		got, _ := island.Prob(must(e.around(must(object.Point(center[:]...)))), 0)
		coasts.add(got, e.inRing(center, shore))
	}
	coasts.check(t, "a coast", 1e-10, 1e-9)
}

func TestKnownValues(t *testing.T) {
	must := testclouds.Must(t)
	origin, room := must(object.Point(0, 0)), polygon(rectangle(0, 0, 2, 1))
	round, box := must(object.Gaussian(origin, 1)), must(object.Box(origin, 4, 2))
	cov := func(rows ...[]float64) object.Object {
		return must(object.GaussianCov(must(object.Point(make([]float64, len(rows))...)), rows))
	}
	quadrant, diagonal := polygon(rectangle(0, 0, 1e9, 1e9)), cov([]float64{1, 1}, []float64{1, 1})
	scaled, err := object.Scaled(10, 0.3)
	if err != nil {
		t.Fatal(err)
	}
	onScales := must(object.Gaussian(must(scaled.Point(0, 0)), 1))
	inRoom, withinOne := (normalCDF(2)-0.5)*(normalCDF(1)-0.5), 2*normalCDF(1)-1
	for name, c := range map[string]struct {
		o                       object.Object
		g                       region.Geometry
		margin, want, tolerance float64
	}{
		"a room":             {round, room, 0, inRoom, 1e-10},
		"Sheppard's formula": {cov([]float64{1, 0.5}, []float64{0.5, 1}), quadrant, 0, 1.0 / 3, 1e-10},
		"a marginal": {
			cov([]float64{1, 0.5, 0.3}, []float64{0.5, 1, 0.2}, []float64{0.3, 0.2, 9}), quadrant, 0, 1.0 / 3, 1e-10,
		},
		"singular":               {diagonal, room, 0, normalCDF(1) - 0.5, 1e-12},
		"singular along an edge": {must(object.Gaussian(origin, 1, 0)), room, 0, normalCDF(2) - 0.5, 1e-12},
		"singular along a line":  {diagonal, line(point{-1, -1}, point{1, 1}), 0, withinOne, 1e-12},
		"singular and a margin":  {must(object.Gaussian(origin, 0, 1)), room, 1, normalCDF(2) - normalCDF(-1), 1e-12},
		"spread in a third axis": {must(object.Gaussian(must(object.Point(2, 1, 0)), 0, 0, 5)), room, 0, 1, 0},
		"a line has no area":     {round, line(point{-1, 0}, point{1, 0}), 0, 0, 0},
		"a corridor":             {round, line(point{-99, 0}, point{99, 0}), 1, withinOne, 2e-4},
		"a corridor twice":       {round, line(point{-99, 0}, point{99, 0}, point{-9, 0}), 1, withinOne, 2e-4},
		"a disc":                 {round, region.Geometry{Points: ring{{0, 0}}}, 1, -math.Expm1(-0.5), 5e-4},
		"an endless margin":      {round, room, math.Inf(1), 1, 0},
		"nothing":                {round, region.Geometry{}, 1, 0, 0},
		"a box":                  {box, room, 0, 2.0 / 32, 1e-15},
		"a box and a margin":     {box, room, 1, (2 + 6 + math.Pi) / 32, 2e-4},
		"a flat box":             {must(object.Box(origin, 4, 0)), room, 0, 0.25, 1e-15},
		"scaled":                 {onScales, room, 0, inRoom, 1e-10},
		"a scaled margin":        {onScales, line(point{0, -99}, point{0, 99}), 10, withinOne, 2e-4},
		"a scaled vertex":        {must(scaled.Point(0.7, 0.9)), polygon(rectangle(0, 0.9, 0.7, 3)), 0, 1, 0},
		"a vertex":               {must(object.Point(2, 1)), room, 0, 1, 0},
		"just past an edge":      {must(object.Point(math.Nextafter(2, 3), 0.5)), room, 0, 0, 0},
		"at the margin":          {must(object.Point(5, 5)), room, 5, 1, 0},
		"just past the margin":   {must(object.Point(5, 5)), room, 5 - 1e-12, 0, 0},
		"a Gaussian of no size":  {must(object.Gaussian(origin, 1e-158)), room, 0, 1, 0},
		"a tiny Gaussian":        {must(object.Gaussian(origin, 1e-50)), room, 0, 0.25, 1e-10},
	} {
		expect(t, name, probOf(t, c.o, c.g, c.margin), c.want, c.tolerance)
	}
}

func TestMarginsMatchALattice(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(2, 2)), testclouds.Must(t)
	var tally errorTally
	for range 150 {
		g, margin := anyGeometry(rng, point{}, math.Exp(rng.NormFloat64())), math.Exp(rng.NormFloat64()-1)
		e := ellipse{1, math.Pow(10, -float64(rng.IntN(3))*2*rng.Float64()), 45 * float64(rng.IntN(8))}
		want := overSquare(func(u, v float64) float64 {
			x, y := e.at(u, v)
			return holds(g, margin, x, y)
		})
		tally.add(probOf(t, must(e.around(must(object.Point(0, 0)))), g, margin), want)
	}
	tally.check(t, "Gaussians", 3e-4, 0.002)
}

// turnedBox returns a box at the origin that is turned at random, and its half-sides in the first two axes.
func turnedBox(t *testing.T, rng *rand.Rand, dims int) (box object.Object, steps []point) {
	var qr mat.QR
	var turn mat.Dense
	qr.Factorize(mat.NewDense(dims, dims, testclouds.Normal(rng, dims*dims, 1)))
	qr.QTo(&turn)
	axes, sizes := make([][]float64, dims), make([]float64, dims)
	for k := range axes {
		axes[k], sizes[k] = turn.RawRowView(k), math.Exp(rng.NormFloat64())
		steps = append(steps, point{sizes[k] * axes[k][0], sizes[k] * axes[k][1]})
	}
	center := make([]float64, dims)
	shape := map[string]any{"weight": 1, "profile": "uniform", "center": center, "axes": axes, "sizes": sizes}
	text, _ := json.Marshal(map[string]any{"nearish": 2, "kind": "shapes", "dims": dims, "shapes": []any{shape}})
	if err := json.Unmarshal(text, &box); err != nil {
		t.Fatal(err)
	}
	return box, steps
}

func TestBoxesMatchALattice(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var tally errorTally
	for i := range 150 {
		g, margin := anyGeometry(rng, point{}, 1), float64(i%2)*math.Exp(rng.NormFloat64()-1)
		box, steps := turnedBox(t, rng, 2)
		want := overSquare(func(u, v float64) float64 {
			u, v = 2*u-1, 2*v-1
			return holds(g, margin, u*steps[0][0]+v*steps[1][0], u*steps[0][1]+v*steps[1][1])
		})
		tally.add(probOf(t, box, g, margin), want)
	}
	tally.check(t, "boxes", 3e-4, 0.002)
}

func TestShadowsOfBoxesMatchSimulation(t *testing.T) {
	const draws = 1_000_000
	rng := rand.New(rand.NewPCG(4, 4))
	for i, dims := range []int{3, 3, 4, 6, 12} {
		g, margin, want := polygon(star(rng, point{0.5, 0}, 5, 0.5, 2)), 0.3*float64(i%2), 0.0
		box, steps := turnedBox(t, rng, dims)
		for range draws {
			var x, y float64
			for _, step := range steps {
				z := 2*rng.Float64() - 1
				x, y = x+z*step[0], y+z*step[1]
			}
			want += holds(g, margin, x, y) / draws
		}
		expect(t, fmt.Sprint(dims, " dimensions"), probOf(t, box, g, margin), want, 0.002)
	}
}

func TestBoxesOnACoastAreExact(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(5, 5)), testclouds.Must(t)
	shore, area := coast(rng, point{}, 5000, 1), 0.0
	for i := 1; i < len(shore); i++ {
		area += (shore[i-1][0]*shore[i][1] - shore[i][0]*shore[i-1][1]) / 2
	}
	tiles := 0.0
	for i := range 16 {
		center := must(object.Point(float64(i%4)-1.5, float64(i/4)-1.5))
		tiles += probOf(t, must(object.Box(center, 0.5)), polygon(shore), 0)
	}
	expect(t, "the area", tiles, area, 1e-12)
}

func TestKeptSamplesAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for i := range 200 {
		g, margin := anyGeometry(rng, point{}, 1), float64(i%2)*rng.Float64()
		builder := object.Builder{KeepSamples: true}
		var want, total float64
		for _, x := range testclouds.Generate(rng, "gaussian", 2+i%3, 100) {
			weight := 1 + float64(i%5)*rng.Float64()
			if err := builder.Add(weight, x...); err != nil {
				t.Fatal(err)
			}
			want += weight * holds(g, margin, x[0], x[1])
			total += weight
		}
		expect(t, "samples", probOf(t, builder.Object(), g, margin), want/total, 1e-14)
	}
}

func TestMixturesMatchSimulation(t *testing.T) {
	const draws = 40_000
	rng := rand.New(rand.NewPCG(7, 7))
	for _, kind := range []string{"few-gaussians", "fixes", "histogram"} {
		var tally errorTally
		for i := range 20 {
			g, margin, want := anyGeometry(rng, point{}, 1), float64(i%2)*rng.Float64(), 0.0
			model := testclouds.NewModel(t, rng, kind, make([]float64, 2+i/10), 1)
			for range draws {
				x := model.Draw(rng)
				want += holds(g, margin, x[0], x[1]) / draws
			}
			tally.add(probOf(t, model.Object, g, margin), want)
		}
		tally.check(t, kind, 0.005, 0.04)
	}
}

// A coast is asked as a line too, whose margin has two sides.
func TestMarginsOfACoast(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(16, 16)), testclouds.Must(t)
	shore := coast(rng, point{}, 20000, 1)
	regions := []*region.Region{prepare(t, polygon(shore)), prepare(t, line(shore...))}
	var tally errorTally
	for i := range 16 {
		e := ellipse{major: math.Pow(10, -2.5*rng.Float64()), azimuth: 360 * rng.Float64()}
		e.minor = e.major * (0.3 + 0.7*rng.Float64())
		center, margin := shore[rng.IntN(len(shore))], e.major*math.Exp(rng.NormFloat64()-0.5)
		want := overSquare(func(u, v float64) float64 {
			x, y := e.at(u, v)
			prob, _ := regions[i%2].Prob(must(object.Point(center[0]+x, center[1]+y)), margin)
			return prob
		})
		got, _ := regions[i%2].Prob(must(e.around(must(object.Point(center[:]...)))), margin)
		tally.add(got, want)
	}
	tally.check(t, "a coast", 5e-4, 0.002)
}

func TestNarrowCorridorsAtAnyAngle(t *testing.T) {
	must := testclouds.Must(t)
	round := must(object.Gaussian(must(object.Point(0, 0)), 1))
	for degrees := 0.0; degrees < 180; degrees += 0.375 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		g := line(point{-9*cos - 0.3*sin, -9*sin + 0.3*cos}, point{9*cos - 0.3*sin, 9*sin + 0.3*cos})
		expect(t, fmt.Sprint(degrees, "°"), probOf(t, round, g, 0.01), normalCDF(0.31)-normalCDF(0.29), 1e-5)
	}
}

func TestAnArchipelagoIsTheSumOfItsIslands(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(19, 19)), testclouds.Must(t)
	e, center := ellipse{3, 1, 20}, point{9, 11}
	var g region.Geometry
	want := 0.0
	for i := range 400 {
		island := star(rng, point{float64(i % 20), float64(i / 20)}, 3+rng.IntN(40), 0.1, 0.5)
		g.Polygons = append(g.Polygons, []ring{island})
		want += e.inRing(center, island)
	}
	expect(t, "the islands", probOf(t, must(e.around(must(object.Point(center[:]...)))), g, 0), want, 1e-9)
}

// Parts alone would put some of a cloud in a region that only its farthest corner could reach.
func TestASummaryStaysInItsBox(t *testing.T) {
	const radius = 1.5 // beyond the corners of the cloud's box
	var builder object.Builder
	cell := object.Cell{
		Count: 1000, Weight: 1000, Mean: []float64{0, 0}, Cov: []float64{1, 0, 1}, Skew: []float64{0, 0},
		Low: []float64{-1, -1}, High: []float64{1, 1},
	}
	if err := builder.AddCell(cell); err != nil {
		t.Fatal(err)
	}
	o, hole := builder.Object(), star(rand.New(rand.NewPCG(20, 20)), point{}, 60, radius, radius)
	expect(t, "around the cloud", probOf(t, o, polygon(rectangle(-9, -9, 9, 9), hole), 0), 0, 0)
	expect(t, "over the cloud", probOf(t, o, polygon(hole), 0), 1, 0)
}
