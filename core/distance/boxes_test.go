package distance_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// A figure is a shape as JSON has it.
type figure struct {
	Profile string      `json:"profile"`
	Weight  float64     `json:"weight"`
	Center  []float64   `json:"center"`
	Sizes   []float64   `json:"sizes"`
	Axes    [][]float64 `json:"axes"`
}

func upright(profile string, center []float64, sizes ...float64) figure {
	f := figure{profile, 1, center, sizes, nil}
	for k := range center {
		f.Axes = append(f.Axes, make([]float64, len(center)))
		f.Axes[k][k] = 1
	}
	return f
}

func (f figure) turned(rng *rand.Rand) figure {
	dims := len(f.Center)
	var qr mat.QR
	var q mat.Dense
	qr.Factorize(mat.NewDense(dims, dims, testclouds.Normal(rng, dims*dims, 1)))
	qr.QTo(&q)
	f.Axes = nil
	for k := range dims {
		f.Axes = append(f.Axes, mat.Col(nil, k, &q))
	}
	return f
}

// at returns the position at some distances along the axes.
func (f figure) at(along ...float64) []float64 {
	position := slices.Clone(f.Center)
	for k, x := range along {
		floats.AddScaled(position, x, f.Axes[k])
	}
	return position
}

func objectOf(t testing.TB, figures ...figure) (o object.Object) {
	t.Helper()
	text, err := json.Marshal(map[string]any{
		"nearish": 1, "kind": "shapes", "dims": len(figures[0].Center), "shapes": figures,
	})
	if err := errors.Join(err, o.UnmarshalJSON(text)); err != nil {
		t.Fatal(err)
	}
	return o
}

func pointAt(t testing.TB, coords ...float64) object.Object {
	return testclouds.Must(t)(object.Point(coords...))
}

func ballVolume(dims int, r float64) float64 {
	return math.Pow(math.SqrtPi*r, float64(dims)) / math.Gamma(float64(dims)/2+1)
}

func TestASmallBallInABoxHasItsVolume(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for dims := 1; dims <= 3; dims++ {
		half := []float64{5, 2, 3}[:dims]
		box := upright("uniform", make([]float64, dims), half...)
		volume := floats.Prod(half) * math.Exp2(float64(dims))
		for _, r := range []float64{0.5, 1e-3, 1e-9, 1e-40} {
			check := func(box figure, share float64, along ...float64) {
				p := pair(t, objectOf(t, box), pointAt(t, box.at(along...)...), distance.Exact)
				want := share * ballVolume(dims, r) / volume
				if !near(p.Within(r), want, 1e-12) || !near(p.PDF(r*r), want*float64(dims)/(2*r*r), 1e-12) {
					t.Errorf("%v, %v from %v: got %v and the density %v, want %v",
						box, r, along, p.Within(r), p.PDF(r*r), want)
				}
			}
			check(box.turned(rng), 1, 1.25)
			for faces := range dims + 1 {
				check(box, math.Exp2(-float64(faces)), half[:faces]...)
			}
		}
	}
}

