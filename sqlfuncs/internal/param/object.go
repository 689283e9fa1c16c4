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
	into.list.objects = append(into.list.objects, into)
	r := &objectReader{into: into, list: into.list}
	return r.read
}

type objectReader struct {
	into    *Arg[object.Object]
	list    *List
	decoder object.Decoder

	lastText  string // empty if the last argument was a BLOB
	lastSpace object.Space
}

func (r *objectReader) read(v glue.Value) (err error) {
	into := r.into
	data := v.Bytes()
	if v.Type() != glue.Blob || !object.IsEncoded(data) {
		return r.readArray(v, data)
	}
	var same bool
	into.Value, same, err = r.decoder.Decode(data)
	into.Stray = false
	if !same || r.lastText != "" {
		into.Version++
		r.lastText = ""
	}
	return err
}

func (r *objectReader) readArray(v glue.Value, text []byte) (err error) {
	into := r.into
	centers := r.list.Centers
	into.Stray, err = centers.Stray(v, 0)
	if err != nil {
		return err
	}
	in, err := centers.Space(v)
	if err != nil {
		return err
	}
	repeated := r.lastText != "" && r.lastText == string(text) && r.lastSpace == in
	if repeated && v.Type() == glue.Text && !into.Value.IsZero() {
		return nil
	}
	into.Version++
	r.lastText = string(text)
	r.lastSpace = in
	into.Value, err = centers.Object(v, object.Decode)
	return err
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
