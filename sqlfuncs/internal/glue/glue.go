// Package glue is the only code that touches SQLite's C interface. The modernc
// driver's own interface is half as fast, and has neither table functions nor
// access to the calling connection.
//
// It has two hosts. By default that is modernc's SQLite, whose private workings are within reach. With the
// tag "extension" it is the SQLite of whatever program loads it, through cgo. The files whose names start
// with "host" give both the same few calls, and the files without a build tag are written once against those.
//
// SQLite holds only C memory and numbered handles, never a Go pointer. A Conn,
// and all that comes from it, belongs to one goroutine at a time.
package glue

import (
	"errors"
	"fmt"
	"unsafe"
)

// at views C memory, which the garbage collector neither moves nor frees.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func bytesAt(address uintptr, n int32) []byte {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[byte](address), n)
}

func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

var errNoMemory = errors.New("out of memory")

// cString copies text to memory that free releases. It is 0 if there is none.
func cString[T string | []byte](tls *thread, text T) uintptr {
	address := malloc(tls, len(text)+1)
	if address != 0 {
		memory := unsafe.Slice(at[byte](address), len(text)+1)
		copy(memory, text)
		memory[len(text)] = 0
	}
	return address
}

// place copies a value to memory that free releases. It is 0 if there is none.
func place[T any](tls *thread, value T) uintptr {
	address := malloc(tls, int(unsafe.Sizeof(value)))
	if address != 0 {
		*at[T](address) = value
	}
	return address
}

// allocate is place for a zero T.
func allocate[T any](tls *thread) uintptr { return place(tls, *new(T)) }

// panicError reports a panic, which must not unwind through SQLite and leave its locks held.
func panicError(cause any) error { return fmt.Errorf("internal error: %v", cause) }
