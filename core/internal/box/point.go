package box

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

// MostExactAxes is the most axes with a size that a box may have for an exact answer against a point.
const MostExactAxes = 3

// An Answer is the probability that a squared length is at most s, that it is more, and its density.
type Answer struct{ Below, Above, Density float64 }

func (a *Answer) add(weight float64, b Answer) {
	a.Below += weight * b.Below
	a.Above += weight * b.Above
	a.Density += weight * b.Density
}

// A span is a stretch of an axis that does not go below 0.
type span struct{ from, to float64 }

func (p span) width() float64 { return p.to - p.from }

// A fold is an interval with its negative part mirrored, which changes no distance from 0.
type fold struct {
	spans [2]span
	count int
	width float64
}

func foldOf(center, half float64) fold {
	low, high := math.Abs(center)-half, math.Abs(center)+half
	if low >= 0 {
		return fold{[2]span{{low, high}}, 1, high - low}
	}
	return fold{[2]span{{0, -low}, {0, high}}, 2, high - low}
}

// less is s − x², rounded once.
func less(s, x float64) float64 { return math.FMA(-x, x, s) }

// root is the square root, or 0 where there is none.
func root(s float64) float64 {
	if s > 0 {
		return math.Sqrt(s)
	}
	return 0
}

// inBall returns the shares of a box of up to three axes that are inside and outside the ball
// of squared radius s around 0.
func inBall(folds []fold, s float64, wantAbove bool) Answer {
	switch {
	case s < 0:
		return Answer{Above: 1}
	case len(folds) == 0:
		return Answer{Below: 1}
	case len(folds) == 1:
		return inSegment(&folds[0], s)
	case len(folds) == 2:
		return inDisc(&folds[0], &folds[1], s)
	}
	return inSphere(&folds[0], &folds[1], &folds[2], s, wantAbove)
}

func inSegment(x *fold, s float64) (sum Answer) {
	r := math.Sqrt(s)
	for _, p := range x.spans[:x.count] {
		cut := min(max(r, p.from), p.to)
		sum.Below += (cut - p.from) / x.width
		sum.Above += (p.to - cut) / x.width
		if p.from <= r && r < p.to {
			sum.Density += 1 / (2 * r * x.width)
		}
	}
	return sum
}

func inDisc(x, y *fold, s float64) (sum Answer) {
	weight := 1 / (x.width * y.width)
	for _, p := range x.spans[:x.count] {
		for _, q := range y.spans[:y.count] {
			sum.add(weight, cutRectangle(p, q, s))
		}
	}
	return sum
}

// cutRectangle returns the areas of a rectangle on either side of a circle. The circle enters at
// the left or the top, and leaves at the bottom or the right. Each side is a polygon up to that
// chord, plus or minus the circular segment s(θ − sin θ)/2, so no large areas cancel.
// The area inside grows by θ/2 for each unit of s.
func cutRectangle(x, y span, s float64) Answer {
	atLeft, atRight := less(s, x.from), less(s, x.to)
	switch {
	case less(atLeft, y.from) < 0:
		return Answer{Above: x.width() * y.width()}
	case less(atRight, y.to) >= 0:
		return Answer{Below: x.width() * y.width()}
	case s == 0:
		return Answer{Above: x.width() * y.width(), Density: math.Pi / 4}
	}
	left, top := x.from, root(atLeft)
	if top > y.to {
		left, top = min(max(root(less(s, y.to)), x.from), x.to), y.to
	}
	right, bottom := x.to, min(root(atRight), y.to)
	if bottom <= y.from {
		right, bottom = min(max(root(less(s, y.from)), left), x.to), y.from
	}
	across, down := right-left, top-bottom
	angle := 2 * math.Asin(math.Sqrt((across*across+down*down)/(4*s)))
	triangle, segment := across*down/2, s*angleLessSine(angle)/2
	return Answer{
		Below:   (left-x.from)*y.width() + across*(bottom-y.from) + triangle + segment,
		Above:   (x.to-right)*y.width() + across*(y.to-top) + triangle - segment,
		Density: angle / 2,
	}
}

// angleLessSine is θ − sin θ = θ³/3! − θ⁵/5! + …, for θ up to a right angle.
func angleLessSine(angle float64) float64 {
	if angle > 0.25 {
		return angle - math.Sin(angle)
	}
	x := angle * angle
	return angle * x / 6 * (1 - x/20*(1-x/42*(1-x/72*(1-x/110))))
}

