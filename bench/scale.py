"""Shows how time and memory grow with the input and the output."""
from pathlib import Path

import duckdb
import numpy as np

import fleet
from harness import Bench, report

PAIRS = "SELECT count(*) FROM dist_pairs('t', 10, 0.5)"
COLUMNS = ("--table", "t", "--id", "id", "--coords", "x,y")


def spread_out(bench: Bench, objects: int, samples: int) -> Path:
    """Parquet of objects at the fleet's density, made without holding them in memory."""
    path, side = bench.folder / "spread.parquet", np.sqrt(objects * np.pi * fleet.RADIUS**2 / 20)
    duckdb.connect().execute(f"""COPY (SELECT i // {samples} AS id,
        round({side} * (hash(2 * id) / 2 ^ 64) + 4 * (random() - random()), 2) AS x,
        round({side} * (hash(2 * id + 1) / 2 ^ 64) + 4 * (random() - random()), 2) AS y
        FROM range({objects * samples}) AS _(i)) TO '{path}'""")
    return path


def show(what: str, measured: tuple[float, float]) -> tuple[float, float]:
    report(what + ", seconds", measured[0], detail=f"{measured[1]:.0f} MB")
    return measured


def scale(bench: Bench) -> None:
    csv = bench.csv("deep", fleet.clouds(1000, 20_000, seed=7))
    copies = [csv.with_name(f"deep-{i}.csv") for i in range(10)]
    for copy in copies:
        copy.hardlink_to(csv)
    few = show("load 1,000 objects, 20 million rows", bench.measure("load", bench.fresh("few"), csv, *COLUMNS))
    many = show("load 1,000 objects, 200 million rows", bench.measure("load", bench.fresh("many"), *copies, *COLUMNS))
    report("ten times the rows, times the memory", many[1] / few[1], high=1.5)

    joins = []
    for objects in (500_000, 5_000_000):
        db = bench.fresh("spread")
        show(f"load {objects:,} objects of 40 rows", bench.measure("load", db, spread_out(bench, objects, 40), *COLUMNS))
        joins.append(show(f"join {objects:,} objects", bench.measure(db, PAIRS)))
    report("ten times the objects, times the join's time", joins[1][0] / joins[0][0], high=13)

    clump = bench.load(bench.csv("clump", np.random.default_rng(8).uniform(0, 1, (14_143, 3, 2))))
    show("join with 100 million result rows", bench.measure(clump, PAIRS))
