-- Statements that could be given a meaning, but that PostgreSQL refuses.
CREATE TABLE item (id int, size int);
SELECT create_distributed_table('item', 'id');
CREATE TABLE box (size int);
CREATE TABLE nothing (x int);
INSERT INTO item VALUES (1, 10), (2, 20);
INSERT INTO box VALUES (10), (30);

-- An item of FROM or USING cannot read the target, though it can read another item.
UPDATE item SET size = b.size FROM LATERAL (SELECT * FROM box WHERE box.size > id) b;
UPDATE item i SET size = n FROM box, generate_series(1, i.id) n;
UPDATE item SET size = n FROM box JOIN LATERAL (SELECT id AS n) s ON true;
DELETE FROM item USING LATERAL (SELECT * FROM box WHERE box.size = item.size) b;
DELETE FROM item USING unnest(ARRAY[id]) n;
UPDATE item SET size = twice FROM box, LATERAL (SELECT 2 * box.size AS twice) s WHERE box.size = item.size RETURNING id, twice;
CREATE VIEW items AS SELECT * FROM item;
DELETE FROM items USING LATERAL (SELECT id AS n) s;

-- A call is not the same expression as its function's body.
CREATE FUNCTION inc(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 + 1';
CREATE FUNCTION next_of(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 + 1';
CREATE FUNCTION same(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1';
CREATE FUNCTION one(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
SELECT id + 1 FROM item GROUP BY inc(id);
SELECT inc(id) FROM item GROUP BY id + 1;
SELECT inc(id) FROM item GROUP BY next_of(id);
SELECT id FROM item GROUP BY same(id);
SELECT one(id) FROM item GROUP BY size;
SELECT inc(id), id + 1 FROM item GROUP BY 1;
SELECT count(*) FROM item GROUP BY inc(id) HAVING id + 1 > 0;
SELECT inc(id) FROM item GROUP BY ROLLUP (id + 1);
SELECT DISTINCT inc(id) FROM item ORDER BY id + 1;
SELECT inc(id), inc(inc(id)) + 1, sum(inc(size)) FROM item GROUP BY inc(id) ORDER BY inc(id);
SELECT inc(id), same(id) FROM item GROUP BY id;
SELECT DISTINCT inc(id) FROM item ORDER BY inc(id);

-- In FROM, a whole row must have the very types of the OUT parameters.
CREATE FUNCTION fitting(OUT a int, OUT b numeric) LANGUAGE sql AS 'SELECT (1, 2.5)';
CREATE FUNCTION narrow(OUT a int, OUT b numeric) LANGUAGE sql AS 'SELECT (1, 2)';
CREATE FUNCTION long(OUT a int, OUT b numeric) LANGUAGE sql AS 'SELECT (1, 2.5, 3)';
CREATE FUNCTION none_of(OUT a int, OUT b numeric) RETURNS SETOF record STABLE LANGUAGE sql AS 'SELECT (x, x) FROM nothing';
CREATE FUNCTION apart(OUT a int, OUT b numeric) LANGUAGE sql AS 'SELECT 1, 2';
CREATE FUNCTION open_row() RETURNS record LANGUAGE sql AS 'SELECT (1, 2)';
CREATE TYPE measure AS (a int, b numeric);
CREATE FUNCTION named() RETURNS measure LANGUAGE sql AS 'SELECT (1, 2)';
SELECT * FROM fitting();
SELECT * FROM narrow();
SELECT narrow();
SELECT * FROM long();
SELECT * FROM none_of();
SELECT * FROM apart();
SELECT * FROM open_row() AS (a int, b int);
SELECT * FROM open_row() AS (a int, b bigint);
SELECT * FROM named();

-- Ordered-set aggregates
SELECT (SELECT percentile_disc(f) WITHIN GROUP (ORDER BY id) FROM (VALUES (0.5)) v (f) GROUP BY f) FROM item;
SELECT (SELECT rank(b.size) WITHIN GROUP (ORDER BY id) FROM box b GROUP BY b.size LIMIT 1) FROM item;
SELECT (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY id)) FROM item;
SELECT id, (SELECT percentile_disc(id / 2.0) WITHIN GROUP (ORDER BY b.size) FROM box b) FROM item;
SELECT rank('a' COLLATE "C") WITHIN GROUP (ORDER BY id::text COLLATE "POSIX") FROM item;
SELECT rank('2' COLLATE "C") WITHIN GROUP (ORDER BY id::text) FROM item;
SELECT rank(1) WITHIN GROUP (ORDER BY id::text) FROM item;
SELECT rank(1.5) WITHIN GROUP (ORDER BY id), rank('2') WITHIN GROUP (ORDER BY id) FROM item;
SELECT percentile_cont(1.1) WITHIN GROUP (ORDER BY x) FROM nothing;
SELECT percentile_disc(-1) WITHIN GROUP (ORDER BY id) FILTER (WHERE id > 5) FROM item;
SELECT percentile_cont(1.1) WITHIN GROUP (ORDER BY x) FROM nothing GROUP BY x;
SELECT percentile_cont(ARRAY[1.1]) WITHIN GROUP (ORDER BY x) FROM nothing;
SELECT percentile_cont(NULL::float8) WITHIN GROUP (ORDER BY x) FROM nothing;
SELECT id, percentile_disc(id) WITHIN GROUP (ORDER BY nullif(size, size)) FROM item GROUP BY id;
SELECT id, percentile_disc(id / 2.0) WITHIN GROUP (ORDER BY nullif(id, 2)::text) FROM item GROUP BY ROLLUP (id) ORDER BY id;
PREPARE middle(float8) AS SELECT percentile_cont($1) WITHIN GROUP (ORDER BY x) FROM nothing;
EXECUTE middle(0.5);
EXECUTE middle(2);

-- The count of a statement that fills a table reaches PL/pgSQL.
CREATE FUNCTION filled() RETURNS SETOF bigint LANGUAGE plpgsql AS $$
DECLARE n bigint;
BEGIN
  CREATE TABLE copied AS SELECT * FROM item; GET DIAGNOSTICS n = ROW_COUNT; RETURN NEXT n;
  CREATE TABLE unfilled AS SELECT * FROM item WITH NO DATA; GET DIAGNOSTICS n = ROW_COUNT; RETURN NEXT n;
  CREATE MATERIALIZED VIEW kept AS SELECT 1 AS one; GET DIAGNOSTICS n = ROW_COUNT; RETURN NEXT n;
END $$;
SELECT filled();
