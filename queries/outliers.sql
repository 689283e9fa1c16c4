-- Outliers: objects that probably have few neighbours.

-- A 3 × 3 grid of precise sensors, one far away, and one that is central but vague.
DROP TABLE IF EXISTS temp.demo_sensors;
CREATE TEMP TABLE demo_sensors AS
WITH step(n) AS (VALUES (0), (1), (2))
SELECT 'grid' || x.n || y.n AS id, dist_gaussian(dist_point(x.n, y.n), 0.1) AS obj FROM step AS x, step AS y
UNION ALL VALUES ('far', dist_gaussian('[9, 9]', 0.1)), ('vague', dist_gaussian('[1, 1]', 2));

-- The vague one expects two neighbours within 1.6. But they come and go together,
-- as it moves in or out of the grid, so it is quite likely to have fewer.
SELECT id, round(neighbors, 1) AS neighbors, round(prob, 1) AS prob
FROM dist_outliers('demo_sensors', 1.6, 2)
WHERE prob > 0.1;
--> id,neighbors,prob
--> far,0.0,1.0
--> vague,2.1,0.5
