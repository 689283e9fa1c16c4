-- A tour: from samples to objects to probabilities.

-- Three tags, each with a few position fixes in metres. One of the cart's is a stray.
DROP TABLE IF EXISTS temp.demo_fixes;
CREATE TEMP TABLE demo_fixes (tag, x, y);
INSERT INTO demo_fixes VALUES
  ('cart', 0, 0), ('cart', 1, 0), ('cart', 0, 1), ('cart', 1, 1), ('cart', 40, 2),
  ('door', 3, 0), ('door', 4, 1),
  ('lift', 20, 20), ('lift', 22, 19);

-- dist_cloud turns each tag's rows into one object. A table with columns id and obj can be searched.
DROP TABLE IF EXISTS temp.demo_tags;
CREATE TEMP TABLE demo_tags AS
SELECT tag AS id, dist_cloud(x, y) AS obj FROM demo_fixes GROUP BY tag;

SELECT id, dist_count(obj) AS fixes, dist_center(obj, 1) AS x, round(dist_spread(obj), 1) AS spread FROM demo_tags;
--> id,fixes,x,spread
--> cart,5,8.4,15.8
--> door,2,3.5,0.7
--> lift,2,21.0,1.1

-- The stray puts the cart's centre 5 m from the door, yet the two are probably close.
-- dist_mean is of the squared distance; the other two are of the plain one.
SELECT round(dist_mean(a.obj, b.obj), 1)      AS mean_squared,
       round(dist_radius(a.obj, b.obj, 0.5), 2) AS median,
       dist_prob_within(a.obj, b.obj, 5)      AS within_5
FROM demo_tags AS a, demo_tags AS b
WHERE a.id = 'cart' AND b.id = 'door';
--> mean_squared,median,within_5
--> 275.0,3.16,0.8

-- The same question of every pair at once. This uses an index and all cores.
SELECT * FROM dist_pairs('demo_tags', 5, 0.75);
--> a,b,prob
--> cart,door,0.8

-- A value with an error bar is an object too, and a JSON array is a certain point.
SELECT id, round(prob, 3) AS prob FROM dist_range('demo_tags', dist_gaussian('[20, 18]', 1.5), 4, 0.5);
--> id,prob
--> lift,0.838
