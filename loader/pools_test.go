package loader_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/nearish/loader"
)

// BenchmarkPoolsOnEarth loads 3,000 objects of 80 Gaussians each, with their ids interleaved.
func BenchmarkPoolsOnEarth(b *testing.B) {
	const objects, rows = 3000, 240_000
	rng := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	text.WriteString("id,lat,lon,sd\n")
	for row := range rows {
		id := row % objects
		lat := float64(id%120-60) + 2e-4*rng.NormFloat64()
		lon := float64(id)/10 + 2e-4*rng.NormFloat64()
		fmt.Fprintf(&text, "%d,%.7f,%.7f,%.1f\n", id, lat, lon, 3+27*rng.Float64())
	}
	benchmarkGaussians(b, text.String(), loader.Options{Coords: columns("lat,lon"), LatLon: true})
}

// BenchmarkPoolsIn64Dimensions loads 5,000 Gaussians into more or fewer objects.
func BenchmarkPoolsIn64Dimensions(b *testing.B) {
	var coords []string
	for axis := range 64 {
		coords = append(coords, fmt.Sprint("x", axis))
	}
	for _, objects := range []int{1, 50, 1000, 5000} {
		rng := rand.New(rand.NewPCG(1, 1))
		var text strings.Builder
		fmt.Fprintf(&text, "id,%s,sd\n", strings.Join(coords, ","))
		for row := range 5000 {
			fmt.Fprint(&text, row%objects)
			for range coords {
				fmt.Fprintf(&text, ",%.4f", rng.NormFloat64())
			}
			fmt.Fprintf(&text, ",%.4f\n", 0.1+rng.Float64())
		}
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			benchmarkGaussians(b, text.String(), loader.Options{Coords: coords})
		})
	}
}

func benchmarkGaussians(b *testing.B, text string, options loader.Options) {
	d := newDatabase(b)
	options.ID, options.SD = columns("id"), columns("sd")
	options.Replace = true
	var rows int64
	for b.Loop() {
		rows += d.mustLoad(text, options).RowsRead
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(rows), "ns/row")
}
