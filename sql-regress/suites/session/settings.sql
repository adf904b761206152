SET statement_timeout = 90000;
SHOW statement_timeout;
SET lock_timeout TO '2 min';
SELECT current_setting('lock_timeout'), setting, unit FROM pg_settings WHERE name = 'lock_timeout';
RESET statement_timeout;
SHOW statement_timeout;
SET statement_timeout = 'soon';
SET no_such_setting = 1;
SHOW no_such_setting;
SET server_version = '9';
SET default_transaction_read_only = maybe;
SET TimeZone = 'Mars/Olympus';
SET timezone = 'europe/paris';
SHOW TIME ZONE;

-- An application's own settings.
SELECT current_setting('app.tenant', true);
SELECT current_setting('app.tenant');
SET app.tenant = 7;
CREATE TABLE owned (tenant int, item text);
SELECT create_distributed_table('owned', 'tenant');
INSERT INTO owned VALUES (7, 'mine'), (8, 'theirs');
SELECT item FROM owned WHERE tenant = current_setting('app.tenant')::int;

-- Settings follow their transaction.
BEGIN;
SET app.tenant = 1;
SAVEPOINT s;
SET app.tenant = 2;
ROLLBACK TO s;
SHOW app.tenant;
SELECT set_config('app.tenant', '3', true);
COMMIT;
SHOW app.tenant;
BEGIN;
SET app.tenant = 4;
ROLLBACK;
SHOW app.tenant;

CREATE SCHEMA "Odd One";
SET search_path = "Odd One", missing, public;
SHOW search_path;
SELECT current_schema, current_schemas(false), current_schemas(true);
SELECT set_config('search_path', '', false);
SELECT current_schema;
SELECT * FROM owned;
RESET search_path;

SET statement_timeout = '50ms';
SELECT pg_sleep(30);
RESET statement_timeout;
