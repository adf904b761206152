-- BEFORE triggers that run beside their rows, and AFTER triggers whose INSERTs run for many rows at once.
CREATE TABLE item (id int PRIMARY KEY, name text, hits int NOT NULL DEFAULT 0, note text, twice int GENERATED ALWAYS AS (hits * 2) STORED);
SELECT create_distributed_table('item', 'id');
CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN
    IF OLD.name = 'keep' THEN RETURN NULL; END IF;
    RETURN OLD;
  ELSIF TG_OP = 'TRUNCATE' THEN
    PERFORM no_such();
  END IF;
  IF NEW.hits < 0 THEN RAISE '% of %: negative', TG_NAME, NEW.id USING ERRCODE = 'check_violation'; END IF;
  IF NEW.name = 'skip' THEN RETURN NULL; ELSIF NEW.name = 'same' THEN RETURN OLD; END IF;
  NEW.name := lower(NEW.name);
  NEW.note := concat_ws(' ', TG_OP, TG_TABLE_NAME, TG_ARGV[0], OLD.hits, NEW.twice);
  RETURN NEW;
END $$;
CREATE TRIGGER tidy BEFORE INSERT OR UPDATE OR DELETE ON item FOR EACH ROW EXECUTE FUNCTION tidy('x');
INSERT INTO item (id, name) VALUES (1, 'ONE'), (2, 'skip'), (3, 'KEEP'), (4, 'same'), (5, NULL) RETURNING *;
INSERT INTO item (id, name) VALUES (6, 'skip');
INSERT INTO item (id, hits) VALUES (6, -1);
UPDATE item SET hits = 7 WHERE id = 1 RETURNING *;
UPDATE item SET hits = 9, name = 'same' WHERE id = 1 RETURNING *;
UPDATE item SET hits = hits - 1 WHERE id IN (1, 3);
UPDATE item SET hits = hits - 1 FROM (VALUES (1), (2)) v (n) WHERE id = n RETURNING id, hits;
INSERT INTO item (id, name) VALUES (1, 'UNO'), (7, 'SEVEN') ON CONFLICT (id) DO UPDATE SET name = excluded.name || 'S';
DELETE FROM item WHERE id IN (3, 5) RETURNING id;
SELECT * FROM item ORDER BY id;

-- A plan follows the function, the trigger and the session's role.
PREPARE touch(text) AS UPDATE item SET name = $1, note = NULL WHERE id = 1 RETURNING name, note;
EXECUTE touch('A');
SET session_replication_role = replica;
EXECUTE touch('B');
ALTER TABLE item ENABLE REPLICA TRIGGER tidy;
EXECUTE touch('C');
RESET session_replication_role;
EXECUTE touch('D');
ALTER TABLE item ENABLE ALWAYS TRIGGER tidy;
EXECUTE touch('E');
ALTER TABLE item DISABLE TRIGGER tidy;
EXECUTE touch('F');
ALTER TABLE item ENABLE TRIGGER tidy;
CREATE OR REPLACE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.note := mark(NEW.name); RETURN NEW; END $$;
EXECUTE touch('G');
CREATE FUNCTION mark(text) RETURNS text RETURN $1 || '!';
EXECUTE touch('H');

-- The distribution column may change, and each trigger sees what the one before has left.
CREATE FUNCTION shift() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.id := NEW.id + 100; NEW.name := NEW.note; RETURN NEW; END $$;
CREATE TRIGGER with_shift BEFORE INSERT OR UPDATE ON item FOR EACH ROW WHEN (NEW.note LIKE 'm%') EXECUTE FUNCTION shift();
INSERT INTO item (id, name) VALUES (8, 'move');
INSERT INTO item (id, name) VALUES (9, 'stay');
UPDATE item SET name = 'me' WHERE id = 7;
SELECT id, name FROM item WHERE id = 108;
SELECT id, name FROM item WHERE id = 107;
SELECT id, name FROM item ORDER BY id;

