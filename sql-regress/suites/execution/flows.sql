-- Rows that move between tasks: readers that stop early, readers of one sender, and errors that nobody meets.
CREATE TABLE hop (id int, next int, cost int);
SELECT create_distributed_table('hop', 'id');
INSERT INTO hop SELECT n, n * 3 % 30011, n % 7 FROM generate_series(1, 30000) n;
CREATE TABLE log (id int);
SELECT create_distributed_table('log', 'id');
SELECT count(*) FROM (SELECT FROM hop a JOIN hop b ON a.next = b.id JOIN hop c ON b.next = c.id LIMIT 3) few;
SELECT count(*) FROM (SELECT next FROM hop UNION ALL SELECT a.id FROM hop a JOIN hop b USING (next) LIMIT 2) few;
SELECT count(*) FROM hop a JOIN hop b ON a.next = b.next JOIN log ON log.id = b.cost;
SELECT a.id FROM hop a JOIN hop b ON a.next = b.id LIMIT 0;
WITH RECURSIVE walk(id, steps) AS (SELECT 1, 0 UNION ALL SELECT next, steps + 1 FROM walk JOIN hop USING (id) WHERE steps < 12) SELECT max(id), count(*) FROM walk;
WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM endless) SELECT sum(n) FROM (SELECT n FROM endless LIMIT 5) first_five;
WITH added AS (INSERT INTO log SELECT next FROM hop RETURNING id) SELECT count(*) FROM (SELECT FROM added LIMIT 1) one;
WITH removed AS (DELETE FROM log WHERE id > 100) SELECT 1;
SELECT count(*) FROM log;
SELECT CASE WHEN count(*) > 0 THEN 1 ELSE (SELECT id FROM hop) END FROM log;
SELECT (SELECT id FROM hop) FROM log;
SELECT count(*) FROM hop WHERE cost <> 0 AND 14 / cost = 7;
SELECT count(*) FROM hop a JOIN hop b ON a.next = b.id WHERE 1 / (a.id - 29999) > 0;

-- A boundary counts groups of the outer aggregate, never those of the inner.
SELECT lot, count(*) FROM (SELECT id / 9000 AS lot, next FROM hop GROUP BY 1, 2) pairs GROUP BY lot ORDER BY lot LIMIT 3;
SELECT cost, count(DISTINCT next) FROM hop GROUP BY cost ORDER BY cost DESC LIMIT 2;
SELECT cost, avg(id) FROM hop GROUP BY cost HAVING min(id) > 3 ORDER BY cost LIMIT 2;
SELECT count(*) FROM (SELECT cost FROM hop ORDER BY cost FETCH FIRST 4287 ROWS WITH TIES) tied;

-- A plan that is used again sees the clock and the tables as they are then.
CREATE TABLE moment (at timestamptz);
INSERT INTO moment SELECT 'now'::timestamptz;
SELECT pg_sleep(0.002);
INSERT INTO moment SELECT 'now'::timestamptz;
INSERT INTO moment VALUES ('now');
SELECT pg_sleep(0.002);
INSERT INTO moment VALUES ('now');
SELECT count(DISTINCT at) FROM moment;
BEGIN;
ALTER TABLE log ADD COLUMN note text DEFAULT 'first';
SELECT * FROM log WHERE id = 3;
ROLLBACK;
BEGIN;
ALTER TABLE log ADD COLUMN other int DEFAULT 2;
SELECT * FROM log WHERE id = 3;
ROLLBACK;
SELECT * FROM log WHERE id = 3;

-- Nothing is computed from a group that a boundary left incomplete.
SELECT id / 100 AS lot, 1000 / (count(*) / 99) FROM hop WHERE id < 30000 GROUP BY 1 ORDER BY 1 LIMIT 2;
