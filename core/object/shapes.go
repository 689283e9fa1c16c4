package object

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/geo"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// Geo returns a certain point on Earth, from WGS-84 degrees and, optionally, a
// height in metres. Spreads around it are in metres east, north and up.
func Geo(lat, lon float64, height ...float64) (Object, error) {
	h, place, err := locate(lat, lon, height)
	if err != nil {
		return Object{}, err
	}
	return h.point(place[:]), nil
}

func locate(lat, lon float64, height []float64) (h header, place geo.Point, err error) {
	switch len(height) {
	case 0:
		place, err = geo.Place(lat, lon, 0)
	case 1:
		place, err = geo.Place(lat, lon, height[0])
	default:
		err = fmt.Errorf("%d coordinates; want latitude, longitude and at most a height", 2+len(height))
	}
	return geoHeader(len(height) > 0), place, err
}

func geoHeader(hasHeight bool) header {
	if hasHeight {
		return header{axes: geo.Axes, flags: flagGeographic | flagHeight}
	}
	return header{axes: geo.Axes, flags: flagGeographic}
}

// Gaussian returns a Gaussian around a point, with one σ for every axis or a σ for each.
func Gaussian(center Object, sigma ...float64) (Object, error) {
	return upright(center, shape.Gaussian, "σ", sigma)
}

// Box returns a uniform distribution around a point, with one half-width for
// every axis or one for each.
func Box(center Object, halfWidths ...float64) (Object, error) {
	return upright(center, shape.Uniform, "half-width", halfWidths)
}

func upright(center Object, profile shape.Profile, what string, sizes []float64) (Object, error) {
	if len(sizes) == 1 {
		sizes = slices.Repeat(sizes, center.Dims())
	}
	local, err := spreadFor(center, profile, len(sizes))
	if err != nil {
		return Object{}, err
	}
	if err := checkSizes(what, sizes...); err != nil {
		return Object{}, err
	}
	copy(local.Sizes(), sizes)
	return around(center, local), nil
}

// GaussianCov returns a Gaussian around a point, with a covariance matrix.
func GaussianCov(center Object, cov [][]float64) (Object, error) {
	local, err := spreadFor(center, shape.Gaussian, len(cov))
	if err != nil {
		return Object{}, err
	}
	for i, row := range cov {
		if len(row) != len(cov) {
			return Object{}, fmt.Errorf("the covariance is not square: it has %d rows, and row %d has %d values", len(cov), i+1, len(row))
		}
		if slices.ContainsFunc(row, func(x float64) bool { return !(math.Abs(x) <= MaxMagnitude*MaxMagnitude) }) {
			return Object{}, fmt.Errorf("row %d of the covariance is %v; want finite numbers", i+1, row)
		}
	}
	if err := local.SetCovariance(cov); err != nil {
		return Object{}, err
	}
	return around(center, local), nil
}

// Circle returns the 2-D Gaussian that has confidence of its mass within radius of a point.
func Circle(center Object, radius, confidence float64) (Object, error) {
	return Ellipse(center, radius, radius, 0, confidence)
}

// Ellipse returns the 2-D Gaussian that has confidence of its mass within an
// ellipse around a point. major and minor are semi-axes, and azimuth is the
// direction of major in degrees clockwise from north, or from +y.
func Ellipse(center Object, major, minor, azimuth, confidence float64) (Object, error) {
	local, err := spreadFor(center, shape.Gaussian, 2)
	if err != nil {
		return Object{}, err
	}
	if !(0 < confidence && confidence < 1) || math.IsInf(azimuth, 0) || math.IsNaN(azimuth) {
		return Object{}, fmt.Errorf("confidence is %v and azimuth is %v; want 0 < confidence < 1 and a finite azimuth", confidence, azimuth)
	}
	deviations := math.Sqrt(-2 * math.Log1p(-confidence))
	if err := checkSizes("semi-axis", major, minor, major/deviations, minor/deviations); err != nil {
		return Object{}, err
	}
	sin, cos := math.Sincos(azimuth * math.Pi / 180)
	copy(local.Sizes(), []float64{major / deviations, minor / deviations})
	copy(local.Axis(0), []float64{sin, cos})
	copy(local.Axis(1), []float64{cos, -sin})
	return around(center, local), nil
}

func checkSizes(what string, sizes ...float64) error {
	for _, size := range sizes {
		if !(0 <= size && size <= MaxMagnitude) {
			return fmt.Errorf("a %s is %v; want a number from 0 to %g", what, size, MaxMagnitude)
		}
	}
	return nil
}

// spreadFor returns an empty shape of dims axes, if center can take such a spread.
func spreadFor(center Object, profile shape.Profile, dims int) (shape.Shape, error) {
	switch geographic := center.Space().Geographic; {
	case center.Kind() != Samples || center.Len() != 1:
		return shape.Shape{}, errors.New("the centre must be a certain point, not " + center.String())
	case geographic && dims != 2 && dims != 3:
		return shape.Shape{}, fmt.Errorf("the spread has %d axes; on Earth it has east and north, and perhaps up", dims)
	case !geographic && dims != center.Dims():
		return shape.Shape{}, fmt.Errorf("the spread has %d axes and the centre has %d", dims, center.Dims())
	}
	return shape.New(profile, make([]float64, dims)), nil
}

// around moves a shape to a point. On Earth, its axes are east, north and up.
func around(center Object, local shape.Shape) Object {
	h := header{axes: center.header().axes, flags: center.header().flags & spaceFlags, count: 1}
	position, placed := center.Moments().Mean(), local
	if center.Space().Geographic {
		placed = shape.New(local.Profile(), position)
		copy(placed.Sizes(), local.Sizes())
		frame := geo.Frame(geo.Point(position))
		for k := range frame {
			if copy(placed.Axis(k), frame[k][:]); k < local.Dims {
				clear(placed.Axis(k))
				for j, component := range local.Axis(k) {
					floats.AddScaled(placed.Axis(k), component, frame[j][:])
				}
			}
		}
		h.flags |= geoHeader(local.Dims == 3).flags
	}
	if slices.Max(local.Sizes()) == 0 {
		return h.point(position)
	}
	copy(placed.Center(), position)
	return h.shapes(shape.List(placed))
}

// Shapes returns the shapes of an object of kind Shapes.
func (o Object) Shapes() shape.List { return shape.List{Dims: o.axes(), Values: o.body()} }

// Blur is the greatest variance of any Gaussian in the object. Box holds only
// the centres of those.
func (o Object) Blur() float64 { return o.header().blur }

// HasBoxes reports whether one of the object's Shapes is uniform.
func (o Object) HasBoxes() bool { return o.header().flags&flagBoxes != 0 }

// shapes returns an object that keeps these shapes.
func (h header) shapes(list shape.List) Object {
	h.kind, h.items, h.flags = Shapes, uint32(list.Len()), h.flags|flagShapes
	o := h.allocate()
	copy(o.body(), list.Values)
	low, high := o.Box()
	emptyBox(low, high)
	origin, one := list.At(0).Center(), moments.New(list.Dims)
	for i := range list.Len() {
		s := list.At(i)
		s.Moments(one, origin)
		o.Moments().Merge(one)
		o.header().blur = max(o.Blur(), s.Cover(low, high))
		if s.Profile() == shape.Uniform {
			o.header().flags |= flagBoxes
		}
	}
	floats.Add(o.Moments().Mean(), origin)
	return o.seal()
}

func emptyBox(low, high []float64) {
	for k := range low {
		low[k], high[k] = math.Inf(1), math.Inf(-1)
	}
}
