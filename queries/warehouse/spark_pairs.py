"""dist_pairs on Spark: the pairs of objects that are within a radius with at least some probability.

By Cantelli's inequality two objects of spreads s ≤ t can qualify only if their centres are within
radius + t·√(2(1 − p)/p). That is the reach of the wider one. Each object has a home tile, and is a guest in every other
tile within its reach. A pair is reported at the home of the narrower one, and so once, however wide the other is.
"""
import argparse
import itertools
import json
import math
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import SparkFiles
from pyspark.sql import DataFrame, SparkSession, functions, types

Batches = Iterable[pa.RecordBatch]
ROWS_AT_ONCE, LEAST_GUESTS = 100_000, 10_000
AXES = ["x", "y", "z", "tick"]  # by which space is cut; a tick is a time as a number
SECONDS = {"ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "": 1}


@dataclass(frozen=True)
class Job:
    extension: str  # its name among Spark's files
    aggregate: str  # the SQL that makes an object of a group of rows
    radius: float
    prob: float
    window: float | None  # in ticks

    def connect(self) -> closing[sqlite3.Connection]:
        db = sqlite3.connect("", isolation_level=None)  # which spills to disk
        db.enable_load_extension(True)
        db.load_extension(SparkFiles.get(self.extension))
        db.executescript("PRAGMA page_size = 16384; PRAGMA cache_size = -65536; PRAGMA journal_mode = off")
        return closing(db)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def insert(db: sqlite3.Connection, table: str, columns: list[pa.Array]) -> None:
    db.execute("BEGIN")
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})",
                   zip(*(column.to_pylist() for column in columns), strict=True))
    db.execute("COMMIT")


