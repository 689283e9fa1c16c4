-- Who was near whom, from when to when.

-- A row for each fix: its track, its time, and a position with an error in metres.
-- From a file: nearish load DB FILE --table fixes --id bird --time at --coords x,y --sd error
DROP TABLE IF EXISTS temp.demo_fixes;
CREATE TEMP TABLE demo_fixes AS
SELECT column1 AS id, '2024-05-01 ' || column2 AS time, dist_gaussian(dist_point(column3, column4), column5) AS obj
FROM (VALUES ('A', '06:58', 0, 0, 2),  ('A', '07:03', 2, 1, 2),  ('A', '07:30', 90, 0, 2), ('A', '09:00', 0, 0, 2),
             ('B', '07:01', 1, 3, 3),  ('B', '07:06', 4, 4, 3),  ('B', '07:30', 5, 5, 3),  ('B', '09:02', 6, 0, 3),
             ('C', '07:00', 90, 0, 2), ('C', '07:32', 93, 4, 2), ('C', '08:00', 0, 0, 2));

-- A hit is two fixes at most 5 minutes apart that are probably within 10 m. Hits that follow
-- each other make one contact.
SELECT a, b, time(began) AS began, time(ended) AS ended, hits, round(prob, 2) AS prob
FROM dist_contacts('demo_fixes', 10, 0.5, '5m')
ORDER BY began;
--> a,b,began,ended,hits,prob
--> A,B,06:58:00,07:06:00,3,0.96
--> A,C,07:30:00,07:32:00,1,0.94
--> A,B,09:00:00,09:02:00,1,0.81

-- The last argument is how long a contact may pause. With 2 hours, A and B meet only once.
SELECT a, b, count(*) AS contacts, sum(unixepoch(ended) - unixepoch(began)) / 60 AS minutes
FROM dist_contacts('demo_fixes', 10, 0.5, '5m', '2h')
GROUP BY a, b;
--> a,b,contacts,minutes
--> A,B,1,124
--> A,C,1,2
