-- What a definition means is fixed when it is made.
SET TimeZone = 'America/Lima';
CREATE SCHEMA depot;
CREATE TYPE depot.state AS ENUM ('new', 'sent');
CREATE SEQUENCE depot.numbers;
SET search_path = depot, public;
CREATE TABLE public.crate (id int PRIMARY KEY, n bigint DEFAULT 10 * nextval('numbers'), s state CHECK (s <> 'sent' OR n > 0), at timestamptz DEFAULT '2030-01-01', note text);
SELECT create_distributed_table('crate', 'id');
CREATE INDEX late ON crate (id) WHERE at > '2030-01-01';
CREATE VIEW public.fresh AS SELECT id, note FROM crate WHERE s = 'new' AND at = '2030-01-01' GROUP BY id;
CREATE VIEW public.fresher AS SELECT *, nextval('numbers') > 0 AS drawn FROM fresh;
RESET search_path;
SET TimeZone = 'Asia/Dubai';
ALTER SEQUENCE depot.numbers RENAME TO tickets;
ALTER SCHEMA depot RENAME TO store;
ALTER TABLE crate ALTER n TYPE numeric;
INSERT INTO crate (id, s) VALUES (1, 'new') RETURNING n, at;
SELECT * FROM fresher;
SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = 'crate'::regclass ORDER BY adnum;
SELECT pg_get_indexdef('late'::regclass);

-- Nothing that is needed goes without CASCADE.
CREATE TABLE lid (id int GENERATED ALWAYS AS IDENTITY, crate int REFERENCES crate, w int, half int GENERATED ALWAYS AS (w / 2) STORED, was store.state[]);
SELECT edges.* FROM (SELECT classid::regclass::text, refclassid::regclass::text, refobjsubid, deptype FROM pg_depend
  WHERE refobjid = 'crate'::regclass AND deptype <> 'i') edges ORDER BY 1, 2, 3, 4;
SELECT DISTINCT r.ev_class::regclass::text FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid WHERE d.refobjid = 'store.tickets'::regclass;
DROP SEQUENCE store.tickets;
DROP TYPE store.state;
DROP SCHEMA store;
DROP TABLE crate;
DROP VIEW fresh;
DROP SEQUENCE lid_id_seq;
DROP INDEX crate_pkey;
ALTER TABLE crate DROP CONSTRAINT crate_pkey;
ALTER TABLE crate DROP note;
ALTER TABLE crate ALTER note TYPE varchar;
ALTER TABLE lid DROP w;
DROP VIEW fresh, fresher;
CREATE VIEW sent AS SELECT 'sent'::store.state::text AS word;
DROP SCHEMA store CASCADE;
SELECT relname FROM pg_class WHERE relname IN ('sent', 'crate', 'late', 'lid') ORDER BY 1;
SELECT attrelid::regclass::text, attname, atthasdef FROM pg_attribute WHERE attrelid IN ('crate'::regclass, 'lid'::regclass) AND attnum > 0 AND NOT attisdropped ORDER BY 1, attnum;
SELECT conname FROM pg_constraint WHERE conrelid = 'crate'::regclass AND contype = 'c';
ALTER TABLE lid DROP w CASCADE;
DROP TABLE crate CASCADE;
SELECT * FROM lid;

-- A partition key is a part of its table, and a partition's key of its parent's.
CREATE TYPE season AS ENUM ('wet', 'dry');
CREATE TABLE rain (gauge int, season season, mm int, cm int GENERATED ALWAYS AS (mm / 10) STORED, note text, PRIMARY KEY (gauge, season))
  PARTITION BY LIST (season);
SELECT create_distributed_table('rain', 'gauge');
CREATE TABLE rain_wet PARTITION OF rain FOR VALUES IN ('wet');
CREATE VIEW notes AS SELECT note FROM rain_wet;
SELECT objsubid, deptype FROM pg_depend WHERE objid = 'rain'::regclass AND refobjid = objid;
DROP INDEX rain_wet_pkey;
ALTER TABLE rain DROP season CASCADE;
ALTER TABLE rain DROP note;
ALTER TABLE rain ALTER mm TYPE bigint;
DROP TYPE season;
DROP TYPE season CASCADE;
SELECT count(*) FROM pg_class WHERE relname IN ('rain', 'rain_wet', 'notes');
