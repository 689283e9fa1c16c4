package border

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// MostOrders limits the degrees of a run's moments.
const MostOrders = 20

// terms is the number of monomials xⁱyʲ whose degree is below some order.
func terms(orders int) int { return orders * (orders + 1) / 2 }

// Orders is how many degrees of moments a node has. More would cost as much to use as its edges do.
func (n *Node) Orders() int {
	if !n.Encloses || n.Left == nil {
		return 0
	}
	return min(MostOrders, int(math.Sqrt(float64(24*n.Edges()))))
}

// Moments returns ∬ xⁱyʲ over the Area, where the node's box spans -1 to 1 in x and in y. They are
// in order of i + j and then of j. They are worked out on first use, as most runs never need them.
func (n *Node) Moments() []float64 {
	if known := n.moments.Load(); known != nil {
		return *known
	}
	orders, center, half := n.Orders(), n.Center(), n.Half()
	inBox := func(v r2.Vec) r2.Vec { return r2.Vec{X: (v.X - center.X) / half.X, Y: (v.Y - center.Y) / half.Y} }
	moments := make([]float64, terms(orders))
	from := inBox(n.Run[n.Edges()])
	for _, vertex := range n.Run {
		to := inBox(vertex)
		addTriangle(moments, orders, from, to)
		from = to
	}
	for degree := range orders {
		factor := 1 / float64((degree+1)*(degree+2))
		for j := range degree + 1 {
			moments[terms(degree)+j] *= factor
			factor *= float64(j+1) / float64(max(degree-j, 1))
		}
	}
	n.moments.Store(&moments)
	return moments
}

// addTriangle adds the moments of the triangle 0, p, q, each times (i + j + 2)!/(i! j!). That is
// p × q times the coefficient of uⁱvʲ in 1/((1 − p·(u, v))(1 − q·(u, v))): see Baldoni and
// others, "How to integrate a polynomial over a simplex" (2011).
func addTriangle(sums []float64, orders int, p, q r2.Vec) {
	// The coefficients of one degree in the first factor and in the product, after a zero.
	var first, both [MostOrders + 1]float64
	first[1] = r2.Cross(p, q)
	both[1] = first[1]
	sums[0] += both[1]
	for degree := 1; degree < orders; degree++ {
		row := sums[terms(degree):][:degree+1]
		for j := degree; j >= 0; j-- {
			first[j+1] = p.X*first[j+1] + p.Y*first[j]
			both[j+1] = first[j+1] + q.X*both[j+1] + q.Y*both[j]
			row[j] += both[j+1]
		}
	}
}
