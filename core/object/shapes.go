package object

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// Point returns a certain point.
func Point(coords ...float64) (Object, error) {
	if err := space.CheckCoords(coords); err != nil {
		return Object{}, err
	}
	return Object(record.Point(space.OfDims(len(coords)), coords)), nil
}

// Geo returns a certain point on Earth, from WGS-84 degrees and, optionally, a
// height in metres. Spreads around it are in metres east, north and up.
func Geo(lat, lon float64, height ...float64) (Object, error) {
	return onSurface(space.Earth.Embed(lat, lon, height))
}

// Sky returns a certain direction, from degrees. Spreads around it are in arcseconds east and
// north, and distances from it are in arcseconds.
func Sky(ra, dec float64) (Object, error) { return onSurface(space.Sky.Embed(ra, dec, nil)) }

func onSurface(in space.Space, position [3]float64, err error) (Object, error) {
	if err != nil {
		return Object{}, err
	}
	return Object(record.Point(in, position[:])), nil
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
	dims := axesOf(center, sizes)
	s, err := newSpread(center, profile, dims)
	if err != nil {
		return Object{}, err
	}
	if err := record.CheckSizes(what, sizes...); err != nil {
		return Object{}, err
	}
	for k := range dims {
		s.local.Sizes()[k] = sizes[k%len(sizes)]
	}
	return s.object()
}

// axesOf is how many a spread has, given one size for every axis or one for each.
func axesOf(center Object, sizes []float64) int {
	if len(sizes) == 1 {
		return center.Dims()
	}
	return len(sizes)
}

// GaussianCov returns a Gaussian around a point, with a covariance matrix.
func GaussianCov(center Object, cov [][]float64) (Object, error) {
	s, err := newSpread(center, shape.Gaussian, len(cov))
	if err != nil {
		return Object{}, err
	}
	if err := s.local.SetCovariance(cov, MaxMagnitude*MaxMagnitude); err != nil {
		return Object{}, err
	}
	return s.object()
}

// GaussianCorr returns a Gaussian around a point, with one σ for every axis or a σ for each, and the
// correlations between the axes. Those are the upper triangle by rows: 12, 13, …, 23, …
func GaussianCorr(center Object, sigmas, correlations []float64) (Object, error) {
	dims := axesOf(center, sigmas)
	s, err := newSpread(center, shape.Gaussian, dims)
	if err != nil {
		return Object{}, err
	}
	if err := record.CheckSizes("σ", sigmas...); err != nil {
		return Object{}, err
	}
	if err := s.local.SetCorrelated(sigmas, correlations); err != nil {
		return Object{}, err
	}
	return s.object()
}

// Circle returns the 2-D Gaussian that has confidence of its mass within radius of a point.
func Circle(center Object, radius, confidence float64) (Object, error) {
	return Ellipse(center, radius, radius, 0, confidence)
}

// Ellipse returns the 2-D Gaussian that has confidence of its mass within an
// ellipse around a point. major and minor are semi-axes, and azimuth is the
// direction of major in degrees clockwise from north, or from +y.
func Ellipse(center Object, major, minor, azimuth, confidence float64) (Object, error) {
	s, err := newSpread(center, shape.Gaussian, 2)
	if err != nil {
		return Object{}, err
	}
	if !(0 < confidence && confidence < 1) || math.IsInf(azimuth, 0) || math.IsNaN(azimuth) {
		return Object{}, fmt.Errorf("confidence is %v and azimuth is %v; want 0 < confidence < 1 and a finite azimuth",
			confidence, azimuth)
	}
	// In two dimensions, 1 − exp(−k²/2) of the mass lies within k deviations.
	deviations := math.Sqrt(-2 * math.Log1p(-confidence))
	if err := record.CheckSizes("semi-axis", major, minor, major/deviations, minor/deviations); err != nil {
		return Object{}, err
	}
	copy(s.local.Sizes(), []float64{major / deviations, minor / deviations})
	if major != minor {
		sin, cos := math.Sincos(azimuth * math.Pi / 180)
		copy(s.local.Axis(0), []float64{sin, cos})
		copy(s.local.Axis(1), []float64{cos, -sin})
	}
	return s.object()
}

// A spread is a shape that is being given in the frame at a point.
type spread struct {
	space    space.Space
	position []float64
	local    shape.Shape
}

// newSpread returns a spread of dims axes and no size, if center can take one.
func newSpread(center Object, profile shape.Profile, dims int) (spread, error) {
	if center.IsZero() {
		return spread{}, ErrZero
	}
	point := center.record()
	if !point.IsPoint() {
		return spread{}, errors.New("the centre must be a certain point, not " + center.String())
	}
	in, err := point.Space().WithSpread(dims)
	if err != nil {
		return spread{}, err
	}
	return spread{in, point.Moments().Mean(), shape.New(profile, moments.Origin(dims))}, nil
}

func (s spread) object() (Object, error) {
	if slices.Max(s.local.Sizes()) == 0 {
		return Object(record.Point(s.space, s.position)), nil
	}
	r := record.NewIn(s.space, record.Header{Kind: record.Shapes, Items: 1, Count: 1})
	placed := r.Shapes().At(0)
	if scaling := space.OfDims(s.local.Dims).MapTo(s.space); scaling != nil {
		if err := placed.SetMapped(s.local, scaling); err != nil {
			return Object{}, err
		}
		if err := record.CheckSizes("scaled size", placed.Sizes()...); err != nil {
			return Object{}, err
		}
	} else {
		s.orient(placed)
	}
	copy(placed.Center(), s.position)
	r.DescribeShapes()
	return Object(r), nil
}

// orient gives a shape the spread's sizes, along its axes in the frame. In a plane the
// second axis follows from the first, which saves storing it.
func (s spread) orient(placed shape.Shape) {
	placed.SetWeight(1)
	placed.SetProfile(s.local.Profile())
	copy(placed.Sizes(), s.local.Sizes())
	frame := s.space.Frame(s.position)
	turned := s.local.Dims == 2 && (s.local.Axis(0)[0] != 1 || s.local.Axis(0)[1] != 0)
	for k := range placed.Dims {
		switch {
		case k == 1 && turned:
			frame.Turn(placed.Axis(k), placed.Axis(0))
		case k < s.local.Dims:
			frame.Direction(placed.Axis(k), s.local.Axis(k))
		default:
			frame.Axis(placed.Axis(k), k)
		}
	}
}
