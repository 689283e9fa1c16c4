package param

import (
	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// Object is an object's BLOB, or a JSON array as a point. Value lasts until the
// next Read. An argument that keeps repeating is not decoded again, and keeps
// its Version.
var Object Type[object.Object] = func(into *Arg[object.Object]) reader {
	var decoder object.Decoder
	var lastText string // empty if the last argument was a BLOB
	return func(v glue.Value) (err error) {
		data := v.Bytes()
		if v.Type() == glue.Blob && object.IsEncoded(data) {
			var same bool
			into.Value, same, err = decoder.Decode(data)
			if !same || lastText != "" {
				into.Version++
				lastText = ""
			}
			return err
		}
		if v.Type() == glue.Text && !into.Value.IsZero() && lastText != "" && lastText == string(data) {
			return nil
		}
		into.Version++
		lastText = string(data)
		into.Value, err = sqlvalue.Object(v, object.Decode)
		return err
	}
}

// ObjectJSON is an object's JSON form. JSON's null counts as NULL.
var ObjectJSON Type[object.Object] = func(into *Arg[object.Object]) reader {
	return func(v glue.Value) error {
		if err := into.Value.UnmarshalJSON(v.Bytes()); err != nil {
			return err
		}
		if into.Value.IsZero() {
			return sqlvalue.ErrNullInside
		}
		return nil
	}
}
