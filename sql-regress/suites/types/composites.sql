CREATE DOMAIN zip AS text CHECK (VALUE ~ '^\d+$');
CREATE TYPE kind AS ENUM ('home', 'work');
CREATE TYPE spot AS (x numeric(4, 1), y numeric(4, 1));
CREATE TYPE address AS (street varchar(10), zip zip, kind kind, spot spot, floors int[]);
CREATE TYPE nothing AS ();

-- The text form.
SELECT '(1,2.25)'::spot, ' ( 1 ,) '::spot, '(,)'::spot, NULL::spot, '()'::nothing;
SELECT '("a, ""b""\\",12,home,"(1,2)","{1,2}")'::address, '("",,,,)'::address, '( a"b c"\,,,,,)'::address;
SELECT '1,2'::spot;
SELECT '(1)'::spot;
SELECT '(1,2,3)'::spot;
SELECT '(1,2'::spot;
SELECT '(1,2) x'::spot;
SELECT '(1,a)'::spot;
SELECT '(1,1000)'::spot;
SELECT '(much too long,,,,)'::address;
SELECT '(a,b,,,)'::address;
SELECT '(1,2)'::record;
SELECT ('(1,2)'::spot)::text, ('(3,4)'::text)::spot, '{"(1,2)",NULL}'::spot[];

-- Rows become values field by field.
SELECT ROW(1, '2.55')::spot, (1, NULL)::spot, ROW('much too long', '1', 'work', ROW(1, 2), '{3}')::address, pg_typeof(ROW(1, 2)::spot);
SELECT ROW(1)::spot;
SELECT ROW(1, 2, 3)::spot;
SELECT ROW(1, true)::spot;
SELECT ROW('a', 'b', NULL, NULL, NULL)::address;
SELECT 1::spot;
SELECT ('(1,2)'::spot)::address;
SELECT ARRAY[ROW(1, 2), (3, 4)]::spot[], ARRAY[ROW(1, 2)::spot, '(3,4)'], pg_typeof(ARRAY[ROW(1, 2)::spot]);
SELECT t::spot FROM (VALUES (1, 2)) t;

-- Columns.
CREATE TABLE person (id int PRIMARY KEY, home address, at spot NOT NULL DEFAULT ROW(0, 0) CHECK ((at).x < 100), trail spot[]);
SELECT create_distributed_table('person', 'id');
INSERT INTO person VALUES (1, ROW('High St', '123', 'home', ROW(1, 2), ARRAY[1, 2]), (1, 2), ARRAY[(1, 1), (2, 2)]::spot[]),
    (2, '(Low St,9,work,,)', '(1.0,2.00)', '{}'), (3, NULL, (NULL, NULL), NULL), (4, ROW(NULL, NULL, NULL, NULL, NULL), DEFAULT, '{NULL}');
INSERT INTO person (id, at.y, at.x, home.spot.x, home.floors[2], trail[1].y) VALUES (5, 6, '5', 7, 8, 9) RETURNING *;
INSERT INTO person (id, at.x) SELECT n, n FROM generate_series(6, 7) n;
INSERT INTO person (id, at, at.x) VALUES (9, NULL, 1);
INSERT INTO person (id, at.z) VALUES (9, 1);
INSERT INTO person (id.x) VALUES (9);
INSERT INTO person (id, at.x) VALUES (9, DEFAULT);
INSERT INTO person (id, at.x) VALUES (9, true);
INSERT INTO person (id, at) VALUES (9, NULL);
INSERT INTO person (id, at) VALUES (9, (100, 0));
INSERT INTO person (id, at) VALUES (9, 1);
INSERT INTO person (id, home) VALUES (9, ROW('much too long', NULL, NULL, NULL, NULL));
INSERT INTO person (id, home.zip) VALUES (9, 'x');
COPY person (id, home, trail) FROM STDIN;
8	(Side St,77,work,"(3,4)",{5})	{"(1,2)"}
\.
COPY person (id, home) FROM STDIN;
9	(Side St,x,,,)
\.
PREPARE put AS INSERT INTO person (id, at, home) VALUES ($1, $2, ROW($3, NULL, $4, NULL, NULL));
EXECUTE put(9, '(9,9)', 'Far St', 'work');
PREPARE near (spot) AS SELECT id FROM person WHERE at = $1;
EXECUTE near(ROW(1, 2));
SELECT * FROM person ORDER BY id;
COPY (SELECT home, trail FROM person WHERE id < 3 ORDER BY id) TO STDOUT (FORMAT csv);

