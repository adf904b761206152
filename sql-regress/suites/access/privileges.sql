-- Each privilege, refused and granted. Roles belong to the cluster, so the suite drops its own.
CREATE ROLE pv_owner;
CREATE ROLE pv_user;
GRANT CREATE ON SCHEMA public TO pv_owner;
SET ROLE pv_owner;
CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n < 100), secret text);
SELECT create_distributed_table('t', 'id');
INSERT INTO t VALUES (1, 1, 'one'), (2, 2, 'two');
CREATE VIEW open_part AS SELECT id, n FROM t;
CREATE TABLE parts (id int, day int) PARTITION BY RANGE (day);
CREATE TABLE parts_1 PARTITION OF parts FOR VALUES FROM (0) TO (10);
SELECT create_distributed_table('parts', 'id');
CREATE TABLE counted (a serial, b int);
CREATE TABLE numbered (a int GENERATED ALWAYS AS IDENTITY, b int);
PREPARE lookup AS SELECT n FROM t WHERE id = $1;
EXECUTE lookup(1);
SELECT n FROM t WHERE id = 1;

-- Nothing is allowed at first, whether or not the plan is cached.
SET ROLE pv_user;
EXECUTE lookup(1);
SELECT n FROM t WHERE id = 1;
SELECT n FROM t WHERE id = 2;
SELECT count(*) FROM t;
SELECT 1 FROM t WHERE false;
SELECT * FROM open_part;
EXPLAIN SELECT * FROM t;
EXPLAIN DELETE FROM t;
COPY t TO STDOUT;
COPY (SELECT id FROM t) TO STDOUT;
CREATE TEMP TABLE stolen AS SELECT * FROM t;
CREATE TEMP TABLE stolen (LIKE t);
CREATE TEMP VIEW peek AS SELECT * FROM t;
SELECT * FROM peek;
BEGIN;
DECLARE c CURSOR FOR SELECT * FROM t;
ROLLBACK;
BEGIN;
LOCK t IN ACCESS SHARE MODE;
ROLLBACK;
INSERT INTO t VALUES (3, 3, 'three');
WITH w AS (INSERT INTO t VALUES (3, 3, 'three')) SELECT 1;
UPDATE t SET n = 0;
DELETE FROM t;
TRUNCATE t;
CREATE TABLE mine (a int);
SELECT nextval('counted_a_seq');
SELECT table_name FROM information_schema.tables WHERE table_schema = 'public';
GRANT SELECT ON t TO pv_user;

-- A view reads with its owner's privileges.
SET ROLE pv_owner;
GRANT SELECT ON open_part TO pv_user;
SET ROLE pv_user;
SELECT * FROM open_part;
SELECT * FROM open_part JOIN t USING (id);
SELECT table_name FROM information_schema.tables WHERE table_schema = 'public';
SET ROLE pv_owner;
REVOKE SELECT ON t FROM pv_owner;
SELECT * FROM t;
RESET ROLE;
SELECT * FROM open_part;
SET ROLE pv_owner;
GRANT SELECT ON t TO pv_owner;

-- Writing takes SELECT only when it reads.
GRANT INSERT, UPDATE, DELETE ON t TO pv_user;
SET ROLE pv_user;
INSERT INTO t VALUES (3, 3, 'three');
COPY t FROM STDIN;
4	4	four
\.
INSERT INTO t VALUES (5, 5, 'five') RETURNING id;
INSERT INTO t VALUES (3, 3, 'three') ON CONFLICT DO NOTHING;
INSERT INTO t VALUES (3, 3, 'three') ON CONFLICT (id) DO NOTHING;
INSERT INTO t VALUES (3, 3, 'three') ON CONFLICT ON CONSTRAINT t_pkey DO UPDATE SET n = 1;
UPDATE t SET n = 7;
UPDATE t SET n = n + 1;
UPDATE t SET n = 7 WHERE secret = 'one';
UPDATE t SET n = 7 WHERE EXISTS (SELECT WHERE t.secret = 'one');
UPDATE t SET n = 7 RETURNING t;
UPDATE t SET n = 7 RETURNING old.*;
DELETE FROM t WHERE id = 4;
DELETE FROM t RETURNING *;
MERGE INTO t USING (VALUES (1)) v (id) ON t.id = v.id WHEN MATCHED THEN DELETE;
SET ROLE pv_owner;
REVOKE ALL ON t FROM pv_user;
GRANT SELECT, INSERT ON t TO pv_user;
SET ROLE pv_user;
EXECUTE lookup(1);
SELECT * FROM peek;
COPY (SELECT id FROM t ORDER BY id) TO STDOUT;
SELECT id FROM t WHERE id = 1 FOR UPDATE;
SELECT id FROM t WHERE id = 1 FOR KEY SHARE;
INSERT INTO t VALUES (3, 3, 'three') ON CONFLICT (id) DO UPDATE SET n = 1;
MERGE INTO t USING (VALUES (9)) v (id) ON t.id = v.id WHEN NOT MATCHED THEN INSERT VALUES (v.id);
MERGE INTO t USING (VALUES (9)) v (id) ON t.id = v.id WHEN MATCHED THEN UPDATE SET n = 1;
MERGE INTO t USING (VALUES (9)) v (id) ON t.id = v.id WHEN MATCHED THEN DELETE;
BEGIN;
LOCK t IN ROW EXCLUSIVE MODE;
LOCK t;
ROLLBACK;
SELECT has_table_privilege('t', 'select'), has_table_privilege('t', 'update, delete'),
    has_table_privilege('pv_owner', 't', 'select with grant option'),
    has_table_privilege('t'::regclass, 'insert with grant option'),
    has_column_privilege('t', 'n', 'select'), has_table_privilege('pg_class', 'select'),
    has_schema_privilege('public', 'create'), has_schema_privilege('pv_owner', 'public', 'create'),
    has_database_privilege(current_database(), 'temp');

