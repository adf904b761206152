-- Stored expressions follow the types that they use.
CREATE DOMAIN level AS int;
CREATE DOMAIN levels AS level[];
CREATE DOMAIN above AS int CHECK (VALUE::level IS NOT NULL);
CREATE TYPE span AS (note text, low level, high int);
CREATE DOMAIN rising AS span CHECK ((VALUE).low < (VALUE).high);
CREATE TABLE gauge (id int, n int, span span, grid levels[], top above DEFAULT 3, width int GENERATED ALWAYS AS ((span).high - (span).low) STORED);
SELECT create_distributed_table('gauge', 'id');
CREATE VIEW fixed AS SELECT ROW('a', 1, 2)::rising AS r, '(b,3,4)'::span AS s, ARRAY['5']::level[] AS l, (ROW('c', 6, 7)::span).high;
INSERT INTO gauge (id, span, grid) VALUES (1, ('x', 1, 5), ARRAY['{1,2}'::levels]);
SELECT grid[1], (grid[1])[2], ((ARRAY[1, 2, 3])[2:3])[1] FROM gauge;
CREATE VIEW cell AS SELECT (grid[1])[2] AS cell FROM gauge;
SELECT * FROM cell;
ALTER TYPE span DROP ATTRIBUTE note;
INSERT INTO gauge (id, span) VALUES (2, (2, 4));
SELECT id, span, width FROM gauge;
SELECT * FROM fixed;
SELECT (2, 1)::rising;
ALTER DOMAIN level ADD CONSTRAINT lucky CHECK (VALUE <> 3) NOT VALID;
INSERT INTO gauge (id) VALUES (3);
SELECT 3::above;
ALTER DOMAIN level DROP CONSTRAINT lucky;
INSERT INTO gauge (id) VALUES (3) RETURNING top;
DROP VIEW fixed, cell;
ALTER TYPE span DROP ATTRIBUTE high;
ALTER TYPE span DROP ATTRIBUTE high CASCADE;
SELECT ROW(9)::rising;
SELECT * FROM gauge;

-- A value that no longer meets its domain survives a rewrite of its table.
ALTER DOMAIN above ADD CHECK (VALUE > 5) NOT VALID;
ALTER TABLE gauge ALTER COLUMN n TYPE text;
UPDATE gauge SET n = 'kept';
SELECT id, top FROM gauge;
SELECT top::int::above FROM gauge;
SELECT reltype = oid FROM pg_class WHERE relname IN ('gauge', 'span');

-- Partitions.
CREATE TYPE money_of AS (amount int);
CREATE TABLE entry (id int, day level, paid money_of) PARTITION BY RANGE (day);
CREATE TABLE entry_early PARTITION OF entry FOR VALUES FROM (1) TO (10);
CREATE TABLE entry_late PARTITION OF entry DEFAULT;
SELECT create_distributed_table('entry', 'id');
INSERT INTO entry VALUES (1, 1, ROW(5)), (2, 20, ROW(6));
ALTER TYPE money_of ADD ATTRIBUTE currency text;
ALTER TYPE money_of RENAME ATTRIBUTE amount TO cents;
ALTER DOMAIN level RENAME TO step;
INSERT INTO entry VALUES (3, 2, (7, 'EUR'));
SELECT tableoid::regclass, to_json(e), pg_typeof(e), pg_typeof(day) FROM entry e WHERE day < 30;

