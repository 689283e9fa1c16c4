package object

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/geo"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// UnmarshalJSON is the inverse of MarshalJSON. The overall moments may be left
// out; if they are there, they must agree with the rest.
func (o *Object) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*o = Object{}
		return nil
	}
	var form jsonObject
	if err := json.Unmarshal(text, &form); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("not the JSON form of an object: %s cannot be a JSON %s", cmp.Or(mismatch.Field, "it"), mismatch.Value)
		}
		return fmt.Errorf("not the JSON form of an object: %w", err)
	}
	if bytes.Contains(text, []byte("null")) { // which Unmarshal has taken for 0
		return errors.New("the JSON form of an object holds no null")
	}
	built, err := form.object()
	if err == nil {
		*o = built
	}
	return err
}

func (form *jsonObject) object() (o Object, err error) {
	if form.Format != jsonVersion {
		return o, fmt.Errorf(`its "nearish" version is %d, and this release reads version %d`, form.Format, jsonVersion)
	}
	h := header{axes: uint8(form.Dims), count: form.Count}
	if form.Geographic && (form.Dims == 2 || form.Dims == 3) {
		h.axes, h.flags = geo.Axes, geoHeader(form.Dims == 3).flags
	} else if form.Geographic || form.Dims < 1 || form.Dims > moments.MaxDims {
		return o, fmt.Errorf(`its "dims" is %d; want 1 to %d, or 2 or 3 on Earth`, form.Dims, moments.MaxDims)
	}
	if h.count = cmp.Or(h.count, int64(len(form.Samples)+len(form.Shapes))); h.count < 1 {
		return o, errors.New(`its "count" must be 1 or more`)
	}
	switch {
	case form.Kind == Samples.String() && len(form.Samples) > 0:
		o, err = form.samples(h)
	case form.Kind == Shapes.String() && len(form.Shapes) > 0:
		o, err = form.shapes(h)
	case form.Kind == Parts.String() && len(form.Parts) > 0 && len(form.Parts) <= maxParts:
		o, err = form.parts(h)
	default:
		err = fmt.Errorf(`its "kind" is %q; want samples, parts (at most %d) or shapes, and a list of that name`, form.Kind, maxParts)
	}
	if err == nil && form.Mean != nil {
		err = form.adoptMoments(o)
	}
	if err == nil && !o.plausible() {
		err = errors.New("its statistics are impossible")
	}
	if err != nil {
		return Object{}, err
	}
	return o.seal(), nil
}

func checkVectors(what string, axes uint8, vectors ...[]float64) error {
	for _, vector := range vectors {
		if len(vector) != int(axes) {
			return fmt.Errorf("%s has %d numbers; want %d", what, len(vector), axes)
		}
		if err := checkCoords(vector); err != nil {
			return fmt.Errorf("in %s, %w", what, err)
		}
	}
	return nil
}

func checkWeights(weights ...float64) error {
	if slices.ContainsFunc(weights, func(w float64) bool { return !(0 < w && w <= MaxMagnitude*MaxMagnitude) }) {
		return errors.New("every weight must be positive and finite")
	}
	return nil
}

func (form *jsonObject) samples(h header) (Object, error) {
	weights := form.Weights
	if weights == nil {
		weights = slices.Repeat([]float64{cmp.Or(form.Weight/float64(len(form.Samples)), 1)}, len(form.Samples))
	}
	if len(weights) != len(form.Samples) {
		return Object{}, fmt.Errorf("it has %d samples and %d weights", len(form.Samples), len(weights))
	}
	if err := cmp.Or(checkVectors("a sample", h.axes, form.Samples...), checkWeights(weights...)); err != nil {
		return Object{}, err
	}
	// With its moments, the form came from an object, whose samples are arranged already.
	return h.samples(slices.Concat(form.Samples...), weights, form.Mean == nil), nil
}

func (form *jsonObject) shapes(h header) (Object, error) {
	list := shape.List{Dims: int(h.axes)}
	for _, member := range form.Shapes {
		profile := slices.Index(profileNames, member.Profile)
		err := cmp.Or(checkVectors("a shape", h.axes, append(member.Axes, member.Center, member.Sizes)...),
			checkWeights(member.Weight), checkSizes("size", member.Sizes...))
		if err == nil && (profile < 0 || len(member.Axes) != int(h.axes) || !isOrthonormal(member.Axes)) {
			err = errors.New("a shape's profile must be gaussian or uniform, and its axes unit vectors at right angles")
		}
		if err != nil {
			return Object{}, err
		}
		s := shape.New(shape.Profile(profile), member.Center)
		s.SetWeight(member.Weight)
		copy(s.Sizes(), member.Sizes)
		for k, axis := range member.Axes {
			copy(s.Axis(k), axis)
		}
		list.Values = append(list.Values, s.Values...)
	}
	return h.shapes(list), nil
}

