package glue

// A Result receives the value of a function or a column. Left alone, it is NULL.
type Result struct {
	tls  *thread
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
	resultInt(r.tls, r.ctx, n)
}

// Float returns a real number.
func (r Result) Float(x float64) {
	if r.cell != nil {
		r.cell.Type, r.cell.Real = Real, x
		return
	}
	resultFloat(r.tls, r.ctx, x)
}

// Text returns text.
func (r Result) Text(text string) { r.bytes(Text, text) }

// TextBytes returns text. It does not keep it.
func (r Result) TextBytes(text []byte) { r.bytes(Text, asString(text)) }

// Blob returns a BLOB. It does not keep data.
func (r Result) Blob(data []byte) { r.bytes(Blob, asString(data)) }

func (r Result) bytes(class Type, data string) {
	if r.cell != nil {
		r.cell.Type, r.cell.Bytes = class, append(r.cell.Bytes[:0], data...)
		return
	}
	resultBytes(r.tls, r.ctx, class, data)
}

// Subtype attaches a number to the value just returned. The function must have been
// added with GivesSubtypes.
func (r Result) Subtype(subtype uint8) { resultSubtype(r.tls, r.ctx, subtype) }

func (r Result) fail(err error) { resultError(r.tls, r.ctx, err) }

func (r Result) failOnPanic() {
	cause := recover()
	if cause != nil {
		r.fail(panicError(cause))
	}
}
