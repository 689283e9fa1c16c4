package main

import (
	"context"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
)

// A shape is a kind of data set. Objects come in twos that lie close together.
type shape struct {
	name          string
	dims, samples int
	// Each of these is optional.
	size  func(rng *rand.Rand) float64           // of an object
	place func(rng *rand.Rand, center []float64) // moves a centre
	build func(center []float64, size float64) (object.Object, error)
	onGeo bool
	kept  bool
	fewer int // divides the number of objects
}

var shapes = []shape{
	{name: "2-D", dims: 2, samples: 100},
	{name: "1-D", dims: 1, samples: 100},
	{name: "3-D", dims: 3, samples: 100},
	{name: "8-D", dims: 8, samples: 200, fewer: 4},
	{name: "32-D", dims: 32, samples: 400, fewer: 50},
	{name: "geographic", dims: 2, samples: 100, onGeo: true},
	{name: "5-samples", dims: 2, samples: 5},
	{name: "200-kept", dims: 2, samples: 200, kept: true, fewer: 10},
	{name: "50000-samples", dims: 2, samples: 50_000, fewer: 200},
	{name: "50000-kept", dims: 2, samples: 50_000, kept: true, fewer: 2000},
	{name: "mixed-sizes", dims: 2, samples: 100, size: func(rng *rand.Rand) float64 {
		return math.Pow(1000, math.Pow(rng.Float64(), 8)) / 10
	}},
	{name: "clumps", dims: 2, samples: 100, place: func(rng *rand.Rand, center []float64) {
		for k, x := range center {
			center[k] = 200*math.Floor(x/200) + 15*rng.NormFloat64()
		}
	}},
	{name: "one-place", dims: 2, samples: 100, place: func(_ *rand.Rand, center []float64) { clear(center) }},
	{name: "ellipses", dims: 2, build: func(center []float64, _ float64) (object.Object, error) {
		point, _ := object.Point(center...)
		return object.Ellipse(point, 3, 0.01+math.Abs(math.Mod(center[0], 2)), 1e3*center[1], 0.5)
	}},
	{name: "boxes", dims: 2, build: func(center []float64, _ float64) (object.Object, error) {
		point, _ := object.Point(center...)
		return object.Box(point, 2, 1)
	}},
}

type dataSet struct {
	objects []object.Object
	radius  float64 // within which an object has about 20 others
	region  string  // a triangle with sides of 900, at a corner of the objects
	index   *search.Index
	path    string // of its database
}

func (s *shape) make(n int) *dataSet {
	n = max(n/max(s.fewer, 1), min(n, 50))
	rng, half := rand.New(rand.NewPCG(1, 1)), float64(s.dims)/2
	data := &dataSet{radius: 10 * math.Sqrt(half), region: "POLYGON((0 0, 900 9, 9 900, 0 0))"}
	if s.onGeo {
		data.region = "POLYGON((179.99 60, -179.9938 60.0001, 179.9902 60.0081, 179.99 60))"
	}
	side := data.radius * math.Pow(float64(n)/20*math.Pow(math.Pi, half)/math.Gamma(half+1), 1/float64(s.dims))
	center := make([]float64, s.dims)
	for i := range n {
		for k := range center {
			center[k] += data.radius / math.Sqrt(2*half) * rng.NormFloat64()
			if i%2 == 0 {
				center[k] = side * rng.Float64()
			}
		}
		if s.place != nil {
			s.place(rng, center)
		}
		size := 1.5
		if s.size != nil {
			size = s.size(rng)
		}
		o, err := s.object(rng, center, size)
		if err != nil {
			log.Fatal(err)
		}
		data.objects = append(data.objects, o)
	}
	data.index, _ = search.NewIndex(context.Background(), data.objects)
	return data
}

func (s *shape) object(rng *rand.Rand, center []float64, size float64) (o object.Object, err error) {
	if s.build != nil {
		return s.build(center, size)
	}
	builder, sample := object.Builder{KeepSamples: s.kept}, slices.Clone(center)
	for i := 0; i < s.samples && err == nil; i++ {
		scale := size
		if rng.IntN(200) == 0 {
			scale *= 10
		}
		for k := range sample {
			sample[k] = center[k] + scale*rng.NormFloat64()
		}
		if s.onGeo {
			err = builder.AddGeo(1, 60+sample[1]/111e3, 179.99+sample[0]/55.5e3)
		} else {
			err = builder.Add(1, sample...)
		}
	}
	return builder.Object(), err
}
