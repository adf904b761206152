-- Functions that read and write tables, and calls whose inlining must not show.
CREATE TABLE account (id int PRIMARY KEY, owner text, balance numeric(10, 2) NOT NULL CHECK (balance >= 0));
SELECT create_distributed_table('account', 'id');
CREATE TABLE entry (id int, amount numeric);
SELECT create_distributed_table('entry', 'id');
INSERT INTO account SELECT g, 'owner ' || g % 3, 100 FROM generate_series(1, 6) g;
CREATE FUNCTION move(source int, target int, amount numeric) RETURNS numeric LANGUAGE sql AS $$
  INSERT INTO entry VALUES (source, -amount), (target, amount);
  UPDATE account SET balance = balance + amount WHERE id = target;
  UPDATE account SET balance = balance - amount WHERE id = source RETURNING balance;
$$;
SELECT move(1, 2, 30);
SELECT move(1, 2, 80);
SELECT move(3, 4, g) FROM generate_series(1, 3) g;
SELECT move(id, 6, 1) FROM account WHERE id IN (4, 5);
SELECT id, balance, (SELECT count(*) FROM entry e WHERE e.id = a.id) FROM account a;
BEGIN;
SAVEPOINT before;
SELECT move(1, 2, 1);
ROLLBACK TO before;
SELECT balance FROM account WHERE id = 1;
COMMIT;
BEGIN READ ONLY;
SELECT move(1, 2, 1);
ROLLBACK;

-- A stable function sees what its caller sees, and a volatile one all that has been done.
CREATE FUNCTION entries() RETURNS bigint LANGUAGE sql STABLE SET timezone = 'UTC' AS 'SELECT count(*) FROM entry';
CREATE FUNCTION entries_now() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM entry';
SELECT move(1, 2, 1), entries(), entries_now();
CREATE TABLE tally (n bigint);
SELECT create_distributed_table('tally', 'n');
CREATE FUNCTION tallied(n int) RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER AS 'SELECT count(*) FROM tally';
INSERT INTO tally SELECT CASE WHEN g % 2000 = 0 THEN tallied(g) ELSE 0 END FROM generate_series(1, 10000) g;
SELECT count(*), max(n) FROM tally;
CREATE FUNCTION sneaky() RETURNS void LANGUAGE sql STABLE AS 'DELETE FROM entry';
SELECT sneaky();
CREATE FUNCTION clear() RETURNS void LANGUAGE sql AS 'TRUNCATE tally; CREATE TEMP TABLE scratch (n int)';
SELECT clear();
SELECT (SELECT count(*) FROM tally), (SELECT count(*) FROM scratch);

-- Queries as values and as rows. A column hides an argument of its name.
CREATE FUNCTION owner_of(int) RETURNS text LANGUAGE sql STABLE AS 'SELECT owner FROM account WHERE id = $1';
CREATE FUNCTION richest(owner text) RETURNS account LANGUAGE sql STABLE AS 'SELECT * FROM account a WHERE a.owner = richest.owner ORDER BY balance DESC, id';
CREATE FUNCTION everyone(owner text) RETURNS bigint LANGUAGE sql STABLE AS 'SELECT count(*) FROM account WHERE owner = owner';
CREATE FUNCTION held_by(who text, most int DEFAULT NULL) RETURNS SETOF account LANGUAGE sql STABLE AS 'SELECT * FROM account WHERE owner = who ORDER BY id DESC LIMIT most';
CREATE FUNCTION below(n int) RETURNS SETOF int LANGUAGE sql STABLE STRICT AS 'SELECT id FROM account WHERE id < coalesce(n, 9) ORDER BY id DESC';
SELECT owner_of(1), owner_of(99), richest('owner 1'), everyone('nobody');
SELECT owner_of(id), count(*) FROM entry GROUP BY owner_of(id);
SELECT id, (richest(owner)).id FROM account WHERE owner_of(id + 1) <> 'owner 0';
SELECT owner_of(max(id)) FROM entry;
SELECT * FROM held_by('owner 1', 1);
SELECT a.id, h.id FROM account a, held_by(a.owner, a.id % 3) h;
SELECT a.id, b FROM account a LEFT JOIN below(nullif(a.id, 3)) b ON b > 1 WHERE a.id < 5;
SELECT array_agg(b) FROM below(5) b;
SELECT id FROM account ORDER BY id LIMIT everyone('') - 4;
UPDATE account SET owner = owner_of(7 - id) WHERE id = length(owner_of(1)) - 6 RETURNING *;

