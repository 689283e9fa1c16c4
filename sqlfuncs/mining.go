package sqlfuncs

import (
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/mining"
	"example.com/nearish/sqlfuncs/internal/glue"
)

var miningFunctions = []*Function{
	{
		Name: "dist_nearest",
		Summary: "The probability that each object is the nearest to q, highest first. They add up to 1, and objects with " +
			"no real chance are left out. It is a seeded simulation, with a standard error of at most 0.004.",
		Columns: []string{"id", "prob"},
		Example: Example{"SELECT id, round(prob, 1) FROM dist_nearest('tags', '[2.9, 0]') WHERE prob > 0.4", "b | 0.5"},
		params:  []param{sourceParam("source"), objectParam("q")},
		table: onSource(func(c *call, s *source) (resultRows, error) {
			hits, err := mining.Nearest(c.context(), s.index, c.args[1].object)
			return listed(hits, s.hitColumns), err
		}),
	},
	{
		Name:    "dist_outliers",
		Summary: "For each object, the expected number of others within r, and the probability that there are fewer than k.",
		Columns: []string{"id", "neighbors", "prob"},
		Example: Example{"SELECT * FROM dist_outliers('tags', 3, 1)", "a | 1.25 | 0.25\nb | 1.75 | 0\nc | 1.5 | 0\nd | 0 | 1"},
		params:  []param{sourceParam("source"), radiusParam, countParam("k")},
		table:   onSource(outliers),
	},
	{
		Name: "dist_dbscan",
		Summary: "Density clusters. Two objects are neighbours if they are within r with probability at least p, and one is core " +
			"if it has `min_points` neighbours, counting itself. Clusters count from 1; noise has NULL.",
		Columns: []string{"id", "cluster", "core"},
		Example: Example{"SELECT * FROM dist_dbscan('tags', 3, 0.7, 3)", "a | 1 | 0\nb | 1 | 1\nc | 1 | 0\nd | NULL | 0"},
		params:  []param{sourceParam("source"), radiusParam, thresholdParam, countParam("min_points")},
		table:   onSource(dbscan),
	},
	{
		Name: "dist_kmeans",
		Summary: "At most k clusters, counted from 1. `mean` is the object's mean squared distance to its cluster's centre, " +
			"and the sum of those is what the clustering lowers. The same seed gives the same clusters.",
		Columns: []string{"id", "cluster", "mean"},
		Example: Example{"SELECT id, cluster, round(mean, 2) FROM dist_kmeans('tags', 2)", "a | 1 | 5.11\nb | 1 | 2.11\nc | 1 | 1.44\nd | 2 | 0"},
		params:  []param{sourceParam("source"), countParam("k"), optional(seedParam)},
		table:   onSource(kmeans),
	},
}

func outliers(c *call, s *source) (resultRows, error) {
	all := mining.Outliers(c.context(), s.index, c.args[1].number, c.args[2].count(), c.readsProb())
	return streamed(all, func(o *mining.Outlier, column int, out glue.Result) {
		switch column {
		case 0:
			s.ids[o.Row].result(out)
		case 1:
			out.Float(o.Neighbors)
		default:
			out.Float(o.Prob)
		}
	}), nil
}

func dbscan(c *call, s *source) (resultRows, error) {
	criterion, err := distance.NewCriterion(c.args[1].number, c.args[2].number, distance.Auto)
	if err != nil {
		return nil, err
	}
	members, err := mining.DBSCAN(c.context(), s.index, criterion, c.args[3].count())
	return listed(members, func(m *mining.Member, column int, out glue.Result) {
		switch {
		case column == 0:
			s.ids[m.Row].result(out)
		case column == 1 && m.Cluster > 0:
			out.Int(int64(m.Cluster))
		case column == 2 && m.Core:
			out.Int(1)
		case column == 2:
			out.Int(0)
		}
	}), err
}

func kmeans(c *call, s *source) (resultRows, error) {
	assignments, err := mining.KMeans(c.context(), s.index.Objects(), c.args[1].count(), math.Float64bits(c.numberOr(2, 1)))
	return listed(assignments, func(a *mining.Assignment, column int, out glue.Result) {
		switch column {
		case 0:
			s.ids[a.Row].result(out)
		case 1:
			out.Int(int64(a.Cluster))
		default:
			out.Float(a.Mean)
		}
	}), err
}
