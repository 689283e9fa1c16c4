// Package testclouds gives tests sample clouds, awkward and real, and the truth
// about them by brute force.
package testclouds

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/object"
)

// A Cloud is a list of samples of equal weight.
type Cloud [][]float64

// Shapes names the clouds that Generate makes.
var Shapes = []string{"gaussian", "heavy-tailed", "two-lobed", "thin", "ring", "strays", "many-strays"}

// Generate returns a cloud of about unit size near the origin.
func Generate(rng *rand.Rand, shape string, dims, samples int) Cloud {
	center, direction := Normal(rng, dims, 1), Normal(rng, dims, 1)
	cloud := make(Cloud, samples)
	for i := range cloud {
		x, scale, along := Normal(rng, dims, 1), 1.0, 0.0
		switch shape {
		case "heavy-tailed": // Student's t with two degrees of freedom
			scale = 1 / math.Sqrt(rng.ExpFloat64())
		case "two-lobed":
			scale, along = 0.5, 5*float64(min(i%3, 1))
		case "thin":
			scale, along = 1e-3, 2*rng.NormFloat64()
		case "ring":
			scale = (3 + 0.05*rng.NormFloat64()) / math.Sqrt(Squared(x, make([]float64, dims)))
		case "strays":
			if i%200 == 7 {
				scale = 1e6
			}
		case "many-strays":
			if rng.Float64() < 0.04 {
				scale = math.Pow(10, 1+5*rng.Float64())
			}
		}
		for k := range x {
			x[k] = center[k] + scale*x[k] + along*direction[k]
		}
		cloud[i] = x
	}
	return cloud
}

// Normal returns a vector of independent normal values.
func Normal(rng *rand.Rand, dims int, sigma float64) []float64 {
	x := make([]float64, dims)
	for k := range x {
		x[k] = sigma * rng.NormFloat64()
	}
	return x
}

// Map returns the cloud with f applied to every coordinate.
func (c Cloud) Map(f func(axis int, x float64) float64) Cloud {
	mapped := make(Cloud, len(c))
	for i, sample := range c {
		for k, x := range sample {
			mapped[i] = append(mapped[i], f(k, x))
		}
	}
	return mapped
}

// Object builds the cloud's object.
func (c Cloud) Object(t testing.TB, keepSamples bool) object.Object {
	t.Helper()
	builder := object.Builder{KeepSamples: keepSamples}
	for _, sample := range c {
		if err := builder.Add(1, sample...); err != nil {
			t.Fatal(err)
		}
	}
	return builder.Object()
}

// Squared is the squared distance between two points.
func Squared(x, y []float64) float64 {
	sum := 0.0
	for k := range x {
		sum += float64((x[k] - y[k]) * (x[k] - y[k]))
	}
	return sum
}

// Distances is the sorted squared distances between the samples of two clouds.
type Distances []float64

// AllPairs returns every squared distance or, past limit pairs, that many at random.
func AllPairs(a, b Cloud, limit int) Distances {
	var all Distances
	if len(a)*len(b) <= limit {
		for _, x := range a {
			for _, y := range b {
				all = append(all, Squared(x, y))
			}
		}
	} else {
		rng := rand.New(rand.NewPCG(1, 1))
		for i := range limit {
			all = append(all, Squared(a[i%len(a)], b[rng.IntN(len(b))]))
		}
	}
	slices.Sort(all)
	return all
}

// CDF is the share of the squared distances that are at most s.
func (d Distances) CDF(s float64) float64 {
	n, _ := slices.BinarySearch(d, math.Nextafter(s, math.Inf(1)))
	return float64(n) / float64(len(d))
}

// Percentile is the squared distance at a share p of the way up.
func (d Distances) Percentile(p float64) float64 { return d[int(p*float64(len(d)-1))] }

// MeanVariance returns the mean and the population variance.
func (d Distances) MeanVariance() (mean, variance float64) {
	for _, s := range d {
		mean += s / float64(len(d))
	}
	for _, s := range d {
		variance += (s - mean) * (s - mean) / float64(len(d))
	}
	return mean, variance
}

// Pool pools objects, each with its own weight.
func Pool(t testing.TB, objects ...object.Object) object.Object {
	t.Helper()
	var builder object.Builder
	for _, o := range objects {
		if err := builder.Pool(o, 1); err != nil {
			t.Fatal(err)
		}
	}
	return builder.Object()
}
