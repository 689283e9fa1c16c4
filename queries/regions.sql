-- A polygon geofence: who is in which room, and how many to expect.

-- Tags that report a position in metres, with its σ.
DROP TABLE IF EXISTS temp.demo_tags;
CREATE TEMP TABLE demo_tags AS
SELECT column1 AS id, dist_gaussian(dist_point(column2, column3), column4) AS obj
FROM (VALUES ('cart', 2, 2, 0.3), ('bed', 5.8, 3, 0.5), ('pump', 8, 1, 1), ('chair', 11, 7, 0.4), ('lift', 3, 8, 2));

-- An L-shaped ward, and an office. `nearish import` makes such a table of a GeoJSON file.
DROP TABLE IF EXISTS temp.demo_rooms;
CREATE TEMP TABLE demo_rooms AS
SELECT column1 AS name, column2 AS geometry
FROM (VALUES ('ward', 'POLYGON ((0 0, 6 0, 6 6, 12 6, 12 10, 0 10, 0 0))'),
             ('office', 'POLYGON ((6 0, 12 0, 12 6, 6 6, 6 0))'));

-- Who is in a room with at least 80% probability?
SELECT name, id, round(prob, 2) AS prob
FROM demo_rooms, dist_inside('demo_tags', geometry, 0.8)
ORDER BY name, id;
--> name,id,prob
--> office,pump,0.82
--> ward,cart,1.0
--> ward,chair,0.99

-- The expected count is the sum of the probabilities, however small. Tags are
-- independent, so the count's variance is the sum of p(1 − p).
SELECT name, round(sum(prob), 2) AS expected, round(sqrt(sum(prob * (1 - prob))), 2) AS give_or_take
FROM demo_rooms, dist_inside('demo_tags', geometry, 1e-9)
GROUP BY name;
--> name,expected,give_or_take
--> office,1.18,0.62
--> ward,3.44,0.66

-- A line with a margin is a corridor: who is probably within a metre of the wall between the rooms?
SELECT id, round(prob, 2) AS prob FROM dist_inside('demo_tags', 'LINESTRING (6 0, 6 6, 12 6)', 0.4, 1);
--> id,prob
--> bed,0.94
--> chair,0.5
