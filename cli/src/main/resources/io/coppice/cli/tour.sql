\set ON_ERROR_STOP on
\set QUIET on
\echo Coppice is running: one coordinator and two datanodes. Loading a million page views...
CREATE TABLE sites (id int PRIMARY KEY, name text NOT NULL);
CREATE TABLE views (site int NOT NULL, at timestamp NOT NULL, page text, millis int);
\o /dev/null
SELECT create_reference_table('sites');
SELECT create_distributed_table('views', 'site');
\o
INSERT INTO sites SELECT n, 'site-' || n FROM generate_series(1, 200) n;
INSERT INTO views
SELECT 1 + n % 200, timestamp '2026-03-01' + n * interval '2 seconds', '/page/' || n % 37, 20 + n % 977 * 7 % 400
FROM generate_series(1, 1000000) n;
VACUUM ANALYZE;
\set ECHO queries
\timing on
\echo
\echo 1. Every shard aggregates its own rows and joins its own copy of the small table.
SELECT name, count(*), round(avg(millis), 2) AS avg_millis
FROM views JOIN sites ON sites.id = views.site
GROUP BY name ORDER BY avg_millis DESC, name LIMIT 3;
\echo
\echo 2. One site lives in one shard, and one day in a few of its chunks. The rest is never read.
EXPLAIN (ANALYZE, TIMING OFF) SELECT count(*), max(millis) FROM views
WHERE site = 42 AND at >= '2026-03-10' AND at < '2026-03-11';
\echo
\echo 3. For the newest rows, chunks that cannot beat those found so far are skipped.
EXPLAIN (ANALYZE, TIMING OFF) SELECT * FROM views ORDER BY at DESC LIMIT 5;
\echo
\echo 4. Columnar rows can still be changed, in transactions that span shards.
UPDATE views SET millis = 0 WHERE site = 42 AND at < '2026-03-01 00:15' RETURNING *;
\echo
\echo 5. A projection keeps partial sums beside the rows. Queries use it unasked, and it is never stale.
CREATE PROJECTION daily ON views (count(*), sum(millis)) GROUP BY (site, date_trunc('day', at));
VACUUM views;
EXPLAIN (ANALYZE, TIMING OFF) SELECT date_trunc('week', at), count(*), avg(millis) FROM views GROUP BY 1;
\set ECHO none
\set QUIET off
\set ON_ERROR_STOP off
\echo
\echo That was the tour. This cluster is thrown away at the end; "coppice start" keeps its data.
