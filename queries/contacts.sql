-- Who was near whom on each day.

DROP TABLE IF EXISTS temp.demo_fixes;
CREATE TEMP TABLE demo_fixes (bird, at, x, y);
INSERT INTO demo_fixes VALUES
  ('A', '2024-05-01 06:00', 0, 0),  ('A', '2024-05-01 18:00', 2, 1),  ('A', '2024-05-02 09:00', 50, 0),
  ('B', '2024-05-01 07:00', 1, 3),  ('B', '2024-05-01 19:00', 9, 9),  ('B', '2024-05-02 10:00', 0, 1),
  ('C', '2024-05-01 08:00', 51, 1), ('C', '2024-05-02 08:00', 52, 2), ('C', '2024-05-02 20:00', 49, 1);

-- One object for each bird and day.
DROP TABLE IF EXISTS temp.demo_days;
CREATE TEMP TABLE demo_days AS
SELECT bird || '/' || date(at) AS id, bird, date(at) AS day, dist_cloud(x, y) AS obj
FROM demo_fixes GROUP BY bird, day;

-- The last argument pairs only objects that share a day: one search instead of one for each day.
SELECT x.day, x.bird, y.bird AS near, prob
FROM dist_pairs('demo_days', 5, 0.5, 'auto', 'day')
JOIN demo_days AS x ON x.id = a
JOIN demo_days AS y ON y.id = b
ORDER BY x.day;
--> day,bird,near,prob
--> 2024-05-01,A,B,0.5
--> 2024-05-02,A,C,1.0
