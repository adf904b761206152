-- A volatile function sees the rows that its calling statement has written so far.
CREATE TABLE ticket (id int PRIMARY KEY, place bigint, note text);
SELECT create_distributed_table('ticket', 'id');
CREATE FUNCTION tickets() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM ticket';
CREATE FUNCTION tickets_before() RETURNS bigint STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT count(*) FROM ticket); END $$;
CREATE FUNCTION last_place() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT max(place) FROM ticket); END $$;

-- INSERT
INSERT INTO ticket VALUES (1, tickets()), (2, tickets()), (3, 50), (4, tickets() * 10) RETURNING id, place;
INSERT INTO ticket SELECT n, tickets(), tickets_before() FROM generate_series(5, 8) n;
INSERT INTO ticket SELECT n, tickets() FROM generate_series(9, 14) n ORDER BY n DESC LIMIT 3;
INSERT INTO ticket SELECT n, tickets() FROM generate_series(15, 19) n LIMIT 2;
INSERT INTO ticket SELECT n, 0 FROM generate_series(20, 29) n WHERE n % 2 = 0 AND tickets() < 16;
SELECT * FROM ticket ORDER BY id;
TRUNCATE ticket;
INSERT INTO ticket SELECT 1, tickets() UNION ALL SELECT n, tickets() FROM generate_series(2, 3) n UNION ALL SELECT 4, -1;
INSERT INTO ticket VALUES (5, tickets(), (SELECT tickets())), (6, tickets(), (SELECT max(id) FROM ticket));
INSERT INTO ticket SELECT n, (SELECT tickets()) FROM generate_series(7, 8) n;
INSERT INTO ticket SELECT n, (SELECT tickets() + n), (SELECT count(*) FROM ticket WHERE id < n) FROM generate_series(9, 11) n;
INSERT INTO ticket SELECT n, sum(tickets()) FROM generate_series(12, 13) n GROUP BY n;
INSERT INTO ticket SELECT n, tickets() FROM generate_series(1, 0) n;
CREATE FUNCTION pair(n int) RETURNS SETOF int LANGUAGE sql AS 'SELECT n + i + 0 * count(*)::int FROM ticket, generate_series(0, 1) i GROUP BY i ORDER BY i';
CREATE FUNCTION counted(n int) RETURNS TABLE (id int, place bigint) LANGUAGE plpgsql AS $$
BEGIN RETURN QUERY SELECT n + i, tickets() FROM generate_series(0, 1) i; END $$;
INSERT INTO ticket SELECT c.* FROM generate_series(20, 30, 10) n, counted(n) c;
INSERT INTO ticket SELECT n, tickets() FROM pair(40) n;
SELECT * FROM ticket ORDER BY id;

-- The statement itself still reads none of its rows.
CREATE TABLE grown (id int, seen bigint);
SELECT create_distributed_table('grown', 'id');
CREATE FUNCTION grown_rows() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM grown';
INSERT INTO grown VALUES (1, 0), (2, 0), (3, 0);
INSERT INTO grown SELECT id + 10, grown_rows() FROM grown ORDER BY id;
SELECT * FROM grown ORDER BY id;

-- Defaults, also in COPY
TRUNCATE ticket;
ALTER TABLE ticket ALTER place SET DEFAULT tickets() + 1;
INSERT INTO ticket (id) VALUES (1), (2), (3);
INSERT INTO ticket VALUES (4, DEFAULT), (5, 0), (6, DEFAULT);
INSERT INTO ticket (id) SELECT generate_series(7, 9);
COPY ticket (id, note) FROM STDIN;
10	a
11	b
12	c
\.
COPY ticket (id, place) FROM STDIN WHERE tickets() < 14;
13	0
14	0
15	0
\.
SELECT * FROM ticket ORDER BY id;
PREPARE more(int, int) AS INSERT INTO ticket (id) VALUES ($1), ($2) RETURNING place;
EXECUTE more(20, 21);
EXECUTE more(22, 23);

-- A later row's failure takes back the earlier ones.
INSERT INTO ticket (id) VALUES (30), (31), (30);
SELECT tickets();

