CREATE TABLE log (n serial, line text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO log (line) VALUES (concat_ws(' ', TG_NAME, TG_WHEN, TG_OP, TG_TABLE_NAME, OLD, NEW));
  RETURN coalesce(NEW, OLD);
END $$;
CREATE FUNCTION noted() RETURNS SETOF text LANGUAGE sql AS 'WITH gone AS (DELETE FROM log RETURNING *) SELECT line FROM gone ORDER BY n';
CREATE TABLE shop (id int PRIMARY KEY);
CREATE TABLE shelf (id int PRIMARY KEY, shop int REFERENCES shop ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE item (id int PRIMARY KEY, shelf bigint DEFAULT 10 REFERENCES shelf ON DELETE SET NULL ON UPDATE SET DEFAULT, edits int DEFAULT 0);
SELECT create_reference_table('shop');
SELECT create_distributed_table('shelf', 'id');
SELECT create_distributed_table('item', 'id');
INSERT INTO shop SELECT generate_series(1, 6);
INSERT INTO shelf SELECT 10 * id, id FROM shop;
INSERT INTO item SELECT id + 1, id FROM shelf;
CREATE FUNCTION count_edit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.edits := OLD.edits + 1; RETURN NEW; END';
CREATE TRIGGER a_count BEFORE UPDATE ON item FOR EACH ROW EXECUTE FUNCTION count_edit();
CREATE TRIGGER item_row AFTER UPDATE OF shelf ON item FOR EACH ROW EXECUTE FUNCTION note();

-- Through a table that has no triggers.
DELETE FROM shop WHERE id = 6;
SELECT * FROM noted();

-- A child's AFTER triggers wait for its parent's.
CREATE TRIGGER shelf_before BEFORE UPDATE OR DELETE ON shelf FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER shelf_row AFTER UPDATE OR DELETE ON shelf FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER shelf_all AFTER DELETE ON shelf EXECUTE FUNCTION note();
CREATE TRIGGER shop_row AFTER DELETE ON shop FOR EACH ROW EXECUTE FUNCTION note();
DELETE FROM shop WHERE id = 5;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
UPDATE shop SET id = id + 100 WHERE id > 2;
SELECT * FROM noted();
INSERT INTO shop VALUES (2) ON CONFLICT (id) DO UPDATE SET id = 7;
SELECT * FROM noted();
UPDATE shelf SET id = 21 WHERE id = 20;
SELECT * FROM noted();
UPDATE shelf SET id = 11 WHERE id = 10;
DELETE FROM shop WHERE id > 100;
SELECT * FROM noted();
SELECT * FROM item;

-- An action has the rights of the table's owner.
CREATE ROLE shopkeeper;
GRANT ALL ON shop, log, log_n_seq TO shopkeeper;
SET ROLE shopkeeper;
DELETE FROM shop WHERE id = 7;
RESET ROLE;
SELECT * FROM noted();
DROP OWNED BY shopkeeper;
DROP ROLE shopkeeper;

-- A failure undoes it all.
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not %', OLD.id; END $$;
CREATE TRIGGER refuse AFTER UPDATE ON item FOR EACH ROW WHEN (OLD.id = 11) EXECUTE FUNCTION refuse();
DELETE FROM shop;
SELECT (SELECT count(*) FROM shop), (SELECT count(*) FROM shelf), (SELECT count(*) FROM log);

-- A tree, with a key of two columns that are moved between shards.
CREATE TABLE node (tree text, id int, parent int, PRIMARY KEY (tree, id), FOREIGN KEY (tree, parent) REFERENCES node ON DELETE CASCADE ON UPDATE CASCADE);
SELECT create_distributed_table('node', 'tree');
INSERT INTO node SELECT t, i, nullif(i / 2, 0) FROM unnest('{ash,elm}'::text[]) t, generate_series(1, 7) i;
CREATE TRIGGER node_row AFTER UPDATE OR DELETE ON node FOR EACH ROW EXECUTE FUNCTION note();
UPDATE node SET tree = 'oak' WHERE tree = 'ash' AND id = 1;
SELECT * FROM noted();
BEGIN;
INSERT INTO node VALUES ('oak', 8, 4);
UPDATE node SET id = id + 100 WHERE tree = 'oak';
COMMIT;
SELECT * FROM node WHERE tree = 'oak';
TRUNCATE log;
DELETE FROM node WHERE id IN (2, 103);
SELECT * FROM noted();
SET session_replication_role = replica;
DELETE FROM node WHERE id = 101;
RESET session_replication_role;
SELECT count(*), (SELECT count(*) FROM log) FROM node;

-- A partitioned child, whose statement trigger sees all its rows at once.
CREATE TABLE author (id int PRIMARY KEY);
CREATE TABLE post (author int REFERENCES author ON DELETE CASCADE, year int) PARTITION BY LIST (year);
CREATE TABLE post_1 PARTITION OF post FOR VALUES IN (1);
CREATE TABLE post_2 PARTITION OF post FOR VALUES IN (2);
SELECT create_distributed_table('author', 'id');
SELECT create_distributed_table('post', 'author');
INSERT INTO author SELECT generate_series(1, 9000);
INSERT INTO post SELECT id, y FROM author, generate_series(1, 2) y;
CREATE FUNCTION sum_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO log (line) SELECT count(*) || ' ' || sum(author) FROM gone; RETURN NULL; END $$;
CREATE TRIGGER sum_up AFTER DELETE ON post REFERENCING OLD TABLE gone EXECUTE FUNCTION sum_up();
CREATE TRIGGER one AFTER DELETE ON post_2 FOR EACH ROW WHEN (OLD.author = 77) EXECUTE FUNCTION note();
DELETE FROM author WHERE id > 1;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
SELECT * FROM post;

-- No policy hides a row from an action.
CREATE ROLE editor;
ALTER TABLE post OWNER TO editor;
GRANT ALL ON author, log, log_n_seq TO editor;
ALTER TABLE post ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
SET ROLE editor;
DELETE FROM author;
RESET ROLE;
SELECT count(*), (SELECT * FROM noted()) FROM post;
DROP OWNED BY editor;
DROP ROLE editor;
