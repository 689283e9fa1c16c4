package glue

// A Type is one of SQLite's storage classes.
type Type uint8

// The storage classes, as SQLite numbers them.
const (
	Integer Type = 1 + iota
	Real
	Text
	Blob
	Null
)

// A Value is an argument or a column, which SQLite owns.
type Value struct {
	tls    *thread
	handle uintptr
	class  Type
}

func valueAt(tls *thread, handle uintptr) Value {
	return Value{tls, handle, valueType(tls, handle)}
}

// Type is the value's storage class.
func (v Value) Type() Type { return v.class }

// Int is the value as an integer.
func (v Value) Int() int64 { return valueInt(v.tls, v.handle) }

// Float is the value as a real number.
func (v Value) Float() float64 { return valueFloat(v.tls, v.handle) }

// Numeric turns text that spells a number into that number, for good, and returns the value.
func (v Value) Numeric() Value {
	v.class = valueNumericType(v.tls, v.handle)
	return v
}

// Bytes is a BLOB's bytes, or the UTF-8 of anything else. It lasts as long as the value.
func (v Value) Bytes() []byte { return valueBytes(v.tls, v.handle, v.class) }

// String is a copy of Bytes.
func (v Value) String() string { return string(v.Bytes()) }

// Subtype is what Result.Subtype attached to the value, or 0. SQLite drops it when the
// value is stored or sorted, or becomes a column of a subquery.
func (v Value) Subtype() uint8 { return valueSubtype(v.tls, v.handle) }

// A Cell is a value in Go's terms. Type says which field holds it.
type Cell struct {
	Type  Type
	Int   int64
	Real  float64
	Bytes []byte // of Text or a Blob
}

// Read sets cell to the value. Its Bytes last only as long as the value does.
func (v Value) Read(cell *Cell) {
	cell.Type = v.class
	switch v.class {
	case Integer:
		cell.Int = v.Int()
	case Real:
		cell.Real = v.Float()
	case Text, Blob:
		cell.Bytes = v.Bytes()
	}
}
