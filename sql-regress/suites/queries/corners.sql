CREATE TABLE rack (id int PRIMARY KEY, slots int[], last int, doc jsonb, step text);
SELECT create_distributed_table('rack', 'id');
INSERT INTO rack VALUES (1, '{4,5,6}', NULL, '{"0": "key", "bins": [7, 8]}', '0'), (2, '{4,5,6}', 2, '["first", 9]', '-1'), (3, '{}', 1, '5', '0');

-- A bound that is null is not one that is left out.
SELECT id, slots[:last], slots[last:], slots[2:], slots[1:NULL] FROM rack ORDER BY id;
CREATE VIEW rack_ends AS SELECT slots[last:] AS tail, doc[0] AS head, doc['bins'][last] AS bin, NORMALIZE(step, NFKD) AS plain, step IS NFC NORMALIZED AS normal FROM rack;
SELECT pg_get_viewdef('rack_ends');

-- A subscript of jsonb suits itself to what it meets.
SELECT id, doc[0], doc['0'], doc[step], doc['bins']['1'] FROM rack ORDER BY id;
SELECT doc[1.5] FROM rack;

-- A literal takes its column's type whatever else the query does.
CREATE TABLE visit (id int, day date, tags text[]);
SELECT create_distributed_table('visit', 'id');
INSERT INTO visit SELECT id, '2031-01-02', '{a}' FROM rack ORDER BY id DESC LIMIT 1;
INSERT INTO visit SELECT count(*), '2031-01-03', NULL FROM rack GROUP BY step;
SELECT * FROM visit ORDER BY day, id;
SELECT 'b' AS letter, id FROM rack ORDER BY letter, 2 LIMIT 2;
SELECT 'b', count(*) FROM rack GROUP BY 1;
SELECT 'b', count(*) FROM rack GROUP BY ROLLUP (1) ORDER BY 1;

-- Calls that meet in the session run row by row.
CREATE SEQUENCE ticket;
SELECT nextval('ticket'), currval('ticket'), nextval('ticket') FROM generate_series(1, 3);
SELECT setval('ticket', 90), lastval();
CREATE TABLE docket (no serial, copy bigint DEFAULT currval('docket_no_seq'), desk int);
SELECT create_distributed_table('docket', 'desk');
INSERT INTO docket (desk) VALUES (1), (2), (3);
SELECT * FROM docket ORDER BY no;

-- Frames at the ends of a type.
SELECT n, count(*) OVER (ORDER BY n RANGE BETWEEN 1 FOLLOWING AND 9 FOLLOWING) FROM (VALUES (9223372036854775805), (9223372036854775807)) v(n) ORDER BY n;
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 'infinity' PRECEDING AND CURRENT ROW) FROM (VALUES ('-infinity'::float8), (1), ('infinity'), ('NaN')) v(x) ORDER BY x;
SELECT d, count(*) OVER (ORDER BY d DESC RANGE interval 'infinity' PRECEDING) FROM (VALUES (date '2031-01-01'), ('-infinity')) v(d) ORDER BY d;
SELECT count(*) OVER (ORDER BY 1::numeric RANGE 'NaN' PRECEDING);

SELECT NORMALIZE(U&'\2460', NFKC), U&'e\0301' IS NFD NORMALIZED, U&'e\0301' IS NOT NORMALIZED;
SELECT JSON_ARRAY(1, 2 RETURNING varchar(6));
SELECT JSON_ARRAY(1, 2, 3 RETURNING varchar(6));
SELECT JSON_ARRAYAGG(id RETURNING char(3)) FROM rack;
SELECT json_object('{{a,b,c},{d,e,f}}');
SELECT (SELECT sum(max(rack.id)) FROM visit) FROM rack;
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3 FOR SHARE) SELECT * FROM up;