// shareInBall integrates over one axis after another. It cuts where the ball passes an edge or a corner.
func shareInBall(center, half []float64, s float64) float64 {
	r := math.Sqrt(max(s, 0))
	from, to := max(center[0]-half[0], -r), min(center[0]+half[0], r)
	if len(center) == 1 || from >= to {
		return max(to-from, 0) / (2 * half[0])
	}
	cuts, squares := []float64{from, to}, []float64{0}
	for k := 1; k < len(center); k++ {
		for _, sum := range squares {
			low, high := center[k]-half[k], center[k]+half[k]
			squares = append(squares, sum+low*low, sum+high*high)
		}
	}
	for _, sum := range squares {
		x := math.Sqrt(max(s-sum, 0))
		cuts = append(cuts, min(max(x, from), to), min(max(-x, from), to))
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	share := 0.0
	for i, end := range cuts[1:] {
		middle, reach := (cuts[i]+end)/2, (end-cuts[i])/2
		share += quad.Fixed(func(angle float64) float64 {
			x := middle + reach*math.Sin(angle)
			return reach * math.Cos(angle) * shareInBall(center[1:], half[1:], s-x*x)
		}, -math.Pi/2, math.Pi/2, 60, nil, 0)
	}
	return share / (2 * half[0])
}

func TestABoxAgainstAPointEqualsQuadrature(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	for i := range 90 {
		// The box has a size on the first few axes, and is flat along the rest.
		axes, dims := 1+i%3, 1+i%3+i%4
		half, along := make([]float64, dims), testclouds.Normal(rng, dims, []float64{0.3, 1, 30}[i/3%3])
		inside := make([]float64, dims)
		for k := range axes {
			half[k] = math.Pow(10, 0.5-2*rng.Float64()*rng.Float64())
			inside[k] = half[k] * (2*rng.Float64() - 1)
		}
		box := upright("uniform", testclouds.Normal(rng, dims, 1), half...).turned(rng)
		p := pair(t, objectOf(t, box), pointAt(t, box.at(along...)...), distance.Exact)
		s := testclouds.Squared(inside, along)
		want := shareInBall(along[:axes], half[:axes], s-floats.Dot(along[axes:], along[axes:]))
		if got := p.CDF(s); !(math.Abs(got-want) < 1e-11) {
			t.Errorf("%v from %v at %v: got %v, want %v", half, along, s, got, want)
		}
		if i < 12 {
			checkConsistent(t, p, false, []float64{1e-2, 1e-4, 1e-5}[axes-1])
		}
	}
}

// Near the farthest corner c, what lies beyond r² = |c|² − ε is a simplex with the edges ε/2cᵢ.
func TestTheFarCornerOfABoxKeepsItsDigits(t *testing.T) {
	const short = 0x1p-24
	for dims, corner := range map[int][]float64{1: {3}, 2: {3, 4}, 3: {2, 3, 6}} {
		center, r := slices.Clone(corner), floats.Norm(corner, 2)-short
		floats.AddConst(-1, center)
		box := upright("uniform", center, slices.Repeat([]float64{1}, dims)...)
		want := 1.0
		for k, c := range corner {
			want *= (floats.Dot(corner, corner) - r*r) / (2 * c) / 2 / float64(k+1)
		}
		got := pair(t, objectOf(t, box), pointAt(t, make([]float64, dims)...), distance.Exact).Beyond(r)
		if !near(got, want, 1e-6) {
			t.Errorf("in %d dimensions: got %v, want %v", dims, got, want)
		}
	}
}

func TestBoxesAgainstKeptSamplesAreExact(t *testing.T) {
	heavy, light := upright("uniform", []float64{0, 0}, 5, 5), upright("uniform", []float64{4, 0}, 1, 2)
	heavy.Weight = 3
	samples := testclouds.Cloud{{0, 0}, {4, 1}, {5, 5}, {40, 0}}.Object(t, true)
	want := ballVolume(2, 0.5) * (0.75*2.25/100 + 0.25/8) / 4
	if got := pair(t, objectOf(t, heavy, light), samples, distance.Exact).Within(0.5); !near(got, want, 1e-13) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExactRefusesWhatItWouldApproximate(t *testing.T) {
	square := objectOf(t, upright("uniform", []float64{0, 0}, 1, 1))
	for _, c := range [][2]object.Object{
		{square, square},
		{square, objectOf(t, upright("gaussian", []float64{0, 0}, 1, 0))},
		{objectOf(t, upright("uniform", []float64{0, 0, 0, 0}, 1, 1, 1, 1)), pointAt(t, 0, 0, 0, 0)},
	} {
		if _, err := distance.Between(c[0], c[1], distance.Exact); !errors.Is(err, distance.ErrNoFormula) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestAContinuousObjectCoincidesWithNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, dims := range []int{1, 2, 3, 5} {
		origin, ones := make([]float64, dims), slices.Repeat([]float64{1}, dims)
		box, gaussian := upright("uniform", origin, ones...), upright("gaussian", origin, ones...)
		line := upright("uniform", origin, append([]float64{1}, origin[1:]...)...)
		continuous := []object.Object{
			objectOf(t, box), objectOf(t, gaussian), objectOf(t, line), objectOf(t, box.turned(rng), gaussian),
		}
		cloud := append(testclouds.Generate(rng, "gaussian", dims, 900), slices.Repeat(testclouds.Cloud{origin}, 99)...)
		for _, a := range continuous {
			for _, b := range append(continuous, pointAt(t, origin...), cloud.Object(t, false), cloud.Object(t, true)) {
				if p := pair(t, a, b, distance.Auto); p.Within(0) != 0 || p.Beyond(0) != 1 {
					t.Errorf("%v and %v: got %v", a, b, p.Within(0))
				}
			}
		}
		withPoint := objectOf(t, box, upright("uniform", origin, origin...))
		if got := pair(t, withPoint, withPoint, distance.Auto).Within(0); got != 0.25 {
			t.Errorf("a box and a point, against themselves: got %v, want 0.25", got)
		}
	}
}

// A counter is one coordinate of Halton's sequence: a count in a prime base, mirrored about the point, with
// each digit starting at random and moving by a random stride.
type counter struct {
	base                    int
	counts, digits, strides [24]int
	value                   float64
}

func newCounter(rng *rand.Rand, base int) *counter {
	c := &counter{base: base}
	for i := range c.digits {
		c.digits[i], c.strides[i] = rng.IntN(base), 1+rng.IntN(base-1)
		c.value += float64(c.digits[i]) * math.Pow(float64(base), float64(-1-i))
	}
	return c
}

func (c *counter) next() float64 {
	place := 1.0
	for i, digit := range c.digits[:] {
		place /= float64(c.base)
		c.digits[i], c.counts[i] = (digit+c.strides[i])%c.base, c.counts[i]+1
		c.value += place * float64(c.digits[i]-digit)
		if c.counts[i] < c.base {
			break
		}
		c.counts[i] = 0
	}
	return min(max(c.value, 1e-12), 1-1e-12)
}

// simulated returns the squared distances at n points of Halton's sequence. In few dimensions that is far
// more accurate than random draws, and in many as accurate.
func simulated(rng *rand.Rand, a, b figure, n int) []float64 {
	type line struct {
		gaussian bool
		*counter
		vector []float64
	}
	var lines []line
	prime := int64(1)
	for _, f := range []figure{a, b} {
		for k, size := range f.Sizes {
			prime++
			for !big.NewInt(prime).ProbablyPrime(0) {
				prime++
			}
			if size > 0 {
				vector := floats.ScaleTo(make([]float64, len(f.Sizes)), size, f.Axes[k])
				lines = append(lines, line{f.Profile == "gaussian", newCounter(rng, int(prime)), vector})
			}
		}
	}
	squares, position := make([]float64, n), make([]float64, len(a.Center))
	for i := range squares {
		copy(position, a.Center)
		for _, l := range lines {
			along := 2*l.next() - 1
			if l.gaussian {
				along = math.Sqrt2 * math.Erfinv(along)
			}
			floats.AddScaled(position, along, l.vector)
		}
		squares[i] = testclouds.Squared(position, b.Center)
	}
	return squares
}

func shareAtMost(squares []float64, s float64) float64 {
	return float64(floats.Count(func(x float64) bool { return x <= s }, squares)) / float64(len(squares))
}

// randomFigures returns a box and a partner. They range from round to flat, from alike in size to 10,000
// times apart, and from concentric to far off.
func randomFigures(rng *rand.Rand, dims int, partner string, turned bool) (a, b figure) {
	choose := func(among ...float64) float64 { return among[rng.IntN(len(among))] }
	sizes := func(scale float64) []float64 {
		all, decades := make([]float64, dims), choose(0, 0.5, 0.5, 1, 2, 4)
		for k := range all {
			all[k] = scale * math.Pow(10, -decades*rng.Float64())
		}
		if dims > 1 && rng.IntN(6) == 0 {
			all[rng.IntN(dims)] = 0
		}
		return all
	}
	ratio := choose(1e-4, 0.01, 0.1, 0.3, 0.5, 1, 1, 1, 2, 3, 10, 100, 1e4)
	if partner == "point" {
		partner, ratio = "gaussian", 0
	}
	a = upright("uniform", make([]float64, dims), sizes(1)...)
	b = upright(partner, testclouds.Normal(rng, dims, max(1, ratio)*choose(0, 0.1, 0.5, 1, 3, 100)), sizes(ratio)...)
	if turned {
		b = b.turned(rng)
	}
	return a, b
}

// worstError compares a pair with simulated squared distances, at radii from the least to the greatest.
func worstError(t *testing.T, p *distance.Pair, squares []float64) (worst float64) {
	t.Helper()
	some := slices.Sorted(slices.Values(squares[:2000]))
	last := 0.0
	for _, rank := range []int{0, 4, 20, 100, 300, 600, 1000, 1400, 1700, 1900, 1980, 1999} {
		got := p.CDF(some[rank])
		if got < last-1e-5 {
			t.Errorf("the CDF falls from %v to %v", last, got)
		}
		last, worst = got, max(worst, math.Abs(got-shareAtMost(squares, some[rank])))
	}
	return worst
}

func TestBoxesAgainstEveryShape(t *testing.T) {
	for _, c := range []struct{ dims, pairs, draws int }{{1, 4, 1e5}, {2, 10, 1e5}, {3, 3, 3e5}, {5, 1, 1e6}} {
		for i, partner := range []string{"uniform", "gaussian", "uniform", "gaussian", "point"} {
			t.Run(fmt.Sprint(c.dims, "/", partner), func(t *testing.T) {
				t.Parallel()
				rng := rand.New(rand.NewPCG(uint64(c.dims), uint64(i)))
				for range c.pairs {
					a, b := randomFigures(rng, c.dims, partner, i >= 2)
					p, squares := pair(t, objectOf(t, a), objectOf(t, b), distance.Auto), simulated(rng, a, b, c.draws)
					if worst := worstError(t, p, squares); !(worst <= 0.001) {
						t.Errorf("%v and %v: off by %v", a, b, worst)
					}
					reversed := pair(t, objectOf(t, b), objectOf(t, a), distance.Auto)
					if got, want := reversed.CDF(squares[0]), p.CDF(squares[0]); got != want {
						t.Errorf("%v and %v: %v one way round and %v the other", a, b, want, got)
					}
				}
			})
		}
	}
}

// The density of the difference at 0 is the box's own, where its partner lies wholly inside it.
func TestSmallRadiiGoAsTheVolumeOfTheBall(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 5))
	for _, dims := range []int{1, 2, 3, 4, 8, 20} {
		box := objectOf(t, upright("uniform", make([]float64, dims), slices.Repeat([]float64{5}, dims)...))
		center, sizes := testclouds.Normal(rng, dims, 0.3), make([]float64, dims)
		for k := range sizes {
			sizes[k] = 0.2 + 0.4*rng.Float64()
		}
		small, blurred := upright("uniform", center, sizes...), upright("gaussian", center, sizes...)
		point := upright("gaussian", center, make([]float64, dims)...)
		for _, partner := range []figure{small, small.turned(rng), blurred, blurred.turned(rng), point} {
			p := pair(t, box, objectOf(t, partner), distance.Auto)
			volume := math.Pow(10, float64(dims))
			if dims > 4 && partner.Axes[0][0] != 1 {
				// Shapes that are turned in many dimensions have the power of r, but a rough factor.
				volume = ballVolume(dims, 0.1) / p.Within(0.1)
			}
			for _, r := range []float64{0.3, 1e-3, 1e-8} {
				if got, want := p.Within(r), ballVolume(dims, r)/volume; !(want > 0 && near(got, want, 0.02)) {
					t.Errorf("%d dimensions, %v, within %v: got %v, want %v", dims, partner.Profile, r, got, want)
				}
			}
		}
	}
}

func TestBoxesOnEarthAreAsInFlatSpace(t *testing.T) {
	must := testclouds.Must(t)
	for _, height := range [][]float64{nil, {300}} {
		dims := 2 + len(height)
		here, origin := must(object.Geo(52, 5, height...)), pointAt(t, make([]float64, dims)...)
		onEarth := must(object.Box(here, []float64{50, 20, 30}[:dims]...))
		got, want := pair(t, onEarth, here, distance.Exact).Within(2), ballVolume(dims, 2)/(100*40)
		if !near(got*math.Pow(60, float64(dims-2)), want, 1e-8) {
			t.Errorf("heights %v: got %v", height, got)
		}
		flat := must(object.Box(origin, []float64{50, 20, 30}[:dims]...))
		for _, spread := range []func(object.Object, ...float64) (object.Object, error){object.Box, object.Gaussian} {
			sizes := []float64{10, 40, 5}[:dims]
			got := pair(t, onEarth, must(spread(here, sizes...)), distance.Auto).Within(35)
			if want := pair(t, flat, must(spread(origin, sizes...)), distance.Auto).Within(35); !near(got, want, 1e-4) {
				t.Errorf("heights %v: got %v, want %v", height, got, want)
			}
		}
	}
}

func TestMixturesOfBoxesAreTheMeanOfTheirPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, dims := range []int{2, 3} {
		var boxes, others []figure
		for i := range 16 {
			sizes := []float64{1, 0.5, 2}[:dims]
			boxes = append(boxes, upright("uniform", testclouds.Normal(rng, dims, 1), sizes...))
			other := upright([]string{"uniform", "gaussian"}[i%2], testclouds.Normal(rng, dims, 1), sizes...)
			others = append(others, other.turned(rng))
		}
		var squares []float64
		for _, a := range boxes {
			for _, b := range others {
				squares = append(squares, simulated(rng, a, b, 2000)...)
			}
		}
		p := pair(t, objectOf(t, boxes...), objectOf(t, others...), distance.Auto)
		for _, s := range []float64{0.1, 4, 12} {
			if got, want := p.CDF(s), shareAtMost(squares, s); !(math.Abs(got-want) <= 0.001) {
				t.Errorf("%d dimensions, at %v: got %v, want %v", dims, s, got, want)
			}
		}
	}
}

func TestTurnedBoxesInManyDimensions(t *testing.T) {
	const dims = 16
	rng := rand.New(rand.NewPCG(6, 7))
	a := upright("uniform", make([]float64, dims), slices.Repeat([]float64{1, 1.3}, dims/2)...)
	b := upright("uniform", testclouds.Normal(rng, dims, 0.5), slices.Repeat([]float64{0.6, 1}, dims/2)...).turned(rng)
	p := pair(t, objectOf(t, a), objectOf(t, b), distance.Auto)
	if worst := worstError(t, p, simulated(rng, a, b, 1e6)); !(worst <= 0.001) {
		t.Errorf("off by %v", worst)
	}
}
