// Package generate makes seeded sample data.
package generate

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A Source draws one sample of an uncertain object into point.
type Source func(rng *rand.Rand, point []float64)

// A Set is some uncertain objects in one space.
type Set struct {
	Axes    []string
	Sources []Source
}

// NewRand returns the generator for a seed.
func NewRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x6e656172697368)) }

func axisNames(dims int) []string {
	if dims <= 3 {
		return []string{"x", "y", "z"}[:dims]
	}
	names := make([]string, dims)
	for k := range names {
		names[k] = fmt.Sprint("x", k+1)
	}
	return names
}

func normals(rng *rand.Rand, n int, sigma float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = sigma * rng.NormFloat64()
	}
	return values
}

func uniforms(rng *rand.Rand, n int, low, high float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = low + (high-low)*rng.Float64()
	}
	return values
}

// Fleet returns position tags with dirty fixes: all are tilted, half have a
// second lobe, and one fix in 200 strays ten times as far. About 20 centres lie
// within 10 of each, and fixes are rounded to 0.001.
func Fleet(rng *rand.Rand, objects, dims int) Set {
	const radius, neighbours = 10, 20
	half := float64(dims) / 2
	// A ball of radius r in d dimensions has the volume rᵈ·π^(d/2) / Γ(d/2 + 1), and the cube
	// must hold objects/neighbours such balls.
	volume := float64(objects) / neighbours * math.Pow(math.Pi, half) / math.Gamma(half+1)
	side := radius * math.Pow(volume, 1/float64(dims))
	set := Set{Axes: axisNames(dims)}
	for range objects {
		center := uniforms(rng, dims, 0, side)
		tilt := normals(rng, dims*dims, 1/half)
		lobe := normals(rng, dims, float64(2*rng.IntN(2))/math.Sqrt(half))
		set.Sources = append(set.Sources, func(rng *rand.Rand, point []float64) {
			copy(point, center)
			scale, inLobe := 1.0, rng.Float64() < 0.3
			if rng.Float64() < 0.005 {
				scale = 10
			}
			for j := range dims {
				noise := scale * rng.NormFloat64()
				for k := range point {
					point[k] += noise * tilt[j*dims+k]
				}
			}
			for k := range point {
				if inLobe {
					point[k] += lobe[k]
				}
				point[k] = math.Round(1000*point[k]) / 1000
			}
		})
	}
	return set
}

// WriteCSV writes samples as a logger would: one of each object, then the next. If timed, a last
// column counts those rounds as seconds.
func (s Set) WriteCSV(ctx context.Context, to io.Writer, rng *rand.Rand, samples int, timed bool) error {
	out := bufio.NewWriterSize(to, 1<<16)
	header := "id," + strings.Join(s.Axes, ",")
	if timed {
		header += ",second"
	}
	if _, err := fmt.Fprintln(out, header); err != nil {
		return err
	}
	point := make([]float64, len(s.Axes))
	for second := range int64(samples) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, draw := range s.Sources {
			draw(rng, point)
			line := strconv.AppendInt(out.AvailableBuffer(), int64(i+1), 10)
			for _, x := range point {
				line = strconv.AppendFloat(append(line, ','), x, 'f', -1, 64)
			}
			if timed {
				line = strconv.AppendInt(append(line, ','), second, 10)
			}
			if _, err := out.Write(append(line, '\n')); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
