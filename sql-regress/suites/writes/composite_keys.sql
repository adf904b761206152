-- Keys and indexes on arrays, jsonb and composite values.
CREATE TABLE crew (farm int, members bigint[], UNIQUE (farm, members));
SELECT create_distributed_table('crew', 'farm');
INSERT INTO crew VALUES (1, '{1,2}'), (1, '{2,1}'), (1, '{}'), (1, '{1,NULL}'), (1, '{1}'), (1, '{{1,2}}'), (1, '{{1},{2}}'),
    (1, '[0:1]={1,2}'), (1, '{NULL}'), (1, '{-1,5,5}'), (1, NULL), (1, NULL), (2, '{1,2}');
INSERT INTO crew VALUES (1, '{1,NULL}');
INSERT INTO crew VALUES (1, '{1,2}'), (1, '{3}'), (1, '{3}') ON CONFLICT (farm, members) DO NOTHING RETURNING members;
SELECT members FROM crew WHERE farm = 1 ORDER BY members LIMIT 20;
SELECT members FROM crew WHERE farm = 1 AND members = '{1,2}';
SELECT members FROM crew WHERE farm = 1 AND members IN ('{}', '{NULL}', '{9}');
SELECT members FROM crew WHERE farm = 1 AND members > '{1,2}' AND members <= '{2,1}' ORDER BY members DESC;
UPDATE crew SET members = members || 2::bigint WHERE farm = 1 AND members = '{1}';

-- Equal values are one key, whatever their form.
CREATE TABLE form (tenant int, amounts numeric[], codes char(3)[], UNIQUE (tenant, amounts), UNIQUE (tenant, codes));
SELECT create_distributed_table('form', 'tenant');
INSERT INTO form VALUES (1, '{1.0,2}', '{a}');
INSERT INTO form VALUES (1, '{1,2.00}', '{b}');
INSERT INTO form VALUES (1, '{3}', '{"a "}');

CREATE TABLE setting (body jsonb PRIMARY KEY, uses int DEFAULT 1);
INSERT INTO setting VALUES ('[]'), ('null'), ('""'), ('"a"'), ('-1'), ('1.50'), ('true'), ('false'), ('[[]]'), ('[null]'), ('[9]'),
    ('[1,1]'), ('{}'), ('{"b":1}'), ('{"aa":1}'), ('{"b":[]}'), ('{"b":1,"aa":2}'), ('{"c":0,"d":0}');
INSERT INTO setting VALUES ('1.5');
INSERT INTO setting VALUES ('{"aa":2.0,"b":1}') ON CONFLICT (body) DO UPDATE SET uses = setting.uses + 1 RETURNING *;
SELECT body FROM setting ORDER BY body LIMIT 30;
SELECT body FROM setting WHERE body < 'true' ORDER BY body DESC;
SELECT body FROM setting WHERE body >= '[1,1]' ORDER BY body;
CREATE TABLE choice (id int PRIMARY KEY, body jsonb REFERENCES setting ON UPDATE CASCADE);
INSERT INTO choice VALUES (1, '1.500'), (2, '[9]');
INSERT INTO choice VALUES (3, '[8]');
DELETE FROM setting WHERE body = '1.5';
UPDATE setting SET body = '[10]' WHERE body = '[9]';
SELECT * FROM choice;
CREATE UNIQUE INDEX ON setting ((body -> 'b') DESC);

CREATE TYPE cell AS (x int, name text);
CREATE TABLE board (game int, at cell, trail cell[], PRIMARY KEY (game, at));
SELECT create_distributed_table('board', 'game');
CREATE INDEX ON board (trail DESC);
INSERT INTO board VALUES (1, (1, 'a'), '{"(1,a)"}'), (1, (1, NULL), '{"(1,)",NULL}'), (1, (NULL, NULL), '{}'), (1, (0, 'z'), NULL);
INSERT INTO board VALUES (1, (NULL, NULL));
SELECT at FROM board WHERE game = 1 ORDER BY at LIMIT 9;
SELECT at FROM board WHERE game = 1 AND at = '(1,)'::cell;
SELECT at FROM board WHERE game = 1 AND at = ROW(1, 'a'::text);
SELECT at FROM board WHERE game = 1 AND at > '(1,a)'::cell ORDER BY at;
SELECT at FROM board WHERE trail = '{"(1,)",NULL}';
CREATE INDEX ON board (at) WHERE at IS NOT NULL;
SELECT game FROM board WHERE at = '(1,)'::cell;

-- The keys follow a change of the type, also where no column has it.
CREATE TABLE piece (x int, name text);
CREATE UNIQUE INDEX piece_once ON piece ((ROW(x, name)::cell));
INSERT INTO piece VALUES (1, 'a');
CREATE TABLE note (written text);
CREATE FUNCTION cell_of(text) RETURNS cell IMMUTABLE LANGUAGE sql RETURN ROW(1, $1)::cell;
CREATE UNIQUE INDEX note_once ON note (cell_of(written));
INSERT INTO note VALUES ('a');
ALTER TYPE cell ADD ATTRIBUTE depth int;
SELECT at FROM board WHERE game = 1 AND at = '(1,a,)'::cell;
INSERT INTO board VALUES (1, (1, 'a', NULL));
INSERT INTO piece VALUES (1, 'a') ON CONFLICT DO NOTHING;
INSERT INTO note VALUES ('a') ON CONFLICT DO NOTHING;

CREATE TABLE raw (body json, id int);
CREATE INDEX ON raw (body);
CREATE INDEX ON raw ((ROW(id, id)));

-- Such values also choose partitions.
CREATE TABLE release (version int[], tags jsonb) PARTITION BY RANGE (version);
CREATE TABLE release_1 PARTITION OF release FOR VALUES FROM ('{1}') TO ('{2}');
CREATE TABLE release_2 PARTITION OF release FOR VALUES FROM ('{2}') TO (MAXVALUE) PARTITION BY LIST (tags);
CREATE TABLE release_2_plain PARTITION OF release_2 FOR VALUES IN ('[]', '{"beta": false}');
INSERT INTO release VALUES ('{1,9,9}', '1'), ('{2}', '[]'), ('{2,1}', '{"beta":false}');
INSERT INTO release VALUES ('{0,9}', '[]');
SELECT tableoid::regclass, * FROM release WHERE version > '{1,9}' AND tags <> '[]';
SELECT * FROM release WHERE version = '{2}' AND tags = '[]';
SELECT relname, pg_get_expr(relpartbound, oid) FROM pg_class WHERE relname LIKE 'release\_%';
