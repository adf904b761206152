-- Hash partitions take the rows that they take in PostgreSQL.
CREATE TABLE sample (id int, b bool, s int2, l int8, r float4, d float8, n numeric, t text, c char(6), y bytea, u uuid,
  day date, at timestamp, tz timestamptz, clock time, zoned timetz, span interval, host inet, a int[]);
INSERT INTO sample SELECT g, g % 2 = 0, -g, g * -987654321987, g / 8.0, 1 - g / 4.0, (g - 3) * 10000.025 / 10 ^ (g % 9)::numeric, repeat('é', g % 3) || repeat('x', g),
  g::text, decode(md5(g::text), 'hex'), md5(g::text)::uuid, date '1999-12-20' + g, timestamp '1999-12-31 12:00' + g * interval '1 hour',
  timestamptz '2030-01-01 00:00+00' + g * interval '1 day', time '01:00' + g * interval '1 minute', timetz '01:00+02' + g * interval '1 minute',
  g * interval '1 month -3 days 5 seconds', inet '10.0.0.0/8' + g, ARRAY[g, NULL, 7] FROM generate_series(1, 26) g;
INSERT INTO sample (id, r, n) VALUES (27, 'NaN', 'NaN'), (28, NULL, NULL);
CREATE TABLE by_numbers (LIKE sample) PARTITION BY HASH (id, b, s, l, r, d, n);
CREATE TABLE by_numbers_0 PARTITION OF by_numbers FOR VALUES WITH (MODULUS 3, REMAINDER 0);
CREATE TABLE by_numbers_1 PARTITION OF by_numbers FOR VALUES WITH (MODULUS 3, REMAINDER 1);
CREATE TABLE by_numbers_2 PARTITION OF by_numbers FOR VALUES WITH (REMAINDER 2, MODULUS 3);
SELECT create_distributed_table('by_numbers', 'id');
INSERT INTO by_numbers SELECT * FROM sample;
SELECT tableoid::regclass, array_agg(id ORDER BY id) FROM by_numbers GROUP BY 1 ORDER BY 2;
CREATE TABLE by_others (LIKE sample) PARTITION BY HASH (t, c, y, u, day, at, tz, clock, zoned, span, host, a);
CREATE TABLE by_others_0 PARTITION OF by_others FOR VALUES WITH (MODULUS 3, REMAINDER 0);
CREATE TABLE by_others_1 PARTITION OF by_others FOR VALUES WITH (MODULUS 3, REMAINDER 1);
CREATE TABLE by_others_2 PARTITION OF by_others FOR VALUES WITH (MODULUS 3, REMAINDER 2);
INSERT INTO by_others SELECT * FROM sample;
SELECT tableoid::regclass, array_agg(id ORDER BY id) FROM by_others GROUP BY 1 ORDER BY 2;

CREATE TABLE visit (id int, site int, UNIQUE (id, site)) PARTITION BY HASH (site);
SELECT create_distributed_table('visit', 'id');
CREATE TABLE visit_even PARTITION OF visit FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE visit_one PARTITION OF visit FOR VALUES WITH (MODULUS 4, REMAINDER 1);
CREATE TABLE bad PARTITION OF visit FOR VALUES WITH (MODULUS 8, REMAINDER 6);
CREATE TABLE bad PARTITION OF visit FOR VALUES WITH (MODULUS 6, REMAINDER 3);
CREATE TABLE bad PARTITION OF visit FOR VALUES WITH (MODULUS 4, REMAINDER 4);
CREATE TABLE bad PARTITION OF visit FOR VALUES IN (1);
CREATE TABLE bad PARTITION OF visit DEFAULT;
INSERT INTO visit SELECT g, g FROM generate_series(1, 12) g;
CREATE TABLE visit_three (site int, id int);
INSERT INTO visit_three VALUES (1, 1);
ALTER TABLE visit ATTACH PARTITION visit_three FOR VALUES WITH (MODULUS 4, REMAINDER 3);
DELETE FROM visit_three;
ALTER TABLE visit ATTACH PARTITION visit_three FOR VALUES WITH (MODULUS 4, REMAINDER 3);
INSERT INTO visit SELECT g, nullif(g, 12) FROM generate_series(1, 12) g;
UPDATE visit SET site = site + 1 WHERE site < 4;
SELECT tableoid::regclass, id FROM visit WHERE site = 4 OR site IS NULL OR site IN (7, 8::int8) OR site = 9.0;
SELECT count(*) FROM visit WHERE site > 5;
PREPARE at_site (int8) AS SELECT id FROM visit WHERE site = $1;
EXECUTE at_site (5);
EXECUTE at_site (NULL);
SELECT pg_get_partkeydef('visit'::regclass), pg_get_expr(relpartbound, oid) FROM pg_class WHERE relname = 'visit_one';

