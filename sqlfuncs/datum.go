package sqlfuncs

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A datum is a copy of an SQL value of any type.
type datum struct {
	class glue.Type
	bits  uint64 // of an integer or a real
	bytes string // of text or a BLOB
}

const datumBytes = 32 // beside those of its text

func datumOf(v glue.Value) datum {
	d := datum{class: v.Type()}
	switch d.class {
	case glue.Integer:
		d.bits = uint64(v.Int())
	case glue.Real:
		d.bits = math.Float64bits(v.Float())
	case glue.Text, glue.Blob:
		d.bytes = string(v.Bytes())
	}
	return d
}

func (d *datum) result(out glue.Result) {
	switch d.class {
	case glue.Integer:
		out.Int(int64(d.bits))
	case glue.Real:
		out.Float(math.Float64frombits(d.bits))
	case glue.Text:
		out.Text(d.bytes)
	case glue.Blob:
		out.Blob([]byte(d.bytes))
	}
}

// compare orders values that are not NULL as SQL's < does: numbers, then text by
// its bytes, then BLOBs.
func (d *datum) compare(other *datum) int {
	switch {
	case d.class == glue.Integer && other.class == glue.Integer:
		return cmp.Compare(int64(d.bits), int64(other.bits))
	case d.class == glue.Real && other.class == glue.Real:
		return cmp.Compare(math.Float64frombits(d.bits), math.Float64frombits(other.bits))
	case d.class == other.class:
		return strings.Compare(d.bytes, other.bytes)
	case d.class == glue.Integer && other.class == glue.Real:
		n, x := int64(d.bits), math.Float64frombits(other.bits)
		if x >= math.MaxInt64 {
			return -1
		}
		return cmp.Or(cmp.Compare(float64(n), x), cmp.Compare(n, int64(x)))
	case d.class == glue.Real && other.class == glue.Integer:
		return -other.compare(d)
	}
	return cmp.Compare(d.class, other.class)
}

// key is the same for two values exactly when SQL's = holds.
func (d *datum) key() string {
	class, bits := d.class, d.bits
	if x := math.Float64frombits(bits); class == glue.Real && x == math.Trunc(x) && math.MinInt64 <= x && x < math.MaxInt64 {
		class, bits = glue.Integer, uint64(int64(x))
	}
	return string(binary.LittleEndian.AppendUint64([]byte{byte(class)}, bits)) + d.bytes
}
