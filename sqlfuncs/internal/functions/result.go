package functions

import (
	"encoding/json"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
)

func writeJSON(out glue.Result, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	out.Text(string(text))
	return nil
}

// An objectWriter returns objects to SQL, through one buffer.
type objectWriter struct{ buffer []byte }

// largestKeptBuffer stops one huge object from holding its memory until the connection closes.
const largestKeptBuffer = 1 << 20

// write gives NULL for the zero Object.
func (w *objectWriter) write(out glue.Result, o object.Object) error {
	if o.IsZero() {
		return nil
	}
	data, err := o.AppendBinary(w.buffer[:0])
	if err != nil {
		return err
	}
	out.Blob(data)
	if cap(data) <= largestKeptBuffer {
		w.buffer = data
	}
	return nil
}
