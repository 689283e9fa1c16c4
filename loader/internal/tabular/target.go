package tabular

import (
	"slices"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// A Target is a column of the table that the rows are appended to.
type Target struct {
	Name string
	*value.Target
}

// AppendTo makes some columns decide how those of their names are read, in any later Table.
func (r *Reader) AppendTo(targets []Target) { r.targets = targets }

// HasTarget reports whether the table that is appended to has a column.
func (r *Reader) HasTarget(c *Column) bool { return r.targetOf(c) != nil }

// targetOf returns nil for a column that is new to the table.
func (r *Reader) targetOf(c *Column) *value.Target {
	at := slices.IndexFunc(r.targets, func(t Target) bool { return strings.EqualFold(t.Name, c.Name) })
	if at < 0 {
		folded := Fold(c.Name)
		at = slices.IndexFunc(r.targets, func(t Target) bool { return Fold(t.Name) == folded })
	}
	if at < 0 {
		return nil
	}
	return r.targets[at].Target
}
