CREATE TABLE log (n serial, line text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO log (line) VALUES (concat_ws(' ', TG_NAME, TG_WHEN, TG_OP, TG_TABLE_NAME, OLD, NEW));
  RETURN coalesce(NEW, OLD);
END $$;
CREATE FUNCTION noted() RETURNS SETOF text LANGUAGE sql AS 'WITH gone AS (DELETE FROM log RETURNING *) SELECT line FROM gone ORDER BY n';
CREATE TABLE person (id serial PRIMARY KEY, name text);
CREATE TABLE phone (person int, digits text);
SELECT create_distributed_table('person', 'id');
SELECT create_distributed_table('phone', 'digits');
CREATE VIEW contact AS SELECT id, name, digits FROM person JOIN phone ON person = id;
ALTER VIEW contact ALTER digits SET DEFAULT 'none';
CREATE FUNCTION keep_contact() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF coalesce(NEW.name, OLD.name) = 'nobody' THEN RETURN NULL; END IF;
  IF TG_OP = 'INSERT' THEN
    INSERT INTO person (name) VALUES (NEW.name) RETURNING id INTO NEW.id;
    INSERT INTO phone VALUES (NEW.id, NEW.digits);
  ELSIF TG_OP = 'UPDATE' THEN
    NEW.name := initcap(NEW.name);
    UPDATE person SET name = NEW.name WHERE id = OLD.id;
    UPDATE phone SET digits = NEW.digits WHERE person = OLD.id;
  ELSE
    DELETE FROM phone WHERE person = OLD.id;
    RETURN OLD;
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER keep INSTEAD OF INSERT OR UPDATE OR DELETE ON contact FOR EACH ROW EXECUTE FUNCTION keep_contact();
CREATE TRIGGER later INSTEAD OF UPDATE ON contact FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER whole AFTER UPDATE OF name ON contact EXECUTE FUNCTION note();
INSERT INTO contact (name) VALUES ('ann'), ('nobody'), ('bo') RETURNING *;
INSERT INTO contact (name, digits) VALUES ('cy', '3');
UPDATE contact c SET name = name || ' lee', digits = DEFAULT WHERE c.id = 3 RETURNING old.name, new.name, *;
SELECT * FROM noted() WITH ORDINALITY ORDER BY 2;
UPDATE contact SET digits = v.d FROM (VALUES (1, '11'), (2, '22')) v (id, d) WHERE v.id = contact.id RETURNING *;
SELECT * FROM noted();
UPDATE contact SET name = 'nobody';
WITH gone AS (DELETE FROM contact USING person p WHERE p.id = contact.id AND p.name <> 'Bo' RETURNING digits) SELECT count(*) FROM (SELECT FROM gone LIMIT 1) one;
WITH unread AS (INSERT INTO contact VALUES (0, 'di', '4')) SELECT 1;
COPY contact (name) FROM STDIN;
gus
nobody
\.
SELECT * FROM contact;

-- Privileges are those on the view, and those that the function needs.
CREATE ROLE receptionist;
ALTER FUNCTION keep_contact SECURITY DEFINER;
GRANT INSERT, DELETE ON contact TO receptionist;
SET ROLE receptionist;
INSERT INTO contact (name) VALUES ('ed');
INSERT INTO contact (name) VALUES ('flo') RETURNING id;
UPDATE contact SET name = 'x';
DELETE FROM contact WHERE id = 2;
DELETE FROM contact;
RESET ROLE;
DROP OWNED BY receptionist;
DROP ROLE receptionist;

-- Without a trigger for its event, a simple view is still changed in its table.
CREATE VIEW named AS SELECT * FROM person;
CREATE TRIGGER only_note INSTEAD OF DELETE ON named FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER silent BEFORE UPDATE ON named EXECUTE FUNCTION note();
TRUNCATE log;
UPDATE named SET name = 'al' WHERE id = 1;
DELETE FROM named WHERE id = 1;
SELECT * FROM noted();
SELECT name FROM person WHERE id = 1;

-- All rows are changed, however few are read.
INSERT INTO person SELECT generate_series(101, 400);
WITH gone AS (DELETE FROM named WHERE id > 100 RETURNING 1) SELECT * FROM gone LIMIT 1;
WITH gone AS (DELETE FROM named WHERE id > 100) SELECT 1;
SELECT count(*) FROM noted();

CREATE TRIGGER bad INSTEAD OF INSERT ON person FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER bad BEFORE INSERT ON contact FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER bad INSTEAD OF INSERT ON contact EXECUTE FUNCTION note();
CREATE OR REPLACE VIEW contact AS SELECT id, name, digits, 1 AS one FROM person JOIN phone ON person = id;
ALTER TRIGGER later ON contact RENAME TO again;
SELECT pg_get_triggerdef(t.oid), tgtype, relhastriggers, pg_relation_is_updatable(c.oid, true) FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid WHERE relname = 'contact';
DROP FUNCTION keep_contact;
DROP FUNCTION keep_contact CASCADE;
DROP TRIGGER again ON contact;
SELECT trigger_name, action_timing FROM information_schema.triggers;
DROP VIEW contact, named;
