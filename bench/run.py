"""Runs nearish beside its peers. Arguments name the sections to run; the default is all."""
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import stats

import compiled
import fleet
import peers
from extension import extension, spark
from fleet import RADIUS, THRESHOLD
from harness import Bench, best, go_benchmark, race, report, run
from regions import regions
from released import kernels, released
from scale import scale
from stars import stars
from stored import live, stored
from warehouse import warehouse

FORMS = 10_000  # as in BenchmarkGaussian


def pairs_sql(columns: str, method: str = "auto") -> str:
    return f"SELECT {columns} FROM dist_pairs('t', {RADIUS}, {THRESHOLD}, '{method}')"


def wrong_share(found: np.ndarray, truth: np.ndarray) -> float:
    """Missed and false pairs, as a percentage of the true ones."""
    return 100 * len({frozenset(pair) for pair in found} ^ {frozenset(pair) for pair in truth}) / len(truth)


def join(bench: Bench) -> None:
    points = fleet.clouds(100_000, 200, seed=1)
    summary, db = peers.moments(points), bench.load(bench.csv("large", points))
    scipy, numba, auto, with_prob, dagms = best(
        lambda: peers.scipy_gamma_join(summary, RADIUS, THRESHOLD),
        lambda: compiled.numba_gamma_join(summary, RADIUS, THRESHOLD),
        lambda: bench.nearish(db, pairs_sql("count(*)")),
        lambda: bench.nearish(db, pairs_sql("sum(prob)")),
        lambda: bench.nearish(db, pairs_sql("count(*)", "dagms")), rounds=5)
    race("join 100,000, default vs SciPy gamma", scipy, auto, 5)
    race("join 100,000, default with prob vs SciPy gamma", scipy, with_prob, 4)
    race("join 100,000, dagms vs SciPy gamma", scipy, dagms, 4)
    os.environ["NEARISH_OBJECTS"] = str(db)
    race("join 100,000, dagms from Go vs Numba", numba, go_benchmark("JoinInMemory", rounds=3)["dagms"], 2)
    report("join 100,000, MB", bench.measure(db, pairs_sql("count(*)"))[1], high=400)


def exact(bench: Bench) -> None:
    points = fleet.clouds(10_000, 200, seed=2)
    summary, csv = peers.moments(points), bench.csv("small", points)
    kept = bench.load(csv, "--coords", "x,y", "--keep-samples")
    truth: list[np.ndarray] = []
    scipy, ours = best(
        lambda: truth.append(peers.scipy_exact_join(points, summary, RADIUS, THRESHOLD)),
        lambda: bench.nearish(kept, pairs_sql("count(*)")), rounds=2)
    race("exact join 10,000 vs SciPy", scipy, ours, 20)
    report("% of pairs wrong, kept samples", wrong_share(bench.query(kept, pairs_sql("a, b")), truth[0]), high=0)
    report("% of pairs wrong, default", wrong_share(bench.query(bench.load(csv), pairs_sql("a, b")), truth[0]), high=0.2)
    report("% of pairs wrong, SciPy gamma", wrong_share(peers.scipy_gamma_join(summary, RADIUS, THRESHOLD), truth[0]))


def load(bench: Bench) -> None:
    csv = bench.csv("large", fleet.clouds(100_000, 200, seed=1))
    duckdb, polars, ours = best(
        lambda: peers.duckdb_summarise(str(csv)), lambda: peers.polars_summarise(str(csv)), lambda: bench.load(csv))
    race("load 20 million rows vs DuckDB", duckdb, ours)
    race("load 20 million rows vs Polars", polars, ours)
    race("load 20 million rows vs the faster", min(duckdb, polars), ours, 1)
    _, megabytes = bench.measure("load", bench.fresh("m"), csv, "--table", "t", "--id", "id", "--coords", "x,y")
    report("load 20 million rows, MB", megabytes, high=1000)
    load_error_bars(bench, 1_000_000)


def load_error_bars(bench: Bench, rows: int) -> None:
    """A row for each object, with its error, and the ids shuffled."""
    rng, csv = np.random.default_rng(5), bench.folder / "places.csv"
    table = np.column_stack([rng.permutation(rows), rng.uniform((48, 2, 3), (54, 12, 30), (rows, 3))])
    np.savetxt(csv, table, fmt="%d,%.6f,%.6f,%.1f", header="id,lat,lon,accuracy", comments="")
    by_sd = ("--coords", "lat,lon", "--latlon", "--sd", "accuracy")
    by_object = ("--object", "dist_gaussian(dist_geo(lat, lon), accuracy)")
    imported, *loaded = best(
        lambda: bench.nearish("import", bench.fresh("rows"), csv, "--table", "t"),
        lambda: bench.load(csv, *by_sd), lambda: bench.load(csv, *by_object))
    for name, flags, seconds, high in zip(("--sd", "--object"), (by_sd, by_object), loaded, (4, 7), strict=True):
        what = f"load {rows:,} rows by {name}"
        report(what + ", times import's time", seconds / imported, high=high, detail=f"{seconds:.3g} s against {imported:.3g} s")
        _, megabytes = bench.measure("load", bench.fresh("m"), csv, "--table", "t", "--id", "id", *flags)
        report(what + ", MB", megabytes, high=500)


