package loader

import (
	"slices"

	"example.com/nearish/loader/internal/tabular"
)

func (p *plan) mayKeep(f *tabular.File, c *tabular.Column) bool {
	isPart := func(name string) bool { return f.Column(name) == c }
	return !p.Moments && !slices.ContainsFunc(p.ID, isPart) && (p.Time == "" || !isPart(p.Time))
}
func (p *plan) tableHas(f *tabular.File, c *tabular.Column) bool { return false }
