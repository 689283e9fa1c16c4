package functions

import (
	"math"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/mining"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/source"
)

var miningFunctions = []*Function{
	{
		Name: "dist_nearest",
		Summary: "The probability that each object is the nearest to q, highest first. " +
			"They add up to 1, and equal objects get equal shares. Those left out have a chance of about 0.004 " +
			"between them, or more if over about 5,000 different objects overlap. " +
			"It is a seeded simulation, with a standard error of at most 0.004.",
		Columns: []string{"id", "prob"},
		Example: "SELECT id, round(prob, 1) FROM dist_nearest('tags', '[2.9, 0]') WHERE prob > 0.4",
		Result:  "b | 0.5",
		table:   distNearest,
	},
	{
		Name: "dist_outliers",
		Summary: "For each object, the expected number of others within r, " +
			"and the probability that there are fewer than k.",
		Columns: []string{"id", "neighbors", "prob"},
		Example: "SELECT * FROM dist_outliers('tags', 3, 1)",
		Result:  "a | 1.25 | 0.25\nb | 1.75 | 0\nc | 1.5 | 0\nd | 0 | 1",
		table:   distOutliers,
	},
	{
		Name: "dist_dbscan",
		Summary: "Density clusters. Two objects are neighbours if they are within r with probability at least p, " +
			"and one is core if it has `min_points` neighbours, counting itself. " +
			"Clusters count from 1; noise has NULL.",
		Columns: []string{"id", "cluster", "core"},
		Example: "SELECT * FROM dist_dbscan('tags', 3, 0.7, 3)",
		Result:  "a | 1 | 0\nb | 1 | 1\nc | 1 | 0\nd | NULL | 0",
		table:   distDBSCAN,
	},
	{
		Name: "dist_kmeans",
		Summary: "At most k clusters, counted from 1. " +
			"`mean` is the object's mean squared distance to its cluster's centre, " +
			"and the sum of those is what the clustering lowers. The same seed gives the same clusters.",
		Columns: []string{"id", "cluster", "mean"},
		Example: "SELECT id, cluster, round(mean, 2) FROM dist_kmeans('tags', 2)",
		Result:  "a | 1 | 5.11\nb | 1 | 2.11\nc | 1 | 1.44\nd | 2 | 0",
		table:   distKMeans,
	},
}

func distNearest(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	q := param.Object.Required(c.params, "q")
	return onSource(c, table, func(s *source.Source) (rows, error) {
		hits, err := mining.Nearest(c.context(), s.Index, q.Value)
		return listed(hits, hitID(s), hitValue), err
	})
}

func distOutliers(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	r := param.Radius.Required(c.params, "r")
	k := param.Count.Required(c.params, "k")
	return onSource(c, table, func(s *source.Source) (rows, error) {
		outliers := mining.Outliers(c.context(), s.Index, r.Value, k.Value, c.readsProb())
		if !c.reads("neighbors") && c.readsProb() {
			outliers = mining.OutlierProbs(c.context(), s.Index, r.Value, k.Value)
		}
		return streamed(outliers,
			func(o *mining.Outlier, out glue.Result) { s.ID(o.Row).Write(out) },
			func(o *mining.Outlier, out glue.Result) { out.Float(o.Neighbors) },
			func(o *mining.Outlier, out glue.Result) { out.Float(o.Prob) },
		), nil
	})
}

func distDBSCAN(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	r := param.Radius.Required(c.params, "r")
	p := param.Threshold.Required(c.params, "p")
	minPoints := param.Count.Required(c.params, "min_points")
	return onSource(c, table, func(s *source.Source) (rows, error) {
		criterion, err := distance.NewCriterion(r.Value, p.Value, distance.Auto)
		if err != nil {
			return nil, err
		}
		members, err := mining.DBSCAN(c.context(), s.Index, criterion, minPoints.Value)
		id := func(m *mining.Member, out glue.Result) { s.ID(m.Row).Write(out) }
		return listed(members, id, memberCluster, memberIsCore), err
	})
}

// memberCluster leaves noise NULL.
func memberCluster(m *mining.Member, out glue.Result) {
	if m.Cluster > 0 {
		out.Int(int64(m.Cluster))
	}
}

func memberIsCore(m *mining.Member, out glue.Result) {
	if m.Core {
		out.Int(1)
	} else {
		out.Int(0)
	}
}

func distKMeans(c *call) tableBody {
	table := param.Table.Required(c.params, "source")
	k := param.Count.Required(c.params, "k")
	seed := param.Whole.Optional(c.params, "seed", 1)
	return onSource(c, table, func(s *source.Source) (rows, error) {
		assignments, err := mining.KMeans(c.context(), s.Index.Objects(), k.Value, math.Float64bits(seed.Value))
		return listed(assignments,
			func(a *mining.Assignment, out glue.Result) { s.ID(a.Row).Write(out) },
			func(a *mining.Assignment, out glue.Result) { out.Int(int64(a.Cluster)) },
			func(a *mining.Assignment, out glue.Result) { out.Float(a.Mean) },
		), err
	})
}
