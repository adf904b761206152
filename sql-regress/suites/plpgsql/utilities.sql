CREATE TABLE part (id int PRIMARY KEY, weight numeric(4, 1));
SELECT create_distributed_table('part', 'id');
INSERT INTO part VALUES (1, 1.5), (2, 2.5), (3, 3.5);

-- The rows of SHOW, EXPLAIN and FETCH.
SET application_name = 'workshop';
CREATE FUNCTION shown() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE word text; c refcursor;
BEGIN
  RETURN QUERY SHOW application_name;
  SHOW application_name INTO word;
  RETURN NEXT word || 1;
  EXECUTE 'SHOW application_name' INTO STRICT word;
  RETURN NEXT word || 2;
  OPEN c FOR SHOW application_name;
  FETCH c INTO word;
  RETURN NEXT word || 3;
END $$;
SELECT * FROM shown();
CREATE FUNCTION explained(wanted int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE line text; plan json; lines int := 0;
BEGIN
  FOR line IN EXPLAIN SELECT * FROM part WHERE id = wanted LOOP lines := lines + 1; END LOOP;
  EXECUTE 'EXPLAIN (FORMAT JSON) DELETE FROM part WHERE id = $1' INTO plan USING wanted;
  EXECUTE 'EXPLAIN ANALYZE UPDATE part SET weight = weight + 1 WHERE id = $1' USING wanted;
  RETURN concat(lines > 0, ' ', json_typeof(plan));
END $$;
SELECT explained(2);
CREATE FUNCTION fetched() RETURNS SETOF part LANGUAGE plpgsql AS $$
DECLARE c refcursor;
BEGIN
  OPEN c FOR SELECT * FROM part ORDER BY id;
  EXECUTE format('MOVE 1 IN %I', c);
  RETURN QUERY EXECUTE format('FETCH ALL FROM %I', c);
  EXECUTE format('CLOSE %I', c);
END $$;
SELECT * FROM fetched();
DO 'BEGIN SHOW application_name; END';
CREATE FUNCTION steady() RETURNS SETOF text STABLE LANGUAGE plpgsql AS 'BEGIN RETURN QUERY EXPLAIN SELECT 1; END';
SELECT steady();

-- A statement that gives no rows is not run for them.
CREATE FUNCTION rows_of(command text) RETURNS SETOF int LANGUAGE plpgsql AS 'BEGIN RETURN QUERY EXECUTE command; END';
SELECT rows_of('DELETE FROM part');
SELECT rows_of('SELECT 1 INTO made');
SELECT rows_of('ANALYZE part');
DO 'DECLARE r record; BEGIN FOR r IN DELETE FROM part LOOP END LOOP; END';
DO 'DECLARE c refcursor; BEGIN OPEN c FOR ANALYZE part; END';

-- CREATE TABLE AS takes variables and parameters.
CREATE FUNCTION copy_heavy(least_weight numeric, note text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE r part := (9, 0.5);
BEGIN
  CREATE TABLE heavy AS SELECT id, note, r.weight AS extra FROM part WHERE weight > least_weight;
  EXECUTE 'CREATE TEMP TABLE light AS SELECT id FROM part WHERE weight <= $1' USING least_weight;
END $$;
SELECT copy_heavy(2, 'lift with care');
SELECT * FROM heavy;
SELECT * FROM light;
CREATE FUNCTION copy_one(wanted int) RETURNS void LANGUAGE sql AS 'CREATE TABLE one AS SELECT * FROM part WHERE id = wanted';
SELECT copy_one(3);
SELECT * FROM one;
DO 'DECLARE n int := 1; BEGIN CREATE VIEW kept AS SELECT n; END';

-- A transition table can only be read, and hides a table of its name.
CREATE TABLE added (id int);
CREATE FUNCTION run_argument() RETURNS trigger LANGUAGE plpgsql AS
  $$BEGIN EXECUTE current_setting('app.command'); RETURN NULL; END$$;
CREATE TRIGGER try AFTER INSERT ON part REFERENCING NEW TABLE AS added EXECUTE FUNCTION run_argument();
SET app.command = 'INSERT INTO added VALUES (1)';
INSERT INTO part VALUES (4);
SET app.command = 'WITH gone AS (DELETE FROM added RETURNING 1) SELECT 1';
INSERT INTO part VALUES (4);
SET app.command = 'CREATE VIEW of_table AS SELECT * FROM added';
INSERT INTO part VALUES (5);
SET app.command = 'CREATE MATERIALIZED VIEW kept AS SELECT * FROM added';
INSERT INTO part VALUES (4);
SET app.command = 'INSERT INTO public.added SELECT id FROM added; CREATE TABLE kept AS SELECT * FROM added';
INSERT INTO part VALUES (4);
SELECT * FROM of_table, kept;

-- A body in SQL has nowhere to put a procedure's outputs.
CREATE PROCEDURE bump(INOUT n int) LANGUAGE plpgsql AS 'BEGIN n := n + 1; END';
CREATE PROCEDURE bump_in_sql(INOUT n int) LANGUAGE sql AS 'CALL bump(n)';
CREATE FUNCTION calls_nothing() RETURNS void LANGUAGE sql AS 'CALL no_such_procedure()';

-- A refresh whose own query drops the index that it needs.
CREATE FUNCTION unkey() RETURNS int LANGUAGE plpgsql AS 'BEGIN DROP INDEX IF EXISTS public.summary_key; RETURN 1; END';
CREATE MATERIALIZED VIEW summary AS SELECT unkey() AS n;
CREATE UNIQUE INDEX summary_key ON summary (n);
REFRESH MATERIALIZED VIEW CONCURRENTLY summary;
