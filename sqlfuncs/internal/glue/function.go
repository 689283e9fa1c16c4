package glue

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Args are the arguments of one call.
type Args struct {
	tls    *libc.TLS
	values []uintptr
}

func argsAt(tls *libc.TLS, argc int32, argv uintptr) Args {
	if argc == 0 {
		return Args{}
	}
	return Args{tls, unsafe.Slice(at[uintptr](argv), argc)}
}

// Len is the number of arguments.
func (a Args) Len() int { return len(a.values) }

// At returns an argument.
func (a Args) At(i int) Value { return valueAt(a.tls, a.values[i]) }

// A Scalar computes one value from its arguments alone.
type Scalar interface {
	Call(Args, Result) error
}

// An Aggregate computes one value from the rows of a group.
type Aggregate interface {
	Step(Args) error
	Finish(Result)
}

type function struct {
	scalar   Scalar
	newGroup func() Aggregate
}

var (
	functions handles[function]
	groups    handles[Aggregate]
)

// AddScalar registers a function of any number of arguments.
func (c *Conn) AddScalar(name string, scalar Scalar) error {
	return c.addFunction(name, &function{scalar: scalar}, callback(callScalar), 0, 0)
}

// AddAggregate registers an aggregate of any number of arguments.
func (c *Conn) AddAggregate(name string, newGroup func() Aggregate) error {
	return c.addFunction(name, &function{newGroup: newGroup}, 0, callback(stepGroup), callback(finishGroup))
}

func (c *Conn) addFunction(name string, f *function, scalar, step, finish uintptr) error {
	// Deterministic and innocuous functions may stand in indexes, views and triggers.
	const flags = sqlite3.SQLITE_UTF8 | sqlite3.SQLITE_DETERMINISTIC | sqlite3.SQLITE_INNOCUOUS
	cName := cString(c.tls, name)
	defer sqlite3.Xsqlite3_free(c.tls, cName)
	return c.check(sqlite3.Xsqlite3_create_function_v2(c.tls, c.db, cName, -1, flags, functions.add(f),
		scalar, step, finish, callback(dropFunction)))
}

func dropFunction(_ *libc.TLS, handle uintptr) { functions.remove(handle) }

func callScalar(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	result := Result{tls, ctx}
	defer result.failOnPanic()
	if err := functions.get(sqlite3.Xsqlite3_user_data(tls, ctx)).scalar.Call(argsAt(tls, argc, argv), result); err != nil {
		result.fail(err)
	}
}

func stepGroup(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	result := Result{tls, ctx}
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
	if err := (*groups.get(*handle)).Step(argsAt(tls, argc, argv)); err != nil {
		result.fail(err)
	}
}

func finishGroup(tls *libc.TLS, ctx uintptr) {
	result := Result{tls, ctx}
	defer result.failOnPanic()
	if handle := at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, ctx, 0)); handle != nil && *handle != 0 {
		defer groups.remove(*handle)
		(*groups.get(*handle)).Finish(result)
	}
}
