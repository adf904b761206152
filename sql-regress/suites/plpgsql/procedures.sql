CREATE TABLE job (id int PRIMARY KEY, cost numeric(6,2), note text);
SELECT create_distributed_table('job', 'id');

-- In SQL.
CREATE PROCEDURE add_job(id job.id%TYPE, note public.job.note%TYPE DEFAULT 'none') LANGUAGE sql AS $$ INSERT INTO job VALUES (id, 1, note) $$;
CALL add_job(1);
CALL add_job(note => 'two', id => 1 + 1);
CREATE PROCEDURE add_pair(a int) BEGIN ATOMIC INSERT INTO job (id) VALUES (a); INSERT INTO job (id) VALUES (a + 1); END;
CALL add_pair(3);
CALL add_pair(0);
CREATE PROCEDURE relay(a int) LANGUAGE sql AS 'CALL add_job(a); CALL add_job($1 + 1, ''next'')';
CALL relay(5);
SELECT * FROM job;
CREATE PROCEDURE divide(a int, b int, OUT whole int, OUT int) LANGUAGE sql AS 'SELECT a / b, a % b';
CALL divide(7, 2, NULL, NULL);
CALL divide(7, 2);
CREATE PROCEDURE same(INOUT x anyelement) LANGUAGE sql AS 'SELECT x';
CALL same('a'::text);
CALL same(ARRAY[1.5]);
CREATE PROCEDURE total(OUT sum int, VARIADIC parts int[]) LANGUAGE sql AS 'SELECT sum(p)::int FROM unnest(parts) p';
CALL total(NULL, 1, 2, 3);
CREATE FUNCTION cost_of(job.id%TYPE) RETURNS job.cost%TYPE RETURN (SELECT cost FROM job WHERE id = $1);
SELECT cost_of(1), 'cost_of(int)'::regprocedure;

-- Procedures and functions are not each other.
SELECT add_pair(9);
CALL cost_of(1);
CALL random();
CALL nothing(1);
CALL add_pair((SELECT 9));
CREATE OR REPLACE FUNCTION add_pair(a int) RETURNS int RETURN 1;
CREATE OR REPLACE PROCEDURE add_pair(INOUT a int) LANGUAGE sql AS 'SELECT 1';
CREATE PROCEDURE bad() LANGUAGE sql STRICT AS '';
CREATE PROCEDURE bad(a int DEFAULT 1, OUT b int) LANGUAGE sql AS 'SELECT 1';
CREATE PROCEDURE bad(job.nothing%TYPE) LANGUAGE sql AS '';
CREATE PROCEDURE bad() LANGUAGE plpgsql AS 'BEGIN RETURN 1; END';
ALTER FUNCTION add_pair(int) RENAME TO other;
DROP PROCEDURE cost_of(int);
DROP FUNCTION add_pair;

-- Outputs go to variables.
CREATE PROCEDURE bump(INOUT n int, step int DEFAULT 1, INOUT said text DEFAULT NULL) LANGUAGE plpgsql AS $$
BEGIN
  n := n + step;
  said := 'now ' || n;
END $$;
CALL bump(1);
CREATE FUNCTION bumped() RETURNS text LANGUAGE plpgsql AS $$
DECLARE r job; t text; u text; n numeric;
BEGIN
  r.id := 10;
  CALL bump(r.id, 5, t);
  CALL bump(said => r.note, n => r.id);
  EXECUTE 'CALL bump($1, 2)' INTO n, u USING 40;
  RETURN concat_ws(' / ', r, t, n, u);
END $$;
SELECT bumped();
DO $$ DECLARE t text; BEGIN CALL bump(1, 1, t); END $$;
DO $$ DECLARE n int; BEGIN CALL bump(n); END $$;
DO $$ DECLARE n CONSTANT int := 1; t text; BEGIN CALL bump(n, 1, t); END $$;
CREATE FUNCTION quiet() RETURNS void STABLE LANGUAGE plpgsql AS 'BEGIN CALL add_job(99); END';
SELECT quiet();

-- Transactions.
TRUNCATE job;
CREATE PROCEDURE keep_even(low int, high int, INOUT kept int DEFAULT 0) LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN low..high LOOP
    CALL add_job(i);
    IF i % 2 = 0 THEN kept := kept + 1; COMMIT; ELSE ROLLBACK; END IF;
  END LOOP;
END $$;
CALL keep_even(1, 6);
DO $$ DECLARE n int := 0; BEGIN CALL keep_even(7, 8, n); DO 'BEGIN CALL add_job(20); COMMIT; END'; CALL add_job(21); n := 1 / 0; END $$;
SELECT id FROM job;
BEGIN;
CALL keep_even(30, 31);
ROLLBACK;
DO $$ BEGIN EXECUTE 'CALL keep_even(30, 31)'; END $$;
DO $$ DECLARE n int; BEGIN CALL keep_even(30, 31, n); EXCEPTION WHEN division_by_zero THEN NULL; END $$;
CREATE FUNCTION commits() RETURNS void LANGUAGE plpgsql AS 'DECLARE n int; BEGIN CALL keep_even(30, 31, n); END';
SELECT commits();
ALTER PROCEDURE keep_even SET work_mem = '8MB';
CALL keep_even(30, 31);
ALTER ROUTINE keep_even RESET ALL SECURITY DEFINER;
CALL keep_even(30, 31);
SELECT count(*) FROM job;
CREATE PROCEDURE isolated(OUT level text) LANGUAGE plpgsql AS $$
BEGIN
  COMMIT;
  SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
  PERFORM FROM job;
  COMMIT AND CHAIN;
  level := current_setting('transaction_isolation');
END $$;
CALL isolated(NULL);
DO $$ BEGIN COMMIT; SET TRANSACTION READ ONLY; CALL add_job(40); END $$;
CREATE PROCEDURE endless() LANGUAGE plpgsql AS 'BEGIN CALL endless(); END';
CALL endless();

-- Privileges.
CREATE ROLE procedure_user;
REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC;
SET ROLE procedure_user;
CALL bump(1);
CALL add_job(50);
RESET ROLE;
REVOKE EXECUTE ON ALL PROCEDURES IN SCHEMA public FROM PUBLIC;
GRANT EXECUTE ON PROCEDURE divide(int, int, int, int) TO procedure_user;
GRANT EXECUTE ON FUNCTION bump TO procedure_user;
SET ROLE procedure_user;
CALL bump(1);
CALL divide(9, 4, NULL, NULL);
DROP PROCEDURE divide;
RESET ROLE;
DROP OWNED BY procedure_user;
DROP ROLE procedure_user;

-- Catalogs.
COMMENT ON PROCEDURE divide(int, int) IS 'with a remainder';
SELECT proname, prokind, prorettype::regtype, pronargs, pg_get_function_arguments(oid), pg_get_function_result(oid), obj_description(oid, 'pg_proc')
FROM pg_proc WHERE proname IN ('add_job', 'divide', 'same');
SELECT pg_get_functiondef('bump'::regproc), pg_get_functiondef('add_pair'::regproc);
SELECT routine_type, data_type, type_udt_name, is_null_call FROM information_schema.routines WHERE routine_name = 'divide';
DROP TABLE job;
CREATE PROCEDURE divide(int, int, int, int) LANGUAGE sql AS '';
DROP PROCEDURE divide(int, int, int, int);
DROP PROCEDURE divide(IN int, int, int, int);
DROP ROUTINE divide, cost_of;
DROP PROCEDURE IF EXISTS divide(int);
DO $$ BEGIN SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; END $$;
