"""Holds the Spark job to one dist_pairs on the same objects. Run it as: python test_spark_pairs.py PATH/nearish.so"""
import sqlite3
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
from pyspark.sql import SparkSession

import spark_pairs


def local_spark():
    spark = (SparkSession.Builder().master("local[2]")
             .config("spark.driver.bindAddress", "127.0.0.1").config("spark.driver.host", "127.0.0.1")
             .config("spark.ui.enabled", "false").config("spark.ui.showConsoleProgress", "false")
             .config("spark.sql.session.timeZone", "UTC").config("spark.sql.shuffle.partitions", "4").getOrCreate())
    spark.sparkContext.setLogLevel("ERROR")
    spark.sparkContext.addPyFile(spark_pairs.__file__)
    return spark


def one_join(extension, objects, radius, prob, window=None):
    """Returns a, b and prob, in order."""
    db = sqlite3.connect("")
    db.enable_load_extension(True)
    db.load_extension(extension)
    pd.read_parquet(objects).to_sql("t", db)
    by_time = "" if window is None else f", 'auto', 'tick', {window}"
    found = db.execute(f"SELECT * FROM dist_pairs('t', ?, ?{by_time}) ORDER BY 1, 2, 3", [radius, prob]).fetchall()
    db.close()
    return found


def pairs_in(folder):
    return sorted(pd.read_parquet(folder)[["a", "b", "prob"]].itertuples(index=False, name=None))


class SparkPairs(unittest.TestCase):
    def setUp(self):
        self.rng = np.random.default_rng(19)

    def check(self, rows, flags, radius, prob, objects, window=None):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            rows.to_parquet(folder / "rows", coerce_timestamps="us")
            spark_pairs.run(SPARK, spark_pairs.parse([
                str(folder / "rows"), name, "--extension", EXTENSION, "--id", "id", "--radius", str(radius),
                "--prob", str(prob), "--tile", str(objects // 16), *flags]))
            self.assertEqual(len(pd.read_parquet(folder / "objects")), objects)
            want = one_join(EXTENSION, folder / "objects", radius, prob, window)
            self.assertGreater(len(want), objects / 4)
            self.assertTrue(pairs_in(folder / "pairs") == want)

    def test_clouds_with_a_crowd_and_a_few_huge_ones(self):
        centers, sizes = self.rng.uniform(0, 300, (2000, 1, 2)), np.ones((2000, 1, 1))
        centers[:400], sizes[::100] = 150, 100
        x, y = (centers + sizes * self.rng.standard_t(4, (2000, 90, 2))).T.reshape(2, -1)
        self.check(pd.DataFrame({"id": np.tile(np.arange(2000), 90), "x": x, "y": y}), ["--coords", "x,y"], 10, 0.002, 2000)

    def test_tracks_across_the_date_line_and_a_pole(self):
        fixes = 6000
        rows = pd.DataFrame({
            "id": self.rng.choice(list("abcdéfgh"), fixes), "error": self.rng.choice([0, 5, 30], fixes),
            "lat": np.where(np.arange(fixes) % 2, 90, 50) - self.rng.uniform(0, 0.005, fixes),
            "lon": (self.rng.uniform(-1, 1, fixes) * np.where(np.arange(fixes) % 2, 180, 0.005)) % 360 - 180,
            "at": pd.to_datetime(1.7e9 + 30 * self.rng.integers(0, 60, fixes), unit="s", utc=True)})
        flags = ["--object", "dist_gaussian(dist_geo(lat, lon), error)", "--time", "at", "--window", "1.5m"]
        self.check(rows, flags, 50, 0.3, fixes, window=90_000_000)

    def test_points_that_are_all_at_one_place(self):
        self.check(pd.DataFrame({"id": range(320), "x": 7.0}), ["--coords", "x"], 0, 1, 320)


if __name__ == "__main__":
    EXTENSION, SPARK = sys.argv.pop(1), local_spark()
    unittest.main()
