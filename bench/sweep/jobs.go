package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/mining"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
)

// A job is a query that returns how many units of work it did, and the same work from Go.
type job struct {
	name, sql string
	inGo      func(context.Context, *dataSet) error
	indexed   bool // timed with the index already built, but for the shell
}

const mostRows = 3_000_000

func onObject(name, expression string) job {
	return job{name: name, sql: "SELECT count(" + expression + ") FROM some"}
}

func onPair(name, expression string, method distance.Method, work func(p *distance.Pair, r float64)) job {
	inGo := func(ctx context.Context, data *dataSet) error {
		pair := distance.Pair{Context: ctx}
		for i := 0; i+1 < min(len(data.objects), 4000); i += 2 {
			if err := pair.Set(data.objects[i], data.objects[i+1], method); err != nil {
				return err
			}
			work(&pair, data.radius)
		}
		return nil
	}
	return job{name: name, sql: "SELECT count(" + expression + ") FROM pair", inGo: inGo}
}

func within(p *distance.Pair, r float64) { p.Within(r) }

func drain[T any](batches iter.Seq2[[]T, error], most int) error {
	for batch, err := range batches {
		most -= len(batch)
		if err != nil || most <= 0 {
			return err
		}
	}
	return nil
}

func criterion(data *dataSet, p float64, method distance.Method) distance.Criterion {
	c, _ := distance.NewCriterion(data.radius, p, method) // they are in range
	return c
}

// pairs is timed for each result row.
func pairs(name, column string, p float64, method distance.Method) job {
	sql := fmt.Sprintf("SELECT count(%s) FROM (SELECT %[1]s FROM dist_pairs('t', $r, %v, '%v') LIMIT %d)",
		column, p, method, mostRows)
	return job{name: name, sql: sql, indexed: true, inGo: func(ctx context.Context, data *dataSet) error {
		return drain(search.Pairs(ctx, data.index, criterion(data, p, method), column == "prob"), mostRows)
	}}
}

// probes is timed for each query.
func probes(name, call string, work func(ctx context.Context, data *dataSet, q object.Object) error) job {
	return job{name: name, sql: "SELECT count((SELECT count(*) FROM " + call + ")) FROM few", indexed: true,
		inGo: func(ctx context.Context, data *dataSet) (err error) {
			for i := 0; i < 20 && err == nil; i++ {
				err = work(ctx, data, data.objects[i])
			}
			return err
		}}
}

