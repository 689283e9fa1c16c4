package inside_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/internal/bound"
	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/core/testclouds"
)

// Regions have a radius of 1 in the plane, and of a degree on Earth.
var middle = point{10, 50}

// fixes returns Gaussians around the vertices of a ring.
func fixes(b *testing.B, rng *rand.Rand, onEarth bool, around ring, sigma float64) (objects []object.Object) {
	must := testclouds.Must(b)
	for range 256 {
		p := around[rng.IntN(len(around))]
		x, y := p[0]+sigma*rng.NormFloat64(), p[1]+sigma*rng.NormFloat64()
		center, size := must(object.Point(x, y)), sigma
		if onEarth {
			center, size = must(object.Geo(y, x)), sigma*1e5
		}
		objects = append(objects, must(ellipse{size, 0.6 * size, 360 * rng.Float64()}.around(center)))
	}
	return objects
}

func BenchmarkProb(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	twenty, shore := star(rng, middle, 20, 0.7, 1), coast(rng, middle, 100_000, 1)
	for _, c := range []struct {
		name           string
		border, around ring
		sigma, margin  float64
	}{
		{"far outside", twenty, ring{{20, 40}}, 1e-4, 0},
		{"far inside", twenty, ring{middle}, 1e-4, 0},
		{"20 sides", twenty, twenty, 0.5, 0},
		{"20 sides", twenty, twenty, 0.1, 0},
		{"20 sides", twenty, twenty, 1e-4, 0},
		{"20 sides and a margin", twenty, twenty, 0.5, 0.2},
		{"inland", shore, ring{middle}, 1e-4, 0},
		{"coast", shore, shore, 1e-4, 0},
		{"coast", shore, shore, 1e-3, 0},
		{"coast", shore, shore, 1e-2, 0},
		{"coast", shore, shore, 0.5, 0},
		{"coast and a margin", shore, shore, 1e-3, 1e-3},
		{"coast and a margin", shore, shore, 0.1, 0.1},
	} {
		for _, onEarth := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/σ=%v/earth=%v", c.name, c.sigma, onEarth), func(b *testing.B) {
				r, objects, margin := prepare(b, polygon(c.border)), fixes(b, rng, onEarth, c.around, c.sigma), c.margin
				if onEarth {
					margin *= 1e5
				}
				var meter region.Meter
				for i := 0; b.Loop(); i++ {
					_, _ = meter.Prob(r, objects[i%len(objects)], margin)
				}
			})
		}
	}
}

func BenchmarkExcludes(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	r := (*inside.Region)(prepare(b, polygon(star(rng, middle, 20, 0.7, 1))))
	for _, onEarth := range []bool{false, true} {
		b.Run(fmt.Sprint("earth=", onEarth), func(b *testing.B) {
			objects := fixes(b, rng, onEarth, star(rng, middle, 99, 0, 2), 1e-4)
			first := record.Record(objects[0])
			screen, _ := r.Screen(first.Space(), 0, 0.5)
			extent := bound.ExtentOf(first)
			for i := 0; b.Loop(); i++ {
				center := record.Record(objects[i%len(objects)]).Moments().Mean()
				screen.Excludes(center, center, &extent)
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for _, vertices := range []int{20, 100_000} {
		g := polygon(coast(rand.New(rand.NewPCG(1, 1)), middle, vertices, 1))
		b.Run(fmt.Sprint(vertices), func(b *testing.B) {
			for b.Loop() {
				prepare(b, g)
			}
		})
	}
}
