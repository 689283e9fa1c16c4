package inside_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
)

type (
	point = region.Point
	ring  = []point
)

func polygon(rings ...ring) region.Geometry { return region.Geometry{Polygons: [][]ring{rings}} }

func line(vertices ...point) region.Geometry { return region.Geometry{Lines: []ring{vertices}} }

func rectangle(left, bottom, right, top float64) ring {
	return ring{{left, bottom}, {right, bottom}, {right, top}, {left, top}, {left, bottom}}
}

// star returns a ring whose vertices are from least to most away from a centre, wound either way.
func star(rng *rand.Rand, center point, vertices int, least, most float64) (r ring) {
	start, way := 7*rng.Float64(), float64(2*rng.IntN(2)-1)
	for i := range vertices {
		sin, cos := math.Sincos(start + way*2*math.Pi*float64(i)/float64(vertices))
		radius := least + (most-least)*rng.Float64()
		r = append(r, point{center[0] + radius*cos, center[1] + radius*sin})
	}
	return append(r, r[0])
}

// coast returns an island that is rough at every scale.
func coast(rng *rand.Rand, center point, vertices int, radius float64) (r ring) {
	phases := make([]float64, int(math.Log2(float64(vertices))))
	for k := range phases {
		phases[k] = 7 * rng.Float64()
	}
	for i := range vertices {
		angle, length := 2*math.Pi*float64(i)/float64(vertices), 1.0
		for k, phase := range phases {
			length += 0.15 * math.Pow(0.56, float64(k)) * math.Sin(float64(int(2)<<k+1)*angle+phase)
		}
		r = append(r, point{center[0] + radius*length*math.Cos(angle), center[1] + radius*length*math.Sin(angle)})
	}
	return append(r, r[0])
}

// anyGeometry returns one of about some size near a centre.
func anyGeometry(rng *rand.Rand, center point, size float64) region.Geometry {
	near := func() point { return point{center[0] + size*rng.NormFloat64(), center[1] + size*rng.NormFloat64()} }
	at := near()
	switch rng.IntN(6) {
	case 0:
		return polygon(star(rng, at, 12, size, 2*size), star(rng, at, 5, size/3, 0.8*size))
	case 1:
		return polygon(rectangle(at[0], at[1]-size, at[0]+3*size, at[1]+size))
	case 2:
		return line(near(), near(), near(), near())
	case 3:
		return region.Geometry{Points: ring{near(), near(), near()}}
	case 4:
		return polygon(coast(rng, at, 70, size))
	}
	g := line(near(), near())
	g.Polygons = [][]ring{{star(rng, at, 3, size/2, size)}, {star(rng, point{at[0] - 2*size, at[1]}, 7, size/2, size)}}
	return g
}

func prepare(t testing.TB, g region.Geometry) *region.Region {
	t.Helper()
	r, err := region.New(g)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func probOf(t testing.TB, o object.Object, g region.Geometry, margin float64) float64 {
	t.Helper()
	prob, err := prepare(t, g).Prob(o, margin)
	if err != nil {
		t.Fatal(err)
	}
	return prob
}

func expect(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %.12g, want %.12g", what, got, want)
	}
}

// errorTally gathers absolute errors.
type errorTally struct{ sum, worst, count float64 }

func (e *errorTally) add(got, want float64) {
	e.sum += math.Abs(got - want)
	e.worst = max(e.worst, math.Abs(got-want))
	e.count++
}

func (e *errorTally) check(t *testing.T, what string, mean, worst float64) {
	t.Helper()
	t.Logf("%s: mean %.2g, worst %.2g, of %v", what, e.sum/e.count, e.worst, e.count)
	if !(e.sum/e.count <= mean && e.worst <= worst) {
		t.Errorf("%s: want a mean of at most %v and a worst of at most %v", what, mean, worst)
	}
}

// holds is 1 if a point is in a geometry or its margin, by a look at every edge.
func holds(g region.Geometry, margin, x, y float64) float64 {
	near := func(a, b point) bool {
		dx, dy := b[0]-a[0], b[1]-a[1]
		along := min(max(((x-a[0])*dx+(y-a[1])*dy)/(dx*dx+dy*dy+1e-300), 0), 1)
		dx, dy = a[0]+along*dx-x, a[1]+along*dy-y
		return dx*dx+dy*dy <= margin*margin
	}
	found, odd := slices.ContainsFunc(g.Points, func(p point) bool { return near(p, p) }), false
	for _, l := range g.Lines {
		for i := 1; i < len(l); i++ {
			found = found || near(l[i-1], l[i])
		}
	}
	for _, rings := range g.Polygons {
		for _, r := range rings {
			for i := 1; i < len(r) && !found; i++ {
				a, b := r[i-1], r[i]
				found = margin > 0 && near(a, b)
				odd = odd != (a[1] > y != (b[1] > y) && x < a[0]+(y-a[1])/(b[1]-a[1])*(b[0]-a[0]))
			}
		}
	}
	if found || odd {
		return 1
	}
	return 0
}

// overSquare is the mean of f over a Fibonacci lattice in the unit square.
func overSquare(f func(u, v float64) float64) (sum float64) {
	const points, stride = 28657, 17711
	for i := range points {
		sum += f((float64(i)+0.5)/points, (float64(i*stride%points)+0.5)/points)
	}
	return sum / points
}

func normalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

func normalQuantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

// An ellipse is a Gaussian whose major axis is some degrees clockwise from y.
type ellipse struct{ major, minor, azimuth float64 }

func (e ellipse) around(center object.Object) (object.Object, error) {
	return object.Ellipse(center, e.major, e.minor, e.azimuth, -math.Expm1(-0.5))
}

func (e ellipse) at(u, v float64) (x, y float64) {
	sin, cos := math.Sincos(e.azimuth * math.Pi / 180)
	along, across := e.major*normalQuantile(u), e.minor*normalQuantile(v)
	return along*sin + across*cos, along*cos - across*sin
}

var legendre = func() (rule [2][12]float64) {
	quad.Legendre{}.FixedLocations(rule[0][:], rule[1][:], 0, 1)
	return rule
}()

// inRing is |∮ Φ(along) φ(across) d(across)| in the ellipse's deviations, by quadrature.
func (e ellipse) inRing(center point, r ring) (sum float64) {
	sin, cos := math.Sincos(e.azimuth * math.Pi / 180)
	standard := func(p point) (along, across float64) {
		x, y := p[0]-center[0], p[1]-center[1]
		return (x*sin + y*cos) / e.major, (x*cos - y*sin) / e.minor
	}
	for i := 1; i < len(r); i++ {
		x0, y0 := standard(r[i-1])
		x1, y1 := standard(r[i])
		from, to := min(max(y0, -9), 9), min(max(y1, -9), 9)
		if from == to {
			continue
		}
		slope := (x1 - x0) / (y1 - y0)
		pieces := math.Ceil(math.Abs(to-from) * (1 + math.Abs(slope)))
		for piece := range int(pieces) {
			for k, node := range legendre[0] {
				y := from + (to-from)*(float64(piece)+node)/pieces
				sum += legendre[1][k] * (to - from) / pieces * normalCDF(x0+slope*(y-y0)) * math.Exp(-y*y/2)
			}
		}
	}
	return math.Abs(sum) / math.Sqrt(2*math.Pi)
}
