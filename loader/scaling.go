package loader

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/nearish/core/object"
)

// A scaling is what the axes of a table are multiplied by. The zero value leaves them alone.
type scaling struct {
	factors []float64 // one for each axis, or one for all
	// format1 is the space of a table of that format, whose objects do not say what their factors
	// are. They meet no object that does, so new ones must not say either.
	format1 object.Space
}

func (s scaling) unrecorded() bool { return s.format1 != object.Space{} }

func (s scaling) scales() bool {
	return slices.ContainsFunc(s.factors, func(factor float64) bool { return factor != 1 })
}

func (s scaling) factor(axis int) float64 {
	if len(s.factors) == 0 {
		return 1
	}
	return s.factors[axis%len(s.factors)]
}

// sameFactors reports whether both multiply every axis alike.
func (s scaling) sameFactors(other scaling) bool {
	for axis := range max(len(s.factors), len(other.factors)) {
		if s.factor(axis) != other.factor(axis) {
			return false
		}
	}
	return len(s.factors) <= 1 || len(other.factors) <= 1 || len(s.factors) == len(other.factors)
}

// String gives the factors as --scale takes them, with every digit.
func (s scaling) String() string {
	var texts []string
	for axis := range max(1, len(s.factors)) {
		texts = append(texts, strconv.FormatFloat(s.factor(axis), 'g', -1, 64))
	}
	return strings.Join(texts, ",")
}

var errScaledPlaces = errors.New(
	"places on Earth cannot be scaled, nor can directions on the sky: their distances are in metres or arcseconds")

// forAxes returns the scaling with a factor for each of dims axes.
func (s scaling) forAxes(dims int, curved bool) (scaling, error) {
	if s.scales() && curved {
		return s, errScaledPlaces
	}
	if len(s.factors) > 1 && len(s.factors) != dims {
		return s, fmt.Errorf("the scales %v are for %d coordinates, and the rows have %d", s, len(s.factors), dims)
	}
	factors := make([]float64, dims)
	for axis := range factors {
		factors[axis] = s.factor(axis)
	}
	return scaling{factors, s.format1}, nil
}

// space is that in which a builder scales what it is given.
func (s scaling) space() (object.Space, error) {
	if !s.scales() {
		return s.format1, nil
	}
	return object.Scaled(s.factors...)
}

// label returns an object whose statistics are already scaled, as one that says so: with
// the factors or, if they are unrecorded, without. Only its JSON form can be relabelled.
func (s scaling) label(o object.Object) (labelled object.Object, err error) {
	text, err := o.MarshalJSON()
	if err != nil {
		return o, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return o, err
	}
	delete(fields, "center") // which is in other units now
	if s.unrecorded() {
		delete(fields, "scales")
		fields["unknown_scales"] = json.RawMessage("true")
	} else {
		fields["scales"] = json.RawMessage("[" + s.String() + "]")
	}
	text, err = json.Marshal(fields)
	if err != nil {
		return o, err
	}
	err = labelled.UnmarshalJSON(text)
	return labelled, err
}
