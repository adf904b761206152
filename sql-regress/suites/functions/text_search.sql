-- Vectors.
SELECT 'a:1 b:2'::tsvector || 'b:1A c d:3', strip('a:1A b'), length('a:1,2 b'::tsvector), setweight('a:1,3 b', 'B'), setweight('a:1 b:2', 'a', '{b,NULL}');
SELECT ts_delete('a:1 b:2'::tsvector, 'a'), ts_delete('a b c'::tsvector, ARRAY['a', 'c', NULL]), ts_filter('a:1A,2 b:3B c', '{a,c}');
SELECT array_to_tsvector('{pear,apple,pear}'), tsvector_to_array('pear:1 apple');
SELECT * FROM unnest('pear:1A,4 apple'::tsvector);
SELECT array_to_tsvector('{a,NULL}');
SELECT array_to_tsvector('{a,""}');
SELECT ts_filter('a', '{x}');

-- Queries.
SELECT 'a|b'::tsquery && 'c', 'a'::tsquery || '', !!'a&b'::tsquery, 'a'::tsquery <-> 'b<->c', tsquery_phrase('a', 'b', 4);
SELECT 'a&b'::tsquery @> '!b', 'a'::tsquery <@ 'b', numnode('a & !(b|c)'), querytree('a & !b'), querytree('a | !b');

-- The parser.
SELECT alias, token, dictionary::text, lexemes FROM ts_debug('english', 'The up-to-date <b>v1.2</b> of ftp://a.example/x, 3.5e2 &lt; me@a.example') ORDER BY token, alias;
SELECT tokid, token FROM ts_parse('default', '../a/b.txt -1.2.3 a_b.org:80 x-1');
SELECT count(*), max(alias) FROM ts_token_type('default');
SELECT to_tsvector('german', 'Regeln Lehrerinnen Bäuerin Köln');
SELECT cfgname, pg_ts_config_is_visible(oid) FROM pg_ts_config WHERE oid = 'dutch'::regconfig;

-- JSON.
SELECT to_tsvector('{"title": "Green trees", "a": ["the", "old oaks", 5]}'::json), to_tsvector('simple', '{"title": "Green trees", "a": ["old oaks", 5]}'::jsonb);
SELECT json_to_tsvector('english', '{"cats": 1e2, "b": [true, "dogs"]}', '"all"'), jsonb_to_tsvector('{"cats": 1e2, "b": [true, "dogs"]}', '["key", "numeric"]');
SELECT jsonb_to_tsvector('{}', '["words"]');
SELECT ts_headline('{"tree": "tall trees", "n": [1.0, {"x": "a \"tree\""}]}'::json, 'tree'), ts_headline('english', '["tall trees", null]'::jsonb, 'tree', 'StartSel=*, StopSel=*');

CREATE TABLE story (id int PRIMARY KEY, title varchar(40), body text, words tsvector);
SELECT create_distributed_table('story', 'id');
CREATE TRIGGER index_story BEFORE INSERT OR UPDATE ON story FOR EACH ROW
  EXECUTE FUNCTION tsvector_update_trigger('words', 'pg_catalog.english', 'title', 'body');
SELECT pg_get_triggerdef(oid), tgfoid::regproc FROM pg_trigger WHERE tgname = 'index_story';
INSERT INTO story VALUES
  (1, 'The hazel wood', 'Hazel is cut to the ground in winter, and new shoots rise from the stool. After seven years the <i>poles</i> are cut again, for hurdles and bean-sticks. A wood that is cut in turns has light in every year.'),
  (2, 'Winter work', 'Poles, poles and more poles'), (3, NULL, NULL);
SELECT id, words FROM story WHERE id > 1;

-- Ranks.
SELECT id, q, ts_rank(words, q), ts_rank_cd(words, q), ts_rank(words, q, 1 | 32), ts_rank_cd(words, q, 2 | 4 | 16),
  ts_rank('{0.5,-1,0,1}', setweight(words, 'C'), q, 8), ts_rank_cd('{0.5,0,0,1}', words, q)
FROM story, unnest('{pole,cut & winter,hazel | wood:*,hazel <-> wood,!cut}'::tsquery[]) q;
SELECT ts_rank('{1,1}', 'a', 'a');
SELECT ts_rank('{1,1,1,2}', 'a', 'a');

-- Headlines.
SELECT q, o, ts_headline(body, to_tsquery(q), o)
FROM story, unnest('{poles,cut & years,bean <-> stick,oak}'::text[]) q,
  unnest(ARRAY['', 'MaxWords=6, MinWords=3', 'MaxFragments=2, MaxWords=5, MinWords=2, FragmentDelimiter=" / "', 'HighlightAll=on StartSel=''['' StopSel=]']) o
WHERE id = 1;
SELECT ts_headline('a', 'a', 'MinWords=9, MaxWords=9');
SELECT ts_headline('a', 'a', 'Colour=red');
SELECT ts_headline('a', 'a', 'MaxWords');

-- The trigger acts only when a column of text is assigned.
UPDATE story SET words = 'kept' WHERE id = 2 RETURNING words;
UPDATE story SET title = title WHERE id = 2 RETURNING words;
INSERT INTO story VALUES (3, 'Oaks') ON CONFLICT (id) DO UPDATE SET body = 'Acorns' RETURNING words;
ALTER TABLE story RENAME body TO tale;
UPDATE story SET words = NULL;
DROP TABLE story;

CREATE TABLE note (id int, language regconfig, body text, words tsvector) PARTITION BY RANGE (id);
CREATE TABLE early_note PARTITION OF note FOR VALUES FROM (0) TO (10);
CREATE TABLE late_note PARTITION OF note DEFAULT;
SELECT create_distributed_table('note', 'id');
CREATE TRIGGER index_note BEFORE INSERT OR UPDATE ON note FOR EACH ROW
  EXECUTE FUNCTION pg_catalog.tsvector_update_trigger_column(words, language, body);
INSERT INTO note VALUES (1, 'english', 'Trees'), (11, 'simple', 'Trees');
INSERT INTO note VALUES (2, NULL, 'Trees');
UPDATE note SET language = 'simple' WHERE id = 1;
UPDATE note SET body = 'Hedges' WHERE id = 11;
SELECT * FROM note;
CREATE TRIGGER unqualified BEFORE INSERT ON note FOR EACH ROW EXECUTE FUNCTION tsvector_update_trigger(words, english, body);
INSERT INTO note VALUES (2, 'english', 'Trees');
