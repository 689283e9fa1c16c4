"""The slower functions beside the first release, and the kernels beside each other."""
import re
import subprocess
from functools import partial
from pathlib import Path

import fleet
from fleet import RADIUS, THRESHOLD
from harness import ROOT, Bench, best, race, report, run

RELEASE = "e355611"

# Each program loads the same samples for itself, and reads its own pairs from a table of neighbours.
SET_UP = f"""CREATE TABLE near AS SELECT x.obj AS a, y.obj AS b
        FROM (SELECT * FROM dist_pairs('t', {RADIUS}, {THRESHOLD}, 'dagms') ORDER BY a, b LIMIT 40000)
        JOIN t AS x ON x.id = a JOIN t AS y ON y.id = b;
    CREATE TABLE boxes AS SELECT id, dist_box(dist_center(obj), json_array(1 + id % 3, 1 + id % 2)) AS obj FROM t"""
OUTLIERS = f"SELECT sum(prob) FROM (SELECT prob FROM dist_outliers('t', {RADIUS}, 10) LIMIT 2000)"
JOBS = [
    ("dist_radius", False, "SELECT sum(dist_radius(a, b, 0.9)) FROM near", 3),
    ("dist_expected", False, "SELECT sum(dist_expected(a, b)) FROM near", 15),
    ("dist_nearest", False, "SELECT count(*) FROM (SELECT obj FROM t LIMIT 100) AS q, dist_nearest('t', q.obj)", 10),
    ("dist_outliers", False, OUTLIERS, 10),
    ("a join of boxes", False, f"SELECT sum(prob) FROM dist_pairs('boxes', {RADIUS}, {THRESHOLD})", 5),
    ("dist_radius on kept samples", True, "SELECT sum(dist_radius(a, b, 0.9)) FROM (SELECT * FROM near LIMIT 2000)", 5),
]


def build_release(bench: Bench) -> Path:
    source = bench.folder / "release"
    source.mkdir(exist_ok=True)
    subprocess.run(f"git archive {RELEASE} | tar -x -C '{source}'", shell=True, cwd=ROOT, check=True)
    run("go", "build", "./cmd/nearish", folder=source)
    return source / "nearish"


def released(bench: Bench) -> None:
    programs, csv = (build_release(bench), bench.binary), bench.csv("small", fleet.clouds(10_000, 200, seed=2))
    files = {(program, kept): bench.fresh(f"{i}-{kept}") for i, program in enumerate(programs) for kept in (False, True)}
    for (program, kept), db in files.items():
        run(program, "load", db, csv, "--table", "t", "--id", "id", "--coords", "x,y", *["--keep-samples"] * kept)
        run(program, db, SET_UP)
    for name, kept, sql, target in JOBS:
        old, new = best(*(partial(run, program, files[program, kept], sql) for program in programs), rounds=2)
        race(f"{name} vs the first release", old, new, target)


def instructions_in_loops(file: str, kernel: str) -> int:
    """Counts those of a kernel's last loop, which is the one over the rows."""
    body = (ROOT / "core/internal/kernel" / file).read_text().split(f"TEXT ·{kernel}")[1].split("RET")[0]
    return re.findall(r"^(label\d+):\n((?:\t.*\n)*?\t[JB]GT \1\n)", body, re.MULTILINE)[-1][1].count("\n")


def kernels(bench: Bench) -> None:
    portable, db = bench.folder / "portable", bench.load(bench.csv("large", fleet.clouds(100_000, 200, seed=1)))
    run("go", "build", "-tags", "purego", "-o", portable, "./cmd/nearish")
    sql = f"SELECT sum(prob) FROM dist_pairs('t', {RADIUS}, {THRESHOLD})"
    slow, fast = best(lambda: run(portable, db, sql), lambda: bench.nearish(db, sql))
    report("portable join, times the fastest kernels'", slow / fast, high=10, detail=f"{slow:.3g} s against {fast:.3g} s")
    # A round of gapsIn2 is one row in both. One of the others is one row for NEON, and two for AVX2.
    neon, avx2 = (sum(instructions_in_loops(file, kernel) / rows for kernel, rows in
                      (("gapsIn2", 1), ("standardize", together), ("sumCDFs", together)))
                  for file, together in (("neon_arm64.s", 1), ("avx2_amd64.s", 2)))
    report("instructions for a row of parts, NEON over AVX2", neon / avx2, high=2.5, detail=f"{neon:g} against {avx2:g}")
