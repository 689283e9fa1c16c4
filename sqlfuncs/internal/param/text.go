package param

import (
	"bytes"
	"errors"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// The types that name a part of the database.
var (
	Table  = identifier("the name of a table or view")
	Column = identifier("the name of a column")
)

func identifier(want string) Type[string] {
	problem := errors.New("want " + want + ", in single quotes")
	return func(into *Arg[string]) reader {
		return func(v glue.Value) error {
			if v.Type() != glue.Text || bytes.IndexByte(v.Bytes(), 0) >= 0 {
				return problem
			}
			into.Value = string(v.Bytes())
			return nil
		}
	}
}

// The types that name a method.
var (
	Method         = choice(distance.ParseMethod)
	VarianceMethod = choice(distance.ParseVarianceMethod)
)

// Keep says which matches to keep.
var Keep = choice(search.ParseKeep)

// choice parses a name again only when it changes.
func choice[T any](parse func(name string) (T, error)) Type[T] {
	return func(into *Arg[T]) reader {
		var lastName string
		var lastValue T
		return func(v glue.Value) error {
			name := v.Bytes()
			if lastName == "" || lastName != string(name) {
				value, err := parse(string(name))
				if err != nil {
					return err
				}
				lastName = string(name)
				lastValue = value
			}
			into.Value = lastValue
			return nil
		}
	}
}
