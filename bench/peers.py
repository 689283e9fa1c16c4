"""What a user would run instead, each written as well as its tool allows."""
import duckdb
import numpy as np
import polars as pl
from scipy import spatial, special
from scipy.spatial.distance import cdist

# Each object's mean, covariance, third moments and fourth moment.
Stats = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def duckdb_summarise(csv: str) -> None:
    """CSV to the paper's per-object statistics."""
    duckdb.connect().execute(f"""CREATE TABLE m AS SELECT id, count(*), avg(x), avg(y), avg(x*x), avg(y*y), avg(x*y),
        avg(x*x*x), avg(y*y*y), avg(x*x*y), avg(x*y*y), avg(x*x*x*x), avg(y*y*y*y), avg(x*x*y*y)
        FROM read_csv('{csv}') GROUP BY id""")


def polars_summarise(csv: str) -> None:
    """The same statistics as duckdb_summarise."""
    x, y = pl.col("x"), pl.col("y")
    powers = [x, y, x * x, y * y, x * y, x * x * x, y * y * y, x * x * y, x * y * y, x * x * x * x, y * y * y * y, x * x * y * y]
    means = (power.mean().alias(str(k)) for k, power in enumerate(powers))
    pl.scan_csv(csv).group_by("id").agg(pl.len(), *means).collect(engine="streaming")


def moments(points: np.ndarray) -> Stats:
    mean = points.mean(1)
    u = points - mean[:, None]
    r2 = (u * u).sum(2)
    return mean, np.einsum("nsi,nsj->nij", u, u) / u.shape[1], (u * r2[..., None]).mean(1), r2.var(1)


def _pair_moments(stats: Stats, i: np.ndarray, j: np.ndarray) -> tuple[np.ndarray, ...]:
    mean, cov, skew, kurt = stats
    d, ci, cj = mean[i] - mean[j], cov[i], cov[j]
    s = ci + cj
    m = (d * d).sum(1) + np.einsum("nii->n", s)
    v = (4 * np.einsum("ni,nij,nj->n", d, s, d) + 4 * (d * (skew[i] - skew[j])).sum(1)
         + kurt[i] + kurt[j] + 4 * np.einsum("nij,nij->n", ci, cj))
    return m, v


def _candidates(stats: Stats, r: float, p: float) -> tuple[np.ndarray, ...]:
    """k-d tree, then Cantelli's bound: every pair that can reach p."""
    mean, cov = stats[:2]
    reach = np.sqrt(2 * np.linalg.eigvalsh(cov)[:, -1].max() * (1 - p) / p)
    i, j = spatial.KDTree(mean).query_pairs(r + reach, output_type="ndarray").T
    m, v = _pair_moments(stats, i, j)
    keep = (m <= r * r) | (v / (v + (m - r * r) ** 2) >= p)
    return i[keep], j[keep], m[keep], v[keep]


def scipy_gamma_join(stats: Stats, r: float, p: float) -> np.ndarray:
    i, j, m, v = _candidates(stats, r, p)
    hit = special.gammainc(m * m / v, r * r * m / v) >= p
    return np.column_stack([i[hit], j[hit]])


def scipy_exact_join(points: np.ndarray, stats: Stats, r: float, p: float) -> np.ndarray:
    i, j, _, _ = _candidates(stats, r, p)
    prob = np.array([np.count_nonzero(cdist(points[a], points[b], "sqeuclidean") <= r * r)
                     for a, b in zip(i, j, strict=True)]) / points.shape[1] ** 2
    return np.column_stack([i, j])[prob >= p]