-- Fields.
SELECT id, (home).street, (p.home).spot.y, (home).floors[2], trail[1].x, (trail[2]).y, pg_typeof((home).zip) FROM person p;
SELECT id, (at).*, ROW((at).*, id) FROM person WHERE id < 4;
SELECT (home).nope FROM person;
SELECT (id).x FROM person;
SELECT id, s.* FROM person, unnest(trail) s;
SELECT id, (unnest(trail)).y FROM person;
SELECT id, home IS NULL, home IS NOT NULL, at IS NULL, at IS NOT NULL, at IS DISTINCT FROM NULL FROM person;
UPDATE person SET at.x = (at).y, at.y = (at).x, home.spot.y = '7' WHERE id IN (1, 3) RETURNING at, home;
UPDATE person SET (at.x, trail[2].x) = (4, 4), home.floors[1] = 0 WHERE id = 5 RETURNING *;
UPDATE person SET home.zip = 'x' WHERE id = 1;
UPDATE person SET at.x = 1, at = NULL;
UPDATE person SET at.x = 500;
INSERT INTO person (id) VALUES (2) ON CONFLICT (id) DO UPDATE SET at.y = (excluded.at).y + 2 RETURNING at;

-- Order, equality and grouping, across shards.
SELECT id FROM person ORDER BY at DESC, home, id;
SELECT at, count(*) FROM person GROUP BY at;
SELECT DISTINCT (home).kind FROM person;
SELECT count(DISTINCT home), count(home), min(at), max(at) FROM person;
SELECT a.id, b.id FROM person a JOIN person b ON a.at = ANY (b.trail) OR a.at = (b.home).spot;
SELECT a.id, b.id FROM person a JOIN person b ON a.at = b.at AND a.id < b.id;
SELECT id FROM person WHERE at = '(1,2)'::spot OR at > ROW(6, 0)::spot OR at IN ((0, 0)::spot, (4, 6)::spot);
SELECT id FROM person WHERE at = ROW(1.0, 2.0);
SELECT id FROM person WHERE at = ROW(1, 2);
SELECT '(1,)'::spot = '(1,)'::spot, '(1,)'::spot > '(1,5)'::spot, ROW(1, NULL) = ROW(1, NULL);
SELECT array_agg(at ORDER BY id), pg_typeof(array_agg(at)) FROM person WHERE id < 4;
SELECT coalesce((home).spot, at), CASE WHEN id = 1 THEN at END FROM person WHERE id < 3;
SELECT at FROM person WHERE id < 3 UNION SELECT (home).spot FROM person WHERE id = 8;
SELECT r, to_json(r) FROM (SELECT id, (home).kind, at FROM person WHERE id < 3) r ORDER BY r;
SELECT at + 1 FROM person;

-- JSON.
SELECT row_to_json(home), to_jsonb(trail), json_build_object('at', at) FROM person WHERE id = 1;
SELECT json_agg(at ORDER BY id), jsonb_agg(home ORDER BY id) FROM person WHERE id < 3;
SELECT json_populate_record(NULL::address, '{"street": "a", "spot": {"x": 1.25}, "floors": [1], "other": 1}');
SELECT (jsonb_populate_record(home, '{"zip": null, "kind": "work", "spot": {"x": 0}}')).* FROM person WHERE id = 1;
SELECT * FROM jsonb_populate_recordset(ROW(0, 0)::spot, '[{"x": 1}, {"y": "2"}]');
SELECT json_populate_recordset(NULL::spot, '[{"x": 1}]');
SELECT * FROM jsonb_populate_record(NULL::address, '{"spot": "(1,2)"}');
SELECT * FROM jsonb_populate_record(NULL::address, '{"zip": "x"}');
SELECT * FROM jsonb_populate_recordset(NULL::address, '[{"zip": "x"}]');
SELECT jsonb_populate_record(NULL::spot, '[1]');
SELECT (jsonb_populate_record(NULL::address, j::jsonb)).floors FROM unnest(ARRAY['{"floors": [[1, 2], [3, null]]}', '{"floors": []}', '{"floors": "{4}"}']) j;
SELECT jsonb_populate_record(NULL::address, '{"floors": [[1], 2]}');
SELECT jsonb_populate_record(NULL::address, '{"floors": [[1], [2, 3]]}');
SELECT jsonb_populate_record(NULL::address, '{"floors": 1}');
SELECT * FROM jsonb_to_record('{"at": {"y": 1}, "all": [{"x": 2}]}') AS r (at spot, "all" spot[]);

