package object

import (
	"bytes"
	"sync"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/internal/codec"
	"example.com/nearish/core/internal/record"
)

// A Decoder decodes one object after another into the same memory, so that it does not
// allocate. Each object lasts only until the next call. The zero Decoder is ready to use.
type Decoder struct {
	memory      record.Scratch
	latest      Object
	fingerprint uint32
	// The encoding of latest. Copying it is worthwhile only once an object has repeated.
	encoding []byte
}

// Decode is like the function of that name. If the object is the one that the previous
// call returned, it may notice, skip its work, and report that it is the same.
func (d *Decoder) Decode(data []byte) (o Object, same bool, err error) {
	fingerprint := codec.Fingerprint(data)
	repeated := fingerprint == d.fingerprint && !d.latest.IsZero()
	if repeated && len(data) > 0 && bytes.Equal(data, d.encoding) {
		return d.latest, true, nil
	}
	r, err := codec.Decode(data, &d.memory)
	d.latest, d.fingerprint, d.encoding = Object(r), fingerprint, d.encoding[:0]
	if repeated {
		d.encoding = append(d.encoding, data...)
	}
	return d.latest, false, err
}

// An Arena decodes many objects into a few large blocks of memory, which is faster than Decode. A block
// is freed when none of its objects is in use. The zero Arena is ready to use, and safe to share.
type Arena struct{ memory sharedRoom }

type sharedRoom struct {
	sync.Mutex
	arena arena.Arena[float64]
}

func (r *sharedRoom) Take(words int) []float64 {
	r.Lock()
	defer r.Unlock()
	return r.arena.Take(words)
}

// Decode is like the function of that name.
func (a *Arena) Decode(data []byte) (Object, error) {
	r, err := codec.Decode(data, &a.memory)
	return Object(r), err
}

// Reserve makes room for objects whose Sizes add up to so many bytes.
func (a *Arena) Reserve(bytes int) {
	a.memory.Lock()
	defer a.memory.Unlock()
	a.memory.arena.Reserve(bytes / record.WordBytes)
}

// Spare is how many bytes the arena has taken and not used.
func (a *Arena) Spare() int {
	a.memory.Lock()
	defer a.memory.Unlock()
	return a.memory.arena.Spare() * record.WordBytes
}
