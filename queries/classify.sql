-- Nearest-neighbour classification of uncertain measurements.

DROP TABLE IF EXISTS temp.demo_known;
CREATE TEMP TABLE demo_known AS
SELECT column1 AS id, column2 AS label, dist_gaussian(dist_point(column3, column4), column5) AS obj
FROM (VALUES (1, 'calm', 1, 1, 0.3), (2, 'calm', 2, 1, 0.3), (3, 'calm', 1, 2, 1.0),
             (4, 'storm', 6, 5, 0.5), (5, 'storm', 5, 6, 0.5), (6, 'storm', 4, 4, 2.0));

DROP TABLE IF EXISTS temp.demo_new;
CREATE TEMP TABLE demo_new AS
SELECT column1 AS name, dist_gaussian(dist_point(column2, column3), 0.5) AS obj
FROM (VALUES ('monday', 1.5, 1.5), ('tuesday', 5, 4.5));

-- A vote among the three nearest. With max(), SQLite takes label from the winning row.
SELECT name, label, max(votes) AS votes
FROM (SELECT name, label, count(*) AS votes
      FROM demo_new, dist_knn('demo_known', demo_new.obj, 3) JOIN demo_known USING (id)
      GROUP BY name, label)
GROUP BY name;
--> name,label,votes
--> monday,calm,3
--> tuesday,storm,3

-- Or the probability that the one nearest has each label.
SELECT name, label, round(sum(prob), 1) AS prob
FROM demo_new, dist_nearest('demo_known', demo_new.obj) JOIN demo_known USING (id)
GROUP BY name, label
HAVING sum(prob) > 0.5;
--> name,label,prob
--> monday,calm,1.0
--> tuesday,storm,1.0
