"""Checks the route through Spark and DuckDB against a direct load and brute force."""
import json
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
from pyspark.sql import SparkSession
from scipy.spatial.distance import cdist

import fleet
from harness import Bench, best, report

OBJECTS, CHECKED = 10_000, 1500


def on_duckdb(bench: Bench, csv: Path, flags: list[str]) -> None:
    duckdb.connect().execute(bench.nearish("warehouse", "--engine", "duckdb", "--from", f"'{csv}'", *flags))


def on_spark(bench: Bench, csv: Path, flags: list[str]) -> None:
    spark = (SparkSession.Builder().master("local[2]")
             .config("spark.driver.bindAddress", "127.0.0.1").config("spark.driver.host", "127.0.0.1")
             .config("spark.ui.enabled", "false").config("spark.ui.showConsoleProgress", "false")
             .config("spark.driver.memory", "2g").config("spark.sql.warehouse.dir", str(bench.folder / "spark"))
             .config("spark.sql.shuffle.partitions", "4").config("spark.sql.adaptive.enabled", "false").getOrCreate())
    spark.read.csv(str(csv), header=True, inferSchema=True).repartition(4).createOrReplaceTempView("samples")
    spark.sql(bench.nearish("warehouse", "--engine", "spark", *flags))


def compare(bench: Bench, what: str, points: np.ndarray, direct: Path, pooled: Path) -> None:
    rows = bench.query(pooled, f"""ATTACH '{direct}' AS direct;
        SELECT a, b, dist_mean(x.obj, y.obj) / dist_mean(u.obj, v.obj), dist_var(x.obj, y.obj) / dist_var(u.obj, v.obj),
            dist_radius(u.obj, v.obj, 0.05 + 0.1 * (a % 10)) AS r,
            dist_prob_within(x.obj, y.obj, dist_radius(u.obj, v.obj, 0.05 + 0.1 * (a % 10)))
        FROM (SELECT a, b FROM dist_pairs('t', 10, 0.5) ORDER BY (a * 7919 + b) % 1009 LIMIT {CHECKED})
        JOIN t AS x ON x.id = a JOIN t AS y ON y.id = b JOIN direct.t AS u ON u.id = a JOIN direct.t AS v ON v.id = b""")
    truth = [(cdist(points[int(a)], points[int(b)]) <= r).mean() for a, b, r in rows[:, [0, 1, 4]]]
    report(f"{what}: worst relative error of mean and variance", np.abs(rows[:, 2:4] - 1).max(), high=1e-6)
    report(f"{what}: mean error of probabilities", np.abs(rows[:, 5] - truth).mean(), high=0.005)
    probes = bench.query(pooled, f"""SELECT id, r, dist_prob_within(obj, dist_center(obj), r), dist_center(obj)
        FROM (SELECT id, obj, dist_spread(obj) * (0.2 + 0.15 * (id % 10)) AS r FROM t LIMIT {CHECKED})""")
    misses = [abs(p - (cdist(points[i], [json.loads(center)]) <= r).mean()) for i, r, p, center in probes]
    report(f"{what}: mean error against a point", float(np.mean(misses)), high=0.003)


def warehouse(bench: Bench) -> None:
    flat = fleet.clouds(OBJECTS, 200, seed=5)
    heights = np.round(np.random.default_rng(6).standard_t(4, (OBJECTS, 200, 1)), 3)
    for coords, points in (("x,y", flat), ("x,y,z", np.concatenate([flat, heights], axis=2) + 1e7)):
        csv = bench.csv(coords, points)
        direct = bench.load(csv, "--coords", coords)
        for name, engine in (("DuckDB", on_duckdb), ("Spark", on_spark)):
            what, cells = f"{name} {coords}", bench.folder / f"{name}-{points.shape[2]}"
            [seconds] = best(partial(engine, bench, csv, ["--coords", coords, "--out", str(cells)]), rounds=1)
            report(f"{what}: seconds", seconds, detail=f"{len(list(cells.glob('*.parquet')))} part files")
            compare(bench, what, points, direct, bench.load(cells, "--moments"))
