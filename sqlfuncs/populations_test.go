package sqlfuncs_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// scatter returns clouds of every shape and of very different sizes.
func scatter(t testing.TB, rng *rand.Rand, n, dims int, keep bool) []object.Object {
	objects := make([]object.Object, n)
	for i := range objects {
		center := testclouds.Normal(rng, dims, 12/float64(dims))
		size := math.Pow(10, 0.5*rng.NormFloat64()-0.5)
		shape := testclouds.Shapes[rng.IntN(len(testclouds.Shapes))]
		samples := []int{1, 2, 20, 120}[rng.IntN(4)]
		place := func(axis int, x float64) float64 { return center[axis] + size*x }
		cloud := testclouds.Generate(rng, shape, dims, samples).Map(place)
		objects[i] = cloud.Object(t, keep)
		if i%10 == 9 {
			objects[i] = objects[i-1]
		}
	}
	return objects
}

// zoo returns objects of every kind, or of those that have exact answers.
func zoo(t testing.TB, rng *rand.Rand, n, dims int, exact bool) []object.Object {
	kinds := testclouds.Kinds
	if exact {
		kinds = []string{"point", "samples", "gaussian", "few-gaussians"}
	}
	objects := make([]object.Object, n)
	for i := range objects {
		center := testclouds.Normal(rng, dims, 12/float64(dims))
		size := math.Pow(10, 0.4*rng.NormFloat64()-0.5)
		objects[i] = testclouds.NewModel(t, rng, kinds[i%len(kinds)], center, size).Object
	}
	return objects
}

// globe returns points, ellipses and clouds within metres of the date line.
func globe(t testing.TB, rng *rand.Rand, n int, keep bool) []object.Object {
	must := testclouds.Must(t)
	objects := make([]object.Object, n)
	for i := range objects {
		lat := 60 + 5e-5*rng.NormFloat64()
		lon := 180 + 1e-4*rng.NormFloat64()
		objects[i] = must(object.Geo(lat, lon, rng.Float64()))
		switch i % 3 {
		case 1:
			objects[i] = must(object.Ellipse(objects[i], 3*rng.Float64(), 0.1, 360*rng.Float64(), 0.5))
		case 2:
			builder := object.Builder{KeepSamples: keep}
			for range 50 {
				if err := builder.AddGeo(1, lat+1e-5*rng.NormFloat64(), lon+1e-5*rng.NormFloat64()); err != nil {
					t.Fatal(err)
				}
			}
			objects[i] = builder.Object()
		}
	}
	return objects
}

// populations makes n objects of each family that the searches must handle.
func populations(t testing.TB, rng *rand.Rand, n int, exact bool) [][]object.Object {
	return [][]object.Object{
		scatter(t, rng, n, 1, exact), scatter(t, rng, n, 2, exact), scatter(t, rng, n, 4, exact),
		zoo(t, rng, n/2, 2, exact), globe(t, rng, n/2, exact),
	}
}

// store makes a table of objects, with ids from 1 in no particular order and a day from 0 to 2.
func store(t testing.TB, db *sqlx.DB, table string, objects []object.Object) {
	t.Helper()
	tx := db.MustBegin()
	tx.MustExec("DROP TABLE IF EXISTS " + table + "; CREATE TABLE " + table + " (id, obj, day)")
	for i, id := range rand.New(rand.NewPCG(1, 1)).Perm(len(objects)) {
		tx.MustExec("INSERT INTO "+table+" VALUES (?, ?, ?)", id+1, objects[i].Bytes(), id%3)
	}
	if err := tx.Commit(); err != nil {
		t.Fatal(err)
	}
}
