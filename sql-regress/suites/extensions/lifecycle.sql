-- An extension's functions exist from CREATE EXTENSION to DROP EXTENSION, in its schema.
SELECT uuid_nil();
CREATE EXTENSION "uuid-ossp" WITH SCHEMA nowhere;
CREATE EXTENSION "uuid-ossp";
CREATE EXTENSION "uuid-ossp";
CREATE EXTENSION IF NOT EXISTS "uuid-ossp" WITH SCHEMA public;
CREATE EXTENSION plpgsql;
SELECT uuid_nil(), public.uuid_nil();
SELECT pg_catalog.uuid_nil();
SELECT * FROM uuid_nil();
CREATE SCHEMA tools;
CREATE EXTENSION pg_trgm WITH SCHEMA tools VERSION '1.6' CASCADE;
CREATE EXTENSION btree_gin;
CREATE EXTENSION btree_gist;
SELECT extname, extnamespace::regnamespace, extversion, extrelocatable FROM pg_extension
WHERE extname NOT IN ('coppice', 'pg_stat_statements') ORDER BY 1;
SELECT * FROM pg_available_extensions WHERE name IN ('pg_trgm', 'pgcrypto', 'plpgsql') ORDER BY 1;
SELECT p.oid::regprocedure, p.provolatile FROM pg_proc p
JOIN pg_depend d ON d.objid = p.oid AND d.deptype = 'e' AND d.refclassid = 'pg_extension'::regclass
JOIN pg_extension e ON e.oid = d.refobjid WHERE e.extname = 'uuid-ossp' ORDER BY p.proname;
SELECT obj_description(oid, 'pg_extension') FROM pg_extension WHERE extname = 'pg_trgm';
COMMENT ON EXTENSION pg_trgm IS 'for the search box';
SELECT description FROM pg_description WHERE objoid = (SELECT oid FROM pg_extension WHERE extname = 'pg_trgm');
COMMENT ON EXTENSION pgcrypto IS 'absent';

-- The search path decides, for operators too.
SELECT similarity('oak', 'oaks');
SELECT 'oak'::text % 'oaks';
SELECT tools.similarity('oak', 'oaks'), 'oak' OPERATOR(tools.%) 'oaks', 7 % 4;
SELECT 'oak' OPERATOR(public.%) 'oaks';
SELECT 7 OPERATOR(tools.%) 4;
SET search_path = public, tools;
SELECT 'oak' % 'oaks', 7 % '4';

-- What uses an extension keeps it, and follows it.
CREATE TABLE tree (id uuid PRIMARY KEY DEFAULT uuid_generate_v4(), name text CHECK (name <-> 'weed' > 0.1));
SELECT create_distributed_table('tree', 'id');
INSERT INTO tree (name) VALUES ('oak'), ('oaks'), ('ash');
INSERT INTO tree (name) VALUES ('weed');
CREATE INDEX tree_likeness ON tree (similarity(name, 'oak'));
CREATE VIEW oaks AS SELECT name, 1 - (name || 's' <-> 'oak') AS score FROM tree WHERE name % 'oak';
CREATE VIEW listed AS SELECT name FROM tree WHERE name % ANY (ARRAY['ash', 'elm']) OR name % ALL (SELECT 'oak'::text);
SELECT pg_get_viewdef('oaks'), pg_get_viewdef('listed');
RESET search_path;
SELECT pg_get_viewdef('oaks'), pg_get_viewdef('listed'), pg_get_indexdef('tree_likeness'::regclass);
SELECT * FROM oaks ORDER BY 1;
SELECT * FROM listed ORDER BY 1;
ALTER SCHEMA tools RENAME TO "Tool.box";
SELECT count(*) FROM oaks;
ALTER EXTENSION pg_trgm SET SCHEMA public;
ALTER EXTENSION pg_trgm UPDATE;
SELECT count(*), similarity('a', 'a') FROM oaks;
ALTER EXTENSION pg_trgm SET SCHEMA "Tool.box";
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC;
DROP FUNCTION uuid_nil();
DROP EXTENSION "uuid-ossp";
DROP EXTENSION pg_trgm;
DROP SCHEMA "Tool.box";
DROP SCHEMA "Tool.box" CASCADE;
SELECT * FROM listed;
INSERT INTO tree (name) VALUES ('weed');
BEGIN;
DROP EXTENSION "uuid-ossp" CASCADE;
INSERT INTO tree (name) VALUES ('elm');
ROLLBACK;
INSERT INTO tree (name) VALUES ('elm');
SELECT count(DISTINCT id) FROM tree;
DROP EXTENSION "uuid-ossp", btree_gin, btree_gist CASCADE;
SELECT uuid_nil();
DROP EXTENSION "uuid-ossp";
DROP EXTENSION IF EXISTS "uuid-ossp", unheard_of;

-- A user's function may be in the way, or be another overload.
CREATE FUNCTION unaccent(text) RETURNS text RETURN 'mine';
CREATE EXTENSION unaccent;
DROP FUNCTION unaccent;
CREATE FUNCTION unaccent(int) RETURNS text RETURN 'mine';
CREATE EXTENSION unaccent;
SELECT unaccent(1), unaccent('é');
CREATE FUNCTION unaccent(text) RETURNS text RETURN 'mine';
