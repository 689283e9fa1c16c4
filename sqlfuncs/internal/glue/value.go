package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Type is one of SQLite's storage classes.
type Type uint8

// The storage classes.
const (
	Integer Type = sqlite3.SQLITE_INTEGER
	Real    Type = sqlite3.SQLITE_FLOAT
	Text    Type = sqlite3.SQLITE3_TEXT
	Blob    Type = sqlite3.SQLITE_BLOB
	Null    Type = sqlite3.SQLITE_NULL
)

// A Value is an argument or a column, which SQLite owns.
type Value struct {
	tls    *libc.TLS
	handle uintptr
	class  Type
}

func valueAt(tls *libc.TLS, handle uintptr) Value {
	return Value{tls, handle, Type(sqlite3.Xsqlite3_value_type(tls, handle))}
}

// Type is the value's storage class.
func (v Value) Type() Type { return v.class }

// Int is the value as an integer.
func (v Value) Int() int64 { return sqlite3.Xsqlite3_value_int64(v.tls, v.handle) }

// Float is the value as a real number.
func (v Value) Float() float64 { return sqlite3.Xsqlite3_value_double(v.tls, v.handle) }

// Numeric turns text that spells a number into that number, for good, and returns the value.
func (v Value) Numeric() Value {
	v.class = Type(sqlite3.Xsqlite3_value_numeric_type(v.tls, v.handle))
	return v
}

// Bytes is a BLOB's bytes, or the UTF-8 of anything else. It lasts as long as the value.
func (v Value) Bytes() []byte {
	var address uintptr
	if v.Type() == Blob {
		address = sqlite3.Xsqlite3_value_blob(v.tls, v.handle)
	} else {
		address = sqlite3.Xsqlite3_value_text(v.tls, v.handle)
	}
	return bytesAt(address, sqlite3.Xsqlite3_value_bytes(v.tls, v.handle))
}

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
