-- Recursion in every task of a table, whose new rows are shuffled in each round.
SET coppice.single_task_recursion_kb = 0;
CREATE TABLE node (id int PRIMARY KEY, parent int, kind int, name text);
SELECT create_distributed_table('node', 'id');
INSERT INTO node SELECT n, nullif(n / 3, 0), n % 4, 'n' || n FROM generate_series(1, 20000) n;
CREATE TABLE edge (source int, target bigint, cost numeric);
SELECT create_distributed_table('edge', 'source', shard_count => 3);
INSERT INTO edge SELECT n % 500, nullif(n * 7 % 503, 13), n % 5 FROM generate_series(1, 1200) n;
CREATE TABLE kind (id int PRIMARY KEY, weight int);
SELECT create_reference_table('kind');
INSERT INTO kind VALUES (0, 5), (1, 7), (2, NULL);
CREATE TABLE banned (id int);
INSERT INTO banned VALUES (4), (27), (NULL);
CREATE TABLE reached (id int);
SELECT create_distributed_table('reached', 'id');
-- Up by the distribution column, and down by another.
WITH RECURSIVE up AS (SELECT id, parent, name AS path FROM node WHERE id = 19999 UNION ALL SELECT n.id, n.parent, n.name || '/' || path FROM up JOIN node n ON n.id = up.parent) SELECT id, path FROM up;
WITH RECURSIVE down(id, depth) AS (SELECT id, 0 FROM node WHERE parent IS NULL UNION ALL SELECT n.id, depth + 1 FROM node n JOIN down ON n.parent = down.id) SELECT depth, count(*), sum(id) FROM down GROUP BY 1;
-- UNION ends cycles, whichever task meets a row again.
WITH RECURSIVE r(id) AS (SELECT 1::bigint UNION SELECT target FROM r JOIN edge ON source = id) SELECT count(*), count(id), sum(id) FROM r;
WITH RECURSIVE r(a, b) AS (SELECT source, target FROM edge WHERE source < 4 UNION SELECT a, target FROM r JOIN edge ON source = b) SELECT a, count(*) FROM r GROUP BY 1;
WITH RECURSIVE r(n) AS (VALUES (1.0), (1.00) UNION SELECT cost FROM r JOIN edge ON source = n) SELECT count(*), sum(n) = 1 FROM r;
-- Tables of every placement in one step.
WITH RECURSIVE r(id, total, depth) AS (SELECT 2, 0, 0 UNION ALL SELECT n.id, total + coalesce(weight, 1), depth + 1 FROM r JOIN edge ON source = r.id JOIN node n ON n.id = target LEFT JOIN kind ON kind.id = n.kind WHERE depth < 6 AND NOT EXISTS (SELECT FROM banned WHERE banned.id = n.id)) SELECT depth, count(*), sum(total) FROM r GROUP BY 1;
WITH RECURSIVE r(id) AS (SELECT 1 UNION SELECT n.id FROM r LEFT JOIN node n ON n.parent = r.id AND n.kind < 2) SELECT count(*), count(id), sum(id) FROM r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id WHERE n.id NOT IN (SELECT target FROM edge WHERE cost = 0 AND target % 9 = 0)) SELECT count(*) FROM r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id WHERE n.id NOT IN (SELECT target FROM edge)) SELECT count(*) FROM r;
WITH RECURSIVE r(id) AS (SELECT 19000 UNION SELECT n.id FROM r JOIN node n ON n.id BETWEEN r.id + 90 AND r.id + 91) SELECT count(*), max(id) FROM r;
WITH RECURSIVE r(id) AS (SELECT id FROM node WHERE id % 5000 = 0 UNION ALL SELECT id / 10 FROM r WHERE id > 0) SELECT count(*), sum(id) FROM r;
-- Grouping, windows and subqueries within a step.
WITH RECURSIVE r(id, depth) AS (SELECT 1::bigint, 0 UNION ALL SELECT DISTINCT target, depth + 1 FROM r JOIN edge ON source = id WHERE depth < 7) SELECT depth, count(*) FROM r GROUP BY 1;
WITH RECURSIVE r(id, place) AS (SELECT 1, 1::bigint UNION ALL SELECT n.id, row_number() OVER (PARTITION BY n.kind ORDER BY n.id) FROM r JOIN node n ON n.parent = r.id) SELECT count(*), sum(place) FROM r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT (SELECT max(id) FROM node WHERE parent = r.id) FROM r WHERE id IS NOT NULL) TABLE r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT child FROM r, LATERAL (SELECT id FROM node WHERE parent = r.id ORDER BY id DESC LIMIT 2) c(child)) SELECT count(*), sum(id) FROM r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION SELECT id FROM (SELECT n.id FROM r JOIN node n ON n.parent = r.id AND n.kind = 0 UNION ALL SELECT id FROM banned) both_kinds) SELECT count(*), sum(id) FROM r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id AND n.id < 900) SEARCH DEPTH FIRST BY id SET place SELECT id FROM r ORDER BY place DESC LIMIT 4;
-- A step that needs a whole round in one place.
WITH RECURSIVE r(id, place) AS (SELECT 1, 1::bigint UNION ALL SELECT n.id, rank() OVER (ORDER BY n.id) FROM r JOIN node n ON n.parent = r.id) SELECT count(*), sum(place) FROM r;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL (SELECT n.id FROM r JOIN node n ON n.parent = r.id ORDER BY 1 DESC LIMIT 2)) SELECT count(*), sum(id) FROM r;
-- Readers that stop early, read twice, or want one shard's rows.
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id % 7 + 1 FROM r JOIN node n USING (id)) SELECT sum(id) FROM (SELECT id FROM r LIMIT 10) few;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id) SELECT count(*) FROM r JOIN reached USING (id);
WITH RECURSIVE r(id) AS (SELECT 1 UNION SELECT n.id FROM r JOIN node n ON n.parent = r.id) SELECT name FROM r JOIN node USING (id) WHERE node.id = 100;
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id) SELECT count(*) FROM r a JOIN r b ON a.id = b.id + 1;
WITH RECURSIVE a(id) AS (SELECT 5 UNION SELECT n.id FROM a JOIN node n ON n.parent = a.id), b(id) AS (SELECT 1::bigint UNION SELECT target FROM b JOIN edge ON source = b.id WHERE target NOT IN (TABLE a)) SELECT count(*), sum(id) FROM b;
SELECT id, (WITH RECURSIVE r(n) AS (SELECT kind.id + 3 UNION ALL SELECT c.id FROM r JOIN node c ON c.parent = r.n) SELECT count(*) FROM r) FROM kind;
WITH RECURSIVE r(id) AS (SELECT 4 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id) INSERT INTO reached TABLE r;
WITH RECURSIVE r(id) AS (SELECT 13 UNION ALL SELECT n.id FROM r JOIN node n ON n.parent = r.id) DELETE FROM reached WHERE id IN (TABLE r);
-- An error in one task ends them all.
WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT n.id + 0 / (n.id - 1100) FROM r JOIN node n ON n.parent = r.id) SELECT count(*) FROM r;
SET coppice.operator_memory_kb = 32;
WITH RECURSIVE down(id, path) AS (SELECT 1, '' UNION ALL SELECT n.id, path || name FROM node n JOIN down ON n.parent = down.id) SELECT count(*), sum(length(path)) FROM down;

-- A set operation that counts or subtracts rows cannot see only one round's.
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL (SELECT n FROM r EXCEPT ALL SELECT 1)) SELECT * FROM r;
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL (SELECT 2 EXCEPT SELECT n FROM r)) SELECT * FROM r;
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL (SELECT 2 INTERSECT ALL SELECT n FROM r)) SELECT * FROM r;
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL (SELECT n + 1 FROM r EXCEPT SELECT 4)) SELECT * FROM r EXCEPT ALL SELECT 2;
