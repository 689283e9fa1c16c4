-- The paper's figure 1: the expected distance and the probability disagree.

-- Both objects are usually near the origin, but the second is sometimes far away.
DROP VIEW IF EXISTS temp.demo_pair;
CREATE TEMP VIEW demo_pair AS
SELECT dist_gaussian('[0, 0]', 0.5) AS a, dist_cloud(dist_gaussian(column1, 0.5), column2) AS b
FROM (VALUES ('[1, 0]', 0.8), ('[20, 0]', 0.2));

-- By the expected distance they are not within 3 of each other. Most of the time they are.
SELECT round(dist_expected(a, b), 2) AS expected, round(dist_prob_within(a, b, 3), 3) AS within_3 FROM demo_pair;
--> expected,within_3
--> 5.03,0.797

-- The paper's fits keep the mean and the variance, but cannot see two lobes.
SELECT column1 AS method, round(dist_prob_within(a, b, 3, column1), 3) AS within_3
FROM demo_pair, (VALUES ('dags'), ('dagms'), ('exact'));
--> method,within_3
--> dags,0.039
--> dagms,0.435
--> exact,0.797
