CREATE TABLE seen (trigger name, op text, id int);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
  'BEGIN INSERT INTO seen VALUES (TG_NAME, TG_OP, coalesce(NEW.id, OLD.id)); RETURN coalesce(NEW, OLD); END';
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.n := -1; RETURN NEW; END';

-- WHEN may ask for the table that a row lies in.
CREATE TABLE reading (id int, n int) PARTITION BY RANGE (id);
CREATE TABLE early PARTITION OF reading FOR VALUES FROM (0) TO (10);
CREATE TABLE late PARTITION OF reading FOR VALUES FROM (10) TO (20);
SELECT create_distributed_table('reading', 'id');
CREATE TRIGGER of_late AFTER INSERT ON reading FOR EACH ROW WHEN (NEW.tableoid = 'late'::regclass AND NEW.n > 0) EXECUTE FUNCTION note();
CREATE TRIGGER of_early BEFORE UPDATE ON reading FOR EACH ROW WHEN (OLD.tableoid = 'early'::regclass) EXECUTE FUNCTION stamp();
INSERT INTO reading VALUES (1, 1), (11, 1), (12, 0);
INSERT INTO late VALUES (13, 1);
INSERT INTO early VALUES (2, 1);
UPDATE reading SET n = 5 RETURNING *;
UPDATE early SET n = 6 RETURNING *;
SELECT * FROM seen;
SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = 'late'::regclass;
CREATE TRIGGER wrong BEFORE INSERT ON seen FOR EACH ROW WHEN (NEW.tableoid <> 0) EXECUTE FUNCTION note();
CREATE TRIGGER wrong AFTER INSERT ON seen FOR EACH ROW WHEN (OLD.tableoid <> 0) EXECUTE FUNCTION note();
CREATE TRIGGER wrong AFTER UPDATE ON seen WHEN (OLD.tableoid <> 0) EXECUTE FUNCTION note();

-- A constraint trigger goes with the table of its FROM.
TRUNCATE seen;
CREATE TABLE meter (id int);
CREATE CONSTRAINT TRIGGER metered AFTER DELETE ON reading FROM meter INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note();
CREATE CONSTRAINT TRIGGER wrong AFTER DELETE ON reading FROM nothing FOR EACH ROW EXECUTE FUNCTION note();
ALTER TABLE meter RENAME TO gauge;
SELECT tgrelid::regclass, tgconstrrelid::regclass, pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname = 'metered';
SELECT conname, conrelid::regclass, contype, condeferrable, condeferred, conislocal, connoinherit, conparentid, conkey, pg_get_constraintdef(c.oid)
  FROM pg_constraint c JOIN pg_trigger ON tgconstraint = c.oid WHERE tgname = 'metered';
DELETE FROM reading WHERE id = 1;
DROP TABLE gauge;
DELETE FROM reading WHERE id = 2;
SELECT * FROM seen;
SELECT count(*) FROM pg_trigger WHERE tgname = 'metered';
