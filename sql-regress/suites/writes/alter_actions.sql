-- The actions of one ALTER TABLE see the same old row, and its rules see only the finished one.
CREATE TABLE parcel (id int PRIMARY KEY, grams int NOT NULL, tare int, label text DEFAULT 'none', CHECK (tare < grams));
SELECT create_distributed_table('parcel', 'id');
CREATE UNIQUE INDEX ON parcel (id, (grams - tare));
INSERT INTO parcel VALUES (1, 1500, 200, '7'), (2, 900, 100, '8');
ALTER TABLE parcel ALTER grams TYPE numeric USING grams / 1000.0, ALTER tare TYPE numeric USING tare * 1.0 / grams;
SELECT id, round(grams, 2), round(tare, 2) FROM parcel ORDER BY id;
ALTER TABLE parcel ALTER grams TYPE int USING label::int, DROP COLUMN label;
SELECT id, grams FROM parcel ORDER BY id;
ALTER TABLE parcel ADD UNIQUE (id, code), ALTER code SET NOT NULL, ADD code int DEFAULT 3, ADD twice int GENERATED ALWAYS AS (grams * 2) STORED,
  ALTER grams TYPE int USING grams + 1, ADD ticket serial;
SELECT id, grams, code, twice, ticket > 0 FROM parcel ORDER BY id;
ALTER TABLE parcel ALTER code TYPE bigint, ALTER code TYPE text;
ALTER TABLE parcel ADD fresh int, ALTER fresh TYPE bigint;
ALTER TABLE parcel ADD fresh int DEFAULT 1, ALTER code TYPE bigint USING fresh;
ALTER TABLE parcel ALTER code TYPE bigint USING NULL, ALTER code DROP NOT NULL;
ALTER TABLE parcel ALTER tare TYPE int USING 100;
ALTER TABLE parcel ALTER tare TYPE int USING 100, DROP CONSTRAINT parcel_check;
ALTER TABLE parcel ADD late int, ALTER late SET DEFAULT 4, ADD IF NOT EXISTS code int CHECK (code < 0);
SELECT id, tare, code, late FROM parcel ORDER BY id;
CREATE TABLE leg (id int, day int, a int, b text) PARTITION BY LIST (day);
CREATE TABLE leg_1 PARTITION OF leg FOR VALUES IN (1);
CREATE TABLE leg_2 (b text, a int, day int, id int);
ALTER TABLE leg ATTACH PARTITION leg_2 FOR VALUES IN (2);
INSERT INTO leg VALUES (1, 1, 10, '20'), (2, 2, 30, '40');
ALTER TABLE leg ALTER a TYPE text USING b, ALTER b TYPE int USING a, ADD c int DEFAULT 5;
SELECT * FROM leg ORDER BY id;