-- Keys that are expressions.
CREATE TABLE person (id int, name text, born date) PARTITION BY LIST (lower(left(name, 1)));
CREATE TABLE person_ab (born date, name text, id int) PARTITION BY RANGE (extract(year FROM born), (id % 2));
CREATE TABLE person_ab_old PARTITION OF person_ab FOR VALUES FROM (MINVALUE, MINVALUE) TO (2000, 1);
CREATE TABLE person_ab_young PARTITION OF person_ab FOR VALUES FROM (2000, 1) TO (2100, 0);
ALTER TABLE person ATTACH PARTITION person_ab FOR VALUES IN ('a', 'b');
CREATE TABLE person_rest PARTITION OF person DEFAULT;
SELECT create_distributed_table('person', 'id');
INSERT INTO person VALUES (1, 'Ann', '2000-05-05'), (2, 'bo', '2000-05-05'), (3, 'Cy', NULL), (4, NULL, NULL);
INSERT INTO person VALUES (5, 'Al', NULL);
INSERT INTO person_rest VALUES (5, 'Al', NULL);
CREATE TABLE person_c PARTITION OF person FOR VALUES IN ('c');
UPDATE person SET name = 'Abe', born = '1990-01-01' WHERE id = 3;
UPDATE person SET id = 7 WHERE id = 2;
ALTER TABLE person RENAME name TO given;
SELECT tableoid::regclass, * FROM person;
SELECT id FROM person WHERE lower(left(given, 1)) = 'a' AND extract(year FROM born) < 2000;
SELECT id FROM person WHERE lower(left(given, 1)) IS NULL OR given = 'bo';
SELECT pg_get_partkeydef(partrelid), partstrat, partattrs, pg_get_expr(partexprs, partrelid) FROM pg_partitioned_table WHERE partrelid::regclass::text LIKE 'person%';
ALTER TABLE person DROP born;
ALTER TABLE person ALTER given TYPE varchar;
CREATE TABLE bad (at timestamptz) PARTITION BY RANGE ((at::date));
CREATE TABLE bad (n int) PARTITION BY RANGE ((1 + 1));

-- What a partition says of its columns.
CREATE TABLE toll (road int, cents int, note text DEFAULT 'none', no int GENERATED ALWAYS AS IDENTITY) PARTITION BY LIST (road);
CREATE TABLE toll_one PARTITION OF toll (cents WITH OPTIONS NOT NULL DEFAULT 5 CHECK (cents > 0), note DEFAULT 'one') FOR VALUES IN (1);
CREATE TABLE bad PARTITION OF toll (euros NOT NULL) FOR VALUES IN (3);
CREATE TABLE toll_two (no int NOT NULL, road int, cents int, note text);
ALTER TABLE toll ATTACH PARTITION toll_two FOR VALUES IN (2);
INSERT INTO toll_one (road) VALUES (1);
INSERT INTO toll_two (road) VALUES (2);
INSERT INTO toll_two (road, no) VALUES (2, 9);
ALTER TABLE toll_two ALTER no DROP IDENTITY;
SELECT * FROM toll;
ALTER TABLE toll DETACH PARTITION toll_two;
INSERT INTO toll_two (road) VALUES (2);
CREATE TABLE toll_own (LIKE toll INCLUDING IDENTITY);
ALTER TABLE toll ATTACH PARTITION toll_own FOR VALUES IN (4);

