-- Rolling hours up into days, without the samples.

-- Two days of a temperature that is read every minute, summarised by the hour.
DROP TABLE IF EXISTS temp.demo_hours;
CREATE TEMP TABLE demo_hours AS
WITH RECURSIVE minute(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM minute WHERE n < 2879)
SELECT n / 60 AS hour, dist_cloud(15 + 2 * (n / 1440) + 5 * sin(2 * pi() * n / 1440)) AS obj
FROM minute GROUP BY hour;

-- Given an object, dist_cloud pools. Means and variances are exactly those of the samples.
DROP TABLE IF EXISTS temp.demo_days;
CREATE TEMP TABLE demo_days AS
SELECT hour / 24 AS id, dist_cloud(obj) AS obj FROM demo_hours GROUP BY id;

SELECT id, dist_count(obj) AS readings, round(dist_center(obj, 1), 6) AS mean, round(dist_spread(obj), 6) AS sd,
       round(dist_prob_within(obj, '[15]', 2.5), 1) AS share_near_15
FROM demo_days;
--> id,readings,mean,sd,share_near_15
--> 0,1440,15.0,3.535534,0.3
--> 1,1440,17.0,3.535534,0.4
