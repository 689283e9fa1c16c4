-- Which days look like this one.

-- Each day is a cloud of hourly temperatures. Two swing widely, and two hardly at all.
-- With several columns in different units: nearish load DB FILE --table days --id date --coords … --scale standard
DROP TABLE IF EXISTS temp.demo_days;
CREATE TEMP TABLE demo_days AS
SELECT column1 AS id, dist_cloud(column2 + column3 * sin(value * pi() / 12)) AS obj
FROM (VALUES ('clear', 15, 8), ('sunny', 16, 7), ('cloudy', 15, 1), ('cold', 5, 1)), generate_series(0, 23)
GROUP BY id;

-- dist_knn asks whose readings are near. By that, a day that swings widely is not even its own nearest.
SELECT id FROM dist_knn('demo_days', (SELECT obj FROM demo_days WHERE id = 'clear'), 1);
--> id
--> sunny

-- dist_energy asks whose readings are spread alike.
SELECT other.id, round(dist_energy(day.obj, other.obj), 1) AS unlike
FROM demo_days AS day, demo_days AS other
WHERE day.id = 'clear'
ORDER BY unlike;
--> id,unlike
--> clear,0.0
--> sunny,0.2
--> cloudy,3.0
--> cold,12.7
