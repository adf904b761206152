CREATE TABLE log (n serial, line text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO log (line) VALUES (concat_ws(' ', TG_NAME, TG_WHEN, TG_OP, TG_TABLE_NAME, OLD, NEW));
  RETURN coalesce(NEW, OLD);
END $$;
CREATE FUNCTION noted() RETURNS SETOF text LANGUAGE sql AS 'WITH gone AS (DELETE FROM log RETURNING *) SELECT line FROM gone ORDER BY n';
CREATE TABLE entry (id int PRIMARY KEY, book int, amount numeric);
SELECT create_distributed_table('entry', 'id');

-- Transition tables.
CREATE FUNCTION added() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE total numeric;
BEGIN
  EXECUTE 'SELECT sum(amount) FROM fresh' INTO total;
  INSERT INTO log (line) SELECT concat_ws(' ', 'added', count(*), total, min(to_json(f)::text)) FROM fresh f JOIN entry USING (id);
  RETURN NULL;
END $$;
CREATE FUNCTION changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO log (line) VALUES (concat_ws(' ', TG_LEVEL, (SELECT sum(f.amount - s.amount) FROM fresh f JOIN stale s USING (id))));
  RETURN NULL;
END $$;
CREATE TRIGGER added AFTER INSERT ON entry REFERENCING NEW TABLE AS fresh EXECUTE FUNCTION added();
CREATE TRIGGER changed AFTER UPDATE ON entry REFERENCING NEW TABLE fresh OLD TABLE stale EXECUTE FUNCTION changed();
CREATE TRIGGER changed_row AFTER UPDATE ON entry REFERENCING OLD TABLE stale NEW TABLE fresh FOR EACH ROW WHEN (NEW.id = 1) EXECUTE FUNCTION changed();
INSERT INTO entry SELECT i, 0, 1 FROM generate_series(1, 5000) i;
UPDATE entry SET amount = amount + 2 WHERE id <= 10;
UPDATE entry SET amount = 0 WHERE false;
INSERT INTO entry VALUES (2, 0, 10), (6000, 0, 7) ON CONFLICT (id) DO UPDATE SET amount = excluded.amount;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
SELECT pg_get_triggerdef(oid), tgoldtable FROM pg_trigger WHERE tgname = 'changed';

-- The same function finds other rows under that name for another table, and a stored table where there are none.
CREATE TABLE fresh (amount int, id int);
CREATE TRIGGER added AFTER INSERT ON fresh EXECUTE FUNCTION added();
INSERT INTO fresh VALUES (4, 1);
INSERT INTO fresh VALUES (5, 2);
CREATE OR REPLACE TRIGGER added AFTER INSERT ON fresh REFERENCING NEW TABLE fresh EXECUTE FUNCTION added();
INSERT INTO fresh VALUES (6, 3);
INSERT INTO entry VALUES (7000, 0, 8);
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
CREATE TRIGGER bad BEFORE INSERT ON entry REFERENCING NEW TABLE fresh EXECUTE FUNCTION added();
CREATE TRIGGER bad AFTER INSERT ON entry REFERENCING OLD TABLE fresh EXECUTE FUNCTION added();
CREATE TRIGGER bad AFTER INSERT OR UPDATE ON entry REFERENCING NEW TABLE fresh EXECUTE FUNCTION added();

-- Two proposals for one row are an error only once the first has changed it.
INSERT INTO entry VALUES (1, 0, 0), (1, 0, 0) ON CONFLICT (id) DO UPDATE SET amount = excluded.amount WHERE excluded.amount > 0;
INSERT INTO entry VALUES (1, 0, 0), (1, 0, 9) ON CONFLICT (id) DO UPDATE SET amount = excluded.amount WHERE excluded.amount > 0 RETURNING *;
INSERT INTO entry VALUES (1, 0, 9), (1, 0, 0) ON CONFLICT (id) DO UPDATE SET amount = excluded.amount WHERE excluded.amount > 0;
DROP FUNCTION added, changed CASCADE;
TRUNCATE entry, log;

-- Constraint triggers.
CREATE FUNCTION balanced() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF (SELECT sum(amount) FROM entry WHERE book = NEW.book) <> 0 THEN RAISE 'book % does not balance', NEW.book; END IF;
  RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER balanced AFTER INSERT OR UPDATE ON entry DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION balanced();
CREATE CONSTRAINT TRIGGER seen AFTER INSERT ON entry DEFERRABLE FOR EACH ROW WHEN (NEW.book = 3) EXECUTE FUNCTION note();
CREATE CONSTRAINT TRIGGER prompt AFTER DELETE ON entry FOR EACH ROW EXECUTE FUNCTION note();
SELECT pg_get_triggerdef(oid), tgdeferrable, tginitdeferred FROM pg_trigger WHERE tgname <> 'seen';
INSERT INTO entry VALUES (1, 1, 5);
BEGIN;
INSERT INTO entry VALUES (1, 1, 5);
INSERT INTO entry VALUES (2, 1, -5);
COMMIT;
BEGIN;
UPDATE entry SET amount = 6 WHERE id = 1;
COMMIT;
BEGIN;
INSERT INTO entry VALUES (3, 2, 1);
SAVEPOINT s;
SET CONSTRAINTS balanced IMMEDIATE;
ROLLBACK TO s;
TRUNCATE entry;
ROLLBACK TO s;
SET CONSTRAINTS prompt DEFERRED;
ROLLBACK TO s;
COMMIT;
BEGIN;
SET CONSTRAINTS seen DEFERRED;
INSERT INTO entry VALUES (4, 3, 0);
SAVEPOINT s;
INSERT INTO entry VALUES (5, 3, 1);
ROLLBACK TO s;
UPDATE entry SET id = 6 WHERE id = 4;
SELECT * FROM noted();
COMMIT;
SELECT * FROM noted();
DO $$ BEGIN INSERT INTO entry VALUES (7, 4, 1); INSERT INTO entry VALUES (8, 4, -1); COMMIT; INSERT INTO entry VALUES (9, 5, 1); COMMIT; END $$;
SELECT * FROM entry;
CREATE OR REPLACE TRIGGER seen AFTER INSERT ON entry FOR EACH ROW EXECUTE FUNCTION note();

-- Each fires as the role that made its change, for the columns that are left.
CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE visit (mood mood, id int);
CREATE FUNCTION sign() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE guest boolean := current_user = 'visitor';
BEGIN INSERT INTO log (line) VALUES (guest || ' ' || NEW.id); RETURN NULL; END $$;
CREATE CONSTRAINT TRIGGER sign AFTER INSERT ON visit INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION sign();
CREATE ROLE visitor;
GRANT ALL ON visit, log, log_n_seq TO visitor;
BEGIN;
INSERT INTO visit VALUES ('calm', 1);
SET LOCAL ROLE visitor;
INSERT INTO visit VALUES ('calm', 2);
RESET ROLE;
DROP TYPE mood CASCADE;
COMMIT;
SELECT * FROM noted();
DROP OWNED BY visitor;
DROP ROLE visitor;