def build(job: Job, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Makes objects of rows whose first columns are _id and _tick, and in which those of one id come together."""
    with job.connect() as db:
        schema = None
        for batch in filter(len, batches):
            schema, last = batch.schema, batch["_id"][-1].as_py()
            db.execute(f"CREATE TABLE IF NOT EXISTS rows ({', '.join(map(quote, schema.names))})")
            insert(db, "rows", batch.columns)
            if job.window is not None:
                yield from finish(job, db, schema)
            elif db.execute("SELECT _id FROM rows LIMIT 1").fetchone() != (last,):
                yield from finish(job, db, schema, unfinished=last)
        if schema:
            yield from finish(job, db, schema)


def finish(job: Job, db: sqlite3.Connection, schema: pa.Schema, unfinished: object = None) -> Iterator[pa.RecordBatch]:
    """Takes out the rows of all ids but one. With a window, each row is an object."""
    objects = db.execute(f"""WITH made AS MATERIALIZED (SELECT _id, _tick, {job.aggregate} AS obj
            FROM rows WHERE _id IS NOT ? GROUP BY {"_id" if job.window is None else "_rowid_"})
        SELECT *, dist_spread(obj), dist_center(obj) FROM made WHERE obj NOTNULL""", [unfinished]).fetchall()
    db.execute("DELETE FROM rows WHERE _id IS NOT ?", [unfinished])
    if objects:
        ids, ticks, blobs, spreads, centers = zip(*objects, strict=True)
        space = json.loads(db.execute("SELECT dist_json(?)", blobs[:1]).fetchone()[0])
        placed = place(job, space, [json.loads(center) for center in centers], np.array(spreads))
        columns = [pa.array(ids, schema[0].type), pa.array(ticks, schema[1].type), *map(pa.array, [blobs, *placed])]
        yield pa.record_batch(columns, names=["id", "tick", "obj", "spread", "reach", "x", "y", "z"])


def place(job: Job, space: dict, centers: list[list[float]], spread: np.ndarray) -> list[np.ndarray]:
    """Returns the spread, the reach and three coordinates, along each of which a partner is within that reach."""
    x, y, z = np.array([(center + [0, 0])[:3] for center in centers], dtype=float).T
    reach = job.radius + spread * math.sqrt(2 * (1 - job.prob + 1e-8) / job.prob)
    if not space.get("geographic") and not space.get("celestial"):
        x, y, z = (axis * scale for axis, scale in zip((x, y, z), [*space.get("scales", []), 1, 1, 1], strict=False))
        return [spread, reach, x, y, z]
    # A place stands for its vertical. Two of those differ by at most the distance over the least radius of curvature.
    lat, lon, radius = (x, y, 6_335_439 + np.minimum(z, 0)) if space.get("geographic") else (y, x, 206_264 + z)
    lat, lon = np.radians(lat), np.radians(lon)
    reach /= np.maximum(radius - reach - spread, reach / 2 + 1e-300)
    return [spread, reach, np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]


@dataclass(frozen=True)
class Cut:
    axis: int
    at: float
    below: "Cut | range"
    above: "Cut | range"


def cut(sample: np.ndarray, margins: np.ndarray, tiles: range) -> Cut | range:
    """Shares some tiles out among the parts of a sample of the objects, so that dense places get small ones."""
    if len(tiles) == 1 or len(sample) < 2:
        return tiles
    axis = int(np.argmax(np.ptp(np.quantile(sample, [0.1, 0.9], axis=0), axis=0) / margins))
    at = float(np.quantile(sample[:, axis], len(tiles) // 2 / len(tiles)))
    below = sample[:, axis] < at
    if below.all() or not below.any():  # they are all at one place, and share its tiles by lot
        return tiles
    share = min(max(round(below.mean() * len(tiles)), 1), len(tiles) - 1)
    return Cut(axis, at, cut(sample[below], margins, tiles[:share]), cut(sample[~below], margins, tiles[share:]))


def touched(node: Cut | range, low: np.ndarray, high: np.ndarray, rows: np.ndarray) -> Iterator[tuple[range, np.ndarray]]:
    """Yields the tiles that some boxes touch, with the rows of those boxes."""
    if isinstance(node, range):
        yield node, rows
    elif len(rows):
        yield from touched(node.below, low, high, rows[low[rows, node.axis] < node.at])
        yield from touched(node.above, low, high, rows[high[rows, node.axis] >= node.at])


def scatter(job: Job, root: Cut | range, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Copies each object to its tiles."""
    for batch in batches:
        rows, home, lot = np.arange(len(batch)), np.empty(len(batch), np.int64), batch["lot"].to_numpy()
        center = np.column_stack([batch[axis].to_numpy().astype(float) for axis in AXES])
        for tiles, own in touched(root, center, center, rows):
            home[own] = tiles.start + lot[own] % len(tiles)
        margin = np.column_stack([batch["reach"].to_numpy()] * 3 + [np.full(len(batch), job.window or 0)])
        margin += 1e-8 * margin + 1e-14 * np.abs(center)  # for rounding
        objects = batch.select(["id", "tick", "obj", "spread"]).append_column("home", pa.array(home))
        for tiles, near in touched(root, center - margin, center + margin, rows):
            for tile in tiles:
                yield objects.take(near).append_column("tile", pa.array(np.full(len(near), tile)))


def runs(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Cuts sorted batches so that each is all of one tile, and all at home or all guests."""
    for batch in filter(len, batches):
        tile = batch["tile"].to_numpy()
        starts = np.flatnonzero(np.diff(2 * tile + (batch["home"].to_numpy() != tile), prepend=-1))
        yield from (batch[start:end] for start, end in itertools.pairwise([*starts, len(batch)]))


def join(job: Job, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Joins each tile's own objects with each other, and then with its guests, no more than as many at a time."""
    for tile, parts in itertools.groupby(runs(batches), lambda batch: batch["tile"][0].as_py()):
        with job.connect() as db:
            own, guests = Side(db, "own"), Side(db, "guests")
            for part in parts:
                (own if part["home"][0].as_py() == tile else guests).add(part)
                if guests.count >= max(own.count, LEAST_GUESTS):
                    yield from pairs(job, "dist_join('own', 'guests'", own, guests)
                    guests = Side(db, "guests")
            yield from pairs(job, "dist_join('own', 'guests'", own, guests)
            yield from pairs(job, "dist_pairs('own'", own, own)


class Side:
    """A table of objects whose ids are their rows. What else is known of them stays outside SQLite."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        db.executescript(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} (id INTEGER PRIMARY KEY, tick, obj)")
        self.db, self.name, self.count = db, name, 0
        self.facts: list[pa.RecordBatch] = []

    def add(self, batch: pa.RecordBatch) -> None:
        insert(self.db, self.name, [pa.array(self.count + np.arange(len(batch))), batch["tick"], batch["obj"]])
        self.facts.append(batch.drop_columns("obj").take(np.arange(len(batch))))  # a copy, which lets the objects go
        self.count += len(batch)


def pairs(job: Job, call: str, own: Side, others: Side) -> Iterator[pa.RecordBatch]:
    if not own.count or not others.count:
        return
    by_time = [] if job.window is None else ["auto", "tick", job.window]
    rows = own.db.execute(f"SELECT * FROM {call}, ?, ?{', ?' * len(by_time)})", [job.radius, job.prob, *by_time])
    left, right = pa.concat_batches(own.facts), pa.concat_batches(others.facts)
    while found := rows.fetchmany(ROWS_AT_ONCE):
        rows_a, rows_b, prob = map(pa.array, zip(*found, strict=True))
        a, b = left.take(rows_a), right.take(rows_b)
        wanted = pc.not_equal(a["id"], b["id"])
        if others is not own:
            tie = pc.and_(pc.equal(a["spread"], b["spread"]), pc.less(a["home"], b["home"]))
            wanted = pc.and_(wanted, pc.or_(pc.less(a["spread"], b["spread"]), tie))
        in_order = pc.less(a["id"], b["id"])
        columns = [pc.if_else(in_order, x[name], y[name]) for name in ("id", "tick") for x, y in ((a, b), (b, a))]
        yield pa.record_batch([*columns, prob], names=["a", "b", "time_a", "time_b", "prob"]).filter(wanted)


def read(spark: SparkSession, options: argparse.Namespace) -> tuple[DataFrame, bool]:
    """Returns the rows as build wants them, and whether their ticks are the microseconds of a date."""
    rows = spark.read.parquet(options.rows)
    key = rows[options.id]
    if not isinstance(rows.schema[options.id].dataType, types.IntegralType):
        key = key.cast("string")
    tick, dated = functions.lit(0), False
    if options.time:
        tick, kind = rows[options.time], rows.schema[options.time].dataType
        dated = not isinstance(kind, types.NumericType)
        if dated:
            tick = functions.unix_micros(tick.cast("timestamp"))
        elif not isinstance(kind, types.IntegralType):
            tick = functions.nanvl(tick.cast("double"), functions.lit(None))
    used = [field for field in rows.schema if field.name.lower() in options.object.lower()]
    # SQLite has no decimals.
    values = [rows["`" + field.name.replace("`", "``") + "`"].cast(
        "double" if isinstance(field.dataType, types.DecimalType) else field.dataType).alias(field.name) for field in used]
    rows = rows.select(key.alias("_id"), tick.alias("_tick"), *values).dropna(subset=["_id", "_tick"])
    return (rows if options.time else rows.repartition("_id").sortWithinPartitions("_id")), dated


def ticks_in(window: str, dated: bool) -> float:
    number, unit = re.findall(r"^(.*?)(ms|[smhdw]|)$", window)[0]
    if unit and not dated:
        raise SystemExit(f"--window is {window}, but the times are numbers; give it in their unit")
    ticks = float(number) * (SECONDS[unit] * 1e6 if dated else 1)
    return round(ticks) if dated or ticks.is_integer() else ticks


def run(spark: SparkSession, options: argparse.Namespace) -> None:
    spark.sparkContext.addFile(options.extension)
    rows, dated = read(spark, options)
    aggregate = f"{'dist_samples' if options.keep_samples else 'dist_cloud'}({options.object})"
    job = Job(Path(options.extension).name, options.object if options.time else aggregate, options.radius, options.prob,
              ticks_in(options.window, dated) if options.time else None)
    key, tick = (field.dataType.simpleString() for field in rows.schema.fields[:2])

    # They are written out, because a summary depends on the order of its rows, and every tile must see the same one.
    rows.mapInArrow(partial(build, job), f"id {key}, tick {tick}, obj binary, spread double, reach double, "
                    "x double, y double, z double").write.parquet(f"{options.out}/objects")
    objects = spark.read.parquet(f"{options.out}/objects")

    count = objects.count()
    tiles = range(max(math.ceil(count / options.tile), spark.sparkContext.defaultParallelism))
    drawn = objects.sample(min(1.0, 200 * len(tiles) / max(count, 1)), seed=1).select("reach", *AXES).collect()
    sample = np.array(drawn, dtype=float) if drawn else np.zeros((1, 5))
    margins = np.array([np.median(sample[:, 0])] * 3 + [job.window or 0]) + 1e-100
    root = cut(sample[:, 1:], margins, tiles)

    found = (objects.withColumn("lot", functions.pmod(functions.xxhash64("id", "tick"), functions.lit(1 << 30)))
             .mapInArrow(partial(scatter, job, root), f"id {key}, tick {tick}, obj binary, spread double, home long, tile long")
             .repartition(len(tiles), "tile").sortWithinPartitions("tile", functions.expr("home != tile"))
             .mapInArrow(partial(join, job), f"a {key}, b {key}, time_a {tick}, time_b {tick}, prob double"))
    if dated:
        found = found.withColumns({name: functions.timestamp_micros(name) for name in ("time_a", "time_b")})
    (found if options.time else found.drop("time_a", "time_b")).write.parquet(f"{options.out}/pairs")
    print(f"{count} objects in {len(tiles)} tiles")


def parse(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", help="a Parquet file or folder")
    parser.add_argument("out", help="a folder, which gets the Parquet folders objects and pairs")
    parser.add_argument("--extension", required=True, help="the path of nearish.so")
    parser.add_argument("--id", required=True, help="the column by which rows pool into objects, or that names a track")
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("--coords", help="the columns of a sample, with commas between")
    given.add_argument("--object", help="SQL for a row's object, such as 'dist_gaussian(dist_geo(lat, lon), error)'")
    parser.add_argument("--latlon", action="store_true", help="--coords are latitude, longitude and perhaps height")
    parser.add_argument("--keep-samples", action="store_true", help="keep every sample, for exact answers")
    parser.add_argument("--radius", type=float, required=True)
    parser.add_argument("--prob", type=float, required=True)
    parser.add_argument("--time", help="a column of times; each row is then a fix of its own")
    parser.add_argument("--window", help="how far two times may differ: a number, or for dates a duration such as 90s")
    parser.add_argument("--tile", type=int, default=100_000, help="about how many objects a task holds (default 100000)")
    options = parser.parse_args(arguments)
    if not (options.radius >= 0 and 0 < options.prob <= 1 and options.tile > 0):
        parser.error("want a --radius of 0 or more, a --prob above 0 and at most 1, and a --tile of 1 or more")
    if bool(options.time) != bool(options.window):
        parser.error("--time and --window go together")
    if options.coords:
        # A name in brackets is never taken for a string.
        columns = ", ".join(f"[{name}]" for name in options.coords.split(","))
        options.object = f"{'dist_geo' if options.latlon else 'dist_point'}({columns})"
    return options


if __name__ == "__main__":
    chosen = parse()
    run(SparkSession.Builder().appName("nearish").config("spark.sql.session.timeZone", "UTC").getOrCreate(), chosen)
