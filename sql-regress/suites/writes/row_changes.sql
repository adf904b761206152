-- Updates, deletes and upserts, on few rows and on segments of them.
CREATE TABLE crate (id int PRIMARY KEY, shelf int, weight numeric(8,2), label text);
SELECT create_distributed_table('crate', 'id');
INSERT INTO crate SELECT i, i % 7, i / 4.0, 'crate ' || i FROM generate_series(1, 40000) i;
UPDATE crate SET weight = weight + 1 WHERE shelf = 3;
DELETE FROM crate WHERE id % 5 = 0;
UPDATE crate SET label = NULL WHERE id IN (1, 5, 39999) RETURNING id, label;
SELECT count(*), sum(weight), count(label) FROM crate;
UPDATE crate SET shelf = shelf + 1;
SELECT shelf, count(*) FROM crate GROUP BY shelf;

-- A changed key moves the row.
UPDATE crate SET id = id + 100000 WHERE id < 20000;
SELECT id, label FROM crate WHERE id IN (2, 100002, 119999);
UPDATE crate SET id = 20001 WHERE id = 100002;
UPDATE crate SET id = 5 WHERE id = 100002 RETURNING *;
SELECT count(*), count(DISTINCT id), sum(id) FROM crate;

-- A row that joins twice is changed once.
CREATE TABLE pick (crate int, extra int);
SELECT create_distributed_table('pick', 'extra');
INSERT INTO pick VALUES (5, 1), (5, 1), (20001, 2), (7, 3);
UPDATE crate SET shelf = shelf + 100 FROM pick WHERE pick.crate = crate.id;
DELETE FROM crate USING pick WHERE pick.crate = crate.id RETURNING id, shelf;

INSERT INTO crate VALUES (20002, 0, 1, 'a'), (6, 0, 1, 'b'), (6, 0, 1, 'c') ON CONFLICT DO NOTHING RETURNING id, label;
INSERT INTO crate VALUES (20002, 0, 1, 'a'), (6, 0, 1, 'd'), (8, 0, 1, 'e') ON CONFLICT (id) DO UPDATE SET weight = crate.weight + excluded.weight, label = excluded.label WHERE crate.id > 7 RETURNING *;
INSERT INTO crate VALUES (9, 0, 1, 'a'), (9, 0, 1, 'b') ON CONFLICT (id) DO UPDATE SET label = 'twice';
INSERT INTO crate VALUES (8, 0, 1, 'a') ON CONFLICT (id) DO UPDATE SET id = 11;
SELECT id, label FROM crate WHERE id < 100;
INSERT INTO crate SELECT i, 0, 0, 'new' FROM generate_series(1, 80000) i ON CONFLICT (id) DO UPDATE SET label = 'old';
SELECT label, count(*) FROM crate WHERE id <= 80000 GROUP BY label;

-- A failed statement leaves nothing on any shard.
INSERT INTO crate SELECT 200000 + i, 0, 1 / (30000 - i), 'x' FROM generate_series(1, 30000) i;
INSERT INTO crate SELECT 200000 + i % 29999, 0, 0, 'x' FROM generate_series(1, 30000) i;
SELECT count(*) FROM crate WHERE id >= 200000;

CREATE TABLE colour (id int PRIMARY KEY, name text UNIQUE);
SELECT create_reference_table('colour');
INSERT INTO colour SELECT i, 'colour ' || i FROM generate_series(0, 9999) i;
UPDATE colour SET name = upper(name) WHERE id % 2 = 0;
DELETE FROM colour WHERE id = 4;
INSERT INTO colour VALUES (1, 'red') ON CONFLICT (id) DO UPDATE SET name = excluded.name;
INSERT INTO colour VALUES (10000, 'red');
SELECT name, count(*) FROM crate JOIN colour ON colour.id = shelf GROUP BY name;

CREATE TABLE heavy AS SELECT id, weight FROM crate WHERE weight > 9990;
SELECT count(*), min(id) FROM heavy;
-- Rows that came with their table are not mistaken for later ones.
INSERT INTO heavy VALUES (-1, 0), (-2, 0);
UPDATE heavy SET weight = 1 WHERE id > 0;
SELECT weight, count(*) FROM heavy GROUP BY weight;
TRUNCATE crate, heavy;
INSERT INTO crate VALUES (1, 1, 1, 'again');
SELECT * FROM crate;
