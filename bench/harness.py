"""Runs nearish and its peers, times them, and prints each figure beside its target."""
import io
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import fleet

ROOT = Path(__file__).resolve().parent.parent


def best(*jobs: Callable[[], object], rounds: int = 3) -> list[float]:
    """The least seconds of each job. They take turns, so that a busy moment hurts all alike."""
    least = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            least[i] = min(least[i], time.perf_counter() - start)
    return least


def report(what: str, figure: float, low: float | None = None, high: float | None = None, detail: str = "") -> None:
    target = " ".join(f"{sign} {bound:g}" for sign, bound in (("≥", low), ("≤", high)) if bound is not None)
    met = (low is None or figure >= low) and (high is None or figure <= high)
    verdict = "" if not target else "ok" if met else "MISSED"
    print(f"{what:<58}{figure:>10.4g}  {target:<10}{verdict:<8}{detail}", flush=True)


def race(what: str, peer: float, ours: float, low: float | None = None) -> None:
    report(what + ", times as fast", peer / ours, low, detail=f"{ours:.3g} s against {peer:.3g} s")


def run(*command: str | Path, user: str | None = None, folder: Path = ROOT) -> str:
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, user=user, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def go_benchmark(name: str, rounds: int) -> dict[str, float]:
    """The least seconds for each part of a benchmark in targets_test.go."""
    seconds: dict[str, float] = {}
    text = run("go", "test", "./bench", "-run", "^$", "-bench", name, "-benchtime", "0.3s", "-count", str(rounds))
    for part, nanoseconds in re.findall(r"^Benchmark\w+/(\S+?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op", text, re.MULTILINE):
        seconds[part] = min(seconds.get(part, float("inf")), float(nanoseconds) / 1e9)
    return seconds


class Bench:
    """A freshly built nearish, and a folder for its files."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.binary = folder, folder / "nearish"
        run("go", "build", "-o", self.binary, "./cmd/nearish")

    def nearish(self, *arguments: str | Path) -> str:
        return run(self.binary, *arguments)

    def measure(self, *arguments: str | Path) -> tuple[float, float]:
        """Seconds and peak megabytes. GNU time forks from a small process, so ours is not counted."""
        log = self.folder / "time.txt"
        run(shutil.which("time") or "time", "-o", log, "-f", "%e %M", self.binary, *arguments)
        seconds, kilobytes = log.read_text().split()
        return float(seconds), float(kilobytes) / 1024

    def query(self, db: Path, sql: str) -> np.ndarray:
        return pd.read_csv(io.StringIO(self.nearish(db, "--csv", sql))).to_numpy()

    def csv(self, name: str, points: np.ndarray) -> Path:
        path = self.folder / f"{name}.csv"
        fleet.write_csv(points, str(path))
        return path

    def load(self, csv: Path, *flags: str) -> Path:
        """Loads samples as table t of a new database."""
        db = self.fresh(csv.stem + "".join(flags))
        self.nearish("load", db, csv, "--table", "t", "--id", "id", *(flags or ("--coords", "x,y")))
        return db

    def fresh(self, name: str) -> Path:
        path = self.folder / f"{name}.db"
        path.unlink(missing_ok=True)
        return path
