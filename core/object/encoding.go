package object

import (
	"database/sql/driver"
	"fmt"

	"example.com/nearish/core/internal/codec"
	"example.com/nearish/core/internal/record"
)

// ErrNotObject is returned for bytes that do not start as an object does.
var ErrNotObject = codec.ErrNotObject

// IsEncoded reports whether data starts as an object does. It validates nothing.
func IsEncoded(data []byte) bool { return codec.IsEncoded(data) }

// Decode validates an encoded object, and returns it in memory of its own.
func Decode(data []byte) (Object, error) {
	r, err := codec.Decode(data, record.Fresh)
	return Object(r), err
}

// Bytes returns the object's encoding, which is the BLOB that SQL sees.
func (o Object) Bytes() []byte {
	if o.IsZero() {
		return nil
	}
	return codec.Append(make([]byte, 0, o.Size()), o.record())
}

// AppendBinary appends the object's encoding to data.
func (o Object) AppendBinary(data []byte) ([]byte, error) {
	if o.IsZero() {
		return data, ErrZero
	}
	return codec.Append(data, o.record()), nil
}

// Value implements driver.Valuer. The zero Object is NULL.
func (o Object) Value() (driver.Value, error) {
	if o.IsZero() {
		return nil, nil
	}
	return o.Bytes(), nil
}

// Scan implements sql.Scanner. NULL becomes the zero Object.
func (o *Object) Scan(value any) (err error) {
	switch value := value.(type) {
	case nil:
		*o = Object{}
	case []byte:
		*o, err = Decode(value)
	default:
		err = fmt.Errorf("%w: got %T", ErrNotObject, value)
	}
	return err
}

// MarshalJSON returns every stored statistic. The zero Object is null.
func (o Object) MarshalJSON() ([]byte, error) {
	if o.IsZero() {
		return []byte("null"), nil
	}
	return codec.ToJSON(o.record())
}

// UnmarshalJSON is the inverse of MarshalJSON. The overall moments may be left
// out; if they are there, they must agree with the rest.
func (o *Object) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*o = Object{}
		return nil
	}
	r, err := codec.FromJSON(text)
	if err != nil {
		return err
	}
	*o = Object(r)
	return nil
}
