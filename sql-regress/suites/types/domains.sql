CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE DOMAIN small AS positive CONSTRAINT below_ten CHECK (VALUE < 10) CONSTRAINT a_not_five CHECK (VALUE <> 5) DEFAULT 1;
CREATE DOMAIN code varchar(3) NOT NULL DEFAULT 'n/a' CHECK (VALUE = lower(VALUE));
CREATE DOMAIN price AS numeric(6, 2) NULL CHECK (VALUE >= 0);
CREATE DOMAIN pair AS int[] CHECK (cardinality(VALUE) = 2 AND VALUE[1] < VALUE[2]);
CREATE DOMAIN past AS date CHECK (VALUE <= current_date);
CREATE DOMAIN padded AS char(4) COLLATE "C";

-- Casts check, from the innermost domain outwards and then by name.
SELECT 1::positive, '7'::small, 2.6::small, NULL::small, 1.005::price, 'abcdef'::code, positive(3);
SELECT 0::positive;
SELECT (-1)::small;
SELECT 5::small;
SELECT 12::positive::small;
SELECT NULL::code;
SELECT 'AB'::code;
SELECT 'x'::positive;
SELECT 12345::price;
SELECT true::price;
SELECT '2001-01-01'::past, 'a'::padded = 'a  ', 'a'::padded || '|';
SELECT '2999-01-01'::past;
SELECT n::positive FROM generate_series(1, 3) n;
SELECT n::positive FROM generate_series(0, 3) n;
SELECT CASE WHEN n > 0 THEN n::positive END FROM generate_series(0, 1) n;
SELECT 1::positive(2);

-- A value keeps its domain until something computes with it.
SELECT pg_typeof(v), pg_typeof(v - 5), v - 5, -v, pg_typeof(coalesce(v, v)), pg_typeof(coalesce(v, 0)), pg_typeof(nullif(v, 1)),
    pg_typeof(CASE WHEN true THEN v END), pg_typeof(ARRAY[v]), pg_typeof(ARRAY[v, 0]), pg_typeof(greatest(v, v)), pg_typeof(abs(v))
FROM (SELECT 3::small) t (v);
SELECT pg_typeof(max(v)), pg_typeof(sum(v)), pg_typeof(array_agg(v)), avg(v) FROM (SELECT 3::small) t (v);
SELECT pg_typeof(v) FROM (SELECT 3::small UNION ALL SELECT 0) t (v);
SELECT upper('ab'::code), length('ab'::code), 'ab'::code || 'cd', 'ab'::code LIKE 'a%', 'ab'::code = 'TOO LONG', 2::small IN (0, 2), to_json(2::small);
SELECT 2::small + 'ab'::code;

