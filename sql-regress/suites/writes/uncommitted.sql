-- A label that was added to an older enum cannot be used until it is committed.
CREATE TYPE size AS ENUM ('small');
CREATE TABLE shirt (id int, wanted text, size size);
SELECT create_distributed_table('shirt', 'id');
INSERT INTO shirt VALUES (1, 'large', 'small');
BEGIN;
ALTER TYPE size ADD VALUE 'large';
ALTER TYPE size RENAME VALUE 'small' TO 'little';
SELECT enum_first(NULL::size), enum_range(NULL, 'little'::size), size FROM shirt;
SAVEPOINT attempt;
SELECT 'large'::size;
ROLLBACK TO attempt;
SELECT '{large}'::size[];
ROLLBACK TO attempt;
UPDATE shirt SET size = wanted::size;
ROLLBACK TO attempt;
SELECT enum_last(size) FROM shirt;
ROLLBACK TO attempt;
SELECT enum_range(NULL::size);
ROLLBACK TO attempt;
COMMIT;
UPDATE shirt SET size = wanted::size RETURNING size;
BEGIN;
CREATE TYPE fit AS ENUM ('slim');
ALTER TYPE fit ADD VALUE 'loose';
SELECT 'loose'::fit;
COMMIT;

-- COPY FREEZE is for a table whose rows are all this transaction's.
COPY shirt (id) FROM STDIN (FREEZE);
2
\.
COPY shirt (id) FROM STDIN (FREEZE off);
3
\.
BEGIN;
TRUNCATE shirt;
COPY shirt (id) FROM STDIN (FREEZE);
4
\.
CREATE TABLE sock (id int);
COPY sock FROM STDIN (FREEZE on);
5
\.
COMMIT;
SELECT id FROM shirt UNION ALL SELECT id FROM sock;
BEGIN;
CREATE TABLE drawer (id int) PARTITION BY LIST (id);
COPY drawer FROM STDIN (FREEZE);
\.
ROLLBACK;
