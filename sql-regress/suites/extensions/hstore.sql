CREATE EXTENSION hstore;
SELECT text, text::hstore FROM unnest(ARRAY['', 'bb=>1,a=>2', ' a => "x y" , ', 'a=>null, b=>"NULL"', 'a\ b=>c\,d', '"q\"\\"=>""', 'a=>1,a=>2', 'a,b=>c=d']) text;
SELECT 'a'::hstore;
SELECT 'a=>'::hstore;
SELECT 'a= >b'::hstore;
SELECT '=>b'::hstore;
SELECT 'a=>b c'::hstore;
SELECT '"a=>b'::hstore;
SELECT hstore('k', 'v'), hstore('k', NULL), hstore(NULL, 'v'), hstore(ARRAY['a', 'b'], ARRAY['1', NULL]), hstore(ARRAY['a'], NULL),
       hstore(ARRAY['a', '1', 'b', '2']), ARRAY[['a', '1'], ['b', '2']]::hstore, hstore(ROW(1, true, NULL));
SELECT hstore(ARRAY['a']);
SELECT hstore(ARRAY[NULL, 'a']);
SELECT hstore(ARRAY['a'], ARRAY['1', '2']);

CREATE TABLE tree (id int PRIMARY KEY, tags hstore DEFAULT '');
SELECT create_distributed_table('tree', 'id');
INSERT INTO tree VALUES (1, 'leaf=>oval, height=>12, native=>t'), (2, 'leaf=>needle, bark=>NULL'), (3, DEFAULT), (4, NULL), (5, 'bark=>NULL, leaf=>needle');
SELECT id, tags -> 'leaf', tags['height'], tags -> ARRAY['bark', 'leaf'], tags ? 'bark', defined(tags, 'bark'), tags ?| '{native,bark}', tags ?& '{leaf,bark}',
       tags @> 'leaf=>oval', tags <@ 'leaf=>needle,bark=>NULL,x=>y' FROM tree ORDER BY 1;
SELECT tags || 'leaf=>round, z=>1', tags - 'leaf'::text, tags - ARRAY['leaf', 'height'], tags - 'leaf=>oval,height=>1', slice(tags, '{leaf,none}') FROM tree WHERE id = 1;
SELECT akeys(tags), avals(tags), %% tags, %# tags FROM tree WHERE id IN (2, 3) ORDER BY id;
SELECT key, count(*), count(value) FROM tree, each(tags) GROUP BY 1 ORDER BY 1;
SELECT skeys(tags), svals(tags), each(tags) FROM tree WHERE id = 2;
SELECT tags::json, tags::jsonb, hstore_to_json_loose(tags), hstore_to_jsonb_loose(tags), to_jsonb(tree), to_json(ARRAY[tags]) FROM tree WHERE id IN (1, 2) ORDER BY id;
SELECT tags, count(*) FROM tree GROUP BY 1 ORDER BY 1;
SELECT a.id, b.id FROM tree a JOIN tree b ON a.tags = b.tags AND a.id < b.id;
CREATE INDEX ON tree (tags);
CREATE INDEX ON tree ((tags -> 'leaf'));
SELECT id FROM tree WHERE tags = 'leaf=>needle,bark=>NULL' AND tags -> 'leaf' = 'needle' ORDER BY 1;
UPDATE tree SET tags['leaf'] = 'none', tags['seen'] = NULL WHERE id IN (1, 4);
UPDATE tree SET tags[NULL] = 'x';
SELECT tags['a']['b'] FROM tree;
SELECT * FROM tree ORDER BY 1;
SELECT 7 - 2, '{"a": 1}'::jsonb -> 'a', 'a' || 'b', '{1}'::int[] @> '{1}';

CREATE DOMAIN height AS int CHECK (VALUE > 0);
CREATE TYPE measure AS (leaf varchar(6), height height, native bool);
SELECT populate_record(NULL::measure, 'height=>3, other=>x'), ROW('oval', 1, true)::measure #= 'leaf=>NULL, native=>f', hstore(ROW('a', 2, NULL)::measure), hstore(NULL::measure);
SELECT * FROM populate_record(NULL::measure, 'leaf=>lobed');
SELECT populate_record(NULL::measure, 'height=>0');
SELECT NULL::measure #= 'height=>-1';
SELECT NULL::measure #= 'leaf=>pinnate';
SELECT populate_record(1, 'a=>1');
CREATE TABLE change (was hstore);
CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO change VALUES (hstore(OLD) - hstore(NEW)); RETURN NEW; END $$;
CREATE TRIGGER noted AFTER UPDATE ON tree FOR EACH ROW EXECUTE FUNCTION note_change();
UPDATE tree SET tags = 'a=>1' WHERE id = 2;
SELECT * FROM change;

CREATE VIEW leaves AS SELECT id, tags -> 'leaf' AS leaf, %% tags AS flat, tags['a'] AS a FROM tree WHERE (tags || 'x=>y') ? 'leaf';
SET search_path = '';
SELECT pg_get_viewdef('public.leaves');
SELECT * FROM public.leaves ORDER BY 1;
RESET search_path;
DROP EXTENSION hstore;
