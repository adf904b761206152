-- Triggers on a distributed table, which write to another.
CREATE TABLE item (
  id int PRIMARY KEY, shop int NOT NULL, name varchar(8), stock int DEFAULT 0 CHECK (stock >= 0), edits int DEFAULT 0,
  twice int GENERATED ALWAYS AS (stock * 2) STORED);
SELECT create_distributed_table('item', 'shop');
CREATE TABLE log (n serial, what text);
SELECT create_distributed_table('log', 'n');
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO log (what) VALUES (concat_ws(' ', TG_NAME, TG_WHEN, TG_LEVEL, TG_OP, TG_TABLE_NAME, OLD, NEW, TG_ARGV[0], pg_trigger_depth()));
  RETURN NULL;
END $$;
CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN
    IF OLD.stock > 0 THEN RETURN NULL; END IF;
    RETURN OLD;
  END IF;
  IF NEW.name = 'skip' THEN RETURN NULL; END IF;
  IF NEW.name = 'fail' THEN RAISE 'no %', NEW; END IF;
  NEW.name := upper(NEW.name);
  NEW.shop := coalesce(NEW.shop, NEW.id % 4);
  NEW.edits := coalesce(OLD.edits + 1, 0);
  RETURN NEW;
END $$;
CREATE TRIGGER tidy BEFORE INSERT OR UPDATE OR DELETE ON item FOR EACH ROW EXECUTE FUNCTION tidy();
CREATE TRIGGER rows AFTER INSERT OR DELETE ON item FOR EACH ROW EXECUTE PROCEDURE note('it''s', 2);
CREATE TRIGGER stock AFTER UPDATE OF stock, name ON item FOR EACH ROW WHEN (OLD.stock <> NEW.stock) EXECUTE FUNCTION note();

INSERT INTO item (id, name) VALUES (1, 'nut'), (2, 'skip'), (3, 'bolt') RETURNING *;
COPY item (id, shop, name, stock) FROM STDIN;
4	9	pin	5
5	\N	skip	0
\.
INSERT INTO item (id, name) SELECT n, CASE n WHEN 9 THEN 'fail' END FROM generate_series(6, 9) n;
UPDATE item SET stock = stock + id % 2 RETURNING old.edits, *;
UPDATE item SET shop = NULL WHERE id = 4 RETURNING *;
UPDATE item SET name = 'skip';
UPDATE item SET stock = 0 WHERE id = 3;
DELETE FROM item RETURNING id;
DELETE FROM log RETURNING what;

INSERT INTO item (id, name, stock) VALUES (1, 'new', 7), (6, 'new', 7) ON CONFLICT (id) DO UPDATE SET stock = excluded.stock, name = excluded.name || 'er' RETURNING *;
INSERT INTO item (id, name) VALUES (1, 'again'), (7, 'once') ON CONFLICT DO NOTHING RETURNING *;
MERGE INTO item USING (VALUES (6, 1), (7, 0), (8, 3), (9, -1)) v (id, stock) ON item.id = v.id
  WHEN MATCHED AND v.stock = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET stock = v.stock
  WHEN NOT MATCHED THEN INSERT (id, name, stock) VALUES (v.id, CASE WHEN v.stock < 0 THEN 'skip' ELSE 'm' END, v.stock)
  RETURNING merge_action(), item.*;
WITH unread AS (UPDATE item SET stock = stock + 1 RETURNING id) SELECT 1 FROM unread LIMIT 1;
WITH unread AS (INSERT INTO item (id, name) VALUES (10, 'w')) SELECT 1;
SELECT * FROM item;
DELETE FROM log RETURNING what;

-- Statement triggers fire once, in their order around those of the rows.
CREATE TRIGGER b_first BEFORE UPDATE OR INSERT ON item EXECUTE FUNCTION note();
CREATE TRIGGER a_last AFTER UPDATE ON item FOR EACH STATEMENT EXECUTE FUNCTION note();
CREATE TRIGGER any_change AFTER UPDATE ON item FOR EACH ROW WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE FUNCTION note();
UPDATE item SET stock = 0 WHERE id = 8;
UPDATE item SET stock = 0 WHERE false;
SELECT what FROM log ORDER BY n;
TRUNCATE log;

-- Switches, and what Coppice does to a table itself.
ALTER TABLE item DISABLE TRIGGER USER;
INSERT INTO item (id, shop, name) VALUES (11, 0, 'skip');
ALTER TABLE item ENABLE REPLICA TRIGGER rows, ENABLE TRIGGER tidy;
INSERT INTO item (id, name) VALUES (12, 'quiet');
SET session_replication_role = replica;
INSERT INTO item (id, shop, name) VALUES (13, 0, 'skip');
RESET session_replication_role;
ALTER TABLE item ENABLE TRIGGER ALL;
ALTER TABLE item ALTER edits TYPE bigint, ADD COLUMN luck float8 DEFAULT random();
SELECT alter_distributed_table('item', shard_count => 3);
SELECT id, name, edits FROM item WHERE id > 10;
SELECT what FROM log;
ALTER TABLE item DROP COLUMN luck;

