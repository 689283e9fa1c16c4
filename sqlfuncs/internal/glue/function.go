package glue

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Scalar computes one value from its arguments alone.
type Scalar interface {
	Call(Args, Result) error
}

// An Aggregate computes one value from the rows of a group.
type Aggregate interface {
	Step(Args) error
	Finish(Result) error
}

type function struct {
	scalar   Scalar
	newGroup func() Aggregate
	traits   Trait
}

var (
	functions handles[function]
	groups    handles[Aggregate]
)

// A Trait is something that SQLite must know about a function: the flags in which it differs from most.
type Trait int32

const (
	// GivesSubtypes keeps SQLite from taking the function's result from an index, which has
	// no subtypes, when it is an argument of another.
	GivesSubtypes Trait = sqlite3.SQLITE_RESULT_SUBTYPE
	// Writes is for a function that changes the database. It cannot stand in an index.
	Writes Trait = sqlite3.SQLITE_DETERMINISTIC
	// Direct keeps a function out of views and triggers too.
	Direct Trait = sqlite3.SQLITE_DIRECTONLY | sqlite3.SQLITE_INNOCUOUS
)

// AddScalar registers a function of any number of arguments.
func (c *Conn) AddScalar(name string, scalar Scalar, traits ...Trait) error {
	f := &function{scalar: scalar}
	for _, trait := range traits {
		f.traits |= trait
	}
	return c.addFunction(name, f, callback(callScalar), 0, 0)
}

// AddAggregate registers an aggregate of any number of arguments.
func (c *Conn) AddAggregate(name string, newGroup func() Aggregate) error {
	return c.addFunction(name, &function{newGroup: newGroup}, 0, callback(stepGroup), callback(finishGroup))
}

func (c *Conn) addFunction(name string, f *function, scalar, step, finish uintptr) error {
	// Deterministic and innocuous functions may stand in indexes, views and triggers.
	const common = sqlite3.SQLITE_UTF8 | sqlite3.SQLITE_DETERMINISTIC | sqlite3.SQLITE_INNOCUOUS
	flags := (common | sqlite3.SQLITE_SUBTYPE) ^ int32(f.traits)
	cName := cString(c.tls, name)
	defer sqlite3.Xsqlite3_free(c.tls, cName)
	handle := functions.add(f)
	drop := callback(dropFunction)
	code := sqlite3.Xsqlite3_create_function_v2(c.tls, c.db, cName, -1, flags, handle, scalar, step, finish, drop)
	return c.check(code)
}

func dropFunction(_ *libc.TLS, handle uintptr) { functions.remove(handle) }

func callScalar(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	result := Result{tls: tls, ctx: ctx}
	defer result.failOnPanic()
	f := functions.get(sqlite3.Xsqlite3_user_data(tls, ctx))
	if err := f.scalar.Call(argsAt(tls, argc, argv), result); err != nil {
		result.fail(err)
	}
}

func stepGroup(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	result := Result{tls: tls, ctx: ctx}
	defer result.failOnPanic()
	handle := at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, ctx, 8))
	if handle == nil {
		result.fail(errNoMemory)
		return
	}
	if *handle == 0 {
		group := functions.get(sqlite3.Xsqlite3_user_data(tls, ctx)).newGroup()
		*handle = groups.add(&group)
	}
	group := *groups.get(*handle)
	if err := group.Step(argsAt(tls, argc, argv)); err != nil {
		result.fail(err)
	}
}

func finishGroup(tls *libc.TLS, ctx uintptr) {
	result := Result{tls: tls, ctx: ctx}
	defer result.failOnPanic()
	handle := at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, ctx, 0))
	if handle == nil || *handle == 0 {
		return // the group had no rows
	}
	defer groups.remove(*handle)
	group := *groups.get(*handle)
	if err := group.Finish(result); err != nil {
		result.fail(err)
	}
}
