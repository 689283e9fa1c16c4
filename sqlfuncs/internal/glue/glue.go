// Package glue is the only code that touches SQLite's C interface. The modernc
// driver's own interface is half as fast, and has neither table functions nor
// access to the calling connection.
//
// SQLite holds only C memory and numbered handles, never a Go pointer. A Conn,
// and all that comes from it, belongs to one goroutine at a time.
package glue

import (
	"errors"
	"fmt"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// at views C memory, which the garbage collector neither moves nor frees.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func bytesAt(address uintptr, n int32) []byte {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[byte](address), n)
}

// callback is the C address of a top-level function.
func callback[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

var errNoMemory = errors.New("out of memory")

// cString copies text to memory that sqlite3_free releases. It is 0 if there is none.
func cString[T string | []byte](tls *libc.TLS, text T) uintptr {
	address := sqlite3.Xsqlite3_malloc64(tls, uint64(len(text)+1))
	if address != 0 {
		memory := unsafe.Slice(at[byte](address), len(text)+1)
		copy(memory, text)
		memory[len(text)] = 0
	}
	return address
}

// place copies a value to memory that sqlite3_free releases. It is 0 if there is none.
func place[T any](tls *libc.TLS, value T) uintptr {
	address := sqlite3.Xsqlite3_malloc64(tls, uint64(unsafe.Sizeof(value)))
	if address != 0 {
		*at[T](address) = value
	}
	return address
}

// allocate is place for a zero T.
func allocate[T any](tls *libc.TLS) uintptr { return place(tls, *new(T)) }

// panicError reports a panic, which must not unwind through SQLite and leave its locks held.
func panicError(cause any) error { return fmt.Errorf("internal error: %v", cause) }
