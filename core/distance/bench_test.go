package distance_test

import (
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// BenchmarkPair times 2-D clouds of 200 samples, from overlapping to well apart.
// Compare each with "plain-loop", in one run.
func BenchmarkPair(b *testing.B) {
	const n = 256
	rng := rand.New(rand.NewPCG(1, 1))
	var clouds [n]testclouds.Cloud
	var objects [n]object.Object
	var limits [n]float64
	for i := range n {
		offset := testclouds.Normal(rng, 2, 4)
		moved := func(k int, x float64) float64 { return x + offset[k] }
		clouds[i] = testclouds.Generate(rng, "gaussian", 2, 200).Map(moved)
		objects[i] = clouds[i].Object(b, false)
	}
	for i := range n {
		limits[i] = pair(b, objects[i], objects[(i+1)%n], distance.Auto).Quantile(0.01 + 0.98*rng.Float64())
	}
	var sink float64
	b.Run("plain-loop", func(b *testing.B) {
		var xs, ys [200][2]float64
		for i := range xs {
			xs[i], ys[i] = [2]float64(clouds[0][i]), [2]float64(clouds[1][i])
		}
		for range b.N {
			sum, squares := plainLoop(xs[:], ys[:])
			sink += sum + squares
		}
	})
	b.Run("mean-and-variance", func(b *testing.B) {
		b.ReportAllocs()
		for i := range uint(b.N) {
			mean, variance, _ := distance.MeanVariance(objects[i%n], objects[(i+1)%n])
			sink += mean + variance
		}
	})
	for _, method := range []distance.Method{distance.DAGmS, distance.DAGS, distance.Auto} {
		b.Run(method.String(), func(b *testing.B) {
			b.ReportAllocs()
			var p distance.Pair
			for i := range uint(b.N) {
				_ = p.Set(objects[i%n], objects[(i+1)%n], method)
				sink += p.CDF(limits[i%n])
			}
		})
	}
}

//go:noinline
func plainLoop(xs, ys [][2]float64) (sum, squares float64) {
	for i := range xs {
		for j := range ys {
			dx, dy := xs[i][0]-ys[j][0], xs[i][1]-ys[j][1]
			s := dx*dx + dy*dy
			sum, squares = sum+s, squares+s*s
		}
	}
	return sum, squares
}
