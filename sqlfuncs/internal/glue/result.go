package glue

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Result receives the value of a function or a column. Left alone, it is NULL.
type Result struct {
	tls  *libc.TLS
	ctx  uintptr
	cell *Cell // if set, it takes the value in SQLite's place
}

// Capture returns a Result that sets a cell, and reuses the memory of its Bytes.
func Capture(cell *Cell) Result {
	cell.Type = Null
	return Result{cell: cell}
}

// Int returns an integer.
func (r Result) Int(n int64) {
	if r.cell != nil {
		r.cell.Type, r.cell.Int = Integer, n
		return
	}
	sqlite3.Xsqlite3_result_int64(r.tls, r.ctx, n)
}

// Float returns a real number.
func (r Result) Float(x float64) {
	if r.cell != nil {
		r.cell.Type, r.cell.Real = Real, x
		return
	}
	sqlite3.Xsqlite3_result_double(r.tls, r.ctx, x)
}

// Text returns text.
func (r Result) Text(text string) {
	if r.cell != nil {
		r.cell.Type, r.cell.Bytes = Text, append(r.cell.Bytes[:0], text...)
		return
	}
	address := r.copy(text)
	if address == 0 {
		return
	}
	free := callback(sqlite3.Xsqlite3_free)
	sqlite3.Xsqlite3_result_text64(r.tls, r.ctx, address, uint64(len(text)), free, sqlite3.SQLITE_UTF8)
}

// TextBytes returns text. It does not keep it.
func (r Result) TextBytes(text []byte) { r.Text(unsafe.String(unsafe.SliceData(text), len(text))) }

// Blob returns a BLOB. It does not keep data.
func (r Result) Blob(data []byte) {
	if r.cell != nil {
		r.cell.Type, r.cell.Bytes = Blob, append(r.cell.Bytes[:0], data...)
		return
	}
	address := r.copy(unsafe.String(unsafe.SliceData(data), len(data)))
	if address == 0 {
		return
	}
	free := callback(sqlite3.Xsqlite3_free)
	sqlite3.Xsqlite3_result_blob64(r.tls, r.ctx, address, uint64(len(data)), free)
}

// copy returns data in SQLite's memory. If there is none, it fails the call and returns 0.
func (r Result) copy(data string) uintptr {
	address := cString(r.tls, data)
	if address == 0 {
		sqlite3.Xsqlite3_result_error_nomem(r.tls, r.ctx)
	}
	return address
}

func (r Result) fail(err error) {
	message := r.copy(err.Error())
	if message == 0 {
		return
	}
	sqlite3.Xsqlite3_result_error(r.tls, r.ctx, message, -1)
	sqlite3.Xsqlite3_free(r.tls, message)
}

func (r Result) failOnPanic() {
	cause := recover()
	if cause != nil {
		r.fail(panicError(cause))
	}
}