-- An equal foreign key of a partition becomes its parent's.
CREATE TABLE road (id int PRIMARY KEY);
INSERT INTO road VALUES (1), (2);
ALTER TABLE toll ADD CONSTRAINT on_road FOREIGN KEY (road) REFERENCES road;
ALTER TABLE toll_two ADD CONSTRAINT own_road FOREIGN KEY (road) REFERENCES road NOT VALID;
ALTER TABLE toll ATTACH PARTITION toll_two FOR VALUES IN (2);
SELECT conrelid::regclass, conname, convalidated, conparentid <> 0 FROM pg_constraint WHERE confrelid = 'road'::regclass;
ALTER TABLE toll_two DROP CONSTRAINT own_road;
ALTER TABLE toll RENAME CONSTRAINT on_road TO by_road;
ALTER TABLE toll DROP CONSTRAINT by_road;
SELECT count(*) FROM pg_constraint WHERE confrelid = 'road'::regclass;

-- Each temporary partition has its own ON COMMIT.
CREATE TEMP TABLE note (kind int) PARTITION BY LIST (kind) ON COMMIT DELETE ROWS;
CREATE TEMP TABLE note_kept PARTITION OF note FOR VALUES IN (1);
CREATE TEMP TABLE note_lost PARTITION OF note FOR VALUES IN (2) ON COMMIT DELETE ROWS;
CREATE TEMP TABLE memo (kind int) PARTITION BY LIST (kind);
CREATE TEMP TABLE memo_lost PARTITION OF memo DEFAULT ON COMMIT DELETE ROWS;
INSERT INTO note VALUES (1), (2);
INSERT INTO memo VALUES (3);
SELECT * FROM note UNION ALL SELECT * FROM memo;
CREATE TEMP TABLE fleeting (id int PRIMARY KEY) ON COMMIT DELETE ROWS;
CREATE TEMP TABLE lasting (id int REFERENCES fleeting);

-- What a table must have, and may not, to become a partition.
CREATE TABLE stock (id int PRIMARY KEY, amount int CONSTRAINT held CHECK (amount >= 0)) PARTITION BY RANGE (id);
CREATE TABLE stock_low PARTITION OF stock (CONSTRAINT held CHECK (amount >= 0)) FOR VALUES FROM (0) TO (10);
CREATE TABLE stock_high (id int NOT NULL, amount int) PARTITION BY RANGE (id);
CREATE TABLE stock_high_all PARTITION OF stock_high DEFAULT;
ALTER TABLE stock ATTACH PARTITION stock_high FOR VALUES FROM (10) TO (20);
ALTER TABLE stock_high ADD CONSTRAINT held CHECK (amount >= 0), ADD CONSTRAINT other_key PRIMARY KEY (amount, id);
ALTER TABLE stock ATTACH PARTITION stock_high FOR VALUES FROM (10) TO (20);
ALTER TABLE stock_high DROP CONSTRAINT other_key;
ALTER TABLE stock ATTACH PARTITION stock_high FOR VALUES FROM (10) TO (20);
SELECT conrelid::regclass, conname, connoinherit FROM pg_constraint WHERE conrelid::regclass::text LIKE 'stock%';
CREATE INDEX high_amount ON ONLY stock_high (amount);
CREATE INDEX any_amount ON stock (amount);
SELECT relname, indisvalid, relhassubclass FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE relname LIKE '%amount%';
SELECT * FROM pg_partition_tree('stock');
SELECT * FROM pg_partition_tree('stock_high_pkey'), pg_partition_root(relid), pg_partition_ancestors(relid) a;
SELECT count(*), pg_partition_root('road') FROM pg_partition_tree('road');
ALTER TABLE stock SET UNLOGGED;
