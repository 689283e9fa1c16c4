package functions

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

func twoObjects(c *call) (a, b *param.Arg[object.Object]) {
	a = param.Object.Required(c.params, "a")
	b = param.Object.Required(c.params, "b")
	return a, b
}

// checkStrays refuses a centre that has lost its scales, unless its partner has some.
func checkStrays(a, b *param.Arg[object.Object]) error {
	if a.Stray && !sqlvalue.IsScaled(b.Value.Space()) {
		return a.Refuse(sqlvalue.ErrStrayScaled)
	}
	if b.Stray && !sqlvalue.IsScaled(a.Value.Space()) {
		return b.Refuse(sqlvalue.ErrStrayScaled)
	}
	return nil
}

func optionalMethod(c *call) *param.Arg[distance.Method] {
	return param.Method.Optional(c.params, "method", distance.Auto)
}

// A pairing is the parameters a and b as a Pair, which keeps what it has worked
// out for as long as they stay the same.
type pairing struct {
	distance.Pair
	call *call
	a, b *param.Arg[object.Object]
	held pairKey // zero while the Pair holds nothing
}

type pairKey struct {
	valid              bool
	method             distance.Method
	versionA, versionB uint64
}

// newPairing adds a and b to the parameters.
func newPairing(c *call) *pairing {
	a, b := twoObjects(c)
	return &pairing{call: c, a: a, b: b}
}

// update sets the Pair to the latest arguments.
func (p *pairing) update(method distance.Method) error {
	if err := checkStrays(p.a, p.b); err != nil {
		return err
	}
	key := pairKey{valid: true, method: method, versionA: p.a.Version, versionB: p.b.Version}
	// What was worked out under a context that is now done may have stopped short.
	reusable := key == p.held && p.Context.Err() == nil
	p.Context = p.call.context()
	if reusable {
		return nil
	}
	p.held = pairKey{}
	if err := p.Set(p.a.Value, p.b.Value, method); err != nil {
		return err
	}
	p.held = key
	return nil
}
