-- Which star in one catalogue is which in another.

-- A sharp survey and a blunt one, with errors in arcseconds. They straddle RA 0.
-- From a file: nearish load DB FILE --table sharp --id name --coords ra,dec --radec --sd error
DROP TABLE IF EXISTS temp.demo_sharp;
CREATE TEMP TABLE demo_sharp AS
SELECT column1 AS id, dist_gaussian(dist_sky(column2, column3), 0.1) AS obj
FROM (VALUES ('s1', 359.9999, 10), ('s2', 0.0008, 10.0002), ('s3', 0.01, 10.01));

DROP TABLE IF EXISTS temp.demo_blunt;
CREATE TEMP TABLE demo_blunt AS
SELECT column1 AS id, dist_gaussian(dist_sky(column2, column3), column4) AS obj
FROM (VALUES ('b1', 0.0000, 10.0001, 0.3), ('b2', 0.0002, 10.0008, 2), ('b3', 0.0104, 10.01, 0.2));

-- In a plane, 3.44 σ holds 99.7% of the true matches. No fixed radius would do: s3 and b3 are nearer
-- than s2 and b2, but too far apart for their errors.
SELECT a, b, round(sigmas, 1) AS sigmas FROM dist_match('demo_sharp', 'demo_blunt', 3.44) ORDER BY a, b;
--> a,b,sigmas
--> s1,b1,1.6
--> s1,b2,1.5
--> s2,b2,1.5

-- 'unique' pairs them one to one. It goes by likelihood and not by σ, or a wide error would win every star.
SELECT star.id, b AS counterpart
FROM demo_sharp AS star LEFT JOIN dist_match('demo_sharp', 'demo_blunt', 3.44, 'unique') ON a = star.id;
--> id,counterpart
--> s1,b1
--> s2,b2
--> s3,