-- Columns.
CREATE TABLE item (id positive PRIMARY KEY, size small, tag code, cost price DEFAULT 2, sizes small[], span pair);
SELECT create_distributed_table('item', 'id');
CREATE INDEX ON item (tag);
INSERT INTO item VALUES (1, 2, 'a', 1.234, '{1,2}', '{1,2}'), (2, NULL, DEFAULT, DEFAULT, ARRAY[3, NULL], ARRAY[4, 9]);
INSERT INTO item (id) VALUES (3) RETURNING *;
INSERT INTO item (id, size) SELECT n, n - 3 FROM generate_series(4, 6) n;
INSERT INTO item (id) VALUES (0);
INSERT INTO item (id) VALUES (1);
INSERT INTO item (id, tag) VALUES (9, NULL);
INSERT INTO item (id, tag) VALUES (9, 'long');
INSERT INTO item (id, size) VALUES (9, 1), (10, 10);
INSERT INTO item (id, size) SELECT id + 10, id FROM item;
INSERT INTO item (id, size) VALUES (9, 'x'::text);
INSERT INTO item (id, sizes) VALUES (9, '{1,0}');
INSERT INTO item (id, sizes) VALUES (9, ARRAY[5]);
INSERT INTO item (id, span) VALUES (9, '{2,1}');
INSERT INTO item (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET size = item.size + 3;
INSERT INTO item (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET size = item.size + excluded.size RETURNING size;
UPDATE item SET size = size - 1;
UPDATE item SET tag = NULL WHERE id = 1;
UPDATE item SET tag = NULL WHERE id = 99;
UPDATE item SET size = DEFAULT, tag = 'b' WHERE id = 2 RETURNING size, tag;
UPDATE item SET sizes[1] = 5 WHERE id = 1;
UPDATE item SET sizes[3] = 9 WHERE id = 1 RETURNING sizes;
UPDATE item SET span[1] = 7 WHERE id = 1;
UPDATE item SET span[1] = 7, span[2] = 8 WHERE id = 1 RETURNING span;
MERGE INTO item USING (VALUES (7, 5)) v (id, size) ON v.id = item.id WHEN NOT MATCHED THEN INSERT (id, size) VALUES (v.id, v.size);
MERGE INTO item USING (VALUES (1, 5)) v (id, size) ON v.id = item.id WHEN MATCHED THEN UPDATE SET size = v.size;
MERGE INTO item USING (VALUES (7, 4)) v (id, size) ON v.id = item.id WHEN NOT MATCHED THEN INSERT (id, size) VALUES (v.id, v.size);
COPY item (id, size, sizes) FROM STDIN;
8	6	{1}
\.
COPY item (id, size) FROM STDIN;
9	5
\.
COPY item (id, sizes) FROM STDIN;
9	{1,11}
\.
COPY item (id, tag) FROM STDIN;
9	\N
\.
PREPARE put (int, small) AS INSERT INTO item (id, size) VALUES ($1, $2);
EXECUTE put(9, 5);
EXECUTE put(9, 8);
PREPARE put_tag AS INSERT INTO item (id, tag) VALUES ($1, $2);
EXECUTE put_tag(10, 'UP');
EXECUTE put_tag(10, 'low');
SELECT * FROM item ORDER BY id;
SELECT id FROM item WHERE id = 2 OR id = -1 OR tag = 'low';
SELECT id, cost FROM item WHERE id = 4::bigint;
SELECT size, count(*), sum(cost), min(tag) FROM item GROUP BY size;
SELECT a.id, b.id FROM item a JOIN item b ON b.size = a.id WHERE a.id < 4;
SELECT id, sum(size) OVER (ORDER BY id RANGE 1 PRECEDING), lag(size) OVER (ORDER BY id) FROM item;
SELECT id, sizes[1], pg_typeof(sizes[1]), 3 = ANY (sizes), sizes::int[] || 0, sizes = '{1}', span[2], span || 0, pg_typeof(span[1:1]) FROM item WHERE sizes IS NOT NULL;
SELECT unnest(sizes), unnest(span) FROM item WHERE id = 1;
SELECT array_append(sizes, '5') FROM item WHERE id = 1;
SELECT ARRAY['{1,2}'::pair, '{3,4}'::pair], pg_typeof(ARRAY['{1,2}'::pair]), ('{"{1,2}"}'::pair[])[1], '{abcd}'::text[]::code[];
SELECT '{"{2,1}"}'::pair[];
SELECT * FROM json_to_record('{"a": 0}') AS r (a positive);

-- Keys, partitions and generated columns.
CREATE TABLE part (item int REFERENCES item ON DELETE CASCADE, n positive, twice small GENERATED ALWAYS AS (n * 2) STORED) PARTITION BY RANGE (n);
CREATE TABLE part_low PARTITION OF part FOR VALUES FROM (1) TO (3);
CREATE TABLE part_high PARTITION OF part DEFAULT;
SELECT create_distributed_table('part', 'item');
INSERT INTO part VALUES (9, 1), (9, 4);
INSERT INTO part VALUES (9, 5);
INSERT INTO part VALUES (99, 1);
SELECT tableoid::regclass, * FROM part WHERE n > 0;
DELETE FROM item WHERE id = 9;
SELECT count(*) FROM part;
DROP TABLE part;

-- A column that is added or retyped.
CREATE DOMAIN required AS int NOT NULL;
CREATE TABLE memo (id int, n int);
SELECT create_distributed_table('memo', 'id');
ALTER TABLE memo ADD COLUMN nothing required;
INSERT INTO memo (id) VALUES (1);
ALTER TABLE memo DROP COLUMN nothing;
INSERT INTO memo VALUES (1, 1), (2, 0);
ALTER TABLE memo ADD COLUMN nothing required;
ALTER TABLE memo ADD COLUMN bad positive DEFAULT 0;
ALTER TABLE memo ADD COLUMN tag code, ADD COLUMN size small DEFAULT NULL;
ALTER TABLE memo ALTER COLUMN n TYPE positive;
ALTER TABLE memo ALTER COLUMN n TYPE positive USING n + 1;
ALTER TABLE memo ADD COLUMN word text DEFAULT 'Up';
ALTER TABLE memo ALTER COLUMN word DROP DEFAULT, ALTER COLUMN word TYPE code;
ALTER TABLE memo DROP COLUMN word, ALTER COLUMN tag TYPE text;
INSERT INTO memo (id) VALUES (3);
SELECT * FROM memo;

-- Changing a domain checks the values that exist, and reaches everything that converts to it.
CREATE TABLE dice (id int, roll positive DEFAULT 6, CHECK (id::positive IS NOT NULL));
SELECT create_distributed_table('dice', 'id');
CREATE VIEW sixes AS SELECT 66::positive AS six;
CREATE DOMAIN score AS int;
CREATE DOMAIN bonus AS score;
CREATE TABLE game (id int, points score DEFAULT 100, extra bonus);
SELECT create_distributed_table('game', 'id');
CREATE VIEW top AS SELECT 100::score AS points;
PREPARE play AS INSERT INTO game VALUES ($1, $2, 1);
INSERT INTO game VALUES (1, 10, 60), (2, NULL, 1);
ALTER DOMAIN score ADD CHECK (VALUE < 50);
ALTER DOMAIN score ADD CONSTRAINT modest CHECK (VALUE < 50) NOT VALID;
ALTER DOMAIN score ADD CONSTRAINT modest CHECK (true);
INSERT INTO game (id) VALUES (3);
INSERT INTO game VALUES (3, 1, 70);
EXECUTE play(3, 70);
SELECT * FROM top;
UPDATE game SET id = id, points = points;
ALTER DOMAIN score VALIDATE CONSTRAINT modest;
UPDATE game SET extra = 1;
ALTER DOMAIN score VALIDATE CONSTRAINT modest;
ALTER DOMAIN score RENAME CONSTRAINT modest TO humble;
INSERT INTO game (id) VALUES (3);
ALTER DOMAIN score SET NOT NULL;
UPDATE game SET points = 0;
ALTER DOMAIN score SET NOT NULL;
INSERT INTO game VALUES (3, 1);
ALTER DOMAIN bonus SET DEFAULT 7;
INSERT INTO game VALUES (3, 1) RETURNING *;
ALTER DOMAIN bonus DROP DEFAULT;
ALTER DOMAIN score DROP NOT NULL;
ALTER DOMAIN score DROP CONSTRAINT humble;
ALTER DOMAIN score DROP CONSTRAINT humble;
ALTER DOMAIN score DROP CONSTRAINT IF EXISTS humble;
INSERT INTO game (id) VALUES (4) RETURNING *;
SELECT * FROM top;
BEGIN;
ALTER DOMAIN score ADD CHECK (VALUE <> 13);
ALTER DOMAIN score ADD CHECK (VALUE <> 14);
SELECT 14::bonus;
ROLLBACK;
SELECT 14::bonus;
ALTER DOMAIN bonus ADD CONSTRAINT given NOT NULL;
ALTER DOMAIN small ADD CHECK (VALUE > 0);
CREATE SCHEMA rules;
ALTER DOMAIN score RENAME TO points;
ALTER DOMAIN points SET SCHEMA rules;
ALTER DOMAIN rules.points ADD CHECK (VALUE <> 13);
INSERT INTO game VALUES (5, 13);
SELECT pg_typeof(points), count(*) FROM game GROUP BY 1;
SELECT pg_get_viewdef('top');

-- Domains over enums, and checks that use other types.
CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
CREATE DOMAIN good AS mood CHECK (VALUE > 'sad') DEFAULT 'glad';
CREATE TABLE diary (id int, felt good);
SELECT create_distributed_table('diary', 'id');
INSERT INTO diary VALUES (1, 'fine'), (2, DEFAULT);
INSERT INTO diary VALUES (3, 'sad');
ALTER TYPE mood ADD VALUE 'grim' BEFORE 'sad';
ALTER TYPE mood RENAME VALUE 'sad' TO 'low';
ALTER TYPE mood RENAME VALUE 'glad' TO 'happy';
INSERT INTO diary VALUES (3, 'grim');
INSERT INTO diary VALUES (3, DEFAULT);
SELECT * FROM diary ORDER BY felt, id;

-- What cannot be declared.
CREATE DOMAIN positive AS int;
CREATE DOMAIN item AS int;
CREATE TABLE positive (n int);
CREATE DOMAIN bad AS nope;
CREATE DOMAIN bad AS record;
CREATE DOMAIN bad AS int CHECK (other > 0);
CREATE DOMAIN bad AS int CHECK (VALUE + 1);
CREATE DOMAIN bad AS int CHECK (VALUE > (SELECT 1));
CREATE DOMAIN bad AS int DEFAULT 'x';
CREATE DOMAIN bad AS int DEFAULT 1 DEFAULT 2;
CREATE DOMAIN bad AS int NULL NOT NULL;
CREATE DOMAIN bad AS int UNIQUE;
CREATE DOMAIN bad AS int PRIMARY KEY;
CREATE DOMAIN bad AS int REFERENCES item;
CREATE DOMAIN bad AS int COLLATE "C";
ALTER DOMAIN nope SET NOT NULL;
ALTER DOMAIN mood SET NOT NULL;
ALTER DOMAIN mood RENAME TO other;
ALTER DOMAIN positive VALIDATE CONSTRAINT nope;
ALTER TYPE positive ADD VALUE 'x';
DROP DOMAIN mood;

-- Dropping.
CREATE SEQUENCE tickets;
CREATE DOMAIN ticket AS bigint DEFAULT nextval('tickets');
CREATE TABLE queue (id int, place ticket);
INSERT INTO queue VALUES (1), (2) RETURNING *;
DROP SEQUENCE tickets;
DROP SEQUENCE tickets CASCADE;
SELECT * FROM queue;
DROP DOMAIN rules.points;
DROP DOMAIN rules.points CASCADE;
SELECT * FROM game;
SELECT 1::bonus;
DROP TYPE mood;
DROP TYPE past;
DROP DOMAIN IF EXISTS past, required;
DROP DOMAIN required;
