package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/grain"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

// FromJSON is the inverse of ToJSON. The overall moments may be left out; if they are
// there, they must agree with the rest.
func FromJSON(text []byte) (record.Record, error) {
	var j jsonObject
	if err := j.parse(text); err != nil {
		return record.Record{}, err
	}
	return j.record()
}

func (j *jsonObject) record() (record.Record, error) {
	in, err := j.space()
	if err != nil {
		return record.Record{}, err
	}
	count := cmp.Or(j.Count, int64(len(j.Samples)+len(j.Shapes)))
	if count < 1 {
		return record.Record{}, errors.New(`its "count" must be 1 or more`)
	}
	kind := slices.IndexFunc(forms[:], func(f form) bool { return f.name == j.Kind })
	if kind <= 0 {
		return record.Record{}, j.kindError()
	}
	r, err := forms[kind].fromJSON(j, in, count)
	if err != nil {
		return record.Record{}, err
	}
	if j.Mean != nil {
		if err := j.adoptMoments(r); err != nil {
			return record.Record{}, err
		}
	}
	if !r.Plausible() {
		return record.Record{}, errors.New("its statistics are impossible")
	}
	if j.Geographic && j.Format == 1 {
		return onEarth1(r, j.Dims == 3)
	}
	return r, nil
}

func (j *jsonObject) parse(text []byte) error {
	err := json.Unmarshal(text, j)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("not the JSON form of an object: %s cannot be a JSON %s",
			cmp.Or(mismatch.Field, "it"), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("not the JSON form of an object: %w", err)
	}
	if holdsNull(text) { // which Unmarshal has taken for 0
		return errors.New("the JSON form of an object holds no null")
	}
	return nil
}

// holdsNull tells a null from those four letters in a string, as the base 64 of a detail may have them.
func holdsNull(text []byte) bool {
	if !bytes.Contains(text, []byte("null")) {
		return false
	}
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	for {
		if token, err := tokens.Token(); token == nil {
			return err == nil
		}
	}
}

// space is the one that the vectors are in.
func (j *jsonObject) space() (space.Space, error) {
	switch {
	case j.Format < 1 || j.Format > jsonVersion:
		err := fmt.Errorf(`its "nearish" version is %d, and this release reads 1 to %d`, j.Format, jsonVersion)
		return space.Space{}, err
	case j.Dims < 1 || j.Dims > moments.MaxDims || j.Geographic && j.Dims != 2 && j.Dims != 3:
		err := fmt.Errorf(`its "dims" is %d; want 1 to %d, or 2 or 3 on Earth`, j.Dims, moments.MaxDims)
		return space.Space{}, err
	case j.Celestial && (j.Dims != 2 || j.Format == 1 || j.Geographic || j.Scales != nil):
		return space.Space{}, errors.New(`if it is "celestial" it has version 2 and 2 "dims", ` +
			`and is neither "geographic" nor scaled`)
	case j.Celestial:
		return space.Sky.Space(false), nil
	case j.Scales != nil && (j.Geographic || len(j.Scales) != j.Dims):
		return space.Space{}, errors.New(`its "scales" must be one for each dimension, and none on Earth`)
	case j.Scales != nil:
		return space.OfScales(j.Scales)
	case j.Geographic && j.Format == 1:
		return version1Space(version1Axes), nil
	case j.Geographic:
		return space.Earth.Space(j.Dims == 3), nil
	case j.Format == 1 || j.UnknownScales:
		return version1Space(j.Dims), nil
	}
	return space.OfDims(j.Dims), nil
}

func (j *jsonObject) kindError() error {
	return fmt.Errorf(`its "kind" is %q; want samples, parts (at most %d) or shapes, and a list of that name`,
		j.Kind, maxParts)
}

func checkVectors(what string, axes int, vectors ...[]float64) error {
	for _, vector := range vectors {
		if len(vector) != axes {
			return fmt.Errorf("%s has %d numbers; want %d", what, len(vector), axes)
		}
		if err := space.CheckCoords(vector); err != nil {
			return fmt.Errorf("in %s, %w", what, err)
		}
	}
	return nil
}

