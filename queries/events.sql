-- Events that are close in space and in time.

-- Earthquakes on both sides of the date line, with a horizontal error in km.
DROP TABLE IF EXISTS temp.demo_quakes;
CREATE TEMP TABLE demo_quakes AS
SELECT column1 AS id, column2 AS time, dist_gaussian(dist_geo(column3, column4), 1000 * column5) AS obj
FROM (VALUES ('q1', '2025-06-01T02:10:00Z', -17.90,  179.95, 6.0),
             ('q2', '2025-06-01T05:45:00Z', -17.95, -179.93, 9.5),
             ('q3', '2025-06-09T11:00:00Z', -17.91,  179.96, 4.0),
             ('q4', '2025-06-01T03:00:00Z', -19.00,  178.00, 7.0),
             ('q5', '2025-06-01T02:30:00Z', -17.90,  179.95, NULL)); -- no error, so no object

-- Space is uncertain and time is not. The last two arguments keep the search to events whose
-- times are at most a day apart, which leaves out q3.
SELECT a, b, round(prob, 3) AS prob, round(24 * abs(julianday(x.time) - julianday(y.time)), 1) AS hours
FROM dist_pairs('demo_quakes', 30000, 0.5, 'auto', 'time', '1d')
JOIN demo_quakes AS x ON x.id = a
JOIN demo_quakes AS y ON y.id = b;
--> a,b,prob,hours
--> q1,q2,0.875,3.6

-- The same between two tables: which quakes could each report have felt, give or take an hour?
DROP TABLE IF EXISTS temp.demo_reports;
CREATE TEMP TABLE demo_reports AS
SELECT column1 AS id, column2 AS time, dist_geo(column3, column4) AS obj
FROM (VALUES ('boat', '2025-06-01T14:20:00+12:00', -17.8, 179.9),
             ('reef', '2025-06-09T23:05:00+12:00', -17.8, 179.9));

SELECT a AS report, b AS quake
FROM dist_join('demo_reports', 'demo_quakes', 50000, 0.9, 'auto', 'time', '1h')
ORDER BY report;
--> report,quake
--> boat,q1
--> reef,q3
