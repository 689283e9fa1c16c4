package functions

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
)

// twoClouds starts the examples: a is at 0 or 2 and b is at 3 or 5, so their
// distance is 1, 3, 3 or 5.
const twoClouds = "FROM (SELECT dist_cloud(column1) AS a, dist_cloud(column1 + 3) AS b FROM (VALUES (0), (2)))"

var squaredFunctions = []*Function{
	{
		Name:    "dist_mean",
		Summary: "The exact mean of the squared distance.",
		Example: "SELECT dist_mean(a, b) " + twoClouds,
		Result:  "11",
		scalar:  distMean,
	},
	{
		Name:    "dist_var",
		Summary: "The variance of the squared distance. The method is 'vas' (exact, the default), 'vao' or 'vaprs'.",
		Example: "SELECT dist_var(a, b), dist_var(a, b, 'vao') " + twoClouds,
		Result:  "76 | 80",
		scalar:  distVar,
	},
	{
		Name: "dist_pdf",
		Summary: "The density of the squared distance at s. It is a histogram between kept samples, " +
			"and where a summary meets a point or another sharp partner.",
		Example: "SELECT round(dist_pdf(a, b, 9, 'dagms'), 4) " + twoClouds,
		Result:  "0.0515",
		scalar:  evaluates((*distance.Pair).PDF, param.SquaredDistance, "s"),
	},
	{
		Name:    "dist_cdf",
		Summary: "The probability that the squared distance is at most s.",
		Example: "SELECT dist_cdf(a, b, 9) " + twoClouds,
		Result:  "0.75",
		scalar:  evaluates((*distance.Pair).CDF, param.SquaredDistance, "s"),
	},
	{
		Name:    "dist_quantile",
		Summary: "The inverse of dist_cdf: the least squared distance that is not exceeded with probability p.",
		Example: "SELECT dist_quantile(a, b, 0.5) " + twoClouds,
		Result:  "9",
		scalar:  evaluates((*distance.Pair).Quantile, param.Probability, "p"),
	},
	{
		Name: "dist_curve",
		Summary: "The distribution at n evenly spaced squared distances s, from its 0.1st to its 99.9th percentile " +
			"but short of far strays. r is the plain distance, and pdf is the density of s.",
		Columns: []string{"s", "r", "pdf", "cdf"},
		Example: "SELECT s, cdf " + twoClouds + ", dist_curve(a, b, 3)",
		Result:  "1 | 0.25\n13 | 0.75\n25 | 1",
		table:   distCurve,
	},
}

var plainFunctions = []*Function{
	{
		Name:    "dist_prob_within",
		Summary: "The probability that the distance is at most r.",
		Example: "SELECT dist_prob_within(a, b, 3) " + twoClouds,
		Result:  "0.75",
		scalar:  evaluates((*distance.Pair).Within, param.Radius, "r"),
	},
	{
		Name: "dist_prob_beyond",
		Summary: "The probability that the distance is more than r. " +
			"Unlike 1 − dist_prob_within, it keeps its digits when tiny.",
		Example: "SELECT dist_prob_beyond(a, b, 3) " + twoClouds,
		Result:  "0.25",
		scalar:  evaluates((*distance.Pair).Beyond, param.Radius, "r"),
	},
	{
		Name:    "dist_radius",
		Summary: "The least distance that is not exceeded with probability p.",
		Example: "SELECT dist_radius(a, b, 0.9) " + twoClouds,
		Result:  "5",
		scalar:  evaluates((*distance.Pair).Radius, param.Probability, "p"),
	},
	{
		Name:    "dist_expected",
		Summary: "The mean distance. Like every distance and radius, it is scaled if either object is.",
		Example: "SELECT dist_expected(a, b) " + twoClouds,
		Result:  "3",
		scalar:  distExpected,
	},
	{
		Name: "dist_prob_bounds",
		Summary: "JSON [low, high]: limits that are guaranteed to hold the true probability " +
			"that the distance is at most r.",
		Example: "SELECT dist_prob_bounds(a, b, 5) " + twoClouds,
		Result:  "[1,1]",
		scalar:  distProbBounds,
	},
}

// evaluates makes a function of (a, b, name [, method]).
func evaluates(at func(*distance.Pair, float64) float64, of param.Type[float64], name string) func(*call) scalarBody {
	return func(c *call) scalarBody {
		pair := newPairing(c)
		x := of.Required(c.params, name)
		method := optionalMethod(c)
		return func(out glue.Result) error {
			if err := pair.update(method.Value); err != nil {
				return err
			}
			out.Float(at(&pair.Pair, x.Value))
			return nil
		}
	}
}

func distMean(c *call) scalarBody {
	a, b := twoObjects(c)
	return func(out glue.Result) error {
		if err := checkStrays(a, b); err != nil {
			return err
		}
		mean, _, err := distance.MeanVariance(a.Value, b.Value)
		out.Float(mean)
		return err
	}
}

func distVar(c *call) scalarBody {
	pair := newPairing(c)
	method := param.VarianceMethod.Optional(c.params, "method", distance.VAS)
	return func(out glue.Result) error {
		if err := pair.update(distance.Auto); err != nil {
			return err
		}
		variance, err := pair.Variance(method.Value)
		out.Float(variance)
		return err
	}
}

func distExpected(c *call) scalarBody {
	pair := newPairing(c)
	method := optionalMethod(c)
	return func(out glue.Result) error {
		if err := pair.update(method.Value); err != nil {
			return err
		}
		out.Float(pair.Expected())
		return nil
	}
}

func distProbBounds(c *call) scalarBody {
	pair := newPairing(c)
	r := param.Radius.Required(c.params, "r")
	return func(out glue.Result) error {
		if err := pair.update(distance.Auto); err != nil {
			return err
		}
		low, high := pair.Bounds(r.Value)
		return writeJSON(out, [2]float64{low, high})
	}
}

func distCurve(c *call) tableBody {
	pair := newPairing(c)
	n := param.Count.Required(c.params, "n")
	method := optionalMethod(c)
	return func() (rows, error) {
		if err := pair.update(method.Value); err != nil {
			return nil, err
		}
		from, to := pair.Span()
		points := func(yield func([]distance.CurvePoint, error) bool) {
			for point := range pair.Curve(from, to, n.Value) {
				if !yield([]distance.CurvePoint{point}, pair.Context.Err()) {
					return
				}
			}
		}
		return streamed(points,
			func(p *distance.CurvePoint, out glue.Result) { out.Float(p.S) },
			func(p *distance.CurvePoint, out glue.Result) { out.Float(p.R) },
			func(p *distance.CurvePoint, out glue.Result) { out.Float(p.PDF) },
			func(p *distance.CurvePoint, out glue.Result) { out.Float(p.CDF) },
		), nil
	}
}
