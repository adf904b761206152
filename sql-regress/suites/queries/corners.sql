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
