"""A cross-match of two star catalogues, beside STILTS. It needs Debian's stilts."""
from pathlib import Path

import numpy as np
import pandas as pd

from harness import Bench, best, race, report, run

STARS = 1_000_000
SIGMAS = 3.44  # which hold 99.73% of a Gaussian in a plane


def catalogue(bench: Bench, name: str, ra: np.ndarray, dec: np.ndarray, usual: float, seed: int) -> Path:
    """Measures each star with a log-normal error, in arcseconds. It loads them, shuffled, and returns their FITS file."""
    rng = np.random.default_rng(seed)
    error = usual * rng.lognormal(0, 0.5, STARS)
    east, north = rng.normal(0, error / 3600, (2, STARS))
    table = pd.DataFrame({"star": np.arange(STARS), "ra": (ra + east / np.cos(np.radians(dec))) % 360, "dec": dec + north})
    csv, fits = bench.folder / f"{name}.csv", bench.folder / f"{name}.fits"
    table.assign(err=error).iloc[rng.permutation(STARS)].to_csv(csv, index=False)
    run("stilts", "tcopy", f"in={csv}", "ifmt=csv", f"out={fits}")
    bench.nearish("load", bench.folder / "stars.db", csv, "--table", name, "--coords", "ra,dec", "--radec", "--sd", "err")
    return fits


def stars(bench: Bench) -> None:
    ra, dec = np.random.default_rng(6).uniform(-15, 15, (2, STARS))
    sharp, blunt = catalogue(bench, "sharp", ra, dec, 0.3, 7), catalogue(bench, "blunt", ra, dec, 1, 8)
    db, sql = bench.folder / "stars.db", f"SELECT count(*) FROM dist_match('sharp', 'blunt', {SIGMAS}, 'best')"
    stilts, ours = best(
        lambda: run("stilts", "tmatch2", f"in1={sharp}", f"in2={blunt}", "matcher=skyerr", "params=5", "values1=ra dec 3*err",
                    "values2=ra dec 3*err", "find=best", "omode=count", "progress=none"),
        lambda: bench.nearish(db, sql))
    race("match a million stars vs STILTS", stilts, ours, 5)
    report("match a million stars, MB", bench.measure(db, sql)[1], high=1000)
    true = bench.query(db, f"""SELECT count(*) FROM dist_match('sharp', 'blunt', {SIGMAS})
        JOIN sharp ON sharp.id = a JOIN blunt ON blunt.id = b WHERE sharp.star = blunt.star""")
    report(f"% of true matches within {SIGMAS} σ", 100 * true[0, 0] / STARS, 99.7)
