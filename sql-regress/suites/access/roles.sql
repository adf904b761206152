-- Roles, memberships, grant options, owners and default privileges.
CREATE ROLE rl_team;
CREATE USER rl_ann PASSWORD 'correct horse' IN ROLE rl_team CONNECTION LIMIT 3 VALID UNTIL '2100-01-01';
CREATE ROLE rl_bob NOINHERIT IN ROLE rl_team;
CREATE ROLE rl_boss CREATEROLE;
CREATE ROLE rl_team;
CREATE ROLE pg_mine;
CREATE ROLE rl_twice LOGIN NOLOGIN;
DROP ROLE rl_nobody;
DROP ROLE IF EXISTS rl_nobody;
SET ROLE rl_nobody;
GRANT rl_ann TO rl_team;
ALTER ROLE rl_ann SET statement_timeout = '5s';
SELECT rolname, rolsuper, rolinherit, rolcreaterole, rolcanlogin, rolconnlimit, rolpassword, rolvaliduntil, rolconfig
FROM pg_roles WHERE rolname LIKE 'rl\_%';
SELECT rolpassword ~ '^SCRAM-SHA-256\$4096:' FROM pg_authid WHERE rolname = 'rl_ann';
CREATE TABLE t (id int);
SELECT create_distributed_table('t', 'id');
GRANT SELECT ON t TO rl_team;

SET SESSION AUTHORIZATION rl_ann;
SELECT current_user, session_user, current_setting('is_superuser');
SELECT * FROM t;
SELECT rolpassword FROM pg_authid;
SET ROLE rl_bob;
SELECT set_config('role', 'rl_boss', false);
CREATE ROLE rl_other;
CREATE DATABASE rl_database;
ALTER ROLE rl_ann PASSWORD 'battery staple';
ALTER ROLE rl_ann CREATEDB;
ALTER ROLE rl_bob PASSWORD 'taken over';
GRANT rl_team TO rl_boss;
GRANT pg_read_all_data TO rl_ann;
ALTER DEFAULT PRIVILEGES FOR ROLE rl_boss GRANT SELECT ON TABLES TO rl_ann;
REASSIGN OWNED BY rl_boss TO rl_ann;
DROP OWNED BY rl_boss;

SET SESSION AUTHORIZATION rl_bob;
SELECT * FROM t;
SELECT pg_has_role('rl_team', 'member'), pg_has_role('rl_team', 'usage'), pg_has_role('rl_ann', 'rl_team', 'usage');
BEGIN;
SET LOCAL ROLE rl_team;
SELECT current_user, session_user, count(*) FROM t;
COMMIT;
SELECT current_user;
SET ROLE rl_team;
RESET ALL;
SELECT current_user;

-- CREATEROLE manages the roles that it made, and no others.
SET SESSION AUTHORIZATION rl_boss;
CREATE ROLE rl_made;
CREATE ROLE rl_root SUPERUSER;
CREATE ROLE rl_maker CREATEDB;
ALTER ROLE rl_made LOGIN;
ALTER ROLE rl_made SUPERUSER;
ALTER ROLE rl_ann NOLOGIN;
DROP ROLE rl_ann;
DROP ROLE rl_boss;
SET ROLE rl_made;
GRANT rl_made TO rl_ann WITH ADMIN OPTION, INHERIT FALSE;
ALTER ROLE rl_made RENAME TO rl_cat;
SELECT pg_get_userbyid(roleid), pg_get_userbyid(member), admin_option, inherit_option, set_option
FROM pg_auth_members WHERE pg_get_userbyid(member) LIKE 'rl\_%';
REVOKE rl_cat FROM rl_ann;

RESET SESSION AUTHORIZATION;
REVOKE rl_team FROM rl_ann;
GRANT pg_read_all_data TO rl_cat;
SET ROLE rl_ann;
SELECT * FROM t;
SET ROLE rl_cat;
SELECT * FROM t;
INSERT INTO t VALUES (1);

-- What was passed on goes with the option that it came from.
RESET ROLE;
GRANT CREATE ON SCHEMA public TO rl_boss;
ALTER TABLE t OWNER TO rl_boss;
SET ROLE rl_boss;
GRANT INSERT ON t TO rl_ann WITH GRANT OPTION;
GRANT INSERT ON t TO PUBLIC WITH GRANT OPTION;
ALTER TABLE t OWNER TO rl_ann;
SET ROLE rl_ann;
GRANT INSERT, DELETE ON t TO rl_bob;
SET ROLE rl_bob;
INSERT INTO t VALUES (1);
DELETE FROM t;
SET ROLE rl_boss;
SELECT relacl FROM pg_class WHERE relname = 't';
REVOKE GRANT OPTION FOR INSERT ON t FROM rl_ann;
REVOKE GRANT OPTION FOR INSERT ON t FROM rl_ann CASCADE;
SELECT relacl FROM pg_class WHERE relname = 't';

ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT, UPDATE ON TABLES TO rl_ann;
ALTER DEFAULT PRIVILEGES GRANT USAGE ON SEQUENCES TO rl_ann;
ALTER DEFAULT PRIVILEGES IN SCHEMA public REVOKE UPDATE ON TABLES FROM rl_ann;
CREATE TABLE later (id serial);
SELECT relname, relacl FROM pg_class WHERE relname LIKE 'later%';
SELECT defaclobjtype, defaclacl FROM pg_default_acl WHERE defaclobjtype = 'r';
RESET ROLE;
ALTER SEQUENCE later_id_seq OWNER TO rl_bob;
REASSIGN OWNED BY rl_boss TO rl_bob;
SELECT relname, relacl, pg_get_userbyid(relowner) FROM pg_class WHERE relname LIKE 'later%';

DROP ROLE rl_bob;
DROP OWNED BY rl_ann, rl_bob, rl_boss, rl_team;
SELECT count(*) FROM pg_class WHERE relname IN ('t', 'later');
DROP ROLE rl_cat, rl_ann, rl_bob, rl_boss, rl_team;
SELECT current_user::text::regrole::text = current_user, to_regrole('nobody_at_all'), 0::regrole, pg_typeof(0::regrole);
SELECT nspowner::regrole::text = pg_get_userbyid(nspowner) FROM pg_namespace WHERE nspname = 'pg_catalog';
SELECT 'nobody_at_all'::regrole;
-- The verifier of the empty password clears the password too.
CREATE ROLE blank_password PASSWORD 'SCRAM-SHA-256$4096:c2l4dGVlbiBieXRlcy4uIQ==$W+8gGuoJT8+JY2OxxbqrnJ8nTieBPizf65VlrvnI4uA=:OC/VTXWPos+zYVh3/MIev7Q/WvKVH7qldre+tAa/HDU=';
SELECT rolpassword IS NULL FROM pg_authid WHERE rolname = 'blank_password';
DROP ROLE blank_password;