-- Definitions follow renames, and hold on to what they use.
ALTER TABLE item RENAME stock TO amount;
ALTER TRIGGER stock ON item RENAME TO amount;
ALTER FUNCTION note RENAME TO remark;
SELECT tgname, tgtype, tgenabled, tgnargs, tgattr, tgargs, pg_get_triggerdef(oid), pg_get_triggerdef(oid, true) FROM pg_trigger WHERE NOT tgisinternal;
SELECT trigger_name, event_manipulation, action_order, action_condition, action_statement, action_orientation, action_timing FROM information_schema.triggers;
ALTER TABLE item DROP COLUMN name;
ALTER TABLE item ALTER name TYPE text;
DROP FUNCTION tidy;
DROP FUNCTION tidy CASCADE;
DROP TRIGGER b_first ON item;
DROP TRIGGER b_first ON item;
DROP TRIGGER IF EXISTS b_first ON nowhere;
ALTER TABLE item DROP COLUMN name CASCADE;
SELECT tgname FROM pg_trigger WHERE NOT tgisinternal;
CREATE TRIGGER rows AFTER INSERT ON item EXECUTE FUNCTION remark();
CREATE TRIGGER bad AFTER INSERT ON item FOR EACH ROW WHEN (OLD.id = 1) EXECUTE FUNCTION remark();
CREATE TRIGGER bad AFTER INSERT ON item FOR EACH ROW WHEN (id = 1) EXECUTE FUNCTION remark();
CREATE TRIGGER bad AFTER INSERT ON item EXECUTE FUNCTION missing();
SELECT remark();
DROP TABLE item;
DROP FUNCTION remark;

-- Once for a reference table, not once a copy; and an AFTER trigger sees the whole statement.
CREATE TABLE unit (id int PRIMARY KEY, total bigint);
SELECT create_reference_table('unit');
CREATE FUNCTION recount() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE unit SET total = (SELECT count(*) FROM unit) WHERE id = NEW.id;
  INSERT INTO log (what) VALUES ('unit ' || NEW.id);
  RETURN NEW;
END $$;
CREATE TRIGGER recount AFTER INSERT ON unit FOR EACH ROW EXECUTE FUNCTION recount();
INSERT INTO unit VALUES (1), (2), (3);
SELECT * FROM unit;
SELECT what FROM log WHERE what LIKE 'unit%';
CREATE FUNCTION replaced() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN ROW(NEW.id + 10, OLD.total); END';
CREATE TRIGGER replaced BEFORE UPDATE ON unit FOR EACH ROW WHEN (NEW.id > 1) EXECUTE FUNCTION replaced();
UPDATE unit SET total = 0 RETURNING *;
CREATE OR REPLACE TRIGGER recount AFTER UPDATE ON unit FOR EACH ROW EXECUTE FUNCTION recount();
UPDATE unit SET total = 0 WHERE id = 1;

-- Every row fires once, however many are read and however many match.
CREATE TABLE many (id int PRIMARY KEY, n int DEFAULT 0);
SELECT create_distributed_table('many', 'id');
CREATE TABLE fired (n serial, what text);
CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO fired (what) VALUES (concat_ws(' ', TG_WHEN, TG_OP));
  RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER late AFTER INSERT OR UPDATE OR DELETE ON many FOR EACH ROW EXECUTE FUNCTION tally();
WITH unread AS (INSERT INTO many SELECT generate_series(1, 300)) SELECT 1;
WITH w AS (UPDATE many SET n = 1 RETURNING id) SELECT EXISTS (SELECT FROM w);
WITH w AS (INSERT INTO many SELECT generate_series(201, 400) ON CONFLICT (id) DO UPDATE SET n = 2 RETURNING 1) SELECT * FROM w LIMIT 0;
WITH w AS (MERGE INTO many USING generate_series(351, 450) g ON id = g WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (g) RETURNING 1) SELECT * FROM w LIMIT 1;
SELECT what, count(*) FROM fired GROUP BY 1;
TRUNCATE fired;
CREATE TRIGGER early BEFORE UPDATE OR DELETE ON many FOR EACH ROW EXECUTE FUNCTION tally();
UPDATE many SET n = 5 FROM generate_series(1, 9) g WHERE id = 1 + g % 3;
DELETE FROM many USING generate_series(1, 9) g WHERE id = 1 + g % 2;
SELECT what, count(*) FROM fired GROUP BY 1;
TRUNCATE fired;
ALTER TABLE many DISABLE TRIGGER USER;
CREATE TRIGGER opens BEFORE INSERT OR UPDATE OR DELETE ON many EXECUTE FUNCTION tally();
CREATE TRIGGER closes AFTER INSERT OR UPDATE OR DELETE ON many EXECUTE FUNCTION tally();
INSERT INTO many VALUES (3) ON CONFLICT (id) DO UPDATE SET n = 3;
MERGE INTO many USING (VALUES (3)) v (g) ON id = g WHEN MATCHED AND n = 0 THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (g) WHEN MATCHED THEN UPDATE SET n = 4;
SELECT what FROM fired ORDER BY n;