CREATE TABLE made (id int, a text, b text);
CREATE FUNCTION from_old() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN OLD.a := 'old'; RETURN OLD; END $$;
CREATE TRIGGER from_old BEFORE INSERT ON made FOR EACH ROW EXECUTE FUNCTION from_old();
INSERT INTO made VALUES (1, 'a', 'b') RETURNING *;

-- All the copies of a reference table get the same value.
CREATE TABLE lucky (id int PRIMARY KEY, draw float8);
SELECT create_reference_table('lucky');
CREATE FUNCTION draw() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.draw := random(); RETURN NEW; END $$;
CREATE TRIGGER draw BEFORE INSERT OR UPDATE ON lucky FOR EACH ROW EXECUTE FUNCTION draw();
INSERT INTO lucky VALUES (1), (2);
UPDATE lucky SET id = id + 2;
SELECT count(DISTINCT draw) FROM item, lucky;

CREATE TABLE account (id int PRIMARY KEY, balance int);
CREATE TABLE journal (entry serial, op text, id int, change int CHECK (change < 1000), whole jsonb, fixed text DEFAULT 'd');
CREATE TABLE alarm (id int PRIMARY KEY);
SELECT create_distributed_table('account', 'id');
SELECT create_distributed_table('journal', 'id');
CREATE FUNCTION record_it() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS $$
DECLARE change int := coalesce(NEW.balance, 0) - coalesce(OLD.balance, 0);
BEGIN
  INSERT INTO journal VALUES (DEFAULT, TG_OP, coalesce(NEW.id, OLD.id), change, to_jsonb(NEW), (SELECT 'v' || NEW.id));
  IF FOUND AND NEW.balance < 0 THEN INSERT INTO alarm VALUES (NEW.id); END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER record_it AFTER INSERT OR UPDATE OR DELETE ON account FOR EACH ROW EXECUTE FUNCTION record_it();
INSERT INTO account SELECT n, n FROM generate_series(1, 999) n;
UPDATE account SET balance = balance - 4;
DELETE FROM account WHERE id > 10;
SELECT op, count(*), sum(change), min(entry), max(entry), count(DISTINCT entry), count(whole) FROM journal GROUP BY op ORDER BY op;
SELECT op, change, whole, fixed FROM journal WHERE id = 2 ORDER BY entry;
SELECT * FROM alarm ORDER BY id;
UPDATE account SET balance = balance + 100 * id;
UPDATE account SET balance = balance - 1 WHERE id > 2;
SELECT count(*) FROM journal;

-- Rows of one shard are fired in their order, and draw from sequences in it.
CREATE TABLE source (id int);
CREATE TABLE copied (entry serial, id int, seen bigint);
CREATE FUNCTION copy_it() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO copied (id) VALUES (NEW.id);
  IF NEW.id > 10 THEN INSERT INTO copied (id) VALUES (-NEW.id); END IF;
  IF NEW.id > 20 THEN INSERT INTO copied (id, seen) VALUES (0, (SELECT count(*) FROM copied)); END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER copy_it AFTER INSERT ON source FOR EACH ROW EXECUTE FUNCTION copy_it();
INSERT INTO source SELECT generate_series(1, 5);
INSERT INTO source SELECT generate_series(11, 15);
INSERT INTO source SELECT generate_series(21, 25);
SELECT string_agg(concat_ws(':', id, seen), ' ' ORDER BY entry), max(entry) FROM copied;

-- A row may not refer to one that a later firing inserts.
CREATE TABLE chain (id int PRIMARY KEY, next int REFERENCES chain);
CREATE OR REPLACE FUNCTION copy_it() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO chain VALUES (NEW.id, least(NEW.id + 1, 5)); RETURN NULL; END $$;
INSERT INTO source SELECT generate_series(1, 5);
CREATE OR REPLACE FUNCTION copy_it() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO chain VALUES (NEW.id % 3); RETURN NULL; EXCEPTION WHEN OTHERS THEN RETURN NULL; END $$;
INSERT INTO source SELECT generate_series(1, 5);
SELECT id FROM chain ORDER BY id;