CREATE FUNCTION shown(a account) RETURNS text STABLE RETURN a.owner || ':' || a.id;
CREATE VIEW labels AS SELECT a.shown FROM account a WHERE id = 2;
SELECT h.shown, pg_typeof(h), shown(h), l.* FROM held_by('owner 2', 1) h, labels l;
SELECT a.owner_of FROM account a;

-- An argument is computed once, however often the body uses it.
CREATE SEQUENCE counter;
CREATE FUNCTION twice(n bigint) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN n + n;
CREATE FUNCTION ignoring(n bigint) RETURNS int LANGUAGE sql IMMUTABLE RETURN 0;
CREATE FUNCTION either(a int, b int) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN coalesce(a, b);
CREATE FUNCTION drawn(a int) RETURNS bigint LANGUAGE sql STRICT RETURN a + nextval('counter');
CREATE FUNCTION two_drawn(OUT a bigint, OUT b bigint) LANGUAGE sql AS $$ SELECT n, n FROM nextval('counter') n $$;
SELECT twice(nextval('counter')), either(NULL, 1), either(2, 1), drawn(NULL);
SELECT * FROM two_drawn();
SELECT two_drawn() IS NULL;
SELECT nextval('counter');
SELECT ignoring(count(*)) FROM account;
SELECT twice(generate_series(1, 2));
SELECT twice(id), either(nullif(id, 2), 0) FROM account WHERE twice(id) < 7;

-- Prepared statements follow a function that is replaced.
PREPARE doubled (int) AS SELECT twice($1), entries() > 0;
EXECUTE doubled(4);
CREATE OR REPLACE FUNCTION twice(n bigint) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN n * 20;
CREATE OR REPLACE FUNCTION entries() RETURNS bigint LANGUAGE sql STABLE SET timezone = 'UTC' RETURN 0;
EXECUTE doubled(4);
DROP FUNCTION twice;
EXECUTE doubled(4);

-- Settings.
CREATE FUNCTION in_tokyo(t timestamptz) RETURNS text LANGUAGE sql SET timezone = 'Asia/Tokyo' RETURN t::text;
SET timezone = 'UTC';
SELECT in_tokyo('2026-01-01 00:00'), current_setting('timezone');
ALTER FUNCTION in_tokyo RESET ALL;
SELECT in_tokyo('2026-01-01 00:00');

-- Bound bodies that write keep their meaning through renames.
CREATE FUNCTION open_account(n int, who text) RETURNS TABLE (was text, now text) BEGIN ATOMIC
  DELETE FROM entry e USING account a WHERE e.id = a.id AND a.id = n;
  INSERT INTO entry SELECT n, CASE WHEN n > 0 THEN 0 END;
  WITH changed AS (UPDATE account SET balance = balance + 1 WHERE id = n RETURNING id) SELECT count(*) FROM changed;
  SELECT id FROM account WHERE id = n FOR UPDATE OF account;
  INSERT INTO account AS a VALUES (n, who, 0) ON CONFLICT (id) DO UPDATE SET owner = a.owner || excluded.owner RETURNING who, owner;
END;
CREATE FUNCTION reset(n int) RETURNS text BEGIN ATOMIC
  UPDATE account SET (owner, balance) = (DEFAULT, 0) WHERE id = n RETURNING old.balance || '/' || new.balance;
END;
ALTER TABLE account RENAME owner TO who;
ALTER TABLE account RENAME TO ledger;
SELECT * FROM open_account(7, 'new');
SELECT * FROM open_account(7, 'er');
SELECT reset(7);
SELECT * FROM entry WHERE id = 7;
SELECT owner_of(1);

-- A dump makes keys after functions.
CREATE TABLE keyless (n int);
CREATE FUNCTION put(int) RETURNS int BEGIN ATOMIC INSERT INTO keyless VALUES ($1) ON CONFLICT (n) DO UPDATE SET n = 0 RETURNING n; END;
SELECT put(1);
ALTER TABLE keyless ADD PRIMARY KEY (n);
SELECT put(1), put(1);
