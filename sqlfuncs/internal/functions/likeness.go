package functions

import (
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

var likenessFunctions = []*Function{
	{
		Name: "dist_mahalanobis",
		Summary: "How many σ apart two measurements are: √(δᵀS⁻¹δ), with δ the difference of their centres and S " +
			"the sum of their covariances. It is infinite if they differ where neither varies. " +
			"Of a cloud, this and the next two use only the mean and the covariance.",
		Example: "SELECT dist_mahalanobis(dist_gaussian('[0]', 3), dist_gaussian('[10]', 4))",
		Result:  "2",
		scalar: func(c *call) scalarBody {
			a, b := twoObjects(c)
			return func(out glue.Result) error {
				sigmas, err := distance.Mahalanobis(a.Value, b.Value)
				out.Float(sigmas)
				return err
			}
		},
	},
	{
		Name: "dist_match",
		Summary: "The pairs, one object from each source, whose dist_mahalanobis is at most `sigmas`. " +
			"`likelihood` is the density of N(0, S) at δ, in real units. " +
			"`keep` is 'all' (the default), 'best' (the likeliest for each a) " +
			"or 'unique' (one to one, taking the likeliest first). Ties go by id.",
		Columns: []string{"a", "b", "sigmas", "likelihood"},
		Example: "SELECT b, sigmas, round(likelihood, 3) FROM dist_match('tags', 'tags', 3) WHERE a = 'a'",
		Result:  "a | 0 | 0.282\nb | 2.1213203435596424 | 0.03",
		table:   distMatch,
	},
	{
		Name: "dist_fuse",
		Summary: "Independent measurements of one thing as one Gaussian, weighted by inverse covariance. " +
			"It narrows, where dist_cloud mixes. Certain values that disagree are an error.",
		Example: "SELECT dist_center(obj), dist_spread(obj) FROM (SELECT dist_fuse(" +
			"dist_gaussian(dist_point(column1), 2)) AS obj FROM (VALUES (9), (11), (9), (11)))",
		Result:    "[10] | 1",
		aggregate: distFuse,
	},
	{
		Name: "dist_energy",
		Summary: "How unlike two distributions are: 2E‖A − B‖ − E‖A − A′‖ − E‖B − B′‖, where A′ and B′ are " +
			"independent copies. It is a distance, scaled like any other, and is 0 only for the same distribution.",
		Example: "SELECT dist_energy(a, a), dist_energy(a, b) " + twoClouds,
		Result:  "0 | 4",
		scalar: func(c *call) scalarBody {
			pair := newPairing(c)
			return func(out glue.Result) error {
				if err := pair.update(distance.Auto); err != nil {
					return err
				}
				out.Float(pair.Energy())
				return nil
			}
		},
	},
}

func distMatch(c *call) tableBody {
	leftTable := param.Table.Required(c.params, "left")
	rightTable := param.Table.Required(c.params, "right")
	sigmas := param.Sigmas.Required(c.params, "sigmas")
	keep := param.Keep.Optional(c.params, "keep", search.KeepAll)
	return func() (rows, error) {
		left, err := c.sources.Indexed(source.Name{Table: leftTable.Value, Matched: true})
		if err != nil {
			return nil, err
		}
		right, err := c.sources.Indexed(source.Name{Table: rightTable.Value, Matched: true})
		if err != nil {
			return nil, err
		}
		return streamed(search.CrossMatch(c.context(), left.Catalogue, right.Catalogue, sigmas.Value, keep.Value),
			func(m *search.Counterpart, out glue.Result) { left.ID(m.A).Write(out) },
			func(m *search.Counterpart, out glue.Result) { right.ID(m.B).Write(out) },
			func(m *search.Counterpart, out glue.Result) { out.Float(m.Sigmas) },
			func(m *search.Counterpart, out glue.Result) { out.Float(math.Exp(m.LogLikelihood)) },
		), nil
	}
}

func distFuse(c *call) aggregateBody {
	readRow := rowsOf(c, param.Object.Required(c.params, "obj"))
	keep := func(into, row *object.Object) int {
		*into = row.Clone()
		return row.Size()
	}
	writer := new(objectWriter)
	newFusion := func() tally[object.Object] { return &fusion{writer: writer} }
	return (&tallying[object.Object]{call: c, readRow: readRow, keep: keep, newTally: newFusion, few: 4}).start
}

type fusion struct {
	fuser  object.Fuser
	writer *objectWriter
}

func (f *fusion) add(o *object.Object) error {
	err := f.fuser.Add(*o)
	if err != nil {
		others, _ := f.fuser.Object()
		return sqlvalue.WithPlaceHint(err, *o, others)
	}
	return nil
}

func (f *fusion) clone() tally[object.Object] { return new(*f) }

func (f *fusion) finish(out glue.Result) error {
	fused, err := f.fuser.Object()
	if err != nil {
		return err
	}
	return f.writer.write(out, fused)
}
