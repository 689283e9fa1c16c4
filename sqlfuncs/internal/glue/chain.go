//go:build !extension

package glue

import "unsafe"

// SQLite has room for one pre-update hook and one authorizer. When a program
// takes either place, the Conn takes it back, and passes each call on.

// A hook is a C function and its first argument. It is zero if there is none.
type hook struct{ function, argument uintptr }

// goFunc is the inverse of callback.
func goFunc[F any](address uintptr) F { return *(*F)(unsafe.Pointer(&address)) }

// ReclaimHooks must be called before a statement, if the program may have set a hook since the last.
func (c *Conn) ReclaimHooks() {
	c.reclaimPreUpdateHook()
	c.reclaimAuthorizer()
}

// HasAuthorizer reports whether the program has a say in what each statement may read.
func (c *Conn) HasAuthorizer() bool {
	if c.state().FxAuth == callback(shunBeforePlanning) {
		return c.authorizer.function != 0
	}
	return c.state().FxAuth != 0
}
