// Package param declares a function's parameters by name and type, much as package
// flag declares a program's:
//
//	r := param.Radius.Required(params, "r")
//	p := param.Threshold.Optional(params, "p", 0.5)
//
// Each params.Read then leaves one call's arguments in r.Value and p.Value, in the
// memory that the last call used.
package param

import (
	"errors"
	"fmt"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// An Arg is a parameter's latest argument.
type Arg[T any] struct {
	Value T
	// Given is false if the argument was left out, and Value is its default.
	Given bool
	// Version is kept by the type Object. It moves whenever Value may have changed.
	Version uint64
	// Stray is kept by the type Object. It is true for a scaled object's centre that has lost its scales.
	Stray bool

	list     *List
	position int
	name     string
}

// Reject returns the error for a value that suits its type but not the other arguments.
func (a *Arg[T]) Reject(want string) error {
	return a.Refuse(errors.New("want " + want))
}

// Refuse returns the error for a value that has some problem beside the other arguments.
func (a *Arg[T]) Refuse(problem error) error {
	return argumentError(a.position, a.name, fmt.Sprint(a.Value), problem)
}

func argumentError(position int, name, got string, problem error) error {
	return fmt.Errorf("argument %d (%s) is %s; %w", position+1, name, got, problem)
}

// A reader converts a value that is not NULL, or says what it wants instead.
type reader func(glue.Value) error

// A Type says which SQL values a parameter takes, and makes a T of them.
type Type[T any] func(into *Arg[T]) reader

// Required adds a parameter to the end of a list.
func (t Type[T]) Required(list *List, name string) *Arg[T] {
	arg := &Arg[T]{list: list, position: len(list.params), name: name}
	list.add(parameter{name: name, given: &arg.Given, read: t(arg)})
	return arg
}

// Optional adds a parameter that may be left out, whether or not later ones are.
func (t Type[T]) Optional(list *List, name string, fallback T) *Arg[T] {
	arg := &Arg[T]{Value: fallback, list: list, position: len(list.params), name: name}
	leaveOut := func() {
		arg.Value = fallback
		arg.Given = false
		arg.Version++
	}
	list.add(parameter{name: name, given: &arg.Given, read: t(arg), leaveOut: leaveOut})
	return arg
}

// Repeated adds a last parameter, which takes one or more arguments.
func (t Type[T]) Repeated(list *List, name string) *Arg[[]T] {
	all := &Arg[[]T]{list: list, position: len(list.params), name: name}
	element := Arg[T]{list: list}
	readElement := t(&element)
	read := func(v glue.Value) error {
		err := readElement(v)
		all.Value = append(all.Value, element.Value)
		return err
	}
	list.add(parameter{name: name, given: &all.Given, read: read})
	list.clearRepeated = func() { all.Value = all.Value[:0] }
	return all
}
