"""The loadable extension from Python, beside the shell and the driver; and the join on Spark, beside one process."""
import os
import sqlite3
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np

import fleet
from fleet import RADIUS, THRESHOLD
from harness import ROOT, Bench, best, report, run

JOIN = f"SELECT count(*) FROM dist_pairs('t', {RADIUS}, {THRESHOLD})"


def build_extension(bench: Bench) -> Path:
    path = bench.folder / "nearish.so"
    run("go", "build", "-buildmode=c-shared", "-tags", "extension", "-o", path, "./cmd/extension")
    return path


def ask(library: Path, db: Path, sql: str) -> list[tuple]:
    with closing(sqlite3.connect(db)) as connection:
        connection.enable_load_extension(True)
        connection.load_extension(str(library))
        return connection.execute(sql).fetchall()


def extension(bench: Bench) -> None:
    library, db = build_extension(bench), bench.load(bench.csv("large", fleet.clouds(100_000, 200, seed=1)))
    bench.nearish(db, "CREATE TABLE few AS SELECT * FROM t LIMIT 2000", "CREATE TABLE indexed AS SELECT * FROM t",
                  "SELECT dist_create_index('indexed')",
                  "CREATE TABLE points AS SELECT dist_point(value, 1) AS obj FROM generate_series(1, 2000)")
    each = "SELECT count(*) FROM (SELECT obj FROM t LIMIT 20000) AS q, "
    for what, sql, high in (
        ("join", JOIN, 1.3), ("join, every column", JOIN.replace("count(*)", "sum(a + b + prob)"), 1.3),
        ("dist_mean", "SELECT sum(dist_mean(x.obj, y.obj)) FROM few x, few y", 1.5),
        ("dist_prob_within", "SELECT sum(dist_prob_within(x.obj, y.obj, 10)) FROM few x, few y", 1.5),
        ("dist_mean of points", "SELECT sum(dist_mean(x.obj, y.obj)) FROM points x, points y", 1.5),
        ("dist_dims of points", "SELECT sum(dist_dims(x.obj)) FROM points x, points y", 1.5),
        ("dist_dims", "SELECT sum(dist_dims(x.obj)) FROM few x, few y", 1.5),
        ("dist_point", "SELECT sum(length(dist_point(value, 1))) FROM few, generate_series(1, 1000)", 1.5),
        ("dist_cloud", "SELECT dist_count(dist_cloud(x.id, y.id)) FROM few x, few y", 1.5),
        ("repeated ranges", each + "dist_range('t', q.obj, 10, 0.5)", None),
        ("repeated ranges, stored", each + "dist_range('indexed', q.obj, 10, 0.5)", None),
    ):
        shell, python = best(lambda: bench.nearish(db, sql), lambda: ask(library, db, sql))  # noqa: B023 (called at once)
        detail = f"{python:.3g} s against {shell:.3g} s"
        report(f"{what} from Python, times the shell's", python / shell, high=high, detail=detail)


def peak_of_workers(done: threading.Event, peaks: list[float]) -> None:
    """Notes the megabytes that each of Spark's Python workers has taken at most."""
    while not done.wait(0.5):
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if b"pyspark.daemon" in (process / "cmdline").read_bytes():
                    peaks.append(int((process / "status").read_text().split("VmHWM:")[1].split()[0]) / 1024)
            except (OSError, IndexError):  # it has ended
                pass


def on_spark(bench: Bench, library: Path, what: str, points: np.ndarray, *flags: str) -> None:
    rows, out = bench.folder / "rows.parquet", bench.folder / what.replace(" ", "-")
    duckdb.read_csv(str(bench.csv("rows", points))).write_parquet(str(rows))
    done, peaks = threading.Event(), list[float]()
    threading.Thread(target=peak_of_workers, args=(done, peaks), daemon=True).start()
    began = time.time()
    os.environ["PYSPARK_PYTHON"] = sys.executable
    printed = run("spark-submit", "--master", "local[2]", "--driver-memory", "4g", "--conf", "spark.ui.enabled=false",
                  "--conf", "spark.driver.bindAddress=127.0.0.1", "--conf", "spark.driver.host=127.0.0.1",
                  ROOT / "queries/warehouse/spark_pairs.py", rows, out, "--extension", library, "--id", "id", "--coords", "x,y",
                  "--radius", str(RADIUS), "--prob", str(THRESHOLD), "--tile", "6250", *flags)
    done.set()
    built, joined = ((out / name / "_SUCCESS").stat().st_mtime for name in ("objects", "pairs"))
    report(f"{what}: seconds to build, and to join", built - began, detail=f"{joined - built:.3g}; {printed.splitlines()[-1]}")
    report(f"{what}: MB of a task", max(peaks))
    db = bench.fresh("objects")
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("CREATE TABLE t (id, obj)")
        objects = duckdb.sql(f"SELECT id, obj FROM '{out}/objects/*.parquet'")
        connection.executemany("INSERT INTO t VALUES (?, ?)", objects.fetchall())
    want = sorted(ask(library, db, JOIN.replace("count(*)", "*")))
    got = sorted(duckdb.sql(f"SELECT a, b, prob FROM '{out}/pairs/*.parquet'").fetchall())
    wrong = len(set(want) ^ set(got)) + len(got) - len(set(got))
    report(f"{what}: pairs that differ or repeat", wrong, high=0, detail=f"of {len(want)}")


def spark(bench: Bench) -> None:
    library, points = build_extension(bench), fleet.clouds(100_000, 200, seed=1)
    on_spark(bench, library, "Spark", points)
    few = points[:, :80]
    middle, wide = few.mean(axis=1, keepdims=True), np.where(np.arange(len(few)) % 1000 == 0, 100, 1)[:, None, None]
    on_spark(bench, library, "Spark with wide objects", middle + wide * (few - middle))
    lon = (180 + (few[..., 1] - few[..., 1].mean()) / 71_700 + 180) % 360 - 180
    on_spark(bench, library, "Spark across the date line", np.stack([50 + few[..., 0] / 111_200, lon], axis=2), "--latlon")
    on_spark(bench, library, "Spark on four times as many", fleet.clouds(400_000, 80, seed=2))
