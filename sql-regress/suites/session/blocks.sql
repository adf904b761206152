CREATE TABLE notes (id int PRIMARY KEY);
SELECT create_distributed_table('notes', 'id');

-- After an error, only a rollback gets through.
BEGIN;
INSERT INTO notes VALUES (1), (2), (3);
SELECT 1 / 0;
SELECT 1;
COMMIT;
SELECT count(*) FROM notes;

BEGIN;
INSERT INTO notes VALUES (1);
SAVEPOINT a;
INSERT INTO notes VALUES (2);
SAVEPOINT b;
INSERT INTO notes VALUES (3), (1);
RELEASE b;
ROLLBACK TO b;
SELECT * FROM notes ORDER BY id;
ROLLBACK TO a;
ROLLBACK TO b;
ROLLBACK TO a;
COMMIT;
SELECT * FROM notes ORDER BY id;

SAVEPOINT outside;
LOCK TABLE notes;
COMMIT AND CHAIN;
BEGIN;
VACUUM;
ROLLBACK;
BEGIN;
CREATE DATABASE inside;
ROLLBACK;

BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
COMMIT AND CHAIN;
SHOW transaction_isolation;
SHOW transaction_read_only;
CREATE TABLE more (id int);
ROLLBACK;
BEGIN;
SELECT count(*) FROM notes;
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
ROLLBACK;
SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY;
DELETE FROM notes;
SET default_transaction_read_only = off;

-- Prepared statements outlive transactions, and follow changes to their tables.
PREPARE add (int) AS INSERT INTO notes VALUES ($1) RETURNING *;
PREPARE find AS SELECT * FROM notes WHERE id > $1 ORDER BY id;
EXECUTE add(2 + 3);
EXECUTE add('6');
EXECUTE find(4);
EXECUTE find;
PREPARE find AS SELECT 1;
ALTER TABLE notes ADD COLUMN body text;
EXECUTE find(4);
DEALLOCATE find;
EXECUTE find(4);
DISCARD ALL;
EXECUTE add(7);

-- Sequences and advisory locks.
CREATE SEQUENCE tickets START 10 INCREMENT 5 MAXVALUE 20;
SELECT currval('tickets');
SELECT nextval('tickets'), nextval('tickets') AS again, currval('tickets'), lastval();
BEGIN;
SELECT nextval('tickets');
ROLLBACK;
SELECT nextval('tickets');
SELECT setval('tickets', 12, false), nextval('tickets');
SELECT nextval('notes');
SELECT pg_try_advisory_lock(1) AS a, pg_try_advisory_lock(1) AS b, pg_try_advisory_xact_lock(1, 2) AS c;
SELECT pg_advisory_unlock(1) AS a, pg_advisory_unlock(1) AS b, pg_advisory_unlock(1) AS c, pg_advisory_unlock(1, 2) AS d;
BEGIN ISOLATION LEVEL SERIALIZABLE READ ONLY DEFERRABLE;
SHOW transaction_deferrable;
COMMIT AND CHAIN;
SHOW transaction_deferrable;
COMMIT;
SHOW transaction_deferrable;
SET SESSION CHARACTERISTICS AS TRANSACTION DEFERRABLE;
SELECT current_setting('transaction_deferrable') AS now, current_setting('default_transaction_deferrable') AS later;
BEGIN NOT DEFERRABLE;
SHOW transaction_deferrable;
COMMIT;
