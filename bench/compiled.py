"""The gamma join of peers.py, compiled by Numba for all cores."""
import math

import numba
import numpy as np

from peers import Stats


@numba.njit(parallel=True, fastmath=True)  # type: ignore[untyped-decorator]
def _count(table: np.ndarray, starts: np.ndarray, cells: np.ndarray, width: int, reach: float, r: float, p: float) -> int:
    total = 0
    for i in numba.prange(len(table)):
        x, y, xx, xy, yy, sx, sy, kurt = table[i]
        for cell in (cells[i], cells[i] + width):
            for j in range(max(starts[cell - 1], i + 1), starts[cell + 2]):
                b = table[j]
                dx, dy = x - b[0], y - b[1]
                if dx * dx + dy * dy > reach * reach:
                    continue
                cxx, cxy, cyy = xx + b[2], xy + b[3], yy + b[4]
                m = dx * dx + dy * dy + cxx + cyy
                v = 4 * (dx * dx * cxx + 2 * dx * dy * cxy + dy * dy * cyy + dx * (sx - b[5]) + dy * (sy - b[6])
                         + xx * b[2] + 2 * xy * b[3] + yy * b[4]) + kurt + b[7]
                if m > r * r and v / (v + (m - r * r) ** 2) < p:
                    continue
                h = v / (9 * m * m)  # Wilson-Hilferty
                total += 0.5 * math.erfc(-(np.cbrt(r * r / m) - 1 + h) / math.sqrt(2 * h)) >= p
    return total


def numba_gamma_join(stats: Stats, r: float, p: float) -> int:
    """Counts the pairs of 2-D clouds, on a grid. The first call compiles it."""
    mean, cov, skew, kurt = stats
    xx, xy, yy = cov[:, 0, 0], cov[:, 0, 1], cov[:, 1, 1]
    reach = r + np.sqrt(2 * ((xx + yy) / 2 + np.hypot((xx - yy) / 2, xy)).max() * (1 - p) / p)
    grid = ((mean - mean.min(0)) // reach).astype(np.int64) + 1
    width = grid[:, 0].max() + 2
    cells = grid[:, 1] * width + grid[:, 0]
    order = np.argsort(cells)
    starts = np.searchsorted(cells[order], np.arange(cells.max() + width + 3))
    return _count(np.c_[mean, xx, xy, yy, skew, kurt][order], starts, cells[order], width, reach, r, p)
