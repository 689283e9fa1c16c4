package object

import (
	"database/sql/driver"
	"fmt"
)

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
