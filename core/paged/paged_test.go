package paged

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// A table is some objects and their index.
type table struct {
	t       *testing.T
	pages   map[int64][]byte
	reads   int
	objects map[int64]object.Object
	places  map[int64]Place
	index   *Index
}

func (tb *table) Read(page int64) ([]byte, error) {
	tb.reads++
	return tb.pages[page], nil
}

func (tb *table) Write(page int64, data []byte) error {
	tb.pages[page] = bytes.Clone(data)
	if data == nil {
		delete(tb.pages, page)
	}
	return nil
}

func (tb *table) object(row int64) (object.Object, error) { return tb.objects[row], nil }

func (tb *table) must(err error) {
	tb.t.Helper()
	if err != nil {
		tb.t.Fatal(err)
	}
}

// build indexes some objects with so little memory that a few thousand need the scratch room.
func build(t *testing.T, rows int, next func() object.Object) *table {
	tb := &table{t: t, pages: map[int64][]byte{}, objects: map[int64]object.Object{}, places: map[int64]Place{}}
	tb.index = New(tb)
	scratch, err := os.Create(filepath.Join(t.TempDir(), "scratch"))
	tb.must(err)
	defer scratch.Close()
	b := NewBuilder(tb, scratch)
	b.mostWords, b.chunkWords = 16<<10, 512
	for row := range int64(rows) {
		tb.objects[row] = next()
		tb.places[row], err = b.Add(nil, row, tb.objects[row])
		tb.must(err)
	}
	tb.must(b.Finish(t.Context()))
	return tb
}

func (tb *table) set(row int64, o object.Object) {
	place, err := tb.index.Change(row, tb.places[row], o)
	tb.must(err)
	tb.objects[row], tb.places[row] = o, place
	if o.IsZero() {
		delete(tb.objects, row)
	}
}

func (tb *table) candidates(q object.Object, c distance.Criterion) []int64 {
	rows, err := tb.index.Range(tb.t.Context(), q, &c, tb.object)
	tb.must(err)
	return rows
}

// check sets both searches beside trying every row.
func (tb *table) check(q object.Object, radius, prob float64, method distance.Method) {
	tb.t.Helper()
	c, err := distance.NewCriterion(radius, prob, method)
	tb.must(err)
	candidates := tb.candidates(q, c)
	walk, err := tb.index.Walk(tb.t.Context(), q, prob, tb.object)
	tb.must(err)
	leastOf := map[int64]float64{}
	for least, more := walk.Least(); more; least, more = walk.Least() {
		row, found, err := walk.Next()
		tb.must(err)
		if _, again := leastOf[row]; found && again {
			tb.t.Fatalf("row %d comes twice", row)
		} else if found {
			leastOf[row] = least
		}
	}
	if len(leastOf) != len(tb.objects) {
		tb.t.Fatalf("the walk gives %d rows of %d", len(leastOf), len(tb.objects))
	}
	var pair distance.Pair
	for row, o := range tb.objects {
		tb.must(pair.Set(q, o, method))
		if _, ok := c.Test(&pair, false); ok && !slices.Contains(candidates, row) {
			tb.t.Fatalf("%v is within %v of %v at %v by %v, and is left out", o, radius, q, prob, method)
		}
		if least := leastOf[row]; method == distance.Auto && least > 0 && least < 4*radius {
			if got := pair.Within(least * (1 - 1e-6)); got >= prob {
				tb.t.Fatalf("%v is within %v of %v at %v, which the walk ruled out", o, least, q, got)
			}
		}
	}
}

// makers make objects of many sorts that meet, about 100 across.
func makers(t *testing.T, rng *rand.Rand) map[string]func() object.Object {
	must := testclouds.Must(t)
	size := func() float64 { return math.Exp(2 * rng.NormFloat64()) }
	flat := func(dims int) func() object.Object {
		return func() object.Object {
			kind := []string{"point", "samples", "gaussian", "gaussian"}[rng.IntN(4)]
			if dims <= 2 && rng.IntN(20) == 0 {
				kind = testclouds.Kinds[rng.IntN(len(testclouds.Kinds))]
			}
			return testclouds.NewModel(t, rng, kind, testclouds.Normal(rng, dims, 30), size()).Object
		}
	}
	scaled, err := object.Scaled(2, 0.01)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]func() object.Object{
		"1-D": flat(1), "2-D": flat(2), "9-D": flat(9),
		"one place": func() object.Object { return must(object.Point(float64(rng.IntN(2)), 0)) },
		"scaled or not": func() object.Object {
			point := []func(...float64) (object.Object, error){object.Point, scaled.Point}[rng.IntN(2)]
			return must(object.Gaussian(must(point(30*rng.NormFloat64(), 300*rng.NormFloat64())), size()))
		},
		"heights or not": func() object.Object {
			height := []float64{100 * rng.Float64()}[:rng.IntN(2)]
			lon := math.Remainder(180+4e-4*rng.NormFloat64(), 360)
			return must(object.Gaussian(must(object.Geo(60+2e-4*rng.NormFloat64(), lon, height...)), size()))
		},
	}
}

