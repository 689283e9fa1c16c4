// Package sqlvalue reads SQL values in the ways that arguments and the rows of a
// source have in common.
package sqlvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// ErrNullInside makes a value count as NULL: json_array(x, y) with a missing x is
// as missing as dist_point(x, y) is.
var ErrNullInside = errors.New("a NULL inside an array")

var (
	errNotText    = errors.New("not text")
	errJSONForm   = errors.New("want an object; dist_from_json makes one from its JSON form")
	errWantObject = errors.New(
		"want an object, from a function such as dist_cloud or dist_point, or a JSON array such as '[1, 2]'")
)

// IsNumber reports whether a value is an integer or a real.
func IsNumber(v glue.Value) bool { return v.Type() == glue.Integer || v.Type() == glue.Real }

// Numbers reads a JSON array of numbers, or of arrays of them.
func Numbers[T []float64 | [][]float64](v glue.Value, into *T) error {
	if v.Type() != glue.Text {
		return errNotText
	}
	text := v.Bytes()
	if err := json.Unmarshal(text, into); err != nil {
		return err
	}
	if bytes.Contains(text, []byte("null")) {
		return ErrNullInside // Unmarshal has taken it for 0
	}
	return nil
}

// Object reads a BLOB with decode, or a JSON array as a point: in its space, if it is a centre.
func (c *Centers) Object(v glue.Value, decode func([]byte) (object.Object, error)) (object.Object, error) {
	switch v.Type() {
	case glue.Blob:
		data := v.Bytes()
		if !object.IsEncoded(data) {
			return object.Object{}, fmt.Errorf("%w; %w", object.ErrNotObject, errWantObject)
		}
		return decode(data)
	case glue.Text:
		return c.point(v)
	}
	return object.Object{}, errWantObject
}

func (c *Centers) point(v glue.Value) (object.Object, error) {
	if bytes.HasPrefix(v.Bytes(), []byte("{")) {
		return object.Object{}, errJSONForm
	}
	var coords []float64
	err := Numbers(v, &coords)
	if errors.Is(err, ErrNullInside) {
		return object.Object{}, err
	}
	if err != nil {
		return object.Object{}, errWantObject
	}
	in, err := c.Space(v)
	if err != nil {
		return object.Object{}, err
	}
	if in == (object.Space{}) {
		return object.Point(coords...)
	}
	return in.Point(coords...)
}

// Describe shows a value in an error message.
func Describe(v glue.Value) string {
	d := Copy(v)
	return d.Describe()
}

// Describe shows the datum in an error message.
func (d *Datum) Describe() string {
	switch d.class {
	case glue.Blob:
		return fmt.Sprintf("a BLOB of %d bytes", len(d.bytes))
	case glue.Text:
		const longest = 60
		if len(d.bytes) > longest {
			return fmt.Sprintf("the text %.*q…", longest, d.bytes)
		}
		return fmt.Sprintf("the text %q", d.bytes)
	case glue.Integer:
		return strconv.FormatInt(d.integer(), 10)
	case glue.Real:
		return strconv.FormatFloat(d.real(), 'g', -1, 64)
	}
	return "NULL"
}
