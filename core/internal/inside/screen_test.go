package inside_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/core/testclouds"
)

// planarZoo returns an object of every kind that has two axes or more.
func planarZoo(t *testing.T, rng *rand.Rand) []object.Object {
	must := testclouds.Must(t)
	zoo := append(testclouds.Zoo(t, rng), must(object.Gaussian(must(object.Geo(-89.9, 40)), 2e4)))
	return slices.DeleteFunc(zoo, func(o object.Object) bool { return o.Dims() < 2 })
}

// surroundings returns a region near an object, and the size of both in the units of a distance.
func surroundings(t *testing.T, rng *rand.Rand, o object.Object) (r *region.Region, size float64) {
	size = max(o.Spread(), 0.1) * math.Exp(rng.NormFloat64())
	center, width := point(o.Center()), size
	if o.Space().OnEarth() {
		center, width = point{center[1], max(center[0], -89.7)}, min(size/1e5, 0.03)
	}
	if o.Space().OnSky() {
		width = size / 3600
	}
	if rng.IntN(3) == 0 {
		return prepare(t, polygon(star(rng, center, 30, 4*width, 5*width), star(rng, center, 30, width, width))), size
	}
	return prepare(t, anyGeometry(rng, center, width)), size
}

func TestShortCutsAgreeWithProb(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 14))
	var meter region.Meter
	excluded, below := 0, 0
	for _, o := range planarZoo(t, rng) {
		rec := record.Record(o)
		center, extent := rec.Moments().Mean(), bound.ExtentOf(rec)
		for i := range 40 {
			r, size := surroundings(t, rng, o)
			margin := float64(i%2) * size * rng.Float64()
			want, err := meter.Prob(r, o, margin)
			if err != nil || !(0 <= want && want <= 1) {
				t.Fatal(o, want, err)
			}
			low, high := slices.Clone(center), slices.Clone(center)
			for k := range low {
				low[k] -= float64(i/2%2) * size * rng.Float64()
				high[k] += float64(i/2%2) * size * rng.Float64()
			}
			for _, p := range []float64{0, 1e-9, 0.01, rng.Float64(), 0.99, 1, want, math.Nextafter(want, 2)} {
				prob, ok, _ := meter.Test(r, o, margin, p, true)
				_, quick, _ := meter.Test(r, o, margin, p, false)
				wantProb := rng.IntN(2) == 0
				screen, _ := (*inside.Region)(r).Screen(rec.Space(), margin, p, wantProb)
				some, all := screen.Judge(low, high, &extent)
				if all && (!ok || wantProb && want != 1) {
					t.Fatalf("%v has %v, and was passed unseen at %v", o, want, p)
				}
				excludes := !some
				if ok != (want >= p) || quick != ok || ok && (prob != want || excludes) {
					t.Fatalf("%v has %v; at %v got %v, %v, %v and excluded %v", o, want, p, prob, ok, quick, excludes)
				}
				if !ok {
					below++
				}
				if excludes {
					excluded++
				}
			}
		}
	}
	if excluded < below/10 {
		t.Errorf("only %d of %d were excluded", excluded, below)
	}
}

// Around a round Gaussian, a round hole makes the bound exact, so that any error could pass it.
func TestAnswersAreHeldWithinTheBounds(t *testing.T) {
	rng, must := rand.New(rand.NewPCG(22, 22)), testclouds.Must(t)
	o := must(object.Gaussian(must(object.Point(0, 0)), 1))
	var meter region.Meter
	for radius := 0.5; radius < 4; radius += 0.125 {
		r := prepare(t, polygon(rectangle(-99, -99, 99, 99), star(rng, point{}, 2000, radius+1, radius+1)))
		prob, _ := meter.Prob(r, o, 1)
		expect(t, fmt.Sprint("beyond ", radius), prob, math.Exp(-radius*radius/2), 0.001)
		if _, ok, _ := meter.Test(r, o, 1, prob, false); !ok {
			t.Errorf("beyond %v, the bounds rule out the answer %v", radius, prob)
		}
	}
}

func TestAScreenFollowsACorridor(t *testing.T) {
	must := testclouds.Must(t)
	r := (*inside.Region)(prepare(t, line(point{-40, -40}, point{40, 40})))
	for apart, want := range map[float64]bool{0.1: false, 0.4: true} {
		o := record.Record(must(object.Gaussian(must(object.Geo(20+apart, 20)), 1e4)))
		screen, _ := r.Screen(o.Space(), 1e4, 0.5, false)
		center := o.Moments().Mean()
		if some, _ := screen.Judge(center, center, new(bound.ExtentOf(o))); some == want {
			t.Errorf("%v° away: want excluded to be %v", apart, want)
		}
		if some, _ := screen.Judge([]float64{1e7, 0, 0}, []float64{1e7, 0, 0}, &bound.Boundless); !some {
			t.Error("an object that could be anywhere was excluded")
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	must := testclouds.Must(t)
	place, room := must(object.Geo(1, 2)), polygon(rectangle(0, 0, 1, 1))
	projected := room
	projected.Projection = "EPSG:27700"
	for want, c := range map[string]struct {
		o      object.Object
		g      region.Geometry
		margin float64
	}{
		"1-dimensional":  {must(object.Point(1)), room, 0},
		"margin is -1":   {place, room, -1},
		"margin is NaN":  {place, room, math.NaN()},
		"latitude 91":    {place, polygon(rectangle(0, 0, 1, 91)), 0},
		"longitude -400": {place, polygon(rectangle(-400, 0, 1, 1)), 0},
		"EPSG:27700":     {place, projected, 0},
	} {
		r := prepare(t, c.g)
		_, err := r.Prob(c.o, c.margin)
		_, screenErr := (*inside.Region)(r).Screen(record.Record(c.o).Space(), c.margin, 0.5, false)
		if !strings.Contains(fmt.Sprint(err), want) || fmt.Sprint(screenErr) != fmt.Sprint(err) {
			t.Errorf("got %v and %v, want %s", err, screenErr, want)
		}
	}
	expect(t, "a flat object in a projected system", probOf(t, must(object.Point(1, 1)), projected, 0), 1, 0)
	if _, err := prepare(t, room).Prob(object.Object{}, 0); !errors.Is(err, object.ErrZero) {
		t.Errorf("got %v for the zero Object", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	meter := region.Meter{Context: ctx}
	_, err := meter.Prob(prepare(t, room), must(object.Gaussian(place, 1e5)), 0)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v once cancelled", err)
	}
}

func TestAMeterDoesNotAllocate(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 15))
	var meter region.Meter
	for _, o := range planarZoo(t, rng) {
		for i := range 6 {
			r, size := surroundings(t, rng, o)
			if n := testing.AllocsPerRun(4, func() { _, _ = meter.Prob(r, o, float64(i%2)*size) }); n > 0 {
				t.Errorf("%v allocations for %v", n, o)
			}
		}
	}
}