-- Whole rows under aliases, and on the padded side of a join.
CREATE TABLE tag (id int, name text);
INSERT INTO tag VALUES (1, 'a');
SELECT (t).label, (t).*, to_json(t), pg_typeof(t) FROM tag t (n, label);
SELECT n, t, t IS NULL, (t).name FROM generate_series(1, 2) n LEFT JOIN tag t ON t.id = n;
SELECT t FROM tag t UNION ALL SELECT ROW(2, 'b')::tag;
SELECT t FROM tag t UNION SELECT ROW(1, 'a'::text);
SELECT coalesce(t, ROW(0, 'z')::tag), t = ROW(1, 'a'::text), t IN (SELECT u FROM tag u) FROM tag t;
SELECT text(t) FROM tag t;
CREATE TABLE kept AS SELECT t, 1::step AS step FROM tag t;
ALTER TABLE tag ADD COLUMN rank int DEFAULT 1;
ALTER TABLE tag ADD COLUMN rank int;
SELECT t, pg_typeof(step) FROM kept;
CREATE VIEW parsed AS SELECT * FROM json_populate_record(NULL::tag, '{"id": 4, "rank": 2}');
ALTER TABLE tag RENAME COLUMN rank TO place;
ALTER TABLE tag ADD COLUMN extra int;
SELECT * FROM parsed;

-- Domains in foreign keys, aggregates and conditions.
CREATE DOMAIN key AS text CHECK (VALUE <> '');
CREATE DOMAIN flag AS bool NOT NULL DEFAULT false;
CREATE DOMAIN moment AS timestamp(0);
CREATE DOMAIN doc AS jsonb CHECK (VALUE ? 'a');
CREATE DOMAIN cost AS numeric(5, 2);
CREATE TABLE maker (code key PRIMARY KEY);
CREATE TABLE model (id int, maker key REFERENCES maker ON UPDATE CASCADE ON DELETE SET NULL, sold flag, at moment, doc doc, cost cost);
SELECT create_reference_table('maker');
SELECT create_distributed_table('model', 'id');
INSERT INTO maker VALUES ('a'), ('b');
INSERT INTO model VALUES (1, 'a', true, '2020-01-01 10:00:00.7', '{"a": 1}', 1.255), (2, 'b', DEFAULT, NULL, NULL, 2);
UPDATE maker SET code = 'c' WHERE code = 'a';
DELETE FROM maker WHERE code = 'b';
UPDATE model SET doc['b'] = '2' WHERE sold;
UPDATE model SET doc = doc - 'a';
SELECT id, maker, NOT sold, at + '1 day', doc ->> 'b', cost * 2, cost::int, CASE WHEN sold THEN 1 END FROM model;
SELECT sum(cost), avg(cost), max(at), bool_or(sold), string_agg(maker, ','), count(DISTINCT cost), pg_typeof(min(cost)) FROM model;
SELECT id FROM model LIMIT 0::step;
WITH RECURSIVE up (n) AS (SELECT 1::step UNION ALL SELECT (n + 1)::step FROM up WHERE n < 3) SELECT n FROM up;
SELECT pg_basetype('rising'), pg_basetype('key'), pg_basetype('int');
SELECT * FROM information_schema.domains WHERE domain_name = 'none';
COPY model (id, sold, doc) FROM STDIN (ON_ERROR ignore);
3	t	{"b": 1}
4	\N	{"a": 1}
5	f	{"a": 1}
\.
SELECT id FROM model;

-- A composite type is a relation without rows.
SELECT * FROM money_of;
INSERT INTO money_of VALUES (1);
DROP TABLE money_of;
TRUNCATE money_of;
ALTER TABLE money_of RENAME TO other;
ALTER TYPE tag RENAME TO other;
GRANT SELECT ON money_of TO PUBLIC;
CREATE TABLE price (LIKE money_of, id int);
SELECT * FROM price;

-- Dropping a schema takes its types out of what is left.
CREATE SCHEMA extra;
CREATE DOMAIN extra.short AS text CHECK (length(VALUE) < 3);
CREATE TYPE note AS (head extra.short, body text);
CREATE TABLE board (id int, notes note[]);
INSERT INTO board VALUES (1, ARRAY[('a', 'b')::note]);
ALTER SCHEMA extra RENAME TO more;
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'note'::regclass;
DROP SCHEMA more CASCADE;
SELECT * FROM board;