var jobs = []job{
	{name: "point", sql: "SELECT count(dist_point(id, day)) FROM some"},
	{name: "geo ellipse", sql: "SELECT count(dist_ellipse(dist_geo(id % 90, day % 180), 9, 2, id, 0.5)) FROM some"},
	{name: "gaussian, matrix", sql: "SELECT count(dist_gaussian(json_array(id, day), '[[2, 1], [1, 3]]')) FROM some"},
	{name: "cloud, by row", sql: "SELECT dist_count(dist_cloud(x.id, y.day)) FROM some AS x, some AS y"},
	{name: "cloud, by object", sql: "SELECT count(*) + 0 * dist_dims(dist_cloud(obj)) FROM some"},
	onObject("center", "dist_center(obj)"),
	onObject("spread, count, dims", "dist_spread(obj) + dist_count(obj) + dist_dims(obj)"),
	onObject("json, from_json", "dist_from_json(dist_json(obj))"),
	onPair("mean, var", "dist_mean(a, b) + dist_var(a, b)", distance.Auto, func(*distance.Pair, float64) {}),
	onPair("prob_bounds", "dist_prob_bounds(a, b, $r)", distance.Auto,
		func(p *distance.Pair, r float64) { p.Bounds(r) }),
	onPair("prob_within", "dist_prob_within(a, b, $r)", distance.Auto, within),
	onPair("prob_within, dahs", "dist_prob_within(a, b, $r, 'dahs')", distance.DAHS, within),
	onPair("prob_beyond", "dist_prob_beyond(a, b, $r)", distance.Auto,
		func(p *distance.Pair, r float64) { p.Beyond(r) }),
	onPair("pdf", "dist_pdf(a, b, $r * $r)", distance.Auto, func(p *distance.Pair, r float64) { p.PDF(r * r) }),
	onPair("radius", "dist_radius(a, b, 0.9)", distance.Auto, func(p *distance.Pair, _ float64) { p.Radius(0.9) }),
	onPair("expected", "dist_expected(a, b)", distance.Auto, func(p *distance.Pair, _ float64) { p.Expected() }),
	onPair("energy", "dist_energy(a, b)", distance.Auto, func(p *distance.Pair, _ float64) { p.Energy() }),
	{name: "mahalanobis", sql: "SELECT count(dist_mahalanobis(a, b)) FROM pair"},
	{name: "fuse, by object", sql: "SELECT count(*) + 0 * dist_dims(dist_fuse(obj)) FROM some"},
	{name: "prob_inside", sql: "SELECT count(dist_prob_inside(obj, '$region')) FROM some"},
	{name: "match, by object",
		sql: "SELECT (SELECT count(*) FROM t) + 0 * count(*) FROM dist_match('t', 't', 1, 'best')"},
	{name: "curve, by point", sql: "SELECT count(pdf) FROM (SELECT * FROM pair LIMIT 20), dist_curve(a, b, 50)"},
	{name: "plain join, by pair",
		sql: "SELECT count(dist_prob_within(x.obj, y.obj, $r)) FROM few AS x CROSS JOIN some AS y"},
	{name: "index, by object", sql: "SELECT (SELECT count(*) FROM t) FROM dist_knn('t', (SELECT obj FROM t), 1)",
		inGo: func(ctx context.Context, data *dataSet) error {
			_, err := search.NewIndex(ctx, data.objects)
			return err
		}},
	pairs("pairs", "a", 0.5, distance.Auto),
	pairs("pairs, prob", "prob", 0.5, distance.Auto),
	pairs("pairs, p = 0.01", "a", 0.01, distance.Auto),
	pairs("pairs, p = 0.99", "a", 0.99, distance.Auto),
	pairs("pairs, dagms", "a", 0.5, distance.DAGmS),
	{name: "join by day, by object",
		sql: "SELECT (SELECT count(*) FROM t) + 0 * count(*) FROM dist_join('t', 't', $r, 0.5, 'auto', 'day')"},
	probes("range", "dist_range('t', few.obj, $r, 0.5)",
		func(ctx context.Context, data *dataSet, q object.Object) error {
			return drain(search.Range(ctx, data.index, q, criterion(data, 0.5, distance.Auto), false), mostRows)
		}),
	probes("knn, 10", "dist_knn('t', few.obj, 10)", func(ctx context.Context, data *dataSet, q object.Object) error {
		return drain(search.KNN(ctx, data.index, q, 10, 0.5, cmp.Compare), mostRows)
	}),
	probes("nearest", "dist_nearest('t', few.obj)", func(ctx context.Context, data *dataSet, q object.Object) error {
		_, err := mining.Nearest(ctx, data.index, q)
		return err
	}),
	{name: "outliers, by object", indexed: true,
		sql: "SELECT count(prob) FROM (SELECT prob FROM dist_outliers('t', $r, 10) LIMIT 500)",
		inGo: func(ctx context.Context, data *dataSet) error {
			return drain(mining.OutlierProbs(ctx, data.index, data.radius, 10), 500)
		}},
	{name: "dbscan, by object", sql: "SELECT count(*) FROM dist_dbscan('t', $r, 0.5, 10)", indexed: true,
		inGo: func(ctx context.Context, data *dataSet) error {
			_, err := mining.DBSCAN(ctx, data.index, criterion(data, 0.5, distance.Auto), 10)
			return err
		}},
	{name: "kmeans, by object", sql: "SELECT count(*) FROM dist_kmeans('t', 20)", indexed: true,
		inGo: func(ctx context.Context, data *dataSet) error {
			_, err := mining.KMeans(ctx, data.objects, 20, 1)
			return err
		}},
}