func checkWeights(weights ...float64) error {
	for _, weight := range weights {
		if !(0 < weight && weight <= space.MaxMagnitude*space.MaxMagnitude) {
			return errors.New("every weight must be positive and finite")
		}
	}
	return nil
}

func samplesOfJSON(j *jsonObject, in space.Space, count int64) (record.Record, error) {
	n, weights := len(j.Samples), j.Weights
	if n == 0 {
		return record.Record{}, j.kindError()
	}
	if weights == nil {
		weights = slices.Repeat([]float64{cmp.Or(j.Weight/float64(n), 1)}, n)
	}
	if len(weights) != n {
		return record.Record{}, fmt.Errorf("it has %d samples and %d weights", n, len(weights))
	}
	if err := cmp.Or(checkVectors("a sample", int(in.Axes), j.Samples...), checkWeights(weights...)); err != nil {
		return record.Record{}, err
	}
	// With its moments, the form came from an object, whose samples are in order already.
	return record.OfSamples(in, count, slices.Concat(j.Samples...), weights, j.Mean != nil), nil
}

func shapesOfJSON(j *jsonObject, in space.Space, count int64) (record.Record, error) {
	if len(j.Shapes) == 0 {
		return record.Record{}, j.kindError()
	}
	list := shape.List{Dims: int(in.Axes)}
	for _, member := range j.Shapes {
		s, err := member.shape(list.Dims)
		if err != nil {
			return record.Record{}, err
		}
		list.Values = append(list.Values, s.Values...)
	}
	return record.OfShapes(in, count, list), nil
}

func (j *jsonShape) shape(axes int) (shape.Shape, error) {
	err := cmp.Or(
		checkVectors("a shape", axes, append(j.Axes, j.Center, j.Sizes)...),
		checkWeights(j.Weight),
		record.CheckSizes("size", j.Sizes...),
	)
	if err != nil {
		return shape.Shape{}, err
	}
	profile := slices.Index(profileNames, j.Profile)
	if profile < 0 || len(j.Axes) != axes || !isOrthonormal(j.Axes) {
		err := errors.New("a shape's profile must be gaussian or uniform, and its axes unit vectors at right angles")
		return shape.Shape{}, err
	}
	s := shape.New(shape.Profile(profile), j.Center)
	s.SetWeight(j.Weight)
	copy(s.Sizes(), j.Sizes)
	for k, axis := range j.Axes {
		copy(s.Axis(k), axis)
	}
	return s, nil
}

func isOrthonormal(axes [][]float64) bool {
	const tolerance = 1e-9
	for i, axis := range axes {
		if math.Abs(floats.Dot(axis, axis)-1) > tolerance {
			return false
		}
		for _, other := range axes[:i] {
			if math.Abs(floats.Dot(axis, other)) > tolerance {
				return false
			}
		}
	}
	return true
}

const singlePrecision = 1e-6

func partsOfJSON(j *jsonObject, in space.Space, count int64) (record.Record, error) {
	if len(j.Parts) == 0 || len(j.Parts) > maxParts {
		return record.Record{}, j.kindError()
	}
	axes := int(in.Axes)
	s := record.Summary{Whole: moments.New(axes), Low: j.Low, High: j.High, Origin: j.Origin}
	if s.Origin == nil {
		s.Origin = moments.Origin(axes)
	}
	if err := checkVectors(`each of "origin", "low" and "high"`, axes, s.Origin, s.Low, s.High); err != nil {
		return record.Record{}, err
	}
	s.Parts.Dims = axes
	for _, part := range j.Parts {
		m, err := part.moments(axes)
		if err != nil {
			return record.Record{}, err
		}
		s.Parts.Values = append(s.Parts.Values, m.Values...)
		s.Whole.Merge(m)
	}
	if total := s.Whole.Weight(); math.Abs(total-1) > singlePrecision {
		return record.Record{}, fmt.Errorf("the weights of its parts add up to %v; want 1", total)
	}
	floats.Add(s.Whole.Mean(), s.Origin)
	s.Whole.SetWeight(cmp.Or(j.Weight, float64(count)))
	if err := j.checkBox(s.Whole); err != nil {
		return record.Record{}, err
	}
	s.Unit = block.UnitOf(s.Parts)
	if math.Abs(j.Unit-s.Unit) <= 100*singlePrecision*s.Unit {
		s.Unit = j.Unit // with which the parts round as they did
	}
	if err := j.addDetailAndLevel(&s, in); err != nil {
		return record.Record{}, err
	}
	return record.OfParts(in, record.Header{Count: count, Blur: j.Blur, FromShapes: j.FromShapes}, &s), nil
}

