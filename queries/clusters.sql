-- Clusters, by density and by k-means.

-- Two chains of readings that are each ± 0.3, and one on its own.
DROP TABLE IF EXISTS temp.demo_readings;
CREATE TEMP TABLE demo_readings AS
WITH RECURSIVE step(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM step WHERE n < 9)
SELECT n AS id, dist_box(dist_point(n % 5, 20 * (n / 5)), 0.3) AS obj FROM step
UNION ALL VALUES (10, dist_box('[2, 5]', 0.3));

-- Neighbours are within 1.5 with 90% probability, and a core object has 3, counting itself.
SELECT cluster, count(*) AS objects, sum(core) AS core
FROM dist_dbscan('demo_readings', 1.5, 0.9, 3)
GROUP BY cluster;
--> cluster,objects,core
--> ,1,0
--> 1,5,3
--> 2,5,3

-- k-means leaves nothing out. Pooling a cluster's objects gives its centre and spread.
SELECT cluster, count(*) AS objects, round(dist_center(dist_cloud(obj), 2), 2) AS y, round(avg(mean), 2) AS mean_squared
FROM dist_kmeans('demo_readings', 2) JOIN demo_readings USING (id)
GROUP BY cluster;
--> cluster,objects,y,mean_squared
--> 1,6,0.83,5.2
--> 2,5,20.0,2.06
