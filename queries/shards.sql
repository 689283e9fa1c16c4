-- Combining shards that were loaded on different machines.

-- Stand-ins for two files made by nearish load. With real ones: ATTACH 'north.db' AS demo_north.
-- The shards must have the same axes and scales, so give every load the same --scale factors.
ATTACH ':memory:' AS demo_north;
ATTACH ':memory:' AS demo_south;
CREATE TABLE demo_north.tags AS
SELECT column1 AS id, dist_cloud(column2, column3) AS obj FROM (VALUES (1, 0, 0), (1, 2, 0), (2, 9, 9)) GROUP BY id;
CREATE TABLE demo_south.tags AS
SELECT column1 AS id, dist_cloud(column2, column3) AS obj FROM (VALUES (1, 4, 3), (3, 5, 5)) GROUP BY id;

-- Pooling by id gives the means and variances of one load of all the samples.
DROP TABLE IF EXISTS temp.demo_tags;
CREATE TEMP TABLE demo_tags AS
SELECT id, dist_cloud(obj) AS obj
FROM (SELECT id, obj FROM demo_north.tags UNION ALL SELECT id, obj FROM demo_south.tags)
GROUP BY id;

DETACH demo_north;
DETACH demo_south;

SELECT id, dist_count(obj) AS samples, dist_center(obj, 1) AS x FROM demo_tags;
--> id,samples,x
--> 1,3,2.0
--> 2,1,9.0
--> 3,1,5.0