func TestNoChangeLetsASearchMissARow(t *testing.T) {
	for name := range makers(t, nil) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(1, uint64(len(name))))
			next := makers(t, rng)[name]
			const rows = 3000
			tb := build(t, rows, next)
			for round := range 4 {
				for _, prob := range []float64{0.01, 0.5, 0.6, 0.95} {
					tb.check(next(), 10*rng.Float64(), prob, []distance.Method{distance.Auto, distance.DAGmS}[round%2])
				}
				for range rows {
					o := next()
					if round%2 == 1 && rng.IntN(8) > 0 {
						o = object.Object{}
					}
					tb.set(rng.Int64N(rows), o)
				}
			}
			for _, row := range slices.Sorted(maps.Keys(tb.objects)) {
				tb.set(row, object.Object{})
			}
			if len(tb.pages) != 1 {
				t.Errorf("an empty index has %d pages", len(tb.pages))
			}
		})
	}
}

func TestASearchReadsFewPages(t *testing.T) {
	const rows, queries = 40_000, 200
	rng, must := rand.New(rand.NewPCG(2, 2)), testclouds.Must(t)
	next := func() object.Object {
		sigma := 1 + 9*rng.Float64()
		if rng.IntN(2000) == 0 {
			sigma = 1e4
		}
		return must(object.Gaussian(must(object.Point(6000*rng.Float64(), 6000*rng.Float64())), sigma))
	}
	near, _ := distance.NewCriterion(30, 0.05, distance.Auto)
	tb := build(t, rows, next)
	expect := func(when string, mostPages int) {
		tb.reads = 0
		found := 0
		for range queries {
			found += len(tb.candidates(must(object.Point(6000*rng.Float64(), 6000*rng.Float64())), near))
		}
		t.Logf("%s: %d of %d pages, %d rows", when, tb.reads/queries, len(tb.pages), found/queries)
		if tb.reads > mostPages*queries || found > 50*queries {
			t.Error("which is too many")
		}
	}
	expect("built", 12)
	for range 2 * rows {
		tb.set(rng.Int64N(rows), next())
	}
	expect("changed", 18)
}

func TestRemovingOneOfManyAtAPlaceReadsFewPages(t *testing.T) {
	origin := testclouds.Must(t)(object.Point(0, 0))
	tb := build(t, 10_000, func() object.Object { return origin })
	for row := range int64(10_000) {
		tb.set(10_000+row, origin)
	}
	tb.reads = 0
	for row := range int64(1000) {
		tb.set(row*20, object.Object{})
	}
	if tb.reads > 8*1000 {
		t.Errorf("%d pages for each", tb.reads/1000)
	}
}

func TestAWalkOutlastsChanges(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	next := makers(t, rng)["1-D"]
	const rows = 500
	tb := build(t, rows, next)
	walk, err := tb.index.Walk(t.Context(), next(), 0.5, tb.object)
	tb.must(err)
	seen := map[int64]bool{}
	for _, more := walk.Least(); more; _, more = walk.Least() {
		row, found, err := walk.Next()
		tb.must(err)
		if found && row < rows && !seen[row] {
			seen[row] = true
			tb.set(rows+row, next())
			tb.must(walk.Resume())
		}
	}
	if len(seen) != rows {
		t.Errorf("it gave %d of the %d rows that did not change", len(seen), rows)
	}
}

func TestDamagedPagesGiveAnErrorOrAnAnswer(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	next := makers(t, rng)["heights or not"]
	tb := build(t, 1500, next)
	whole := maps.Clone(tb.pages)
	all, _ := distance.NewCriterion(math.Inf(1), 0.5, distance.Auto)
	noticed := 0
	for range 1000 {
		tb.pages = maps.Clone(whole)
		page := rng.Int64N(int64(len(whole))) * int64(rng.IntN(2))
		tb.pages[page] = bytes.Clone(whole[page])
		tb.pages[page][rng.IntN(min(len(whole[page]), 1<<rng.IntN(10)))] = byte(rng.Uint32())
		_, searchErr := tb.index.Range(t.Context(), next(), &all, tb.object)
		row := rng.Int64N(1500)
		_, changeErr := tb.index.Change(row, tb.places[row], next())
		if errors.Is(errors.Join(searchErr, changeErr), ErrDamaged) {
			noticed++
		}
	}
	if noticed < 200 {
		t.Errorf("only %d were noticed", noticed)
	}
}
