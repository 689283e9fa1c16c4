package mining_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/mining"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

// nearestInCrowd asks which of n round Gaussians is nearest to the origin. center places each.
func nearestInCrowd(t *testing.T, n int, sigma float64, center func(i int) (x, y float64)) []search.Hit {
	t.Helper()
	must := func(o object.Object, err error) object.Object {
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
	objects := make([]object.Object, n)
	for i := range objects {
		objects[i] = must(object.Gaussian(must(object.Point(center(i))), sigma))
	}
	index, err := search.NewIndex(t.Context(), objects)
	if err != nil {
		t.Fatal(err)
	}
	hits, err := mining.Nearest(t.Context(), index, must(object.Point(0, 0)))
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

func TestEqualObjectsAreEquallyNear(t *testing.T) {
	const n = 3000
	for _, sigma := range []float64{0, 1} {
		hits := nearestInCrowd(t, n, sigma, func(int) (x, y float64) { return 1, 1 })
		if len(hits) != n || math.Abs(hits[0].Value*n-1) > 1e-9 || hits[0].Value != hits[n-1].Value {
			t.Errorf("σ = %v: %d hits, the first %v; want %d of 1/%[4]d", sigma, len(hits), hits[0], n)
		}
	}
}

func TestTwinsCountAsManyAsTheyAre(t *testing.T) {
	// All are as far from the origin, and a quarter of them are on its left.
	const n = 400
	hits := nearestInCrowd(t, n, 1, func(i int) (x, y float64) { return math.Copysign(1, float64(i%4)-0.5), 0 })
	if len(hits) != n {
		t.Fatalf("%d hits, want %d", len(hits), n)
	}
	for _, hit := range hits {
		if math.Abs(hit.Value*n-1) > 0.25 {
			t.Fatalf("got %v, want 1/%d", hit, n)
		}
	}
}

func TestFewOfACrowdAreLeftOut(t *testing.T) {
	// On a circle no two are equal, but all have the same chance.
	const n = 800
	hits := nearestInCrowd(t, n, 1, func(i int) (x, y float64) { return math.Sincos(float64(i)) })
	if len(hits) < 0.99*n || hits[0].Value > 4.0/n {
		t.Errorf("%d hits, the first %v; want nearly %d, of about 1/%[3]d", len(hits), hits[0], n)
	}
}

// Two crowds, whose pairs DBSCAN mostly skips, and a thin bridge of which only some points are core.
func TestDBSCANOfCrowdsMatchesItsPairs(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(20, 2)), testclouds.Must(t)
	for _, gap := range []float64{0.3, 0.9} {
		var objects []object.Object
		for i := range 3000 {
			objects = append(objects, must(object.Point(float64(i%2)*9+0.1*rng.Float64(), 0.1*rng.Float64())))
		}
		for x := 0.5; x < 9; x += gap {
			objects = append(objects, must(object.Point(x, 0)))
		}
		index, _ := search.NewIndex(t.Context(), objects)
		near, _ := distance.NewCriterion(1, 0.5, distance.Auto)
		members, err := mining.DBSCAN(t.Context(), index, near, 5)
		if err != nil {
			t.Fatal(err)
		}
		for i, member := range members[:3000] {
			want := int32(1)
			if gap > 0.5 { // and so no point in the middle has four neighbours
				want += int32(i % 2)
			}
			if !member.Core || member.Cluster != want {
				t.Fatalf("with a gap of %v, got %+v, want cluster %d", gap, member, want)
			}
		}
	}
}

func TestOutliersInACrowd(t *testing.T) {
	const strayChance = 0.1
	must := testclouds.Must(t)
	objects := []object.Object{testclouds.Cloud{{0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {99}}.Object(t, true)}
	for i := range 1500 {
		objects = append(objects, must(object.Gaussian(must(object.Point(1e-4*float64(i))), 0.1)))
	}
	index, _ := search.NewIndex(t.Context(), objects)
	for batch, err := range mining.OutlierProbs(t.Context(), index, 1, 3) {
		if err != nil || math.Abs(batch[0].Prob-strayChance) > 1e-3 || batch[1].Prob > 1e-3 {
			t.Errorf("got %v, %v", batch, err)
		}
		break
	}
}

func TestATieAmongAHundredIsSharedEvenly(t *testing.T) {
	// Each whole point on this circle is exactly as far from the origin.
	const squaredRadius = 5 * 5 * 13 * 13 * 17 * 17
	must := testclouds.Must(t)
	var objects []object.Object
	for x := -1105.0; x <= 1105; x++ {
		if y := math.Sqrt(squaredRadius - x*x); y == math.Trunc(y) && y > 0 {
			objects = append(objects, must(object.Point(x, y)), must(object.Point(x, -y)))
		}
	}
	index, _ := search.NewIndex(t.Context(), objects)
	hits, err := mining.Nearest(t.Context(), index, must(object.Point(0, 0)))
	if err != nil || len(hits) != len(objects) || len(hits) < 100 {
		t.Fatalf("%d of %d are listed: %v", len(hits), len(objects), err)
	}
	for _, hit := range hits {
		if want := 1 / float64(len(objects)); math.Abs(hit.Value/want-1) > 1e-9 {
			t.Errorf("got %+v; want %v", hit, want)
		}
	}
}