-- Slices take values.
CREATE TABLE shelf (id int PRIMARY KEY, bins int[], grid int[]);
SELECT create_distributed_table('shelf', 'id');
INSERT INTO shelf (id, bins[2:3], grid) VALUES (1, '{7,8,9}', '{{1,2,3},{4,5,6}}') RETURNING *;
UPDATE shelf SET bins[5:6] = '{1,2}', grid[2][2:] = '{0,0,0,0}' RETURNING *;
UPDATE shelf SET bins[:3] = ARRAY[id, id], bins[0:0] = '{4}', grid[2:2] = NULL RETURNING *;
UPDATE shelf SET bins[1:3] = '{1}';
UPDATE shelf SET bins[3:1] = '{1}';
UPDATE shelf SET bins[NULL:1] = '{1}';
UPDATE shelf SET grid[2:3][1:1] = '{1,1}';
INSERT INTO shelf (id, bins[:1]) VALUES (2, '{1}');
SELECT array_sort(grid, true), array_reverse(grid), array_sort('{2,NULL,1}'::int[], false, true), array_fill(id, '{2}', '{-1}') FROM shelf;
SELECT '[2:1]={}'::int[];

-- What belongs to a group, and what to its rows.
CREATE TABLE lap (id int PRIMARY KEY, lane int, secs float8);
SELECT create_distributed_table('lap', 'id');
INSERT INTO lap VALUES (1, 2, 1), (2, 2, 7), (3, 5, '-inf'), (4, 5, 'inf');
SELECT lane, rank(lane) WITHIN GROUP (ORDER BY secs), percentile_disc(lane / 5.0) WITHIN GROUP (ORDER BY id) FROM lap GROUP BY ROLLUP (lane) ORDER BY 1;
SELECT rank(lane) WITHIN GROUP (ORDER BY secs) FROM lap;
SELECT lane, (SELECT grouping(lane)) FROM lap GROUP BY ROLLUP (lane) ORDER BY 1;
SELECT lane AS a, lane AS b, count(*) FROM lap GROUP BY a, ROLLUP (b) ORDER BY 1, 2;
SELECT lane AS a, lane AS b FROM lap GROUP BY ROLLUP (b) ORDER BY 1, 2;
SELECT 1 FROM lap, LATERAL (SELECT max(lap.id)) m;
SELECT DISTINCT ON (lane) lane, id, generate_series(1, 2) FROM lap ORDER BY lane, id DESC;
SELECT DISTINCT ON (g) id, generate_series(1, 2) g FROM lap ORDER BY g, id DESC;
SELECT id, count(*) OVER (ORDER BY secs RANGE BETWEEN 'inf' PRECEDING AND 'inf' PRECEDING),
  count(*) OVER (ORDER BY secs DESC RANGE BETWEEN 'inf' FOLLOWING AND 'inf' FOLLOWING) FROM lap ORDER BY id;

SELECT '172.16'::cidr, '10'::cidr, '192.168'::cidr, '224'::cidr, max('10.1'::cidr);
SELECT '\101'::"char", 'é'::"char", 'é'::text::"char"::text, format('plain', VARIADIC NULL::text[]);
SELECT (-2)::int2::bytea, '\x0102'::bytea::int4, '\xfffe'::bytea::int2, reverse('\x0102'::bytea), trim('\x00'::bytea FROM '\x000100'), crc32c('oak');
SELECT '\x010203'::bytea::int2;
SELECT jsonb_strip_nulls('[null, {"a": [null], "b": null}]', true), json_strip_nulls('[null, {"a": [null], "b": null}]', true);
SELECT date_trunc('timezone', timestamp 'infinity');
CREATE TYPE cup AS ENUM ('small', 'large');
ALTER TYPE cup ADD VALUE 'tiny' BEFORE 'small';
ALTER TYPE cup ADD VALUE 'medium' AFTER 'small';
SELECT enumlabel, enumsortorder FROM pg_enum WHERE enumtypid = 'cup'::regtype ORDER BY 2;
SELECT enum_range('small'::cup, NULL), enum_range(NULL, 'small'::cup);

-- An interval's fields decide what a bare number means, also when the plan is shared among literals.
CREATE DOMAIN nights AS interval day;
CREATE TABLE hire (id int PRIMARY KEY, term interval day, lap interval minute to second, stay nights);
SELECT create_distributed_table('hire', 'id');
CREATE VIEW hires AS TABLE hire;
INSERT INTO hire VALUES (1, '30', '1:30', '2') RETURNING *;
INSERT INTO hire VALUES (2, '7', '0:45', '3') RETURNING *;
UPDATE hires SET term = '45' WHERE id = 1 RETURNING term;
UPDATE hire SET stay = '4' WHERE id = 1 RETURNING stay;
SELECT CAST('5' AS interval hour) FROM hire WHERE id = 1;
