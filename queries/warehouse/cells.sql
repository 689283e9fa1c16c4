-- Summarises each object's samples as cells, for nearish load --moments.
-- The query is the same in Spark SQL (3.4 or later) and DuckDB.
WITH given AS (
  SELECT id AS id_1, CAST(x AS DOUBLE) AS x_1, CAST(y AS DOUBLE) AS x_2, CAST(1 AS DOUBLE) AS w
  FROM samples
),
usable AS (
  SELECT * FROM given WHERE w > 0 AND NOT isnan(w) AND NOT isnan(x_1) AND NOT isnan(x_2)
),
-- Medians, so that strays move neither an object's middle nor its size.
middles AS (
  SELECT id_1, median(x_1) AS m_1, median(x_2) AS m_2 FROM usable GROUP BY id_1
),
centred AS (
  SELECT *, x_1 - m_1 AS u_1, x_2 - m_2 AS u_2,
    sqrt((x_1 - m_1) * (x_1 - m_1) + (x_2 - m_2) * (x_2 - m_2)) AS r
  FROM usable JOIN middles USING (id_1)
),
sizes AS (
  SELECT id_1, coalesce(median(nullif(r, 0)), 1) AS typical, sum(w) AS total FROM centred GROUP BY id_1
),
-- Each doubling of the distance is a shell with a grid twice as coarse, so strays get cells of their own.
shelled AS (
  SELECT *, floor(log2(greatest(r / typical, 1.5) / 1.5)) AS shell FROM centred JOIN sizes USING (id_1)
),
placed AS (
  SELECT *,
    floor(u_1 / (1 * typical * power(2, shell))) AS g_1,
    floor(u_2 / (1 * typical * power(2, shell))) AS g_2
  FROM shelled
),
-- A square of that grid is cut into cells of equal weight, one axis at a time. The more it weighs
-- the more cuts it gets, so a dense spot has small cells wherever it is.
cut_0 AS (
  SELECT *, ceil(power(128 * sum(w) OVER (PARTITION BY id_1, shell, g_1, g_2) / total, 1e0 / 2)) AS cuts
  FROM placed
),
cut_1 AS (
  SELECT *, ceil(cuts * sum(w) OVER (PARTITION BY id_1, shell, g_1, g_2 ORDER BY x_1)
    / sum(w) OVER (PARTITION BY id_1, shell, g_1, g_2) - 1e-9) AS h_1
  FROM cut_0
),
cut_2 AS (
  SELECT *, ceil(cuts * sum(w) OVER (PARTITION BY id_1, shell, g_1, g_2, h_1 ORDER BY x_2)
    / sum(w) OVER (PARTITION BY id_1, shell, g_1, g_2, h_1) - 1e-9) AS h_2
  FROM cut_1
),
cells AS (
  SELECT *,
    least(greatest(sum(w * u_1) OVER cell / sum(w) OVER cell, min(u_1) OVER cell), max(u_1) OVER cell) AS c_1,
    least(greatest(sum(w * u_2) OVER cell / sum(w) OVER cell, min(u_2) OVER cell), max(u_2) OVER cell) AS c_2
  FROM cut_2 WINDOW cell AS (PARTITION BY id_1, shell, g_1, g_2, h_1, h_2)
),
-- Moments about each cell's own mean keep their digits at any offset.
residuals AS (
  SELECT *, u_1 - c_1 AS e_1, u_2 - c_2 AS e_2,
    (u_1 - c_1) * (u_1 - c_1) + (u_2 - c_2) * (u_2 - c_2) AS q
  FROM cells
)
SELECT id_1 AS id, count(*) AS n, sum(w) AS weight,
  least(greatest(min(m_1 + c_1), min(x_1)), max(x_1)) AS mean_1, min(x_1) AS low_1, max(x_1) AS high_1,
  sum(w * e_1 * e_1) / sum(w) AS cov_1_1, sum(w * e_1 * q) / sum(w) AS skew_1,
  least(greatest(min(m_2 + c_2), min(x_2)), max(x_2)) AS mean_2, min(x_2) AS low_2, max(x_2) AS high_2,
  sum(w * e_2 * e_1) / sum(w) AS cov_2_1, sum(w * e_2 * e_2) / sum(w) AS cov_2_2, sum(w * e_2 * q) / sum(w) AS skew_2,
  greatest(sum(w * q * q) / sum(w) - power(sum(w * q) / sum(w), 2), 0) AS kurt
FROM residuals
GROUP BY id_1, shell, g_1, g_2, h_1, h_2;