def shell(bench: Bench) -> None:
    csv = bench.csv("rows", fleet.clouds(5000, 200, seed=3))
    theirs, ours = best(
        lambda: run("sqlite3", bench.fresh("theirs"), "CREATE TABLE t (id INTEGER, x REAL, y REAL)",
                    f".import --csv --skip 1 {csv} t"),
        lambda: bench.nearish("import", bench.fresh("ours"), csv, "--table", "t"))
    race("import a million rows vs sqlite3", theirs, ours, 1)

    def versus(what: str, arguments: list[str], rounds: int, high: float) -> None:
        theirs, ours = best(
            lambda: subprocess.run(["sqlite3", *arguments], stdout=subprocess.DEVNULL, check=True),
            lambda: subprocess.run([bench.binary, *arguments], stdout=subprocess.DEVNULL, check=True), rounds=rounds)
        report(what + ", times sqlite3's time", ours / theirs, high=high, detail=f"{ours:.3g} s against {theirs:.3g} s")

    versus("start", [":memory:", "SELECT 1"], 100, 5)
    versus("a million rows as CSV", ["-csv", str(bench.folder / "ours.db"), "SELECT * FROM t"], 3, 1.5)


def gaussian(_: Bench) -> None:
    ours = go_benchmark("Gaussian", rounds=5)
    for dims in (2, 3):
        seconds = float(run("Rscript", "bench/farebrother.R", str(dims), str(FORMS)))
        race(f"{dims}-D Gaussians in SQL vs farebrother", seconds, ours[f"sql-{dims}d"], 10)
    rng = np.random.default_rng(3)
    variance = (rng.uniform(0.5, 3, (2, FORMS)) ** 2).sum(0)
    offset, limit = (rng.normal(0, 8**0.5, (2, FORMS)) ** 2).sum(0), rng.uniform(1, 8, FORMS) ** 2
    [scipy] = best(lambda: stats.ncx2.cdf(limit / variance, 2, offset / variance), rounds=50)
    race("round Gaussians, distance.Pair vs ncx2", scipy, ours["round"], 2)


def dbscan(bench: Bench) -> None:
    rng = np.random.default_rng(4)
    centers = 100.0 * np.stack(np.divmod(rng.integers(0, 100, 10_000), 10), axis=1) + rng.uniform(-8, 8, (10_000, 2))
    points = np.round(centers[:, None] + rng.normal(0, 0.3, (10_000, 10, 2)), 3)
    db, lines = bench.load(bench.csv("clumps", points)), bench.folder / "clumps.txt"
    lines.write_text("".join(" ".join(map(str, row.flat)) + f" n{i}\n" for i, row in enumerate(points)))
    sql, printed = "SELECT id, cluster FROM dist_dbscan('t', 5, 0.5, 5)", []
    elki, ours = best(lambda: printed.append(run(
        "java", "-cp", "/usr/share/java/elki.jar:/usr/share/java/trove-3.jar",
        "de.lmu.ifi.dbs.elki.application.KDDCLIApplication", "-dbc.in", lines,
        "-dbc.filter", "typeconversions.UncertainSplitFilter", "-uncertain.dimensionality", "2",
        "-algorithm", "clustering.uncertain.FDBSCAN", "-dbscan.epsilon", "5", "-dbscan.minpts", "5",
        "-fdbscan.samplesize", "10", "-fdbscan.threshold", "0.5", "-evaluator", "NoAutomaticEvaluation")),
        lambda: bench.nearish(db, sql), rounds=2)
    race("dbscan 10,000 vs ELKI FDBSCAN", elki, ours, 20)
    theirs = {frozenset(map(int, re.findall(r" n(\d+)", part))) for part in printed[0].split("# Cluster: ")} - {frozenset()}
    ids, labels = bench.query(db, sql).T
    found = {frozenset(ids[labels == label]) for label in set(labels)}
    report("clusters that differ from ELKI's", len(theirs ^ found), high=0, detail=f"of {len(theirs)}")


def index(_: Bench) -> None:
    seconds = go_benchmark("Index|By", rounds=1) | go_benchmark("Scalar", rounds=5)
    race("repeated range, a million, vs scan", seconds["range-scan"], seconds["range"], 1000)
    race("repeated 10 nearest, a million, vs scan", seconds["knn-scan"], seconds["knn"], 1000)
    race("first range, a million, vs scan", seconds["range-scan"], seconds["range-first"])
    report("join by 365 days, times the joins apart", seconds["together"] / seconds["apart"], high=2)
    for call in ("mean", "within"):
        report(f"plain join on {call}, times a built-in", seconds[call] / seconds["built-in"], high=2)


def window(_: Bench) -> None:
    seconds = go_benchmark("Window", rounds=1)
    race("windowed join, 200 tracks, vs plain SQL", seconds["plain"], seconds["short"], 20)
    report("ten times the duration, times the time", seconds["long"] / seconds["short"], high=12)


SECTIONS: list[Callable[[Bench], None]] = [
    join, exact, kernels, released, load, shell, gaussian, dbscan, index, live, stored, regions, window, stars,
    extension, spark, warehouse, scale,
]


def main() -> None:
    by_name = {section.__name__: section for section in SECTIONS}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"no section {unknown.pop()}; there are: {', '.join(by_name)}")
    for name in sys.argv[1:] or by_name:
        with tempfile.TemporaryDirectory() as folder:
            by_name[name](Bench(Path(folder)))


if __name__ == "__main__":
    main()