-- UPDATE and DELETE. The rows come in no fixed order, so only the values are shown.
UPDATE ticket SET place = last_place() + 10 WHERE id <= 4;
SELECT place FROM ticket WHERE id <= 4;
UPDATE ticket SET place = DEFAULT WHERE id IN (8, 9);
UPDATE ticket t SET place = last_place() + 100 FROM generate_series(5, 7) n, generate_series(1, 2) twice WHERE t.id = n RETURNING place;
UPDATE ticket SET place = last_place() + 1 WHERE last_place() < 362;
SELECT count(*), max(place) FROM ticket WHERE place > 358;
DELETE FROM ticket WHERE tickets() > 5;
SELECT tickets();

-- Rows that move to another shard are found there at once.
TRUNCATE ticket;
INSERT INTO ticket (id) SELECT generate_series(1, 6);
CREATE FUNCTION free_id() RETURNS int LANGUAGE plpgsql AS $$
DECLARE n int := 100;
BEGIN
  WHILE EXISTS (SELECT FROM ticket WHERE id = n) LOOP n := n + 1; END LOOP;
  RETURN n;
END $$;
UPDATE ticket SET id = free_id() RETURNING id;
SELECT id FROM ticket;

-- RETURNING sees the rows up to its own.
INSERT INTO ticket VALUES (1, 0), (2, 0), (3, 0) RETURNING id, tickets();
DELETE FROM ticket WHERE id <= 3 RETURNING tickets();
CREATE FUNCTION noted() RETURNS bigint LANGUAGE sql AS 'SELECT count(note) FROM ticket';
UPDATE ticket SET note = 'x' RETURNING noted();

-- CHECK
CREATE TABLE seat (id int, room int);
SELECT create_distributed_table('seat', 'id');
CREATE FUNCTION has_space(r int) RETURNS bool LANGUAGE sql AS 'SELECT count(*) < 2 FROM seat WHERE room = r';
ALTER TABLE seat ADD CONSTRAINT fits CHECK (has_space(room));
INSERT INTO seat VALUES (1, 1), (2, 1), (3, 1);
INSERT INTO seat VALUES (1, 1), (2, 1), (3, 2), (4, 3);
UPDATE seat SET room = 4;
UPDATE seat SET room = 4 WHERE id > 2;
-- COPY checks its rows before it stores any of them.
COPY seat FROM STDIN;
5	5
6	5
7	5
\.
SELECT * FROM seat;

-- ON CONFLICT and MERGE
TRUNCATE ticket;
INSERT INTO ticket (id) VALUES (1), (2);
INSERT INTO ticket (id) VALUES (3), (1), (4), (4) ON CONFLICT DO NOTHING RETURNING id, place;
INSERT INTO ticket (id) VALUES (5), (1), (6), (2) ON CONFLICT (id) DO UPDATE SET place = excluded.place * 10 RETURNING id, place;
INSERT INTO ticket VALUES (7, 0), (1, 0), (8, 0), (2, 0) ON CONFLICT (id) DO UPDATE SET place = tickets() RETURNING id, place;
INSERT INTO ticket (id) VALUES (9), (9) ON CONFLICT (id) DO UPDATE SET place = 0;
INSERT INTO ticket (id) VALUES (9), (9) ON CONFLICT (id) DO UPDATE SET place = tickets();
INSERT INTO ticket (id) VALUES (1), (1) ON CONFLICT (id) DO UPDATE SET place = tickets();
MERGE INTO ticket t USING generate_series(7, 10) n ON t.id = n
  WHEN MATCHED THEN UPDATE SET place = last_place() + 100
  WHEN NOT MATCHED THEN INSERT VALUES (n, last_place() + 100)
  RETURNING place;
MERGE INTO ticket t USING generate_series(1, 6) n ON t.id = n WHEN MATCHED AND tickets() > 7 THEN DELETE;
MERGE INTO ticket t USING (VALUES (9), (9)) v (n) ON t.id = n WHEN MATCHED THEN UPDATE SET place = tickets();
SELECT tickets();