func (j *jsonObject) addDetailAndLevel(s *record.Summary, in space.Space) (err error) {
	if j.Format == 1 {
		return nil
	}
	detail := grain.Detail{Anchor: grain.Anchor{Tag: in.Tag, Origin: s.Origin, Unit: s.Unit}, Data: j.Detail}
	if len(j.Detail) > 0 && (s.Unit != j.Unit || !detail.Valid()) {
		return errors.New(`its "detail" is damaged, or does not go with its "unit"`)
	}
	s.Detail = j.Detail
	if !in.Heights {
		return nil
	}
	if len(j.Heights) != 2 || j.Level == nil || !j.Level.Geographic || j.Level.Dims != 2 {
		return errors.New(`parts with heights need "heights", a mean and a variance, and a "level" object without them`)
	}
	s.Heights.Add(1, j.Heights[0], j.Heights[1])
	s.Level, err = j.Level.record()
	return err
}

func (j *jsonObject) checkBox(whole moments.Moments) error {
	slack := singlePrecision * math.Sqrt(whole.Trace())
	for k, mean := range whole.Mean() {
		// Gaussians reach beyond the box, so only their centres must lie in it.
		variance := max(0, whole.AxisVariance(k)*(1-10*singlePrecision)-2*j.Blur)
		if err := record.CheckAxis(k, mean, variance, j.Low[k], j.High[k], slack); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonMoments) moments(axes int) (moments.Moments, error) {
	misfit := func(vector []float64) bool { return len(vector) != axes }
	if misfit(j.Mean) || misfit(j.Skew) || len(j.Cov) != axes || slices.ContainsFunc(j.Cov, misfit) {
		err := fmt.Errorf(`"mean" and "skew" must have %d numbers, and "cov" %[1]d rows of %[1]d`, axes)
		return moments.Moments{}, err
	}
	m := moments.New(axes)
	m.SetWeight(j.Weight)
	copy(m.Mean(), j.Mean)
	copy(m.Skew(), j.Skew)
	m.SetKurt(j.Kurt)
	negative := j.Weight < 0 || j.Kurt < 0
	for i, row := range j.Cov {
		copy(m.Cov()[moments.Triangle(i):], row[:i+1])
		negative = negative || row[i] < 0
	}
	if negative {
		return m, errors.New("a weight, a variance or kurt is negative")
	}
	return m, nil
}

// adoptMoments replaces a record's moments by those given, which are the exact
// ones where parts are rounded.
func (j *jsonObject) adoptMoments(r record.Record) error {
	given, err := j.moments(r.Axes())
	if err != nil {
		return err
	}
	if !agree(r.Moments(), given) {
		return fmt.Errorf("its moments do not agree with its %s", j.Kind)
	}
	if r.Kind() != record.Shapes && !r.IsPoint() { // whose moments always follow from the body
		r.SetMoments(given)
	}
	return nil
}

// agree compares two sets of moments, by their squared distance from the first one's mean.
func agree(own, given moments.Moments) bool {
	const agreement = 1e-3
	center := moments.New(own.Dims)
	copy(center.Mean(), own.Mean())
	want, got := moments.Between(own, center), moments.Between(given, center)
	wantDeviation, gotDeviation := math.Sqrt(want.Variance), math.Sqrt(got.Variance)
	rounding := 1e-12 * floats.Norm(own.Mean(), 2)
	slack := agreement*want.Trace + rounding*(rounding+math.Sqrt(want.Trace))
	return got.Centers <= agreement*slack+rounding*rounding &&
		floats.Distance(own.Cov(), given.Cov(), math.Inf(1)) <= slack &&
		math.Abs(gotDeviation-wantDeviation) <= 30*slack+agreement*wantDeviation &&
		math.Abs(given.Weight()/own.Weight()-1) <= agreement
}
