package planar

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/spatial/r2"
)

// Horizon is the number of deviations beyond which a Gaussian is taken to have nothing. It has 2e-11.
const Horizon = 7

// Gaussian is the share of a Gaussian that some edges enclose.
//
// Where the Gaussian is standard, 1 − exp(−r²/2) of it lies within r, so the share is
//
//	∮ (1 − exp(−r²/2)) dθ / 2π  =  ∮ g(r²) (x dy − y dx) / 2π,  with g(s) = (1 − exp(−s/2))/s.
//
// g has no singularity, so an edge needs only a few Gauss–Legendre nodes, even if it passes through
// the centre. Beyond the horizon the integral is the angle alone.
func Gaussian(edges []Edge, b *Basis) float64 {
	whiten, t := b.Inverse(), tables()
	sum, near := 0.0, false
	for i := range edges {
		if !edges[i].Encloses {
			continue
		}
		from, to := whiten.At(edges[i].A), whiten.At(edges[i].B)
		if r2.Norm2(from) > Horizon*Horizon || r2.Norm2(to) > Horizon*Horizon {
			enter, leave, meets := withinHorizon(from, to)
			if !meets {
				sum += angle(from, to)
				continue
			}
			sum += angle(from, enter) + angle(leave, to)
			from, to = enter, leave
		}
		sum += t.integral(from, to)
		near = true
	}
	if !near {
		return math.Round(sum / (2 * math.Pi))
	}
	return sum / (2 * math.Pi)
}

func angle(from, to r2.Vec) float64 {
	if from == to {
		return 0
	}
	return math.Atan2(r2.Cross(from, to), r2.Dot(from, to))
}

// withinHorizon returns the part of an edge that is.
func withinHorizon(from, to r2.Vec) (enter, leave r2.Vec, meets bool) {
	along := r2.Sub(to, from)
	along = r2.Scale(1/math.Sqrt(r2.Norm2(along)), along)
	height := r2.Cross(from, along)
	half := math.Sqrt(Horizon*Horizon - height*height)
	start, end := r2.Dot(from, along), r2.Dot(to, along)
	if !(start < half && end > -half) {
		return from, to, false
	}
	foot := r2.Vec{X: height * along.Y, Y: -height * along.X}
	if start < -half {
		from = r2.Sub(foot, r2.Scale(half, along))
	}
	if end > half {
		to = r2.Add(foot, r2.Scale(half, along))
	}
	return from, to, true
}

// A rule is Gauss–Legendre's from -1 to 1, with an even number of nodes. It lists those that are positive.
type rule struct {
	longest float64 // the squared length of the longest edge that it suits
	nodes   []struct{ at, weight float64 }
}

const piecesPerUnit = 8

type edgeTables struct {
	rules []rule
	// Taylor's coefficients of g, at the middle of each piece of its range.
	pieces [512][6]float64
}

// Both tables rest on g(s) = ∫₀¹ exp(−us/2) du / 2.
var tables = sync.OnceValue(func() *edgeTables {
	t := new(edgeTables)
	// The last spans the horizon. The weights that gonum has for 26 nodes are wrong.
	for _, n := range [...]int{2, 4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32} {
		t.rules = append(t.rules, newRule(n))
	}
	var nodes, weights [24]float64
	quad.Legendre{}.FixedLocations(nodes[:], weights[:], 0, 1)
	for i := range t.pieces {
		for j, u := range nodes {
			term := weights[j] / 2 * math.Exp(-u*(float64(i)+0.5)/piecesPerUnit/2)
			for k := range t.pieces[i] {
				t.pieces[i][k] += term
				term *= -u / 2 / piecesPerUnit / float64(k+1)
			}
		}
	}
	return t
})

// newRule returns that of n nodes. Over a length L its error is L²ⁿ⁺¹ (n!)⁴ / ((2n + 1) (2n)!³) times
// the integrand's derivative 2n (Abramowitz and Stegun 25.4.30), which is at most (2n − 1)!!/(2n + 1).
func newRule(n int) rule {
	const errorPerLength = 1e-10
	order := float64(n)
	single, double := math.Gamma(order+1), math.Gamma(2*order+1)
	factor := single * single * single / (double * double * math.Exp2(order) * (2*order + 1) * (2*order + 1))
	r := rule{longest: math.Pow(errorPerLength/factor, 1/order)}
	nodes, weights := make([]float64, n), make([]float64, n)
	quad.Legendre{}.FixedLocations(nodes, weights, -1, 1)
	for i, at := range nodes {
		if at > 0 {
			r.nodes = append(r.nodes, struct{ at, weight float64 }{at, weights[i]})
		}
	}
	return r
}

func (t *edgeTables) g(s float64) float64 {
	s *= piecesPerUnit
	piece := int(s)
	c, x := &t.pieces[piece&(len(t.pieces)-1)], s-float64(piece)-0.5
	xx := x * x
	return c[0] + x*c[1] + xx*(c[2]+x*c[3]+xx*(c[4]+x*c[5]))
}

// integral is ∫ g(r²) (x dy − y dx) along an edge within the horizon.
func (t *edgeTables) integral(from, to r2.Vec) float64 {
	middle, half := r2.Scale(0.5, r2.Add(from, to)), r2.Scale(0.5, r2.Sub(to, from))
	constant, linear, square := r2.Norm2(middle), 2*r2.Dot(middle, half), r2.Norm2(half)
	chosen := 0
	for chosen < len(t.rules)-1 && 4*square > t.rules[chosen].longest {
		chosen++
	}
	sum := 0.0
	for _, node := range t.rules[chosen].nodes {
		even, odd := constant+square*node.at*node.at, linear*node.at
		sum += node.weight * (t.g(even+odd) + t.g(even-odd))
	}
	return sum * r2.Cross(middle, half)
}
