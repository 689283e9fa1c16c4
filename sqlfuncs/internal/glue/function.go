package glue

// A Scalar computes one value from its arguments alone.
type Scalar interface {
	Call(Args, Result) error
}

// An Aggregate computes one value from the rows of a group, or one after another from those of a window.
type Aggregate interface {
	Step(Args) error
	// Drop takes the oldest row out of a window.
	Drop(Args) error
	// Value is that of a window, which carries on.
	Value(Result) error
	// Finish ends a group, or a window, whose value is then ignored if Value has given any.
	Finish(Result) error
}

type function struct {
	conn     *Conn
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
	GivesSubtypes Trait = flagResultSubtype
	// Writes is for a function that changes the database. It cannot stand in an index.
	Writes Trait = flagDeterministic
	// Direct keeps a function out of views and triggers too.
	Direct Trait = flagDirectOnly | flagInnocuous
)

// AddScalar registers a function of any number of arguments.
func (c *Conn) AddScalar(name string, scalar Scalar, traits ...Trait) error {
	f := &function{scalar: scalar}
	for _, trait := range traits {
		f.traits |= trait
	}
	return c.addFunction(name, f)
}

// AddAggregate registers an aggregate of any number of arguments.
func (c *Conn) AddAggregate(name string, newGroup func() Aggregate) error {
	return c.addFunction(name, &function{newGroup: newGroup})
}

func (c *Conn) addFunction(name string, f *function) error {
	// Deterministic and innocuous functions may stand in indexes, views and triggers.
	const common = flagUTF8 | flagDeterministic | flagInnocuous | flagSubtype
	cName := cString(c.tls, name)
	defer free(c.tls, cName)
	f.conn = c
	if f.scalar != nil {
		return c.check(c.createScalar(cName, common^int32(f.traits), functions.add(f)))
	}
	return c.check(c.createAggregate(cName, common^int32(f.traits), functions.add(f)))
}

func dropFunction(_ *thread, handle uintptr) { functions.remove(handle) }

func callScalar(tls *thread, ctx uintptr, argc int32, argv uintptr) {
	result := Result{tls: tls, ctx: ctx}
	defer result.failOnPanic()
	f := functions.get(userData(tls, ctx))
	if err := f.scalar.Call(argsAt(tls, argc, argv), result); err != nil {
		result.fail(err)
	}
}

func stepGroup(tls *thread, ctx uintptr, argc int32, argv uintptr) {
	giveRow(Result{tls: tls, ctx: ctx}, argsAt(tls, argc, argv), Aggregate.Step)
}

func dropRow(tls *thread, ctx uintptr, argc int32, argv uintptr) {
	giveRow(Result{tls: tls, ctx: ctx}, argsAt(tls, argc, argv), Aggregate.Drop)
}

func giveRow(result Result, args Args, take func(Aggregate, Args) error) {
	defer result.failOnPanic()
	handle := groupHandle(result.tls, result.ctx, true)
	if handle == nil {
		result.fail(errNoMemory)
		return
	}
	if *handle == 0 {
		group := functions.get(userData(result.tls, result.ctx)).newGroup()
		*handle = groups.add(&group)
	}
	if err := take(*groups.get(*handle), args); err != nil {
		result.fail(err)
	}
}

func windowValue(tls *thread, ctx uintptr) { takeValue(Result{tls: tls, ctx: ctx}, false) }

func finishGroup(tls *thread, ctx uintptr) { takeValue(Result{tls: tls, ctx: ctx}, true) }

func takeValue(result Result, last bool) {
	defer result.failOnPanic()
	handle := groupHandle(result.tls, result.ctx, false)
	if handle == nil || *handle == 0 {
		return // the group had no rows
	}
	give := Aggregate.Value
	if last {
		give = Aggregate.Finish
		defer groups.remove(*handle)
	}
	if err := give(*groups.get(*handle), result); err != nil {
		result.fail(err)
	}
}