-- Partitions that all have the same triggers, and then some that do not.
CREATE TABLE visit (id int, day int, note text) PARTITION BY RANGE (day);
CREATE TABLE visit_early PARTITION OF visit FOR VALUES FROM (0) TO (10);
CREATE TABLE visit_late PARTITION OF visit FOR VALUES FROM (10) TO (20);
SELECT create_distributed_table('visit', 'id');
CREATE FUNCTION note_it() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.note := concat(NEW.note, left(TG_OP, 1)); RETURN NEW; END $$;
CREATE TRIGGER note_it BEFORE INSERT OR UPDATE ON visit FOR EACH ROW WHEN (NEW.id > 0) EXECUTE FUNCTION note_it();
INSERT INTO visit VALUES (0, 1), (1, 1), (2, 11);
UPDATE visit SET id = id * 2;
UPDATE visit SET day = 12 WHERE id = 2;
ALTER TABLE visit_early DISABLE TRIGGER note_it;
INSERT INTO visit VALUES (5, 1), (6, 11);
ALTER TABLE visit_early ENABLE TRIGGER note_it;
CREATE OR REPLACE FUNCTION note_it() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.note := TG_TABLE_NAME; RETURN NEW; END $$;
INSERT INTO visit VALUES (7, 1), (8, 11);
CREATE OR REPLACE FUNCTION note_it() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
INSERT INTO visit VALUES (9, 99);
UPDATE visit SET note = note || '?';
CREATE OR REPLACE FUNCTION note_it() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.day := 15; RETURN NEW; END $$;
INSERT INTO visit VALUES (9, 1);
SELECT * FROM visit ORDER BY id;

CREATE TABLE quiet (id int, amount numeric, note text);
CREATE TRIGGER quiet BEFORE UPDATE ON quiet FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
INSERT INTO quiet VALUES (1, 1.0, NULL), (2, 1.00, NULL), (3, 1.0, 'x');
UPDATE quiet SET amount = 1.0, note = NULL RETURNING id;
CREATE TRIGGER wrong BEFORE INSERT ON quiet FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
INSERT INTO quiet VALUES (4);

-- Triggers that only set fields to values of their own.
CREATE TABLE page (id serial PRIMARY KEY, body text, changed timestamp, token uuid, copy uuid, state varchar(3) NOT NULL);
SELECT create_distributed_table('page', 'id');
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.changed := now();
  NEW.token := gen_random_uuid();
  IF TG_OP = 'INSERT' THEN NEW.state := 'new'; ELSE NEW.state := 'old'; END IF;
  RETURN NEW;
END $$;
CREATE FUNCTION copy_token() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.copy := NEW.token; RETURN NEW; END $$;
CREATE TRIGGER a BEFORE INSERT OR DELETE ON page FOR EACH ROW EXECUTE FUNCTION stamp();
CREATE TRIGGER b BEFORE UPDATE ON page FOR EACH ROW WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE FUNCTION stamp();
CREATE TRIGGER c BEFORE INSERT OR UPDATE ON page FOR EACH ROW EXECUTE FUNCTION copy_token();
INSERT INTO page (body) VALUES ('one') RETURNING id, state, changed = localtimestamp;
INSERT INTO page (body) VALUES ('two'), ('three'), ('four');
UPDATE page SET body = 'two' WHERE id < 3 RETURNING id, state, changed = localtimestamp;
INSERT INTO page (id) VALUES (3) ON CONFLICT (id) DO UPDATE SET body = excluded.state;
SET session_replication_role = replica;
UPDATE page SET body = 'quiet' WHERE id = 2;
INSERT INTO page (body) VALUES ('five');
RESET session_replication_role;
DELETE FROM page WHERE id = 4 RETURNING body, state;
SELECT id, body, state, token = copy, count(*) OVER (PARTITION BY token) FROM page ORDER BY id;
