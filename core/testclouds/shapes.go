package testclouds

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/nearish/core/object"
)

// Must fails the test if an object could not be built.
func Must(t testing.TB) func(object.Object, error) object.Object {
	return func(o object.Object, err error) object.Object {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
}

// A Model is an object and an independent way to draw from it.
type Model struct {
	Object object.Object
	Draw   func(*rand.Rand) []float64
}

// Kinds names the models that NewModel makes.
var Kinds = []string{"point", "samples", "cloud", "gaussian", "box", "few-gaussians", "fixes", "histogram"}

// NewModel returns an object of about the given size near a centre.
func NewModel(t testing.TB, rng *rand.Rand, kind string, center []float64, size float64) Model {
	dims, must := len(center), Must(t)
	near := func() []float64 {
		x := Normal(rng, dims, size)
		floats.Add(x, center)
		return x
	}
	var members []Model
	switch kind {
	case "point", "samples", "cloud":
		cloud := Generate(rng, Shapes[rng.IntN(5)], dims, map[string]int{"point": 1, "samples": 12, "cloud": 300}[kind])
		cloud = cloud.Map(func(k int, x float64) float64 { return center[k] + size*x })
		return Model{cloud.Object(t, false), func(rng *rand.Rand) []float64 { return cloud[rng.IntN(len(cloud))] }}
	case "gaussian":
		factor, cov := mat.NewDense(dims, dims, Normal(rng, dims*dims, size/math.Sqrt(float64(dims)))), new(mat.Dense)
		cov.Mul(factor, factor.T())
		rows := slices.Collect(slices.Chunk(cov.RawMatrix().Data, dims))
		return Model{must(object.GaussianCov(must(object.Point(center...)), rows)), func(rng *rand.Rand) []float64 {
			x, z := slices.Clone(center), Normal(rng, dims, 1)
			for k := range x {
				x[k] += floats.Dot(factor.RawRowView(k), z)
			}
			return x
		}}
	case "box":
		widths := Cloud{Normal(rng, dims, 2*size)}.Map(func(_ int, x float64) float64 { return math.Abs(x) })[0]
		return Model{must(object.Box(must(object.Point(center...)), widths...)), func(rng *rand.Rand) []float64 {
			return Cloud{center}.Map(func(k int, x float64) float64 { return x + widths[k]*(2*rng.Float64()-1) })[0]
		}}
	case "few-gaussians":
		for _, member := range []string{"gaussian", "gaussian", "point"} {
			members = append(members, NewModel(t, rng, member, near(), size))
		}
	case "fixes":
		for range 100 {
			members = append(members, NewModel(t, rng, "gaussian", near(), size*math.Exp(rng.NormFloat64()-0.5)))
		}
	case "histogram":
		for range 20 {
			members = append(members, NewModel(t, rng, "box", near(), size/4))
		}
	}
	return mix(t, rng, members)
}

func mix(t testing.TB, rng *rand.Rand, members []Model) Model {
	var builder object.Builder
	var repeated []Model
	for _, member := range members {
		weight := 1 + rng.IntN(3)
		if err := builder.Pool(member.Object, float64(weight)); err != nil {
			t.Fatal(err)
		}
		repeated = append(repeated, slices.Repeat([]Model{member}, weight)...)
	}
	draw := func(rng *rand.Rand) []float64 { return repeated[rng.IntN(len(repeated))].Draw(rng) }
	return Model{builder.Object(), draw}
}

// Simulate returns the squared distances between n independent draws from each model.
func Simulate(rng *rand.Rand, a, b Model, n int) Distances {
	all := make(Distances, n)
	for i := range all {
		all[i] = Squared(a.Draw(rng), b.Draw(rng))
	}
	slices.Sort(all)
	return all
}

// Zoo returns an object of every kind in one, two and three dimensions, on Earth, on the sky and on scales.
func Zoo(t testing.TB, rng *rand.Rand) (objects []object.Object) {
	must := Must(t)
	for dims := 1; dims <= 3; dims++ {
		for _, kind := range Kinds {
			objects = append(objects, NewModel(t, rng, kind, Normal(rng, dims, 1), 1).Object)
		}
	}
	place := must(object.Geo(60, 179.9999))
	var cloud, weighted object.Builder
	for i := range 100 {
		lat, lon := 60+1e-4*rng.NormFloat64(), 180+1e-4*rng.NormFloat64()
		err := errors.Join(cloud.AddGeo(1, lat, lon), weighted.AddGeo(float64(i/90*i), lat, lon, rng.Float64()))
		if err != nil {
			t.Fatal(err)
		}
	}
	ellipse, box := must(object.Ellipse(place, 9, 2, 30, 0.5)), must(object.Box(place, 3, 4, 5))
	space, err := object.Scaled(2, 0.1)
	if err != nil {
		t.Fatal(err)
	}
	scaled, raised := object.Builder{Space: space}, object.Builder{}
	for _, x := range Generate(rng, "ring", 3, 400) {
		err := errors.Join(scaled.Add(1, x[:2]...), raised.AddGeo(1, 60+1e-4*x[0], 180+1e-4*x[1], 50+x[2]))
		if err != nil {
			t.Fatal(err)
		}
	}
	objects = append(objects, scaled.Object(), must(object.Box(must(space.Point(1, 2)), 3)), raised.Object())
	var stars object.Builder
	for _, x := range Generate(rng, "thin", 2, 300) {
		if err := stars.AddSky(1, 1e-3*x[0], 1e-3*x[1]-70); err != nil {
			t.Fatal(err)
		}
	}
	objects = append(objects, stars.Object(), must(object.Ellipse(must(object.Sky(0, -70)), 3, 1, 20, 0.5)))
	return append(objects, place, ellipse, box, cloud.Object(), weighted.Object())
}
