-- A home range, and how much of another animal's time is spent in it.

-- Two birds, with a nest each and a feeding ground that they share. The fixes spiral around those places.
DROP TABLE IF EXISTS temp.demo_birds;
CREATE TEMP TABLE demo_birds AS
WITH RECURSIVE fixes(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM fixes WHERE i < 300),
    haunts(id, lat, lon, degrees) AS (VALUES ('A', 53, 6.50, 0.001), ('A', 53.01, 6.52, 0.003),
                                             ('B', 53, 6.54, 0.001), ('B', 53.01, 6.52, 0.003))
SELECT id, dist_cloud(dist_geo(lat + degrees * i / 300 * sin(2.4 * i), lon + degrees * i / 180 * cos(2.4 * i))) AS obj
FROM haunts, fixes
GROUP BY id;

-- The home range holds 95% of a bird's fixes. Run this with --geojson to open it in a GIS, or with `nearish plot`.
DROP TABLE IF EXISTS temp.demo_ranges;
CREATE TEMP TABLE demo_ranges AS SELECT id, dist_outline(obj, 0.95) AS geometry FROM demo_birds;

SELECT id, geometry ->> 'type' AS type, json_array_length(geometry, '$.coordinates') AS patches FROM demo_ranges;
--> id,type,patches
--> A,MultiPolygon,2
--> B,MultiPolygon,2

SELECT bird.id AS bird, home.id AS range_of, round(dist_prob_inside(obj, geometry), 2) AS share
FROM demo_birds AS bird JOIN demo_ranges AS home ON bird.id != home.id;
--> bird,range_of,share
--> A,B,0.45
--> B,A,0.45
