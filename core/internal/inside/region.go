// Package inside gives the probability that an object is in a region, or within a margin of it.
//
// Bounds settle most objects. Any other is a sum of pieces: points, Gaussians and boxes. The edges
// near a piece are laid out in a plane around it, where package planar finds its share.
package inside

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"example.com/nearish/core/internal/border"
	"example.com/nearish/core/internal/space"
)

// A Region is what region.Region is defined as, so the packages of core can convert their way to its Screen.
type Region struct {
	root *border.Node // nil if it is empty

	projection string
	// On a surface, every normal in the region is within an angle of one.
	axis  r3.Vec
	angle float64
}

// New returns the region of a valid geometry, which it copies.
func New(points [][2]float64, lines [][][2]float64, polygons [][][][2]float64, projection string) *Region {
	var members []*border.Node
	for i := range points {
		members = append(members, border.Line(vectors(points[i:i+1])))
	}
	for _, line := range lines {
		if len(line) > 0 {
			members = append(members, border.Line(vectors(line)))
		}
	}
	for _, polygon := range polygons {
		for i, ring := range polygon {
			if len(ring) > 0 {
				members = append(members, border.Ring(vectors(ring), i > 0))
			}
		}
	}
	r := &Region{root: border.Group(members), projection: projection}
	if r.root != nil {
		r.placeOnSurface()
	}
	return r
}

func vectors(points [][2]float64) []r2.Vec {
	vertices := make([]r2.Vec, len(points))
	for i, p := range points {
		vertices[i] = r2.Vec{X: p[0], Y: p[1]}
	}
	return vertices
}

func (r *Region) placeOnSurface() {
	low, high := r.root.Low, r.root.High
	half, widest := r.root.Half(), math.Cos(max(low.Y, -high.Y, 0)*space.Degree)
	r.axis, r.angle = space.NormalAt(r.root.Center()), math.Hypot(half.X*widest, half.Y)*space.Degree
}

// checkAngles returns an error unless the region can lie on a surface.
func (r *Region) checkAngles(on space.Tag) error {
	if r.projection != "" {
		return fmt.Errorf("the geometry is in the projected system %s and the object is %s; "+
			"want longitudes and latitudes, as in EPSG:4326", r.projection, on.Names().Where)
	}
	if r.root == nil {
		return nil
	}
	// A region may run on past the seam, as from 359 to 361.
	eastmost := on.Middle() + 360
	for _, corner := range [...]r2.Vec{r.root.Low, r.root.High} {
		if !(-360 <= corner.X && corner.X <= eastmost) {
			return fmt.Errorf("the geometry has the %s %v; want degrees, from -360 to %v",
				on.Names().Lon, corner.X, eastmost)
		}
	}
	for _, y := range [...]float64{r.root.High.Y, r.root.Low.Y} {
		if !(math.Abs(y) <= 90) {
			return fmt.Errorf("the geometry has the %s %v; want -90 to 90 "+
				"(in a geometry %s comes first: are the two swapped?)", on.Names().Lat, y, on.Names().Lon)
		}
	}
	return nil
}

// Bytes is the most memory that the region comes to take.
func (r *Region) Bytes() int64 {
	size := int64(unsafe.Sizeof(*r))
	if r.root != nil {
		size += r.root.Bytes()
	}
	return size
}

// endless is beyond any distance, and still has a square.
const endless = 1e140

var errOneAxis = errors.New("the object is 1-dimensional; a geometry needs two axes")

// A question is a region and its margin, as objects of one space see them.
type question struct {
	*Region
	tag    space.Tag
	scales r2.Vec
	margin float64
}

func (q *question) set(r *Region, in space.Space, margin float64) error {
	switch {
	case !(margin >= 0):
		return fmt.Errorf("margin is %v; want a distance of 0 or more", margin)
	case in.Axes < 2:
		return errOneAxis
	case in.Curved():
		if err := r.checkAngles(in.Tag); err != nil {
			return err
		}
	}
	q.Region, q.tag, q.scales, q.margin = r, in.Tag, r2.Vec{X: 1, Y: 1}, min(margin, endless)
	if in.Units == space.Scaled {
		q.scales = r2.Vec{X: in.Scales()[0], Y: in.Scales()[1]}
	}
	return nil
}
