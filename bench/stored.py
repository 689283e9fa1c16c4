"""The stored index: under writes beside an R*Tree made by hand, and on tables of growing size."""
import json
from pathlib import Path

from harness import Bench, best, race, report, run


def live(bench: Bench) -> None:
    program = bench.folder / "live"
    run("go", "build", "-o", program, "./bench/live")

    def figures(way: str, writes: int) -> dict[str, float]:
        found: dict[str, float] = json.loads(run(program, bench.fresh(f"{way}{writes}"), way, str(writes)))
        return found

    recipe, ours = figures("recipe", 300), figures("index", 300)

    def beside_recipe(what: str, name: str, high: float) -> None:
        detail = (f"{1e6 * ours[name]:.0f} µs against {1e6 * recipe['range']:.0f} µs; "
                  f"99th percentiles {1e6 * ours[name + ' 99']:.0f} and {1e6 * recipe['range 99']:.0f}")
        report(what + " under writes, times the recipe's range", ours[name] / recipe["range"], high=high, detail=detail)

    beside_recipe("range", "range", 1)
    beside_recipe("5 nearest", "knn", 3)
    report("5 nearest of 1 in 20, times the 5 nearest", ours["filtered knn"] / ours["quiet knn"], high=25)
    report("writes a second, of 300", ours["writes"], low=295)
    report("answers that differ from the scan", ours["wrong"], high=0)
    report("MB", ours["MB"], high=100, detail=f"the recipe has {recipe['MB']:.0f}")
    theirs, most = figures("recipe", 0)["writes"], figures("index", 0)["writes"]
    report("most writes a second, times the recipe's", most / theirs, detail=f"{most:.0f} against {theirs:.0f}")


def fill(bench: Bench, rows: int) -> Path:
    """Fixes on Earth, a thousand to the square kilometre, around 52° N 5° E."""
    db, side = bench.fresh(f"stored{rows}"), (rows / 1000) ** 0.5
    chance = "(random() / 18446744073709551616.0)"
    bench.nearish(db, f"""CREATE TABLE t (id INTEGER PRIMARY KEY, obj);
        WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < {rows})
        INSERT INTO t SELECT i, dist_circle(dist_geo(52 + {chance} * {side / 111}, 5 + {chance} * {side / 68.5}),
            16 + 26 * {chance}, 0.68) FROM s""")
    return db


SEARCHES = {
    "range": ("SELECT count(*) FROM dist_range('t', dist_geo(52, 5), 50, 0.8)",
              "SELECT count(*) FROM t WHERE dist_prob_within(obj, dist_geo(52, 5), 50) >= 0.8"),
    "knn": ("SELECT count(*) FROM dist_knn('t', dist_geo(52, 5), 5)",
            "SELECT count(*) FROM t WHERE dist_prob_within(obj, dist_geo(52, 5), 50) >= 0.5"),
}
# Each is at another place, so that it finds little in the cache.
MANY = """WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 10000)
    SELECT count(*) FROM s CROSS JOIN t ON t.id = 37 * i CROSS JOIN {}"""
CALLS = {"range": "dist_range('t', t.obj, 50, 0.8)", "knn": "dist_knn('t', dist_center(t.obj), 5)"}


def stored(bench: Bench) -> None:
    small, large = fill(bench, 500_000), fill(bench, 5_000_000)
    before = large.stat().st_size
    bench.nearish(small, "SELECT dist_create_index('t')")
    seconds, megabytes = bench.measure(large, "SELECT dist_create_index('t')")
    added = (large.stat().st_size - before) / 5e6
    report("indexing five million, seconds", seconds, detail=f"{megabytes:.0f} MB; {added:.0f} bytes a row")

    def time_search(name: str, search: str, scan: str) -> None:
        scanning, first = best(lambda: bench.nearish(large, scan), lambda: bench.nearish(large, search))
        race(f"a new process's first {name}, five million, vs scan", scanning, first, 100)
        report("its MB", bench.measure(large, search)[1], high=100)
        many = MANY.format(CALLS[name])
        few, all_rows = best(lambda: bench.nearish(small, many), lambda: bench.nearish(large, many))
        report(f"{name} of ten times the rows, times the time", all_rows / few, high=2,
               detail=f"{100 * all_rows:.0f} µs each")

    for name, (search, scan) in SEARCHES.items():
        time_search(name, search, scan)
