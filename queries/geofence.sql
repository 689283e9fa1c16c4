-- A geofence: who is inside, and how many to expect.

-- Phones that report a position and the radius that holds it with 68% confidence.
DROP TABLE IF EXISTS temp.demo_phones;
CREATE TEMP TABLE demo_phones AS
SELECT column1 AS id, dist_circle(dist_geo(column2, column3), column4, 0.68) AS obj
FROM (VALUES ('ana', 48.85837, 2.29448, 5), ('ben', 48.85880, 2.29460, 20), ('cy', 48.85900, 2.29500, 60),
             ('dee', 48.85790, 2.29420, 8), ('eli', 48.86100, 2.29900, 15));

DROP TABLE IF EXISTS temp.demo_fences;
CREATE TEMP TABLE demo_fences AS
SELECT column1 AS name, dist_geo(column2, column3) AS center, column4 AS metres
FROM (VALUES ('tower', 48.85837, 2.29448, 60), ('park', 48.85600, 2.29800, 400));

-- Who is inside with at least 90% probability?
SELECT name, id, round(prob, 3) AS prob
FROM demo_fences, dist_range('demo_phones', center, metres, 0.9)
ORDER BY name, id;
--> name,id,prob
--> park,ana,1.0
--> park,dee,1.0
--> tower,ana,1.0

-- The expected count is the sum of the probabilities, however small. Phones are
-- independent, so the count's variance is the sum of p(1 − p).
SELECT name, round(sum(prob), 2) AS expected, round(sqrt(sum(prob * (1 - prob))), 2) AS give_or_take
FROM demo_fences, dist_range('demo_phones', center, metres, 1e-9)
GROUP BY name;
--> name,expected,give_or_take
--> park,3.01,0.71
--> tower,2.73,0.73
