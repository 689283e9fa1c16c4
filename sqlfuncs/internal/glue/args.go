package glue

import (
	"unsafe"
)

// Args are the arguments of one call.
type Args struct {
	tls    *thread
	values []uintptr // 0 for one that is left out
}

func argsAt(tls *thread, argc int32, argv uintptr) Args {
	if argc == 0 {
		return Args{}
	}
	return Args{tls, unsafe.Slice(at[uintptr](argv), argc)}
}

// Len is the number of arguments, up to the last that was given.
func (a Args) Len() int { return len(a.values) }

// Has reports whether argument i was given.
func (a Args) Has(i int) bool { return i < len(a.values) && a.values[i] != 0 }

// At returns an argument that was given.
func (a Args) At(i int) Value { return valueAt(a.tls, a.values[i]) }
