-- A NOT NULL that a partition has declared itself outlasts its parent's.
CREATE TABLE reading (day int, level int) PARTITION BY LIST (day);
CREATE TABLE declared_before PARTITION OF reading (level NOT NULL) FOR VALUES IN (1);
CREATE TABLE attached_before (day int, level int NOT NULL);
ALTER TABLE reading ATTACH PARTITION attached_before FOR VALUES IN (2);
CREATE TABLE plain PARTITION OF reading FOR VALUES IN (3, 9) PARTITION BY LIST (day);
CREATE TABLE deep_own PARTITION OF plain (level NOT NULL) FOR VALUES IN (3);
CREATE TABLE deep_plain PARTITION OF plain FOR VALUES IN (9);
ALTER TABLE reading ALTER level SET NOT NULL;
CREATE TABLE attached_after (day int, level int NOT NULL);
ALTER TABLE reading ATTACH PARTITION attached_after FOR VALUES IN (4);
CREATE TABLE declared_after PARTITION OF reading (level NOT NULL) FOR VALUES IN (5);
CREATE TABLE constrained PARTITION OF reading (NOT NULL level) FOR VALUES IN (6);
CREATE TABLE altered PARTITION OF reading FOR VALUES IN (7);
ALTER TABLE altered ALTER level SET NOT NULL;
CREATE VIEW required AS SELECT conrelid::regclass::text, conname, conislocal, coninhcount FROM pg_constraint
  WHERE contype = 'n' AND connamespace = 'public'::regnamespace;
SELECT * FROM required;
ALTER TABLE altered ALTER level DROP NOT NULL;
ALTER TABLE reading ALTER level DROP NOT NULL;
SELECT * FROM required;
INSERT INTO reading VALUES (1, NULL);
INSERT INTO reading VALUES (4, NULL), (9, NULL);
ALTER TABLE altered ALTER level DROP NOT NULL;
INSERT INTO reading VALUES (7, NULL);

-- LIKE copies a NOT NULL with its name.
CREATE TABLE copied (LIKE declared_after);
SELECT * FROM required WHERE conrelid = 'copied';

-- It takes a comment as other constraints do, which follows it and ends with it.
CREATE TABLE gauge (id int NOT NULL, level int CONSTRAINT known NOT NULL, unit text NOT NULL);
COMMENT ON COLUMN gauge.level IS 'of the column';
COMMENT ON CONSTRAINT known ON gauge IS 'always measured';
COMMENT ON CONSTRAINT gauge_id_not_null ON gauge IS 'always given';
COMMENT ON CONSTRAINT gauge_unit_not_null ON gauge IS 'always named';
COMMENT ON CONSTRAINT unknown ON gauge IS 'of nothing';
ALTER TABLE gauge RENAME CONSTRAINT unknown TO other;
CREATE VIEW remarks AS SELECT conrelid::regclass::text, conname, obj_description(c.oid, 'pg_constraint'), description
  FROM pg_constraint c LEFT JOIN pg_description ON objoid = c.oid AND classoid = 'pg_constraint'::regclass AND objsubid = 0
  WHERE conrelid::regclass::text LIKE 'gauge%';
ALTER TABLE gauge RENAME CONSTRAINT known TO measured;
ALTER TABLE gauge ALTER level TYPE bigint;
SELECT create_distributed_table('gauge', 'id');
CREATE TABLE gauge_copy (first int, LIKE gauge INCLUDING COMMENTS);
CREATE TABLE gauge_bare (LIKE gauge);
SELECT * FROM remarks;
SELECT objsubid, description, col_description(objoid, -2) FROM pg_description WHERE objoid = 'gauge'::regclass;
DROP TABLE gauge_copy, gauge_bare;
COMMENT ON CONSTRAINT gauge_id_not_null ON gauge IS NULL;
ALTER TABLE gauge ALTER level DROP NOT NULL, DROP CONSTRAINT gauge_unit_not_null;
ALTER TABLE gauge ALTER level SET NOT NULL, ALTER unit SET NOT NULL;
SELECT * FROM remarks;
