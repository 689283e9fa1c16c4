package distance

import (
	"fmt"
	"strings"
)

// A Method is a way to work out the distribution of a distance.
type Method uint8

// The methods. Those after Exact are the paper's.
const (
	Auto  Method = iota // the most accurate answer that the two objects allow
	Exact               // as Auto, but an error where that would approximate
	DAGmS               // a gamma with the exact variance
)

var methodNames = []string{"auto", "exact", "dagms"}

func (m Method) String() string { return methodNames[m] }

// ParseMethod returns the method of that name, in any letter case.
func ParseMethod(name string) (Method, error) {
	i, err := lookUp("method", methodNames, name)
	return Method(i), err
}

func lookUp(what string, names []string, name string) (int, error) {
	for i, known := range names {
		if len(known) == len(name) && strings.EqualFold(known, name) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("unknown %s; want one of %s", what, strings.Join(names, ", "))
}

// Methods returns every method.
func Methods() []Method {
	methods := make([]Method, len(methodNames))
	for i := range methods {
		methods[i] = Method(i)
	}
	return methods
}

// NeedsSamples reports whether the method fails on a summary.
func (m Method) NeedsSamples() bool { return m == Exact }

// fitted reports whether the method knows only a mean and a variance.
func (m Method) fitted() bool { return m >= DAGmS }
