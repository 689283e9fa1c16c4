-- Time spent in an area.

-- A seal's fixes, each with the radius that holds it with 68% confidence, in metres.
DROP TABLE IF EXISTS temp.demo_fixes;
CREATE TEMP TABLE demo_fixes AS
SELECT 'seal' AS id, '2024-05-01 ' || column1 AS time, dist_circle(dist_geo(column2, column3), column4, 0.68) AS obj
FROM (VALUES ('00:00', 53.40, 5.30, 250), ('01:00', 53.42, 5.39, 1500), ('03:00', 53.43, 5.45, 250),
             ('04:00', 53.44, 5.49, 1500), ('08:00', 53.47, 5.58, 500));

-- Each fix stands for half of the time since the one before, and half of that until the next. The
-- expected time inside weights that by its probability. A geometry has the longitude first.
WITH spans AS (
    SELECT id, obj, (unixepoch(ifnull(lead(time) OVER track, time)) -
                     unixepoch(ifnull(lag(time) OVER track, time))) / 7200.0 AS hours
    FROM demo_fixes
    WINDOW track AS (PARTITION BY id ORDER BY time))
SELECT id, sum(hours) AS tracked,
    round(sum(hours * dist_prob_inside(obj, 'POLYGON ((5.4 53.4, 5.5 53.4, 5.5 53.46, 5.4 53.46, 5.4 53.4))')), 1) AS inside
FROM spans
GROUP BY id;
--> id,tracked,inside
--> seal,8.0,3.7