-- A row that the statement has changed cannot be proposed again, whatever the condition says of it.
CREATE TABLE tally (id int PRIMARY KEY, code int UNIQUE, total bigint);
SELECT create_distributed_table('tally', 'id');
CREATE FUNCTION tallies() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM tally';
INSERT INTO tally VALUES (1, 10, 0), (2, 20, 0);
INSERT INTO tally VALUES (1, 10, 1), (1, 10, 0) ON CONFLICT (id) DO UPDATE SET total = tallies() WHERE excluded.total = 1;
INSERT INTO tally VALUES (1, 10, 1), (1, 10, NULL) ON CONFLICT (id) DO UPDATE SET total = tallies() WHERE excluded.total = 1;
INSERT INTO tally VALUES (3, 10, 1), (4, 10, 0) ON CONFLICT (code) DO UPDATE SET total = tallies() WHERE excluded.total = 1;
INSERT INTO tally VALUES (1, 10, 0), (3, 30, 0), (1, 10, 0), (1, 10, 1), (2, 20, 0)
  ON CONFLICT (id) DO UPDATE SET total = tallies() WHERE excluded.total = 1 RETURNING *;
-- One that has given up the key is no longer in the way.
INSERT INTO tally VALUES (4, 20, 1), (5, 20, 0) ON CONFLICT (code) DO UPDATE SET code = tallies() WHERE excluded.total = 1 RETURNING *;
-- What its functions have written counts as its own.
CREATE FUNCTION add_next(n int) RETURNS int LANGUAGE sql AS 'INSERT INTO tally (id) VALUES (n + 1) ON CONFLICT DO NOTHING; SELECT n';
CREATE FUNCTION raise_next(n int) RETURNS int LANGUAGE sql AS 'UPDATE tally SET total = 99 WHERE id = n + 1; SELECT n';
INSERT INTO tally (id) SELECT add_next(n) FROM generate_series(7, 8) n ON CONFLICT (id) DO UPDATE SET total = 1;
INSERT INTO tally (id) SELECT add_next(n) FROM generate_series(7, 8) n ON CONFLICT (id) DO UPDATE SET total = tallies();
INSERT INTO tally (id) SELECT raise_next(n) FROM generate_series(1, 2) n ON CONFLICT (id) DO UPDATE SET total = 1;
INSERT INTO tally (id) SELECT add_next(n) FROM generate_series(7, 8) n ON CONFLICT DO NOTHING RETURNING id;
SELECT * FROM tally ORDER BY id;

-- In and beside WITH
TRUNCATE ticket, grown;
WITH added AS (INSERT INTO ticket (id) SELECT generate_series(1, 3) RETURNING *) SELECT id, place, (SELECT count(*) FROM ticket) FROM added;
WITH unread AS (INSERT INTO ticket (id) VALUES (4), (5)) SELECT 1 AS one;
INSERT INTO grown VALUES (6, 0), (7, 0);
WITH gone AS (DELETE FROM grown RETURNING id), logged AS (INSERT INTO seat SELECT id + 10, id + 10 FROM gone RETURNING id)
INSERT INTO ticket (id, note) SELECT id, (SELECT count(*) FROM gone g WHERE g.id <= gone.id) FROM gone ORDER BY id;
CREATE SEQUENCE drawn;
WITH once AS (SELECT nextval('drawn') AS n), plain AS (SELECT generate_series(8, 9) AS id)
INSERT INTO ticket (id, note) SELECT id, (SELECT n FROM once) + (SELECT count(*) FROM plain p WHERE p.id <= plain.id) FROM plain;
WITH next AS (SELECT tickets() + 100 AS id) INSERT INTO ticket (id) SELECT id FROM next;
SELECT * FROM ticket ORDER BY id;
SELECT last_value, (SELECT count(*) FROM grown) AS grown, (SELECT count(*) FROM seat) AS seats FROM drawn;

