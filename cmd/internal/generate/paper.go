package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The paper's data sets, from the start of its section IV.

// SD1 returns objects in a 100 × 100 square, each on a rectangle with sides from 14 to 42.
func SD1(rng *rand.Rand, objects int) Set {
	set := Set{Axes: axisNames(2)}
	for range objects {
		size := uniforms(rng, 2, 14, 42)
		center := []float64{size[0]/2 + rng.Float64()*(100-size[0]), size[1]/2 + rng.Float64()*(100-size[1])}
		set.Sources = append(set.Sources, Grid(rng, center, size))
	}
	return set
}

// Grid returns one object of SD1: a rectangle of 14 × 14 cells with random
// probabilities, uniform within each cell.
func Grid(rng *rand.Rand, center, size []float64) Source {
	const side = 14
	cumulative := uniforms(rng, side*side, 0, 1)
	for i := 1; i < len(cumulative); i++ {
		cumulative[i] += cumulative[i-1]
	}
	return func(rng *rand.Rand, point []float64) {
		cell, _ := slices.BinarySearch(cumulative, rng.Float64()*cumulative[len(cumulative)-1])
		for k, step := range [2]int{cell % side, cell / side} {
			point[k] = center[k] + size[k]*((float64(step)+rng.Float64())/side-0.5)
		}
	}
}

// SD2 returns mixtures of Gaussians, centred between 0 and 100 on each axis.
func SD2(rng *rand.Rand, objects, dims int) Set {
	set := Set{Axes: axisNames(dims)}
	for range objects {
		set.Sources = append(set.Sources, Mixture(rng, uniforms(rng, dims, 0, 100)))
	}
	return set
}

// Mixture returns one object of SD2: four Gaussians whose variances, and the
// distances between whose means, are up to 2 on each axis.
func Mixture(rng *rand.Rand, center []float64) Source {
	return mixture(rng, func() []float64 {
		return floats.AddTo(make([]float64, len(center)), center, uniforms(rng, len(center), -1, 1))
	})
}

// Chain is another reading of SD2: each mean lies up to 2 beyond the one before
// on every axis, which makes the axes depend on each other.
func Chain(rng *rand.Rand, dims int) Source {
	mean := uniforms(rng, dims, 0, 100)
	return mixture(rng, func() []float64 {
		floats.Add(mean, uniforms(rng, dims, 0, 2))
		return slices.Clone(mean)
	})
}

func mixture(rng *rand.Rand, nextMean func() []float64) Source {
	var lobes [4]Source
	for i := range lobes {
		mean := nextMean()
		sigma := make([]float64, len(mean))
		for k := range sigma {
			sigma[k] = math.Sqrt(2 * rng.Float64())
		}
		lobes[i] = gaussian(mean, sigma)
	}
	return func(rng *rand.Rand, point []float64) { lobes[rng.IntN(len(lobes))](rng, point) }
}

func gaussian(mean, sigma []float64) Source {
	return func(rng *rand.Rand, point []float64) {
		for k := range point {
			point[k] = mean[k] + sigma[k]*rng.NormFloat64()
		}
	}
}

// RD returns consecutive glove readings, from a random recording on, each made uncertain.
func RD(rng *rand.Rand, recordings []Recording, objects int) (Set, error) {
	first := rng.IntN(len(recordings))
	readings := slices.Concat(slices.Concat(recordings[first:], recordings[:first])...)
	if objects > len(readings) {
		return Set{}, fmt.Errorf("%d objects were asked for, and the recordings hold %d readings",
			objects, len(readings))
	}
	start := rng.IntN(max(len(recordings[first])-objects, 0) + 1)
	set := Set{Axes: []string{"x", "y", "z", "roll"}}
	for _, reading := range readings[start : start+objects] {
		set.Sources = append(set.Sources, Reading(rng, reading))
	}
	return set, nil
}

// Reading returns one object of RD: on each axis a Gaussian with σ up to 0.5,
// whose mean is off by up to 0.5.
func Reading(rng *rand.Rand, reading []float64) Source {
	mean := uniforms(rng, len(reading), -0.5, 0.5)
	for k := range mean {
		mean[k] += reading[k]
	}
	return gaussian(mean, uniforms(rng, len(reading), 0, 0.5))
}
