package sqlvalue

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Datum is a copy of an SQL value of any type.
type Datum struct {
	class glue.Type
	bits  uint64 // of an integer or a real
	bytes string // of text or a BLOB
}

// Copy returns a value in a form that outlasts its row.
func Copy(v glue.Value) Datum {
	d := Datum{class: v.Type()}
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

// Blob returns a BLOB of a copy of some bytes.
func Blob(data []byte) Datum { return Datum{class: glue.Blob, bytes: string(data)} }

func (d *Datum) integer() int64 { return int64(d.bits) }

func (d *Datum) real() float64 { return math.Float64frombits(d.bits) }

// IsNull reports whether the value is NULL.
func (d *Datum) IsNull() bool { return d.class == glue.Null }

// Size is how many bytes of memory the datum takes.
func (d *Datum) Size() int {
	const structBytes = 32
	return structBytes + len(d.bytes)
}

// Write makes the datum the value of a function or a column.
func (d *Datum) Write(out glue.Result) {
	switch d.class {
	case glue.Integer:
		out.Int(d.integer())
	case glue.Real:
		out.Float(d.real())
	case glue.Text:
		out.Text(d.bytes)
	case glue.Blob:
		out.Blob([]byte(d.bytes))
	}
}

// Compare orders values as ORDER BY does: NULL, then numbers, then text by
// its bytes, then BLOBs.
func (d *Datum) Compare(other *Datum) int {
	switch {
	case d.class == glue.Integer && other.class == glue.Integer:
		return cmp.Compare(d.integer(), other.integer())
	case d.class == glue.Real && other.class == glue.Real:
		return cmp.Compare(d.real(), other.real())
	case d.class == other.class:
		return strings.Compare(d.bytes, other.bytes)
	case d.IsNull():
		return -1
	case other.IsNull():
		return 1
	case d.class == glue.Integer && other.class == glue.Real:
		return compareMixed(d.integer(), other.real())
	case d.class == glue.Real && other.class == glue.Integer:
		return -compareMixed(other.integer(), d.real())
	}
	return cmp.Compare(d.class, other.class)
}

// compareMixed is exact. Beyond 2⁵³ several integers round to one real, so a tie
// between reals is settled between integers.
func compareMixed(n int64, x float64) int {
	if x >= math.MaxInt64 {
		return -1
	}
	return cmp.Or(cmp.Compare(float64(n), x), cmp.Compare(n, int64(x)))
}

// Key is the same for two values that are not NULL exactly when SQL's = holds.
func (d *Datum) Key() string {
	same := *d
	if d.class == glue.Real && isInt64(d.real()) {
		same = Datum{class: glue.Integer, bits: uint64(int64(d.real()))}
	}
	prefix := binary.LittleEndian.AppendUint64([]byte{byte(same.class)}, same.bits)
	return string(prefix) + same.bytes
}

func isInt64(x float64) bool { return x == math.Trunc(x) && math.MinInt64 <= x && x < math.MaxInt64 }
