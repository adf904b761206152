-- Functions in definitions, what depends on what, and the catalogs.
CREATE FUNCTION tidy(t text) RETURNS text IMMUTABLE STRICT RETURN lower(btrim(t));
CREATE FUNCTION positive(n int) RETURNS boolean LANGUAGE sql IMMUTABLE AS 'SELECT n > 0';
CREATE FUNCTION digits(n int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT count(*) FROM generate_series(1, length(n::text))';
CREATE TABLE banned (name text);
INSERT INTO banned VALUES ('root');
CREATE FUNCTION allowed(text) RETURNS boolean STABLE RETURN NOT EXISTS (SELECT FROM banned WHERE name = $1);
CREATE FUNCTION greeting() RETURNS text LANGUAGE sql AS $$ SELECT 'hello' $$;
CREATE TABLE member (id int PRIMARY KEY CHECK (positive(id)), name text CHECK (allowed(name)), note text DEFAULT greeting(),
  plain text GENERATED ALWAYS AS (tidy(name)) STORED, width int GENERATED ALWAYS AS (digits(id)) STORED);
SELECT create_distributed_table('member', 'id');
CREATE UNIQUE INDEX member_tidy ON member (id, tidy(name)) WHERE positive(id);
CREATE VIEW tidied AS SELECT tidy(name), digits(n => id) FROM member;
INSERT INTO member (id, name) VALUES (1, ' Ann '), (22, 'Bo');
INSERT INTO member (id, name) VALUES (0, 'zero');
INSERT INTO member (id, name) VALUES (3, 'root');
UPDATE member SET name = 'root';
INSERT INTO member (id, name) VALUES (1, 'ANN') ON CONFLICT (id, tidy(name)) WHERE positive(id) DO UPDATE SET name = excluded.name;
INSERT INTO member (id, name) VALUES (1, 'x') ON CONFLICT (id) DO UPDATE SET name = 'root';
ALTER TABLE member ADD CHECK (digits(id) < 2);
ALTER TABLE member ADD extra text DEFAULT tidy(greeting());
CREATE INDEX ON member (allowed(name));
SELECT * FROM member WHERE tidy(name) IN ('ann', 'bo');
CREATE OR REPLACE FUNCTION greeting() RETURNS text LANGUAGE sql IMMUTABLE AS $$ SELECT 'Hi' $$;
CREATE OR REPLACE FUNCTION greeting() RETURNS text LANGUAGE sql IMMUTABLE AS $$ SELECT 'Hey' $$;
ALTER FUNCTION tidy(text) RENAME TO neat;
CREATE SCHEMA tools;
ALTER FUNCTION digits SET SCHEMA tools;
INSERT INTO member (id, name) VALUES (333, 'Cy') RETURNING *;
SELECT * FROM tidied;
SELECT pg_get_viewdef('tidied'), pg_get_indexdef('member_tidy'::regclass);
CREATE DOMAIN quantity AS int CHECK (positive(VALUE));
CREATE FUNCTION fewer(q quantity) RETURNS quantity RETURN q - 1;
SELECT fewer(2), pg_typeof(fewer(2));
SELECT fewer(1);
SELECT fewer(0);

CREATE FUNCTION neat(text) RETURNS text RETURN '';
CREATE OR REPLACE FUNCTION neat(t text) RETURNS int RETURN 1;
CREATE OR REPLACE FUNCTION neat(other text) RETURNS text RETURN '';
ALTER FUNCTION allowed RENAME TO neat;
DROP FUNCTION neat;
DROP TABLE banned;
ALTER TABLE banned ALTER name TYPE varchar;
DROP FUNCTION nowhere(int);
DROP FUNCTION nowhere;
DROP FUNCTION IF EXISTS nowhere(int), nowhere(no_type);
DROP TABLE banned CASCADE;
DROP FUNCTION neat, greeting CASCADE;
INSERT INTO member (id, name) VALUES (4, 'root') RETURNING *;
SELECT to_regclass('tidied'), to_regclass('member_tidy'), to_regproc('allowed');

-- Types that change under a function.
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE FUNCTION lifted(m mood DEFAULT 'low') RETURNS mood RETURN greatest(m, 'high');
CREATE FUNCTION first_member() RETURNS member LANGUAGE sql AS 'SELECT * FROM member ORDER BY id';
ALTER TYPE mood ADD VALUE 'soaring';
ALTER TYPE mood RENAME VALUE 'high' TO 'up';
ALTER TABLE member ADD age int DEFAULT 9;
SELECT lifted(), lifted('soaring'), first_member();
DROP TYPE mood;

CREATE FUNCTION shown(a int, INOUT b text DEFAULT 'x', OUT c numeric, VARIADIC d int[] DEFAULT '{}') LANGUAGE sql STABLE STRICT SECURITY DEFINER
  PARALLEL SAFE COST 5 SET search_path = public, tools SET timezone = 'UTC' AS $$ SELECT b, 1.0 $$;
CREATE FUNCTION listed(n int) RETURNS TABLE (id int, "Name" text) ROWS 3 BEGIN ATOMIC
  INSERT INTO member (id, name) VALUES (n, 'new');
  UPDATE member SET name = 'old' WHERE id = n RETURNING id;
  DELETE FROM member WHERE id = n + 1;
  SELECT id, name FROM member WHERE id < n ORDER BY id;
END;
CREATE FUNCTION counted(n int, other int) RETURNS bigint RETURN CASE WHEN n > 0 THEN (SELECT count(*) FROM member WHERE id > n) ELSE $2 END;
COMMENT ON FUNCTION shown IS 'for show';
SELECT pg_get_functiondef('shown'::regproc);
SELECT pg_get_functiondef('listed(int)'::regprocedure);
SELECT pg_get_functiondef('counted'::regproc);
SELECT oid::regprocedure, oid::regproc, pg_function_is_visible(oid), pg_get_function_identity_arguments(oid), pg_get_function_result(oid), obj_description(oid, 'pg_proc')
FROM pg_proc WHERE proname IN ('shown', 'listed', 'digits', 'lifted');
SELECT proname, lanname, procost, prorows, provariadic, prokind, prosecdef, proisstrict, proretset, provolatile, proparallel, pronargs, pronargdefaults,
  prorettype, proargtypes, proallargtypes, proargmodes, proargnames, prosrc, proconfig
FROM pg_proc JOIN pg_language l ON l.oid = prolang WHERE proname IN ('shown', 'listed', 'counted');
SELECT refclassid::regclass, refobjsubid, deptype FROM pg_depend WHERE objid = 'counted'::regproc;
SELECT routine_name, data_type, type_udt_name, security_type, ordinal_position, parameter_mode, parameter_name, parameter_default
FROM (SELECT specific_name, routine_name, data_type, type_udt_name, security_type FROM information_schema.routines) r
JOIN (SELECT specific_name, ordinal_position, parameter_mode, parameter_name, parameter_default FROM information_schema.parameters) p USING (specific_name)
WHERE routine_name = 'shown';
SELECT 'shown(int)'::regprocedure;
SELECT 'shown'::regproc::regprocedure::regproc;
BEGIN;
DROP FUNCTION shown;
ROLLBACK;
SELECT shown(1);
SELECT oid, typname, typtype, typcategory, typelem, typarray FROM pg_type WHERE typname ~ '^any' AND typname !~ 'range';
