package sqlfuncs

import (
	"example.com/nearish/core/distance"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// twoClouds starts the examples: a is at 0 or 2 and b is at 3 or 5, so their
// distance is 1, 3, 3 or 5.
const twoClouds = "FROM (SELECT dist_cloud(column1) AS a, dist_cloud(column1 + 3) AS b FROM (VALUES (0), (2)))"

func twoObjects(more ...param) []param {
	return append([]param{objectParam("a"), objectParam("b")}, more...)
}

var squaredFunctions = []*Function{
	{
		Name:    "dist_mean",
		Summary: "The exact mean of the squared distance.",
		Example: Example{"SELECT dist_mean(a, b) " + twoClouds, "11"},
		params:  twoObjects(),
		scalar: func(c *call, out glue.Result) error {
			mean, _, err := distance.MeanVariance(c.args[0].object, c.args[1].object)
			out.Float(mean)
			return err
		},
	},
	{
		Name:    "dist_var",
		Summary: "The variance of the squared distance. The method is 'vas' (exact, the default), 'vao' or 'vaprs'.",
		Example: Example{"SELECT dist_var(a, b), dist_var(a, b, 'vao') " + twoClouds, "76 | 80"},
		params:  twoObjects(varianceParam),
		scalar: func(c *call, out glue.Result) error {
			if err := c.setPair(3); err != nil {
				return err
			}
			variance, err := c.pair.Variance(c.optional(2).variance)
			out.Float(variance)
			return err
		},
	},
	{
		Name:    "dist_pdf",
		Summary: "The density of the squared distance at s. Between kept samples it is a histogram.",
		Example: Example{"SELECT round(dist_pdf(a, b, 9, 'dagms'), 4) " + twoClouds, "0.0515"},
		params:  twoObjects(squaredParam, methodParam),
		scalar:  evaluates((*distance.Pair).PDF),
	},
	{
		Name:    "dist_cdf",
		Summary: "The probability that the squared distance is at most s.",
		Example: Example{"SELECT dist_cdf(a, b, 9) " + twoClouds, "0.75"},
		params:  twoObjects(squaredParam, methodParam),
		scalar:  evaluates((*distance.Pair).CDF),
	},
	{
		Name:    "dist_quantile",
		Summary: "The inverse of dist_cdf: the least squared distance that is not exceeded with probability p.",
		Example: Example{"SELECT dist_quantile(a, b, 0.5) " + twoClouds, "9"},
		params:  twoObjects(probabilityParam, methodParam),
		scalar:  evaluates((*distance.Pair).Quantile),
	},
	{
		Name: "dist_curve",
		Summary: "The distribution at n evenly spaced squared distances s, from its 0.1st to its 99.9th percentile " +
			"but short of far strays. r is the plain distance, and pdf is the density of s.",
		Columns: []string{"s", "r", "pdf", "cdf"},
		Example: Example{"SELECT s, cdf " + twoClouds + ", dist_curve(a, b, 3)", "1 | 0.25\n13 | 0.75\n25 | 1"},
		params:  twoObjects(countParam("n"), methodParam),
		table:   curve,
	},
}

var plainFunctions = []*Function{
	{
		Name:    "dist_prob_within",
		Summary: "The probability that the distance is at most r.",
		Example: Example{"SELECT dist_prob_within(a, b, 3) " + twoClouds, "0.75"},
		params:  twoObjects(radiusParam, methodParam),
		scalar:  evaluates((*distance.Pair).Within),
	},
	{
		Name:    "dist_prob_beyond",
		Summary: "The probability that the distance is more than r. Unlike 1 − dist_prob_within, it keeps its digits when tiny.",
		Example: Example{"SELECT dist_prob_beyond(a, b, 3) " + twoClouds, "0.25"},
		params:  twoObjects(radiusParam, methodParam),
		scalar:  evaluates((*distance.Pair).Beyond),
	},
	{
		Name:    "dist_radius",
		Summary: "The least distance that is not exceeded with probability p.",
		Example: Example{"SELECT dist_radius(a, b, 0.9) " + twoClouds, "5"},
		params:  twoObjects(probabilityParam, methodParam),
		scalar:  evaluates((*distance.Pair).Radius),
	},
	{
		Name:    "dist_expected",
		Summary: "The mean distance.",
		Example: Example{"SELECT dist_expected(a, b) " + twoClouds, "3"},
		params:  twoObjects(methodParam),
		scalar: func(c *call, out glue.Result) error {
			err := c.setPair(2)
			if err == nil {
				out.Float(c.pair.Expected())
			}
			return err
		},
	},
	{
		Name:    "dist_prob_bounds",
		Summary: "JSON [low, high]: limits that are guaranteed to hold the true probability that the distance is at most r.",
		Example: Example{"SELECT dist_prob_bounds(a, b, 5) " + twoClouds, "[1,1]"},
		params:  twoObjects(radiusParam),
		scalar: func(c *call, out glue.Result) error {
			if err := c.setPair(3); err != nil {
				return err
			}
			low, high := c.pair.Bounds(c.args[2].number)
			return jsonResult(out, [2]float64{low, high})
		},
	},
}

// setPair pairs the first two arguments, under the method at a position. A pair
// that is unchanged keeps what it has worked out.
func (c *call) setPair(methodAt int) error {
	a, b, method := &c.args[0], &c.args[1], c.optional(methodAt).method
	if a.paired && b.paired && method == c.method && c.pair.Context.Err() == nil {
		c.pair.Context = c.context()
		return nil
	}
	c.pair.Context, c.method = c.context(), method
	err := c.pair.Set(a.object, b.object, method)
	a.paired, b.paired = err == nil, err == nil
	return err
}

// evaluates makes a function of (a, b, number [, method]).
func evaluates(at func(*distance.Pair, float64) float64) func(*call, glue.Result) error {
	return func(c *call, out glue.Result) error {
		err := c.setPair(3)
		if err == nil {
			out.Float(at(&c.pair, c.args[2].number))
		}
		return err
	}
}

func curve(c *call) (resultRows, error) {
	if err := c.setPair(3); err != nil {
		return nil, err
	}
	from, to := c.pair.Span()
	return streamed(func(yield func([]distance.CurvePoint, error) bool) {
		for point := range c.pair.Curve(from, to, c.args[2].count()) {
			if !yield([]distance.CurvePoint{point}, c.pair.Context.Err()) {
				return
			}
		}
	}, func(point *distance.CurvePoint, column int, out glue.Result) {
		out.Float([...]float64{point.S, point.R, point.PDF, point.CDF}[column])
	}), nil
}
