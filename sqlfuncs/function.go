package sqlfuncs

import (
	"slices"

	"example.com/nearish/sqlfuncs/internal/functions"
)

// A Function describes one SQL function, as the shell's help and the reference page show it.
type Function struct {
	Name    string
	Summary string
	Columns []string // of a table function
	Example Example

	declared *functions.Function
}

// Signature is how to call the function, as in "dist_var(a, b [, method])".
func (f *Function) Signature() string { return f.declared.Signature() }

// IsAggregate reports whether the function combines the rows of a group.
func (f *Function) IsAggregate() bool { return f.declared.IsAggregate() }

// An Example is a query and its result. Columns are separated by " | ".
type Example struct{ SQL, Result string }

// ExampleTables is the SQL that makes the tables which the examples of the table functions read.
const ExampleTables = functions.ExampleTables

// A Topic is a group of related functions.
type Topic struct {
	Title     string
	Functions []*Function
}

// Topics returns every SQL function, by topic.
func Topics() []Topic {
	var topics []Topic
	for _, declared := range functions.Topics {
		topic := Topic{Title: declared.Title}
		for _, f := range declared.Functions {
			topic.Functions = append(topic.Functions, &Function{
				Name:     f.Name,
				Summary:  f.Summary,
				Columns:  slices.Clone(f.Columns),
				Example:  Example{SQL: f.Example, Result: f.Result},
				declared: f,
			})
		}
		topics = append(topics, topic)
	}
	return topics
}

// Functions returns every SQL function.
func Functions() []*Function {
	var all []*Function
	for _, topic := range Topics() {
		all = append(all, topic.Functions...)
	}
	return all
}