-- However the function comes to the table
TRUNCATE ticket;
CREATE VIEW all_tickets AS SELECT * FROM ticket;
CREATE FUNCTION by_view() RETURNS bigint BEGIN ATOMIC SELECT count(*) FROM all_tickets; END;
CREATE FUNCTION by_text(name text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE n bigint; BEGIN EXECUTE 'SELECT count(*) FROM ' || name INTO n; RETURN n; END $$;
CREATE FUNCTION by_stable() RETURNS bigint STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN tickets(); END $$;
CREATE FUNCTION plus_tickets(int, int) RETURNS bigint LANGUAGE sql AS 'SELECT $1 + $2 + count(*) FROM ticket';
CREATE OPERATOR +# (LEFTARG = int, RIGHTARG = int, FUNCTION = plus_tickets);
CREATE FUNCTION by_operator() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN 0 +# 0; END $$;
CREATE TABLE probe (seen bigint DEFAULT tickets());
CREATE FUNCTION by_default() RETURNS bigint LANGUAGE sql AS 'INSERT INTO probe DEFAULT VALUES RETURNING seen';
INSERT INTO all_tickets SELECT n, by_view() FROM generate_series(1, 2) n;
INSERT INTO ticket SELECT n, by_text('ticket') FROM generate_series(3, 4) n;
INSERT INTO ticket SELECT n, by_stable() FROM generate_series(5, 6) n;
INSERT INTO ticket SELECT n, by_operator() FROM generate_series(7, 8) n;
INSERT INTO ticket SELECT n, by_default() FROM generate_series(9, 10) n;
CREATE FUNCTION add_two(n int) RETURNS SETOF bigint LANGUAGE sql AS 'INSERT INTO ticket (id) VALUES (n), (n + 1) RETURNING place';
SELECT add_two(11);
DO $$ DECLARE n int := 13; BEGIN INSERT INTO ticket (id) VALUES (n), (n + 1); END $$;
SELECT id, place FROM ticket ORDER BY id;

-- A function that writes to the table too, and undoes some of it
CREATE FUNCTION shadow(n int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO grown VALUES (-n, 0);
  BEGIN
    DELETE FROM grown;
    RAISE EXCEPTION 'undo';
  EXCEPTION WHEN raise_exception THEN NULL;
  END;
  UPDATE grown SET seen = seen + 100 WHERE id = n - 1;
  RETURN grown_rows();
END $$;
BEGIN;
INSERT INTO grown SELECT n, shadow(n) FROM generate_series(1, 4) n;
SAVEPOINT kept;
INSERT INTO grown SELECT n, shadow(n) FROM generate_series(5, 6) n;
ROLLBACK TO kept;
COMMIT;
SELECT * FROM grown ORDER BY id;

-- Foreign keys and AFTER triggers still wait for the statement's end, and statement triggers fire once.
CREATE TABLE node (id int PRIMARY KEY, parent int REFERENCES node, place bigint UNIQUE);
SELECT create_distributed_table('node', 'id');
CREATE FUNCTION nodes() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM node';
ALTER TABLE node ALTER place SET DEFAULT nodes();
CREATE TABLE heard (what text);
CREATE FUNCTION hear() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO heard VALUES (concat_ws(' ', TG_WHEN, TG_LEVEL, nodes())); RETURN NULL; END $$;
CREATE TRIGGER first BEFORE INSERT ON node EXECUTE FUNCTION hear();
CREATE TRIGGER each_row AFTER INSERT ON node FOR EACH ROW EXECUTE FUNCTION hear();
CREATE TRIGGER last AFTER INSERT ON node EXECUTE FUNCTION hear();
INSERT INTO node VALUES (1, 3), (2, 1), (3, NULL);
INSERT INTO node VALUES (4, 9), (5, 1);
INSERT INTO node VALUES (4, 1, nodes()), (5, 1, nodes() - 1);
SELECT * FROM node;
SELECT * FROM heard;
UPDATE node SET id = id + 10 * nodes(), parent = parent + 30;
UPDATE node SET id = id + 10 * nodes();
SELECT * FROM node;

-- BEFORE triggers
CREATE TABLE line (id int, number bigint) PARTITION BY RANGE (id);
CREATE TABLE line_low PARTITION OF line FOR VALUES FROM (0) TO (10);
CREATE TABLE line_high PARTITION OF line FOR VALUES FROM (10) TO (100);
SELECT create_distributed_table('line', 'id');
CREATE FUNCTION number_line() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.number := (SELECT coalesce(max(number), 0) + 1 FROM line); RETURN NEW; END $$;
CREATE TRIGGER number BEFORE INSERT ON line FOR EACH ROW EXECUTE FUNCTION number_line();
INSERT INTO line VALUES (1), (11), (2), (12);
COPY line (id) FROM STDIN;
3
13
\.
SELECT * FROM line ORDER BY id;
CREATE TABLE page (id int, number bigint);
CREATE FUNCTION number_page() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.number := (SELECT count(*) + 1 FROM page); RETURN NEW; END $$;
CREATE TRIGGER number BEFORE INSERT ON page FOR EACH ROW WHEN (NEW.number IS NULL) EXECUTE FUNCTION number_page();
INSERT INTO page VALUES (1, 7), (2, NULL), (3, NULL) RETURNING *;
CREATE FUNCTION keep_two() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RETURN CASE WHEN grown_rows() > 2 THEN OLD END; END $$;
CREATE TRIGGER keep BEFORE DELETE ON grown FOR EACH ROW EXECUTE FUNCTION keep_two();
DELETE FROM grown;

-- Each copy of a reference table has the earlier rows.
CREATE TABLE kind (id int PRIMARY KEY, uses bigint);
SELECT create_reference_table('kind');
CREATE TABLE sample (id int, kind int REFERENCES kind);
SELECT create_distributed_table('sample', 'id');
CREATE FUNCTION matched(n int) RETURNS bigint LANGUAGE sql AS $$
  INSERT INTO sample SELECT i, id FROM kind, generate_series(1, 8) i WHERE id = n - 1;
  SELECT count(*) + coalesce(sum(k.uses), 0) FROM ticket t JOIN kind k ON k.id = t.id $$;
INSERT INTO kind SELECT n, matched(n) FROM generate_series(1, 6) n;
SELECT * FROM kind ORDER BY id;
CREATE FUNCTION most_uses() RETURNS bigint LANGUAGE sql AS 'SELECT max(k.uses) FROM ticket t JOIN kind k ON k.id = t.id';
UPDATE kind SET uses = most_uses() + 1 RETURNING uses, most_uses();
SELECT count(*), sum(k.uses) FROM sample s JOIN kind k ON k.id = s.kind WHERE s.id = 0;
SELECT count(*), sum(k.uses) FROM ticket t JOIN kind k ON k.id = t.id;

-- Identities, generated columns and sequences keep their place among the calls.
CREATE TABLE entry (id int GENERATED ALWAYS AS IDENTITY, total numeric(8, 2), twice numeric GENERATED ALWAYS AS (2 * total) STORED, tag varchar(9));
SELECT create_distributed_table('entry', 'id');
CREATE FUNCTION running() RETURNS numeric LANGUAGE sql AS $$ SELECT coalesce(sum(total), 0) + currval('entry_id_seq') FROM entry $$;
INSERT INTO entry (total, tag) VALUES (running(), 'a'), (running(), NULL), (0.5, 'c'), (running(), 'd');
INSERT INTO entry (total, tag) SELECT running(), 'e' FROM generate_series(1, 2);
SELECT * FROM entry ORDER BY id;

-- Policies
CREATE ROLE own_writes_clerk;
CREATE TABLE desk (id int PRIMARY KEY, open bool);
SELECT create_distributed_table('desk', 'id');
INSERT INTO desk SELECT n, true FROM generate_series(1, 6) n;
CREATE FUNCTION open_desks() RETURNS bigint SECURITY DEFINER LANGUAGE sql AS 'SELECT count(*) FROM public.desk WHERE open';
ALTER TABLE desk ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen ON desk FOR SELECT USING (true);
CREATE POLICY closed ON desk FOR UPDATE USING (open_desks() > 3) WITH CHECK (true);
CREATE POLICY added ON desk FOR INSERT WITH CHECK (open_desks() < 5);
GRANT ALL ON desk TO own_writes_clerk;
SET ROLE own_writes_clerk;
UPDATE desk SET open = false WHERE id = 1;
UPDATE desk SET open = false WHERE id > 1 AND id % 7 > 0;
INSERT INTO desk VALUES (7, true), (8, true), (9, true);
INSERT INTO desk VALUES (7, true), (8, true);
RESET ROLE;
DROP TABLE desk;
DROP ROLE own_writes_clerk;

-- More rows than a batch has
CREATE TABLE chain (id int PRIMARY KEY, depth int);
SELECT create_distributed_table('chain', 'id');
CREATE FUNCTION deeper(n int) RETURNS int LANGUAGE sql AS 'SELECT coalesce((SELECT depth FROM chain WHERE id = n - 1), 0) + 1';
INSERT INTO chain SELECT n, deeper(n) FROM generate_series(1, 2100) n;
SELECT count(*) FROM chain WHERE depth = id;
