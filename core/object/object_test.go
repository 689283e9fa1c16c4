package object_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/mining"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/core/testclouds"
)

func TestEveryDamagedByteAndEveryCutIsNoticed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, samples := range []int{1, 20, 200} {
		data := testclouds.Generate(rng, "gaussian", 2, samples).Object(t, false).Bytes()
		if o, err := object.Decode(data); err != nil || !bytes.Equal(o.Bytes(), data) {
			t.Fatalf("a whole object: got %v, %v", o, err)
		}
		for i := range data {
			damaged := slices.Clone(data)
			damaged[i] ^= 1 << rng.IntN(8)
			for _, bad := range [][]byte{damaged, data[:i], append(slices.Clone(data), data[:i+1]...)} {
				if _, err := object.Decode(bad); err == nil {
					t.Fatalf("damage at byte %d went unnoticed", i)
				}
			}
		}
	}
}

func TestANewerObjectIsRefusedByName(t *testing.T) {
	data := slices.Clone(testclouds.Cloud{{1}}.Object(t, false).Bytes())
	data[8]++
	if _, err := object.Decode(data); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

func TestFewDistinctSamplesAreKept(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct {
		distinct, repeats int
		want              string
	}{{67, 1, "samples"}, {68, 1, "cloud"}, {76, 400, "samples"}, {77, 400, "cloud"}} {
		o := slices.Repeat(testclouds.Generate(rng, "ring", 2, c.distinct), c.repeats).Object(t, false)
		if !strings.HasPrefix(o.String(), c.want) || o.Count() != int64(c.distinct*c.repeats) || len(o.Bytes()) > 2000 {
			t.Errorf("%+v: got %v of %d bytes", c, o, len(o.Bytes()))
		}
	}
}

func TestBuildingTakesBoundedMemory(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var builder object.Builder
	heap := func(samples int) uint64 {
		for range samples {
			if err := builder.Add(1, rng.NormFloat64(), rng.NormFloat64()); err != nil {
				t.Fatal(err)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	if before, after := heap(10_000), heap(500_000); after > before+500_000 || builder.Object().Count() != 510_000 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

func TestBadSamplesAreRefused(t *testing.T) {
	for want, add := range map[string]func(*object.Builder) error{
		"coordinate 2 is +Inf": func(b *object.Builder) error { return b.Add(1, 0, math.Inf(1)) },
		"coordinate 1 is NaN":  func(b *object.Builder) error { return b.Add(1, math.NaN(), 0) },
		"weight is -1":         func(b *object.Builder) error { return b.Add(-1, 0, 0) },
		"65 coordinates":       func(b *object.Builder) error { return b.Add(1, make([]float64, 65)...) },
		"3-dimensional":        func(b *object.Builder) error { return b.Add(1, 0, 0, 0) },
	} {
		var builder object.Builder
		if err := builder.Add(1, 0, 0); err != nil {
			t.Fatal(err)
		}
		if err := add(&builder); err == nil || !strings.Contains(err.Error(), want) || builder.Object().Count() != 1 {
			t.Errorf("got %v; want %q and nothing added", err, want)
		}
	}
}

func TestNothingThatAnObjectReturnsChangesIt(t *testing.T) {
	for _, o := range testclouds.Zoo(t, rand.New(rand.NewPCG(4, 4))) {
		before := string(o.Bytes())
		value, _ := o.Value()
		clear(value.([]byte))
		clear(o.Bytes())
		clear(o.Center())
		clear(o.Covariance()[0])
		if string(o.Bytes()) != before {
			t.Errorf("%v changed", o)
		}
	}
}

func TestTheZeroObjectGivesZerosOrAnError(t *testing.T) {
	var zero object.Object
	got := fmt.Sprintln(zero, zero.Dims(), zero.Count(), zero.Center(), zero.Spread(), zero.Covariance())
	if want := "NULL 0 0 [] 0 []\n"; got != want || zero.Bytes() != nil || zero.Space() != (object.Space{}) {
		t.Errorf("got %q, want %q", got, want)
	}
	point := testclouds.Must(t)(object.Point(1))
	index, _ := search.NewIndex(t.Context(), []object.Object{point})
	second := func(_ any, err error) error { return err }
	_, _, ofMean := distance.MeanVariance(point, zero)
	for i, err := range []error{
		second(object.Gaussian(zero, 1)),
		second(object.GaussianCov(zero, [][]float64{{1}})),
		second(object.Circle(zero, 1, 0.5)),
		second(zero.AppendBinary(nil)),
		new(object.Builder).Pool(zero, 1),
		second(distance.Between(zero, point, distance.Auto)),
		ofMean,
		second(search.NewIndex(t.Context(), []object.Object{point, zero})),
		second(mining.Nearest(t.Context(), index, zero)),
		second(mining.KMeans(t.Context(), []object.Object{zero}, 1, 1)),
	} {
		if !errors.Is(err, object.ErrZero) {
			t.Errorf("use %d: got %v", i, err)
		}
	}
}

func TestADecoderNoticesRepeatsAndOnlyThose(t *testing.T) {
	must := testclouds.Must(t)
	a, b := must(object.Point(1, 2)).Bytes(), must(object.Point(3, 4)).Bytes()
	forged := slices.Concat(a[:8], b[8:]) // with a's checksum
	var decoder object.Decoder
	var got []string
	for _, data := range [][]byte{a, a, a, b, a, a, forged, a} {
		o, same, _ := decoder.Decode(data)
		got = append(got, fmt.Sprint(o.Center(), same))
	}
	want := "[1 2] false,[1 2] false,[1 2] true,[3 4] false,[1 2] false,[1 2] false,[] false,[1 2] false"
	if strings.Join(got, ",") != want {
		t.Errorf("got %v", got)
	}
	if allocations := testing.AllocsPerRun(10, func() { _, _, _ = decoder.Decode(b) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkBuild(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, dims := range []int{2, 3, 8} {
		var clouds [500][]float64
		for i := range clouds {
			clouds[i] = slices.Concat(testclouds.Generate(rng, testclouds.Shapes[i%4], dims, 200)...)
		}
		var builder object.Builder
		b.Run(fmt.Sprintf("%d-D", dims), func(b *testing.B) {
			for i := range b.N {
				if err := builder.AddAll(clouds[i%len(clouds)], dims); err != nil {
					b.Fatal(err)
				}
				builder.Object()
			}
		})
	}
}

// BenchmarkPoolFixes pools 80 circles on Earth.
func BenchmarkPoolFixes(b *testing.B) {
	rng, must := rand.New(rand.NewPCG(1, 1)), testclouds.Must(b)
	var builder object.Builder
	for b.Loop() {
		for range 80 {
			place := must(object.Geo(52+1e-4*rng.NormFloat64(), 5+1e-4*rng.NormFloat64()))
			if err := builder.Pool(must(object.Gaussian(place, 2+8*rng.Float64())), 1); err != nil {
				b.Fatal(err)
			}
		}
		builder.Object()
	}
}
