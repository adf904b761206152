-- What the catalogs print of joins, whole rows and SQL/JSON, and that it can be read again.
CREATE TABLE pet (id int, name text, facts jsonb, path jsonpath);
CREATE TABLE vet (id int, town text);
INSERT INTO pet VALUES (1, '{"a": 2}', '{"a": [1]}', '$.a');
INSERT INTO vet VALUES (1, 'Ely'), (2, 'Rye');
CREATE VIEW visit AS SELECT shared.id FROM pet FULL JOIN vet USING (id) AS shared;
SELECT pg_get_viewdef('visit'), pg_get_viewdef('visit', true);
SELECT pg_get_ruledef(oid), pg_get_ruledef(oid, true) FROM pg_rewrite WHERE ev_class = 'visit'::regclass;
SELECT pg_get_ruledef(0);
CREATE VIEW visit_key AS SELECT row_to_json(shared)::text AS key FROM pet JOIN vet USING (id) AS shared;
ALTER TABLE vet RENAME TO shared;
SELECT * FROM visit, visit_key;
CREATE VIEW pair AS WITH whole AS MATERIALIZED (SELECT r FROM (VALUES (1, 2)) r) SELECT (r).column2 FROM whole;
SELECT pg_get_viewdef('pair', true);
CREATE VIEW pair_again AS WITH whole AS MATERIALIZED (SELECT r.*::record AS r FROM (VALUES (1, 2)) r) SELECT (whole.r).column2 FROM whole;
SELECT pg_get_viewdef('pair_again', true);
SELECT * FROM pair, pair_again;
CREATE VIEW pets AS SELECT p.*::pet AS typed, p.*::record AS untyped FROM pet p;
SELECT pg_get_viewdef('pets', true);
SELECT (typed).id, (untyped).id FROM pets;
CREATE VIEW fact AS SELECT
  JSON_EXISTS(name::jsonb, '$.a' PASSING id + 5 AS n, id::text AS "Id") AS a,
  JSON_EXISTS(facts, '$'::jsonpath UNKNOWN ON ERROR) AS b,
  JSON_EXISTS(facts, path FALSE ON ERROR) AS c,
  JSON_VALUE(facts, '$.b' RETURNING int DEFAULT '12' ON EMPTY ERROR ON ERROR) AS d,
  JSON_VALUE(facts, '$.a[0]' NULL ON EMPTY NULL ON ERROR) AS e,
  JSON_QUERY(facts, '$.a' WITH CONDITIONAL WRAPPER EMPTY OBJECT ON ERROR) AS f,
  JSON_QUERY(facts, path RETURNING char(5) OMIT QUOTES EMPTY ON EMPTY) AS g,
  JSON_QUERY(jsonb '[1,2]', '$[*]' WITH ARRAY WRAPPER) AS h,
  JSON_QUERY(facts, '$x' PASSING name FORMAT JSON AS x) AS i
  FROM pet;
SELECT pg_get_viewdef('fact');
SELECT * FROM fact;
SELECT JSON_VALUE(jsonb '12', '$' RETURNING bit(3) DEFAULT 1 ON ERROR);
SELECT JSON_VALUE(jsonb '12', '$' RETURNING bit(3) DEFAULT 1::bit(3) ON ERROR);

-- The functions of the triggers that keep keys.
CREATE TABLE owner (id int PRIMARY KEY, boss int REFERENCES owner ON DELETE SET NULL, badge int UNIQUE DEFERRABLE);
SELECT tgfoid::regproc::text, proname, tgtype FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid WHERE tgrelid = 'owner'::regclass;
SELECT '"RI_FKey_cascade_upd"'::regproc::oid;

-- An array type makes way for a type of its name.
CREATE TYPE mood AS ENUM ('calm');
CREATE TYPE _mood AS ENUM ('wild');
CREATE TYPE _tone AS ENUM ('low');
CREATE TYPE tone AS ENUM ('high');
SELECT typname, typelem::regtype::text FROM pg_type WHERE typname ~ '^_*(mood|tone)';
SELECT '{calm}'::__mood, '{high}'::_tone_1;

-- A column reads a stored default only until the table is rewritten.
CREATE TABLE stamp (id int);
INSERT INTO stamp VALUES (1), (2);
ALTER TABLE stamp ADD fixed int DEFAULT 3;
SELECT attname, atthasmissing, attmissingval::text FROM pg_attribute WHERE attrelid = 'stamp'::regclass AND attnum > 0;
CREATE FUNCTION disguised(float8 DEFAULT random()) RETURNS float8 IMMUTABLE LANGUAGE sql AS 'SELECT $1';
ALTER TABLE stamp ADD drawn float8 DEFAULT disguised();
SELECT attname, atthasmissing, attmissingval::text FROM pg_attribute WHERE attrelid = 'stamp'::regclass AND attnum > 0;
SELECT sum(fixed), count(DISTINCT drawn) FROM stamp;
