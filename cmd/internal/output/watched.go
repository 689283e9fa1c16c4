package output

import (
	"cmp"
	"io"
)

// Watched is a writer that remembers its first error, so that what prints need not check every line.
type Watched struct {
	To  io.Writer
	Err error
}

func (w *Watched) Write(text []byte) (int, error) {
	n, err := w.To.Write(text)
	w.Err = cmp.Or(w.Err, err)
	return n, err
}
