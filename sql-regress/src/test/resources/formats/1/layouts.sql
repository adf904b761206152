-- What only Coppice has, and a second database.
ALTER TABLE reading SET (sort_by = 'sensor, value');
CREATE INDEX reading_bloom ON reading USING bloom (sensor) WITH (fpp = 0.02);
CREATE PROJECTION reading_by_value ON reading (id, value) ORDER BY (value);
VACUUM;
CREATE DATABASE second OWNER f1_clerk;
\connect second
CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE every AS SELECT 42 AS n, 'calm'::mood AS mood;
CREATE VIEW whole AS SELECT * FROM every;
