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
		Summary: "The exact variance of the squared distance.",
		Example: Example{"SELECT dist_var(a, b) " + twoClouds, "76"},
		params:  twoObjects(),
		scalar: func(c *call, out glue.Result) error {
			_, variance, err := distance.MeanVariance(c.args[0].object, c.args[1].object)
			out.Float(variance)
			return err
		},
	},
	{
		Name:    "dist_cdf",
		Summary: "The probability that the squared distance is at most s.",
		Example: Example{"SELECT dist_cdf(a, b, 9) " + twoClouds, "0.75"},
		params:  twoObjects(squaredParam, methodParam),
		scalar:  evaluates((*distance.Pair).CDF),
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

// setPair pairs the first two arguments, under the method at a position.
func (c *call) setPair(methodAt int) error {
	c.pair.Context = c.context()
	return c.pair.Set(c.args[0].object, c.args[1].object, c.optional(methodAt).method)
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