-- A domain over a composite type.
CREATE DOMAIN diagonal AS spot CHECK ((VALUE).x = (VALUE).y);
CREATE TABLE mark (id int, at diagonal);
SELECT create_distributed_table('mark', 'id');
INSERT INTO mark VALUES (1, (1, 1)), (2, '(2,2)');
INSERT INTO mark VALUES (3, (1, 2));
UPDATE mark SET at.x = 5;
UPDATE mark SET at.x = 5, at.y = 5 WHERE id = 1;
SELECT id, (at).*, at::spot, to_json(at) FROM mark;
DROP TABLE mark;
DROP DOMAIN diagonal;

-- Changing a type reaches the values that exist.
CREATE TYPE size AS (width int, depth int);
CREATE TYPE crate AS (label text, size size);
CREATE TABLE stock (id int PRIMARY KEY, size size DEFAULT '(1,1)', crates crate[], spare size DEFAULT ROW(2, 2), CHECK ((size).depth > 0));
SELECT create_distributed_table('stock', 'id');
CREATE INDEX ON stock (((size).depth));
CREATE VIEW depths AS SELECT id, size, (size).depth, ROW(7, 8)::size AS fixed FROM stock;
INSERT INTO stock VALUES (1, (1, 2), ARRAY[('a', (3, 4))]::crate[]), (2, NULL, NULL);
ALTER TYPE size ADD ATTRIBUTE height int;
INSERT INTO stock (id) VALUES (3);
UPDATE stock SET size.height = 9 WHERE id = 1;
SELECT * FROM stock;
SELECT * FROM depths;
ALTER TYPE size RENAME ATTRIBUTE depth TO length;
ALTER TYPE size DROP ATTRIBUTE width, ADD ATTRIBUTE width text, DROP ATTRIBUTE IF EXISTS nope;
INSERT INTO stock (id) VALUES (4);
INSERT INTO stock VALUES (5, (0, 1, 'wide'));
SELECT id, to_json(size), to_json(crates), spare FROM stock;
SELECT id FROM stock WHERE (size).length = 2;
SELECT * FROM depths;
SELECT pg_get_viewdef('depths');
ALTER TYPE size DROP ATTRIBUTE length;
ALTER TYPE size ALTER ATTRIBUTE height TYPE bigint;
ALTER TYPE size ADD ATTRIBUTE height int;
ALTER TYPE size ADD ATTRIBUTE inside crate;
ALTER TYPE size DROP ATTRIBUTE nope;
ALTER TYPE size RENAME ATTRIBUTE height TO width;
ALTER TYPE size RENAME ATTRIBUTE nope TO other;
BEGIN;
ALTER TYPE size DROP ATTRIBUTE height;
SELECT size FROM stock WHERE id = 1;
ROLLBACK;
ALTER TYPE size RENAME TO extent;
SELECT size, pg_typeof(size) FROM stock WHERE id = 1;
CREATE TYPE spare AS (n int);
ALTER TYPE spare ALTER ATTRIBUTE n SET DATA TYPE text;
SELECT ROW('a')::spare;
ALTER TYPE kind RENAME VALUE 'work' TO 'office';
ALTER TYPE kind ADD VALUE 'away' BEFORE 'home';
SELECT id, home FROM person WHERE (home).kind > 'away' ORDER BY (home).kind, id;

-- What cannot be declared or dropped.
CREATE TYPE spot AS (n int);
CREATE TYPE person AS (n int);
CREATE TABLE spot (n int);
CREATE TYPE bad AS (n int, n text);
CREATE TYPE bad AS (n record);
CREATE TYPE bad AS (n nope);
ALTER TYPE kind ADD ATTRIBUTE n int;
ALTER DOMAIN zip ADD CHECK (VALUE <> '');
DROP TYPE spot;
DROP DOMAIN zip;
DROP DOMAIN zip CASCADE;
SELECT home FROM person WHERE id = 1;
DROP TYPE extent CASCADE;
SELECT * FROM stock;
