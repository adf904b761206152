CREATE TABLE log (n serial, line text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO log (line) VALUES (concat_ws(' ', TG_NAME, TG_WHEN, TG_OP, TG_TABLE_NAME, OLD, NEW));
  RETURN coalesce(NEW, OLD);
END $$;
CREATE FUNCTION noted() RETURNS SETOF text LANGUAGE sql AS 'WITH gone AS (DELETE FROM log RETURNING *) SELECT line FROM gone ORDER BY n';
CREATE TABLE sale (shop int, year int, what text) PARTITION BY RANGE (year);
CREATE TABLE sale_old PARTITION OF sale FOR VALUES FROM (0) TO (10);
CREATE TABLE sale_new PARTITION OF sale FOR VALUES FROM (10) TO (30) PARTITION BY LIST ((year / 10));
SELECT create_distributed_table('sale', 'shop');
CREATE TRIGGER b BEFORE INSERT OR UPDATE OR DELETE ON sale FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER a AFTER INSERT OR UPDATE OF what OR DELETE ON sale FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER changed AFTER UPDATE ON sale FOR EACH ROW WHEN (OLD.* IS DISTINCT FROM NEW.* AND NEW.shop > 1) EXECUTE FUNCTION note();
CREATE TRIGGER whole AFTER INSERT ON sale EXECUTE FUNCTION note();
CREATE TABLE sale_1 (what text, year int, shop int);
ALTER TABLE sale_new ATTACH PARTITION sale_1 FOR VALUES IN (1);
CREATE TABLE sale_2 PARTITION OF sale_new FOR VALUES IN (2);
CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.what = 'skip' THEN RETURN NULL; END IF;
  IF NEW.what = 'stray' THEN NEW.year := 1; END IF;
  NEW.what := upper(NEW.what);
  RETURN NEW;
END $$;
CREATE TRIGGER shout BEFORE INSERT ON sale_1 FOR EACH ROW EXECUTE FUNCTION shout();
SELECT tgrelid::regclass, tgparentid > 0, pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname IN ('a', 'whole') OR tgrelid = 'sale'::regclass;

INSERT INTO sale VALUES (1, 1, 'pen'), (2, 11, 'ink'), (3, 21, 'nib'), (4, 12, 'skip') RETURNING tableoid::regclass, *;
SELECT * FROM noted();
INSERT INTO sale_1 VALUES ('pad', 13, 5);
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
INSERT INTO sale VALUES (6, 11, 'stray');
INSERT INTO sale VALUES (6, 99, 'late');
UPDATE sale SET what = 'nib' WHERE shop <= 3;
SELECT * FROM noted();
UPDATE sale SET shop = 7 WHERE shop = 5;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;

-- A row that moves is deleted and inserted.
UPDATE sale SET year = 15 WHERE shop = 1 RETURNING *;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
MERGE INTO sale USING (VALUES (2), (8)) v (shop) ON sale.shop = v.shop WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (v.shop, 18, 'cap');
SELECT * FROM noted();
SELECT tableoid::regclass, * FROM sale;

-- Copies follow their original.
DROP TRIGGER a ON sale_1;
ALTER TRIGGER a ON sale_1 RENAME TO c;
ALTER TRIGGER a ON sale RENAME TO shout;
ALTER TRIGGER a ON sale RENAME TO c;
CREATE TRIGGER shout AFTER INSERT ON sale FOR EACH ROW EXECUTE FUNCTION note();
CREATE OR REPLACE TRIGGER c AFTER INSERT ON sale_2 FOR EACH ROW EXECUTE FUNCTION note();
CREATE OR REPLACE TRIGGER c AFTER DELETE ON sale FOR EACH ROW EXECUTE FUNCTION note();
ALTER TABLE sale_new DISABLE TRIGGER b;
ALTER TABLE ONLY sale DISABLE TRIGGER c;
DROP TRIGGER changed ON sale;
ALTER TABLE sale_new DETACH PARTITION sale_1;
SELECT tgrelid::regclass, tgname, tgtype, tgenabled FROM pg_trigger;

-- TRUNCATE.
CREATE FUNCTION count_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO log (line) SELECT concat_ws(' ', TG_WHEN, TG_OP, TG_TABLE_NAME, count(*)) FROM sale; RETURN NULL; END $$;
CREATE TRIGGER t1 BEFORE TRUNCATE ON sale EXECUTE FUNCTION count_rows();
CREATE TRIGGER t2 AFTER TRUNCATE ON sale_2 WHEN (current_setting('application_name') <> 'quiet') EXECUTE FUNCTION count_rows();
CREATE TRIGGER t3 AFTER TRUNCATE ON sale FOR EACH ROW EXECUTE FUNCTION count_rows();
CREATE TRIGGER t3 AFTER UPDATE ON sale WHEN (NEW.shop = 1) EXECUTE FUNCTION count_rows();
TRUNCATE sale;
SET application_name = quiet;
TRUNCATE sale;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
COMMENT ON TRIGGER t1 ON sale IS 'counts';
COMMENT ON TRIGGER t9 ON sale IS 'counts';
SELECT tgtype, obj_description(oid, 'pg_trigger'), pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname = 't1';
DROP TABLE sale;
SELECT count(*) FROM pg_description WHERE description = 'counts';

-- COPY and upserts, with a procedure that assigns to the row.
CREATE TABLE stock (id int PRIMARY KEY, n int, edits int DEFAULT 0) PARTITION BY HASH (id);
CREATE TABLE stock_0 PARTITION OF stock FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE stock_1 PARTITION OF stock FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT create_distributed_table('stock', 'id');
CREATE PROCEDURE increase(INOUT n int) LANGUAGE sql AS 'SELECT n + 1';
CREATE FUNCTION count_edit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN CALL increase(NEW.edits); RETURN NEW; END';
CREATE TRIGGER count_edit BEFORE INSERT OR UPDATE ON stock_0 FOR EACH ROW EXECUTE FUNCTION count_edit();
CREATE TRIGGER noted AFTER INSERT OR UPDATE ON stock_1 FOR EACH ROW EXECUTE FUNCTION note();
COPY stock (id, n) FROM STDIN;
1	1
2	1
3	1
4	1
\.
INSERT INTO stock SELECT generate_series(2, 5), 7 ON CONFLICT (id) DO UPDATE SET n = stock.n + excluded.n;
SELECT tableoid::regclass, * FROM stock;
SELECT * FROM noted();