func isOrthonormal(axes [][]float64) bool {
	for i, axis := range axes {
		if math.Abs(floats.Dot(axis, axis)-1) > 1e-9 || slices.ContainsFunc(axes[:i], func(other []float64) bool { return math.Abs(floats.Dot(axis, other)) > 1e-9 }) {
			return false
		}
	}
	return true
}

func (form *jsonObject) parts(h header) (Object, error) {
	origin := form.Origin
	if origin == nil {
		origin = zeroOrigin[:h.axes]
	}
	if err := checkVectors(`each of "origin", "low" and "high"`, h.axes, origin, form.Low, form.High); err != nil {
		return Object{}, err
	}
	pieces, whole := moments.List{Dims: int(h.axes)}, moments.New(int(h.axes))
	for _, part := range form.Parts {
		m, err := part.moments(h.axes)
		if err != nil {
			return Object{}, err
		}
		pieces.Values = append(pieces.Values, m.Values...)
		whole.Merge(m)
	}
	const singlePrecision = 1e-6
	if total := whole.Weight(); math.Abs(total-1) > singlePrecision {
		return Object{}, fmt.Errorf("the weights of its parts add up to %v; want 1", total)
	}
	floats.Add(whole.Mean(), origin)
	whole.SetWeight(cmp.Or(form.Weight, float64(h.count)))
	// Gaussians reach beyond the box, so only their centres must lie in it.
	for k, mean := range whole.Mean() {
		if err := checkAxis(k, mean, max(0, whole.AxisVariance(k)*(1-10*singlePrecision)-2*form.Blur), form.Low[k], form.High[k], singlePrecision*math.Sqrt(whole.Trace())); err != nil {
			return Object{}, err
		}
	}
	unit := kernel.UnitOf(pieces)
	if math.Abs(form.Unit-unit) <= 100*singlePrecision*unit {
		unit = form.Unit // with which the parts round as they did
	}
	if h.blur = form.Blur; form.FromShapes {
		h.flags |= flagShapes
	}
	return h.parts(whole, form.Low, form.High, origin, unit, pieces), nil
}

func (j *jsonMoments) moments(axes uint8) (m moments.Moments, err error) {
	if len(j.Mean) != int(axes) || len(j.Skew) != int(axes) || len(j.Cov) != int(axes) ||
		slices.ContainsFunc(j.Cov, func(row []float64) bool { return len(row) != int(axes) }) {
		return m, fmt.Errorf(`"mean" and "skew" must have %d numbers, and "cov" %[1]d rows of %[1]d`, axes)
	}
	m = moments.Moments{Dims: int(axes), Values: append([]float64{j.Weight}, j.Mean...)}
	negative := j.Weight < 0 || j.Kurt < 0
	for i, row := range j.Cov {
		m.Values, negative = append(m.Values, row[:i+1]...), negative || row[i] < 0
	}
	if m.Values = append(append(m.Values, j.Skew...), j.Kurt); negative {
		err = errors.New("a weight, a variance or kurt is negative")
	}
	return m, err
}

// adoptMoments replaces an object's moments by those given, which are the exact
// ones where parts are rounded.
func (form *jsonObject) adoptMoments(o Object) error {
	given, err := form.moments(o.header().axes)
	if err != nil {
		return err
	}
	const agreement = 1e-3
	own := o.Moments()
	origin := moments.New(own.Dims)
	copy(origin.Mean(), own.Mean())
	want, got := moments.Between(own, origin), moments.Between(given, origin)
	rounding := 1e-12 * floats.Norm(own.Mean(), 2)
	slack := agreement*want.Trace + rounding*(rounding+o.Spread())
	if !(got.Centers <= agreement*slack+rounding*rounding && floats.Distance(own.Cov(), given.Cov(), math.Inf(1)) <= slack &&
		math.Abs(math.Sqrt(got.Variance)-math.Sqrt(want.Variance)) <= 30*slack+agreement*math.Sqrt(want.Variance) &&
		math.Abs(given.Weight()/own.Weight()-1) <= agreement) {
		return fmt.Errorf("its moments do not agree with its %v", o.Kind())
	}
	if o.header().flags&flagWeighted != 0 { // they are stored relative to the total
		_, before := math.Frexp(own.Weight())
		_, after := math.Frexp(given.Weight())
		floats.Scale(math.Ldexp(1, before-after), o.body()[o.Len()*o.axes():])
	}
	copy(own.Values, given.Values)
	return nil
}
