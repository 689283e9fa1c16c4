package sqlfuncs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// A param is a parameter of a function. read converts a value that is not NULL,
// or says what it wants instead.
type param struct {
	name              string
	optional, repeats bool
	read              func(into *argument, v glue.Value) error
}

func optional(p param) param {
	p.optional = true
	return p
}

func repeated(p param) param {
	p.repeats = true
	return p
}

// An argument is a converted value. Its param says which field holds it.
type argument struct {
	number   float64
	list     []float64
	matrix   [][]float64
	text     string
	method   distance.Method
	variance distance.VarianceMethod
	object   object.Object

	decoder object.Decoder // holds object
	paired  bool           // whether the call's Pair was set since object changed
}

func numberParam(name, want string, valid func(float64) bool) param {
	problem := errors.New("want " + want)
	return param{name: name, read: func(into *argument, v glue.Value) error {
		if t := v.Type(); t != glue.Integer && t != glue.Real {
			return problem
		}
		if into.number = v.Float(); !valid(into.number) {
			return problem
		}
		return nil
	}}
}

func coordinateParam(name string) param {
	return numberParam(name, fmt.Sprintf("a coordinate: a finite number within ±%g", object.MaxMagnitude),
		func(x float64) bool { return math.Abs(x) <= object.MaxMagnitude })
}

func lengthParam(name string) param {
	return numberParam(name, "a length: a finite number that is not negative",
		func(x float64) bool { return 0 <= x && x <= object.MaxMagnitude })
}

// spreadParam is one size, a JSON array of sizes or, if allowed, a JSON matrix.
func spreadParam(name string, allowMatrix bool) param {
	problem := errors.New("want a number or a JSON array of numbers")
	if allowMatrix {
		problem = errors.New("want a σ, a JSON array of σ, or a JSON covariance matrix")
	}
	return param{name: name, read: func(into *argument, v glue.Value) error {
		into.list, into.matrix = into.list[:0], nil
		if t := v.Type(); t == glue.Integer || t == glue.Real {
			into.list = append(into.list, v.Float())
			return nil
		}
		if err := parseNumbers(v, &into.list); err == nil || errors.Is(err, errNullInside) {
			return err
		}
		if err := parseNumbers(v, &into.matrix); allowMatrix && (err == nil || errors.Is(err, errNullInside)) {
			return err
		}
		return problem
	}}
}

func countParam(name string) param {
	return numberParam(name, "a whole number of 1 or more", func(n float64) bool { return n >= 1 && n == math.Trunc(n) })
}

// count is the argument as an int, without overflow.
func (a *argument) count() int { return int(min(a.number, math.MaxInt32)) }

var (
	radiusParam    = numberParam("r", "a radius: a number that is not negative", func(r float64) bool { return r >= 0 })
	squaredParam   = numberParam("s", "a squared distance: a number", func(float64) bool { return true })
	thresholdParam = numberParam("p", "a probability with 0 < p ≤ 1", func(p float64) bool { return 0 < p && p <= 1 })
	weightParam    = numberParam("weight", "a weight: a finite number that is not negative",
		func(w float64) bool { return 0 <= w && w <= object.MaxMagnitude })

	confidenceParam  = numberParam("confidence", "a share with 0 < confidence < 1, such as 0.68", func(p float64) bool { return 0 < p && p < 1 })
	seedParam        = numberParam("seed", "a whole number", func(n float64) bool { return n == math.Trunc(n) })
	azimuthParam     = numberParam("azimuth", "an angle in degrees", func(a float64) bool { return !math.IsInf(a, 0) })
	probabilityParam = numberParam("p", "a probability with 0 ≤ p ≤ 1", func(p float64) bool { return 0 <= p && p <= 1 })

	methodParam = choiceParam(func(into *argument, name string) (err error) {
		into.method, err = distance.ParseMethod(name)
		return err
	})
	varianceParam = choiceParam(func(into *argument, name string) (err error) {
		into.variance, err = distance.ParseVarianceMethod(name)
		return err
	})
)

// choiceParam is an optional method, which is parsed again only when it changes.
func choiceParam(parse func(into *argument, name string) error) param {
	return param{name: "method", optional: true, read: func(into *argument, v glue.Value) error {
		if name := v.Bytes(); into.text == "" || into.text != string(name) {
			into.text = ""
			if err := parse(into, string(name)); err != nil {
				return err
			}
			into.text = string(name)
		}
		return nil
	}}
}

// nameParam is the name of a table or a column.
func nameParam(name, want string) param {
	return param{name: name, read: func(into *argument, v glue.Value) error {
		if into.text = string(v.Bytes()); v.Type() != glue.Text || bytes.IndexByte(v.Bytes(), 0) >= 0 {
			return errors.New("want " + want + ", in single quotes")
		}
		return nil
	}}
}

func objectParam(name string) param { return param{name: name, read: (*argument).readObject} }

func (a *argument) readObject(v glue.Value) (err error) {
	data := v.Bytes()
	if v.Type() == glue.Blob && object.IsEncoded(data) {
		var same bool
		a.object, same, err = a.decoder.Decode(data)
		a.paired = a.paired && same && a.text == ""
		a.text = ""
		return err
	}
	if v.Type() == glue.Text && !a.object.IsZero() && a.text != "" && a.text == string(data) {
		return nil
	}
	a.paired, a.text = false, string(data)
	a.object, err = decodeObject(v, object.Decode)
	return err
}

// decodeReusing returns an object that lasts until the next call.
func (a *argument) decodeReusing(data []byte) (object.Object, error) {
	o, _, err := a.decoder.Decode(data)
	return o, err
}

var errWantObject = errors.New("want an object, from a function such as dist_cloud or dist_point, or a JSON array such as '[1, 2]'")

// decodeObject reads a BLOB with decode, or a JSON array as a point.
func decodeObject(v glue.Value, decode func([]byte) (object.Object, error)) (object.Object, error) {
	switch data := v.Bytes(); {
	case v.Type() == glue.Text && bytes.HasPrefix(data, []byte("{")):
		return object.Object{}, errors.New("want an object; dist_from_json makes one from its JSON form")
	case v.Type() == glue.Text:
		var coords []float64
		if err := parseNumbers(v, &coords); err == nil {
			return object.Point(coords...)
		} else if errors.Is(err, errNullInside) {
			return object.Object{}, err
		}
	case v.Type() == glue.Blob && object.IsEncoded(data):
		return decode(data)
	case v.Type() == glue.Blob:
		return object.Object{}, fmt.Errorf("%w; %w", object.ErrNotObject, errWantObject)
	}
	return object.Object{}, errWantObject
}

// errNullInside makes an argument count as NULL: json_array(x, y) with a missing
// x is as missing as dist_point(x, y) is.
var errNullInside = errors.New("a NULL inside an array")

// parseNumbers reads a JSON array of numbers, or of arrays of them.
func parseNumbers(v glue.Value, into any) error {
	text := v.Bytes()
	if v.Type() != glue.Text {
		return errors.ErrUnsupported
	}
	err := json.Unmarshal(text, into)
	if err == nil && bytes.Contains(text, []byte("null")) {
		return errNullInside // Unmarshal has taken it for 0
	}
	return err
}

func jsonResult(out glue.Result, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		out.Text(string(text))
	}
	return err
}
