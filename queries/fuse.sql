-- The best estimate from several fixes, and a smoothed track.

-- A slow walker's fixes. The fourth is far off, but its error in metres says so.
DROP TABLE IF EXISTS temp.demo_walk;
CREATE TEMP TABLE demo_walk AS
SELECT column1 AS second, dist_gaussian(dist_point(column2, column3), column4) AS obj
FROM (VALUES (0, 1, -2, 4), (1, -3, 1, 4), (2, 4, 2, 4), (3, 45, -30, 40), (4, 2, -1, 4));

-- dist_cloud mixes: where was a fix, picked at random? dist_fuse narrows: where is the one thing that all measured?
SELECT round(dist_spread(dist_cloud(obj)), 1) AS mixed, round(dist_spread(dist_fuse(obj)), 1) AS fused FROM demo_walk;
--> mixed,fused
--> 33.6,2.8

-- Over a window it is a rolling estimate. Keep the window short enough that the thing hardly moves, because
-- fusing takes it to stand still. It also takes the errors to be independent.
SELECT second, round(dist_center(obj) ->> 0, 1) AS x, round(dist_spread(obj), 1) AS spread
FROM (SELECT second, dist_fuse(obj) OVER (ORDER BY second RANGE 2 PRECEDING) AS obj FROM demo_walk);
--> second,x,spread
--> 0,1.0,5.7
--> 1,-1.0,4.0
--> 2,0.7,3.3
--> 3,0.7,4.0
--> 4,3.2,4.0