-- Only the owner changes a definition.
ALTER TABLE t ADD COLUMN x int;
ALTER TABLE t RENAME TO u;
ALTER TABLE t OWNER TO pv_user;
ALTER INDEX t_pkey RENAME TO k;
ALTER SEQUENCE counted_a_seq RESTART;
CREATE INDEX ON t (n);
COMMENT ON TABLE t IS 'mine';
DROP TABLE t CASCADE;
DROP VIEW open_part;
DROP SCHEMA public CASCADE;
GRANT UPDATE ON t TO pv_user;
UPDATE t SET n = 0;

-- A partition is reached through its parent, or by a grant of its own.
SET ROLE pv_owner;
GRANT SELECT, INSERT ON parts, counted, numbered TO pv_user;
SET ROLE pv_user;
INSERT INTO parts VALUES (1, 1);
SELECT * FROM parts;
SELECT * FROM parts_1;
INSERT INTO parts_1 VALUES (1, 1);
COPY parts_1 TO STDOUT;

-- A serial column takes a grant on its sequence, and an identity column does not.
INSERT INTO counted (b) VALUES (1);
INSERT INTO numbered (b) VALUES (1) RETURNING a;
SELECT last_value FROM pg_sequences WHERE sequencename = 'numbered_a_seq';
SET ROLE pv_owner;
GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO pv_user;
SET ROLE pv_user;
INSERT INTO counted (b) VALUES (1) RETURNING a;
SELECT currval('counted_a_seq');
SELECT setval('counted_a_seq', 10);
SET ROLE pv_owner;
GRANT UPDATE ON SEQUENCE counted_a_seq TO pv_user;
GRANT TRUNCATE ON counted TO PUBLIC;
GRANT DELETE ON SEQUENCE counted_a_seq TO pv_user;
SET ROLE pv_user;
SELECT setval('counted_a_seq', 10);
TRUNCATE counted;

-- Schemas.
RESET ROLE;
CREATE SCHEMA own AUTHORIZATION pv_user;
CREATE SCHEMA closed AUTHORIZATION pv_owner;
SET ROLE pv_owner;
CREATE TABLE closed.c (a serial);
CREATE TYPE closed.mood AS ENUM ('calm');
GRANT ALL ON closed.c, closed.c_a_seq TO pv_user;
SELECT * FROM closed.c;
SET ROLE pv_user;
SELECT * FROM closed.c;
SELECT 'calm'::closed.mood;
SELECT nextval('closed.c_a_seq');
TRUNCATE closed.c;
COPY closed.c TO STDOUT;
CREATE VIEW own.v AS SELECT * FROM closed.c;
SET search_path = closed, public;
SELECT * FROM c;
SELECT current_schema();
SET ROLE pv_owner;
GRANT USAGE ON SCHEMA closed TO pv_user;
SET ROLE pv_user;
SELECT * FROM c;
RESET search_path;
CREATE TABLE closed.d (a int);
CREATE TABLE own.child (id int REFERENCES t);
CREATE TABLE own.parts_2 PARTITION OF parts FOR VALUES FROM (10) TO (20);
SET ROLE pv_owner;
GRANT REFERENCES, TRUNCATE ON t TO pv_user;
SET ROLE pv_user;
CREATE TABLE own.child (id int REFERENCES t);
INSERT INTO own.child VALUES (1);
ALTER TABLE own.child SET SCHEMA closed;
SET ROLE pv_owner;
TRUNCATE t CASCADE;
SELECT relname, relacl, pg_get_userbyid(relowner) FROM pg_class
WHERE relname IN ('t', 't_pkey', 'open_part', 'parts_1', 'counted', 'counted_a_seq', 'child');
SELECT nspname, nspacl, pg_get_userbyid(nspowner) FROM pg_namespace WHERE nspname IN ('own', 'closed', 'public');
SELECT grantor, grantee, privilege_type, is_grantable FROM information_schema.role_table_grants WHERE table_name = 'parts';

-- A grant is undone with its transaction.
BEGIN;
GRANT SELECT ON parts_1 TO pv_user;
ROLLBACK;
SELECT has_table_privilege('pv_user', 'parts_1', 'select');

RESET ROLE;
DROP ROLE pv_user;
DROP OWNED BY pv_user, pv_owner CASCADE;
DROP ROLE pv_user, pv_owner;
