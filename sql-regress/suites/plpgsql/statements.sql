-- SQL inside PL/pgSQL, on a distributed table.
CREATE TABLE account (id int PRIMARY KEY, owner text NOT NULL, balance numeric(10, 2) CHECK (balance >= 0));
SELECT create_distributed_table('account', 'id');
DO $$ BEGIN
  FOR n IN 1..20 LOOP INSERT INTO account VALUES (n, 'owner ' || n % 3, 100); END LOOP;
END $$;
SELECT count(*), sum(balance) FROM account;

CREATE FUNCTION transfer(source int, target int, amount numeric) RETURNS text LANGUAGE plpgsql AS $$
DECLARE rest account.balance%TYPE; broken text; state text;
BEGIN
  UPDATE account SET balance = balance + amount WHERE id = target;
  IF NOT FOUND THEN RAISE no_data_found USING MESSAGE = format('no account %s', target); END IF;
  UPDATE account SET balance = balance - amount WHERE id = source RETURNING balance INTO STRICT rest;
  RETURN 'left ' || rest;
EXCEPTION WHEN integrity_constraint_violation THEN
  GET STACKED DIAGNOSTICS broken = CONSTRAINT_NAME, state := RETURNED_SQLSTATE;
  RETURN concat_ws(' ', broken, state, SQLSTATE);
END $$;
SELECT transfer(1, 2, 30.5);
SELECT transfer(1, 2, 70);
SELECT transfer(1, 99, 1);
SELECT transfer(99, 1, 1);
SELECT id, balance FROM account WHERE id <= 2;

-- A handler undoes its block on every shard, but not the variables.
CREATE FUNCTION undone() RETURNS text LANGUAGE plpgsql AS $$
DECLARE changed int; seen text;
BEGIN
  DELETE FROM account WHERE id = 20;
  BEGIN
    UPDATE account SET balance = 0;
    GET DIAGNOSTICS changed = ROW_COUNT;
    CREATE TABLE scratch (x int);
    SET application_name = 'inside';
    BEGIN
      INSERT INTO account VALUES (1, 'twice', 0);
    EXCEPTION WHEN unique_violation THEN
      seen := SQLERRM;
      RAISE 'then % and 100%%', NULL USING ERRCODE = 'ZX001', HINT = 'mine';
    END;
  EXCEPTION WHEN division_by_zero THEN RETURN 'wrong';
  WHEN SQLSTATE 'ZX001' THEN seen := seen || ', ' || SQLERRM;
  END;
  RETURN concat_ws(' / ', changed, seen, (SELECT sum(balance) FROM account), to_regclass('scratch'),
    current_setting('application_name') = 'inside');
END $$;
SELECT undone();
DO $$ BEGIN
  BEGIN DELETE FROM account; PERFORM 1 / 0; EXCEPTION WHEN OTHERS THEN RAISE; END;
END $$;
DO $$ BEGIN RAISE SQLSTATE '40001'; END $$;
DO $$ BEGIN RAISE unique_violation; END $$;
DO $$ BEGIN RAISE; END $$;
DO $$ BEGIN ASSERT (SELECT count(*) FROM account) = 0, 'not empty'; EXCEPTION WHEN OTHERS THEN NULL; END $$;
SELECT count(*) FROM account;

CREATE FUNCTION context_of() RETURNS text LANGUAGE plpgsql AS $$
DECLARE lines text;
BEGIN
  PERFORM transfer(1, 99, 1);
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS lines = PG_EXCEPTION_CONTEXT;
  RETURN lines;
END $$;
SELECT context_of();

-- INTO, and names that are both columns and variables.
CREATE FUNCTION taken(which int) RETURNS text LANGUAGE plpgsql AS $$
<<here>>
DECLARE a account%ROWTYPE; r record; x int := 7; y text := 'y'; id int := 3;
BEGIN
  CASE which
  WHEN 1 THEN SELECT * INTO a FROM account ORDER BY 1 DESC; RETURN concat(a, found);
  WHEN 2 THEN SELECT INTO x, y 1 WHERE false; RETURN concat(x, y, found);
  WHEN 3 THEN SELECT owner AS who INTO r FROM account WHERE false; RETURN r.who IS NULL;
  WHEN 4 THEN SELECT 1 INTO STRICT x FROM account;
  WHEN 5 THEN SELECT owner INTO y FROM account WHERE id = 3;
  WHEN 6 THEN SELECT owner INTO y FROM account WHERE account.id = here.id; RETURN y;
  WHEN 7 THEN SELECT 1;
  WHEN 8 THEN UPDATE account SET owner = owner RETURNING 1 INTO x;
  WHEN 9 THEN SELECT * INTO a FROM account WHERE account.id = 4; a.id := 40; INSERT INTO account VALUES (a.*) RETURNING * INTO r; RETURN to_jsonb(r);
  END CASE;
