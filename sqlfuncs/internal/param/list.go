package param

import (
	"errors"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

type parameter struct {
	name     string
	given    *bool
	read     reader
	leaveOut func() // nil if it is required
}

// A List is the parameters of a function, in order. The zero List is empty.
type List struct {
	// Centers must be set before an Object is read.
	Centers *sqlvalue.Centers

	objects       []*Arg[object.Object]
	params        []parameter
	fewest        int
	clearRepeated func() // nil unless the last parameter repeats
}

func (l *List) add(p parameter) {
	l.params = append(l.params, p)
	if p.leaveOut == nil {
		l.fewest = len(l.params)
	}
}

// ErrCount is returned by Read if an argument is missing, or there are too many.
var ErrCount = errors.New("wrong number of arguments")

// Read converts the arguments of a call, or reports that one is NULL. A NULL wins
// over an argument that is wrong.
func (l *List) Read(args glue.Args) (null bool, err error) {
	repeats := l.clearRepeated != nil
	if args.Len() < l.fewest || args.Len() > len(l.params) && !repeats {
		return false, ErrCount
	}
	if repeats {
		l.clearRepeated()
	}
	last := len(l.params) - 1
	for i := range max(args.Len(), len(l.params)) {
		p := &l.params[min(i, last)]
		if !args.Has(i) {
			if p.leaveOut == nil {
				return false, ErrCount
			}
			if *p.given {
				p.leaveOut()
			}
			continue
		}
		value := args.At(i)
		if value.Type() == glue.Null {
			return true, nil
		}
		*p.given = true
		problem := p.read(value)
		if problem == nil {
			continue
		}
		if errors.Is(problem, sqlvalue.ErrNullInside) {
			return true, nil
		}
		if err == nil {
			err = argumentError(i, p.name, sqlvalue.Describe(value), problem)
		}
	}
	return false, err
}

// Objects returns the latest arguments of the type Object.
func (l *List) Objects() []object.Object {
	objects := make([]object.Object, len(l.objects))
	for i, arg := range l.objects {
		objects[i] = arg.Value
	}
	return objects
}

// Names returns the names of the parameters.
func (l *List) Names() []string {
	names := make([]string, len(l.params))
	for i, p := range l.params {
		names[i] = p.name
	}
	return names
}

// String shows the parameters as in a signature: "a, b [, method]".
func (l *List) String() string {
	text := strings.Join(l.Names()[:l.fewest], ", ")
	optional := l.params[l.fewest:]
	for _, p := range optional {
		text += " [, " + p.name
	}
	if l.clearRepeated != nil {
		text += ", …"
	}
	return text + strings.Repeat("]", len(optional))
}