// inSphere adds and subtracts the parts of the ball beyond each corner. Each is rounded as r³ is, so
// where the volume wanted is far less than that, it sums slices instead.
func inSphere(x, y, z *fold, s float64, wantAbove bool) (sum Answer) {
	const leastShareOfCube = 1e-3
	volume := x.width * y.width * z.width
	least := leastShareOfCube * s * math.Sqrt(s) / volume
	if least < 1 {
		for _, a := range x.steps() {
			for _, b := range y.steps() {
				for _, c := range z.steps() {
					if times := a.by * b.by * c.by; times != 0 {
						sum.add(times/volume, beyondCorner([3]float64{a.at, b.at, c.at}, s))
					}
				}
			}
		}
		sum.Above = 1 - sum.Below
		if sum.Below >= least && (sum.Above >= least || !wantAbove && sum.Above > 1e-9) {
			return sum
		}
	}
	return bySlices(x, y, z, s)
}

// A step is a change in how many times a fold covers its axis.
type step struct{ at, by float64 }

func (f *fold) steps() [3]step {
	return [3]step{
		{f.spans[0].from, float64(f.count)}, {f.spans[0].to, -1}, {f.spans[1].to, float64(1 - f.count)},
	}
}

// beyondCorner returns the volume of the ball where every coordinate exceeds the corner's.
//
// By the divergence theorem that is (rS − Σ aᵢAᵢ)/3, with S the area on the sphere and Aᵢ that of the flat
// face at aᵢ. That face ends in an arc of angle φᵢ, and its two edges reach the sphere at eⱼ and eₖ:
//
//	eᵢ² = r² − aⱼ² − aₖ²,   Aᵢ = ((r² − aᵢ²)φᵢ − aⱼeₖ − aₖeⱼ)/2 + aⱼaₖ.
//
// The arcs meet at the angles ψᵢ = atan(r eᵢ/aⱼaₖ), and by Gauss–Bonnet S = r²(Σψᵢ − π) − rΣaᵢφᵢ.
func beyondCorner(a [3]float64, s float64) Answer {
	if !(less(less(less(s, a[0]), a[1]), a[2]) > 0) {
		return Answer{}
	}
	others := [3][2]int{{1, 2}, {0, 2}, {0, 1}}
	var e [3]float64
	for i, other := range others {
		e[i] = root(less(less(s, a[other[0]]), a[other[1]]))
	}
	r := math.Sqrt(s)
	surface, faces := -math.Pi*s, 0.0
	for i, other := range others {
		j, k := other[0], other[1]
		surface += s * math.Atan2(r*e[i], a[j]*a[k])
		if a[i] > 0 {
			edges := a[j]*e[k] + a[k]*e[j]
			arc := math.Atan2(e[j]*e[k]-a[j]*a[k], a[j]*e[j]+a[k]*e[k])
			surface -= r * a[i] * arc
			faces += a[i] * ((less(s, a[i])*arc-edges)/2 + a[j]*a[k])
		}
	}
	return Answer{Below: (r*surface - faces) / 3, Density: surface / (2 * r)}
}

// A node is one of a rule that integrates from 0 to 1.
type node struct{ at, weight float64 }

func legendre(n int) []node {
	nodes := make([]node, n)
	for i := range nodes {
		nodes[i].at, nodes[i].weight = quad.Legendre{}.FixedLocationSingle(n, i, 0, 1)
	}
	return nodes
}

// sliceRule is Gauss's after the substitution 3u² − 2u³, which smooths a square root at either end.
var sliceRule = func() []node {
	nodes := legendre(32)
	for i, n := range nodes {
		nodes[i] = node{n.at * n.at * (3 - 2*n.at), n.weight * 6 * n.at * (1 - n.at)}
	}
	return nodes
}()

// bySlices integrates inDisc along the narrowest axis. It is smooth but where the circle passes a corner.
func bySlices(x, y, z *fold, s float64) (sum Answer) {
	if y.width < x.width {
		x, y = y, x
	}
	if z.width < x.width {
		x, z = z, x
	}
	var room [12]float64
	own := x.steps()
	cuts := append(room[:0], own[0].at, own[1].at, own[x.count].at)
	first, last := cuts[0], cuts[2]
	for _, b := range y.steps() {
		for _, c := range z.steps() {
			cut := root(less(less(s, b.at), c.at))
			if b.by*c.by != 0 && first < cut && cut < last {
				cuts = append(cuts, cut)
			}
		}
	}
	slices.Sort(cuts)
	for i, to := range cuts[1:] {
		from := cuts[i]
		share := (to - from) / x.width
		if to <= own[1].at {
			share *= own[0].by
		}
		middle := inDisc(y, z, less(s, (from+to)/2))
		if share == 0 || middle.Density == 0 {
			sum.add(share, middle)
			continue
		}
		for _, n := range sliceRule {
			sum.add(share*n.weight, inDisc(y, z, less(s, from+n.at*(to-from))))
		}
	}
	return sum
}
