-- The rows that FOR UPDATE gives. Which ones it locks is tested with two sessions, in Java.
CREATE TABLE task (id int PRIMARY KEY, rank int, crew int);
SELECT create_distributed_table('task', 'id');
CREATE TABLE crew (id int PRIMARY KEY, name text);
SELECT create_reference_table('crew');
INSERT INTO task SELECT g, g / 3, g % 3 FROM generate_series(1, 300) g;
INSERT INTO crew VALUES (0, 'red'), (1, 'blue');
SELECT id FROM task WHERE id < 6 ORDER BY id DESC FOR UPDATE;
SELECT id FROM task ORDER BY id LIMIT 3 OFFSET 100 FOR SHARE;
SELECT rank FROM task ORDER BY rank DESC FETCH FIRST 2 ROWS WITH TIES FOR UPDATE;
SELECT rank FROM task ORDER BY rank FETCH FIRST ROW WITH TIES FOR UPDATE SKIP LOCKED;
SELECT rank FROM task ORDER BY rank FETCH FIRST NULL ROWS WITH TIES;
SELECT generate_series(1, id) FROM task FOR UPDATE;
SELECT id FROM task ORDER BY id LIMIT 0 FOR UPDATE;
SELECT id FROM task ORDER BY id LIMIT -1 FOR UPDATE;
SELECT id FROM task ORDER BY id LIMIT (SELECT count(*) FROM crew) FOR UPDATE SKIP LOCKED;
SELECT count(*) FROM (SELECT id FROM task LIMIT 250 FOR KEY SHARE NOWAIT) some_tasks;
SELECT t.id, c.name FROM task t JOIN crew c ON c.id = t.crew ORDER BY t.id LIMIT 3 FOR UPDATE OF t SKIP LOCKED FOR SHARE OF c;
SELECT t.id, c.name FROM task t JOIN crew c ON c.id = t.crew WHERE t.id < 4 FOR UPDATE;
SELECT a.id, b.id FROM task a JOIN task b ON b.id = a.rank ORDER BY a.id LIMIT 2 FOR UPDATE SKIP LOCKED;
UPDATE task SET crew = 9 WHERE id IN (SELECT id FROM task WHERE crew = 2 ORDER BY id LIMIT 2 FOR UPDATE SKIP LOCKED);
SELECT id FROM task WHERE crew = 9;
DELETE FROM task WHERE id = (SELECT id FROM task ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING id;
WITH next AS (SELECT id FROM task ORDER BY rank, id LIMIT 1 FOR NO KEY UPDATE) UPDATE task SET rank = -1 FROM next WHERE task.id = next.id RETURNING task.id;

RESET transaction_read_only;

-- READ ONLY ends with the savepoint under which it was set.
BEGIN;
SAVEPOINT look;
SET TRANSACTION READ ONLY;
RELEASE look;
SHOW transaction_read_only;
SELECT id FROM task WHERE id = 2 FOR UPDATE;
SET TRANSACTION READ ONLY;
SAVEPOINT look;
RELEASE look;
SELECT id FROM task ORDER BY id LIMIT 1 FOR UPDATE;
ROLLBACK;
