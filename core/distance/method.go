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
	DAPRS               // the distribution over all pairs of samples
	DAGS                // a Gaussian folded at zero, with the variance VAS
	DAGmS               // a gamma, with the variance VAS
	DAHS                // DAGmS up to a shape of 12, then DAGS
	DAGO                // as DAGS, with the variance VAO
	DAGmO               // as DAGmS, with the variance VAO
	DAHO                // as DAHS, with the variance VAO
)

var methodNames = []string{"auto", "exact", "daprs", "dags", "dagms", "dahs", "dago", "dagmo", "daho"}

func (m Method) String() string { return methodNames[m] }

// Methods returns every method.
func Methods() []Method {
	methods := make([]Method, len(methodNames))
	for i := range methods {
		methods[i] = Method(i)
	}
	return methods
}

// ParseMethod returns the method of that name, in any letter case.
func ParseMethod(name string) (Method, error) {
	i, err := lookUp("method", methodNames, name)
	return Method(i), err
}

// NeedsSamples reports whether the method fails on a summary.
func (m Method) NeedsSamples() bool { return m == Exact || m == DAPRS }

// IsFit reports whether the method knows only a mean and a variance.
func (m Method) IsFit() bool { return m >= DAGS }

// A VarianceMethod is one of the paper's ways to get the variance of a squared distance.
type VarianceMethod uint8

// The variance methods.
const (
	VAS   VarianceMethod = iota // exact, from the moments
	VAO                         // from the mean and variance on each axis alone
	VAPRS                       // exact, by visiting all pairs of samples
)

var varianceNames = []string{"vas", "vao", "vaprs"}

func (m VarianceMethod) String() string { return varianceNames[m] }

// ParseVarianceMethod returns the variance method of that name, in any letter case.
func ParseVarianceMethod(name string) (VarianceMethod, error) {
	i, err := lookUp("variance method", varianceNames, name)
	return VarianceMethod(i), err
}

func lookUp(what string, names []string, name string) (int, error) {
	for i, known := range names {
		if strings.EqualFold(known, name) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("unknown %s; want one of %s", what, strings.Join(names, ", "))
}
