package border

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Window is an upright box, widened all round by an upright ellipse.
type Window struct {
	Center r2.Vec
	Half   r2.Vec // of the box
	Radii  r2.Vec // of the ellipse
}

// Reach is half the size of the box that holds the window.
func (w *Window) Reach() r2.Vec { return r2.Add(w.Half, w.Radii) }

// Misses reports whether the window is clear of a node's box.
func (w *Window) Misses(n *Node) bool {
	x := gap(n.Low.X, n.High.X, w.Center.X) - w.Half.X
	if x > w.Radii.X {
		return true
	}
	y := gap(n.Low.Y, n.High.Y, w.Center.Y) - w.Half.Y
	if y > w.Radii.Y {
		return true
	}
	if x <= 0 || y <= 0 {
		return false
	}
	x, y = x/w.Radii.X, y/w.Radii.Y
	return x*x+y*y > 1+1e-12
}

// gap is how far x is outside a range. It is not positive if x is in it.
func gap(low, high, x float64) float64 {
	if x < low {
		return low - x
	}
	return x - high
}

// apart reports whether an edge is wholly to one side of a box around the origin.
func apart(a, b, half r2.Vec) bool {
	return a.X > half.X && b.X > half.X || a.X < -half.X && b.X < -half.X ||
		a.Y > half.Y && b.Y > half.Y || a.Y < -half.Y && b.Y < -half.Y
}

// touches reports whether the line through an edge meets the window. Its ends are measured from the centre.
func (w *Window) touches(a, b r2.Vec) bool {
	dx, dy := math.Abs(b.X-a.X), math.Abs(b.Y-a.Y)
	spare := math.Abs(turn(a, b)) - dx*w.Half.Y - dy*w.Half.X
	x, y := dx*w.Radii.Y, dy*w.Radii.X
	return spare <= 0 || spare*spare <= x*x+y*y
}

// turn is the cross product, with each term rounded, so that equal terms cancel on every processor.
func turn(a, b r2.Vec) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// crossing is 1 if an edge goes up through the positive x axis, and -1 if it goes down.
func crossing(a, b r2.Vec) int {
	switch {
	case a.Y > 0 == (b.Y > 0):
		return 0
	case b.Y > 0 && turn(a, b) > 0:
		return 1
	case a.Y > 0 && turn(a, b) < 0:
		return -1
	}
	return 0
}

// Winding returns how often the rings wind round a window, unless an edge may touch it.
func (n *Node) Winding(w *Window) (winding int, touched bool) {
	if w.Misses(n) {
		if !n.Encloses {
			return 0, false
		}
		first, last := n.Chord()
		return crossing(r2.Sub(first, w.Center), r2.Sub(last, w.Center)), false
	}
	if n.Left != nil {
		left, touched := n.Left.Winding(w)
		if touched {
			return 0, true
		}
		right, touched := n.Right.Winding(w)
		return left + right, touched
	}
	a, reach := r2.Sub(n.Run[0], w.Center), w.Reach()
	for _, vertex := range n.Run[1:] {
		b := r2.Sub(vertex, w.Center)
		if !apart(a, b, reach) && w.touches(a, b) {
			return 0, true
		}
		if n.Encloses {
			winding += crossing(a, b)
		}
		a = b
	}
	return winding, false
}