END $$;
SELECT taken(1), taken(2), taken(3), taken(6), taken(9);
SELECT taken(4);
SELECT taken(5);
SELECT taken(7);
SELECT taken(8);
CREATE FUNCTION owner_of(id int) RETURNS text LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN RETURN (SELECT owner FROM account a WHERE a.id = id); END $$;
CREATE VIEW rich AS SELECT id, balance FROM account WHERE balance > 100;
CREATE FUNCTION richest(balance numeric) RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN count(*) FROM rich; END';
SELECT owner_of(id), richest(0) FROM account WHERE id < 4;
CREATE FUNCTION sneaky() RETURNS void LANGUAGE plpgsql STABLE AS 'BEGIN DELETE FROM account; END';
SELECT sneaky();

-- Loops over rows, EXECUTE and cursors.
CREATE FUNCTION visited() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  r record; who text; total numeric; n int;
  poor CURSOR (most numeric) FOR SELECT id FROM account WHERE balance <= most ORDER BY id LIMIT 3;
  anywhere refcursor;
BEGIN
  FOR r IN SELECT owner, count(*) FROM account GROUP BY 1 ORDER BY 1 LOOP RETURN NEXT r.owner || ': ' || r.count; END LOOP;
  FOR who, total IN EXECUTE format('SELECT %I, sum(balance) FROM account WHERE id < $1 GROUP BY 1 ORDER BY 1', 'owner') USING 3 LOOP
    RETURN NEXT who || ' has ' || total;
  END LOOP;
  FOR n IN DELETE FROM account WHERE id = 40 RETURNING id LOOP RETURN NEXT n; END LOOP;
  EXECUTE 'CREATE TABLE made (x int); INSERT INTO made VALUES (1), (2)';
  GET DIAGNOSTICS n = ROW_COUNT;
  EXECUTE 'SELECT sum(x) + $1 FROM made' INTO total USING n;
  RETURN NEXT total;
  FOR one IN poor(100) LOOP RETURN NEXT one.id; END LOOP;
  OPEN poor(most := 99);
  FETCH poor INTO n; RETURN NEXT n || ' ' || found;
  FETCH NEXT FROM poor INTO n; RETURN NEXT concat(n, found);
  CLOSE poor;
  OPEN anywhere FOR EXECUTE 'SELECT 9';
  FETCH anywhere INTO n; RETURN NEXT n;
END $$;
SELECT * FROM visited() WITH ORDINALITY ORDER BY 2;
CREATE FUNCTION scrolled() RETURNS text LANGUAGE plpgsql AS $$
DECLARE c SCROLL CURSOR FOR SELECT g FROM generate_series(1, 9) g; a int; b int; d int;
BEGIN
  OPEN c; MOVE FORWARD 3 IN c; FETCH PRIOR FROM c INTO a; FETCH LAST FROM c INTO b; FETCH RELATIVE -a FROM c INTO d;
  RETURN concat_ws(' ', a, b, d);
END $$;
SELECT scrolled();
DO $$ BEGIN EXECUTE NULL; END $$;

-- As migrations use it.
DO $$ BEGIN CREATE TYPE mood AS ENUM ('glad'); EXCEPTION WHEN duplicate_object THEN NULL; END $$;
DO $$ BEGIN CREATE TYPE mood AS ENUM ('sad'); EXCEPTION WHEN duplicate_object THEN NULL; END $$;
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM information_schema.columns WHERE table_name = 'account' AND column_name = 'mood') THEN
    ALTER TABLE account ADD COLUMN mood mood;
    UPDATE account SET mood = 'glad' WHERE id = 1;
  END IF;
END $$;
SELECT id, mood FROM account WHERE mood IS NOT NULL;
BEGIN READ ONLY;
DO 'BEGIN DELETE FROM account; END';
ROLLBACK;

-- DO may end its transaction, if it has one of its own.
DO $$ DECLARE n int; BEGIN
  FOR n IN SELECT id FROM account WHERE id <= 4 ORDER BY id LOOP
    UPDATE account SET owner = 'batch' WHERE id = n;
    IF n % 2 = 0 THEN COMMIT; ELSE ROLLBACK; END IF;
  END LOOP;
  UPDATE account SET owner = 'batch';
  RAISE 'stop';
END $$;
SELECT id FROM account WHERE owner = 'batch';
BEGIN;
DO 'BEGIN COMMIT; END';
ROLLBACK;
CREATE FUNCTION commits() RETURNS void LANGUAGE plpgsql AS 'BEGIN COMMIT; END';
SELECT commits();
SELECT v.* FROM account a, LATERAL (VALUES (0, a.*), (1, (a).*)) v WHERE a.id = 1;
CREATE FUNCTION rows_copied() RETURNS text LANGUAGE plpgsql AS $$
DECLARE written int; executed int; defined int;
BEGIN
    CREATE TABLE first_copy AS SELECT generate_series(1, 6) AS n;
    GET DIAGNOSTICS written = ROW_COUNT;
    EXECUTE 'CREATE TABLE second_copy AS SELECT n FROM first_copy WHERE n > 2';
    GET DIAGNOSTICS executed = ROW_COUNT;
    CREATE TABLE third_copy (n int);
    GET DIAGNOSTICS defined = ROW_COUNT;
    RETURN concat_ws(' ', written, executed, defined);
END $$;
SELECT rows_copied();
