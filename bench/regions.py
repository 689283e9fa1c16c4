"""Probabilities in polygons, beside polyCub and PostGIS. It needs Debian's r-cran-polycub."""
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from harness import Bench, best, race, report, run


def wkt(x: np.ndarray, y: np.ndarray) -> str:
    corners = [f"{a:.7f} {b:.7f}" for a, b in zip(x, y, strict=True)]
    return f"POLYGON (({', '.join([*corners, corners[0]])}))"


def star(rng: np.random.Generator, corners: int) -> tuple[np.ndarray, np.ndarray]:
    angles, radii = np.arange(corners) * 2 * np.pi / corners, rng.uniform(0.7, 1, corners)
    return radii * np.cos(angles), radii * np.sin(angles)


def coast(rng: np.random.Generator, corners: int) -> tuple[np.ndarray, np.ndarray]:
    """An island of radius about 1, whose shore is rough at every scale."""
    waves = np.arange(1, corners // 2 + 1)
    spectrum = np.exp(2j * np.pi * rng.random(len(waves))) / waves**1.3
    radii = 1 + 0.06 * corners * np.fft.irfft(np.concatenate([[0], spectrum]), corners)
    angles = np.arange(corners) * 2 * np.pi / corners
    return radii * np.cos(angles), radii * np.sin(angles)


def load(bench: Bench, name: str, columns: dict[str, np.ndarray], *flags: str) -> Path:
    csv, db = bench.folder / f"{name}.csv", bench.fresh(name)
    pd.DataFrame(columns).round(7).to_csv(csv, index_label="id")
    bench.nearish("load", db, csv, "--table", "t", "--id", "id", "--sd", "sd", "--coords", *flags)
    return db


def add_zones(bench: Bench, db: Path, shapes: list[str]) -> Path:
    csv = bench.folder / "zones.csv"
    pd.DataFrame({"shape": shapes}).to_csv(csv, index_label="n")
    bench.nearish("import", db, csv, "--table", "zones", "--separator", "comma", "--header")
    return csv


def each_object(bench: Bench, name: str, x: np.ndarray, y: np.ndarray, sd: np.ndarray, shape: str) -> float:
    """Seconds for one probability in SQL, without those of preparing the polygon."""
    db = load(bench, name, {"x": x, "y": y, "sd": sd}, "x,y")
    add_zones(bench, db, [shape])
    sql = "SELECT sum(dist_prob_inside(obj, shape)) FROM zones CROSS JOIN t"
    every, one = best(lambda: bench.nearish(db, sql), lambda: bench.nearish(db, sql + " WHERE id = 0"))
    return (every - one) / len(x)


@contextmanager
def postgres() -> Iterator[Callable[[str], str]]:
    """Starts a server that has only a socket in a folder of its own, and gives what runs SQL there."""
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(*command: str) -> str:
            return run(*command, user=user, folder=Path(folder))

        call("initdb", "-D", "data")
        call("pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -c shared_buffers=1GB", "start")
        try:
            yield lambda sql: call("psql", "-h", folder, "-d", "postgres", "-At", "-c", sql)
        finally:
            call("pg_ctl", "-D", "data", "-m", "immediate", "stop")


def single_polygons(bench: Bench) -> None:
    rng, n = np.random.default_rng(3), 200_000
    turn, radius, sd = rng.uniform(0, 2 * np.pi, n), rng.uniform(60, 110, n), rng.uniform(5, 30, n)
    x, y = star(rng, 20)
    small = each_object(bench, "small", radius * np.cos(turn), radius * np.sin(turn), sd, wkt(100 * x, 100 * y))
    race("a Gaussian in a 20-sided polygon vs polyCub", float(run("/usr/bin/Rscript", "bench/polycub.R")), small, 50)
    x, y = coast(rng, 100_000)
    shore = rng.integers(0, len(x), n)  # the edges are about 10 m long
    on_shore = each_object(bench, "coast", 1e5 * x[shore] + sd * np.cos(turn), 1e5 * y[shore] + sd * np.sin(turn), sd,
                           wkt(1e5 * x, 1e5 * y))
    report("one on a coast of 100,000 vertices, times the time", on_shore / small, high=10)


def many_polygons(bench: Bench) -> None:
    rng, n = np.random.default_rng(4), 1_000_000
    fixes = {"lat": rng.uniform(52, 52.9, n), "lon": rng.uniform(5, 6.46, n), "sd": rng.uniform(2, 20, n)}
    db = load(bench, "fixes", fixes, "lat,lon", "--latlon")
    stars = (star(rng, 20) for _ in range(1000))
    zones = add_zones(bench, db, [wkt(rng.uniform(5, 6.46) + 0.029 * x, rng.uniform(52, 52.9) + 0.018 * y) for x, y in stars])
    indexed = shutil.copy(db, bench.folder / "indexed.db")
    bench.nearish(indexed, "SELECT dist_create_index('t')")
    bench.folder.chmod(0o755)  # for the server
    with postgres() as psql:
        psql(f"""CREATE EXTENSION postgis;
            CREATE TABLE raw (id int, lat float8, lon float8, sd float8); CREATE TABLE zones (n int, shape geometry);
            COPY raw FROM '{bench.folder / "fixes.csv"}' CSV HEADER; COPY zones FROM '{zones}' CSV HEADER;
            CREATE TABLE t AS SELECT id, ST_Point(lon, lat) AS center FROM raw;
            CREATE INDEX ON zones USING gist (shape); ANALYZE""")
        theirs = "SELECT count(*) FROM zones JOIN t ON ST_Intersects(shape, center)"
        ours = "SELECT count(*) FROM zones, dist_inside('t', shape, 0.5)"
        index = "CREATE INDEX centers ON t USING gist (center)"
        psql(index)
        again, afresh, once, six_times, stored = best(
            lambda: psql(theirs), lambda: psql(f"DROP INDEX centers; {index}; {theirs}"),
            lambda: bench.nearish(db, ours), lambda: bench.nearish(db, *[ours] * 6), lambda: bench.nearish(indexed, ours))
        race("a million fixes, 1,000 polygons, indexed, vs PostGIS", again, (six_times - once) / 5, 2)
        race("the same, each building its index", afresh, once, 2)
        race("a new process with no index vs indexed PostGIS", again, once, 2)
        race("a new process with a stored index vs the same", again, stored, 2)
        report("pairs, times those of the centres", bench.query(db, ours)[0, 0] / int(psql(theirs)), low=0.99, high=1.01)


def regions(bench: Bench) -> None:
    single_polygons(bench)
    many_polygons(bench)
