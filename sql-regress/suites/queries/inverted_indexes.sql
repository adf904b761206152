-- GIN and its kin: what they find, in the buffer and in segments, and how they are defined.
CREATE EXTENSION pg_trgm;
CREATE TABLE note (id int PRIMARY KEY, author int, title text, tags text[], facts jsonb, words tsvector);
SELECT create_distributed_table('note', 'id');
CREATE INDEX note_tags ON note USING gin (tags);
CREATE INDEX note_facts ON note USING gin (facts) WITH (fastupdate = off);
CREATE INDEX note_words ON note USING gist (words);
INSERT INTO note VALUES
    (1, 7, 'Pruning hazel in winter', '{tree,winter}', '{"kind": "guide", "size": 2.50, "uses": ["poles", "fuel"]}', 'hazel:2 prune:1A winter:4'),
    (2, 7, 'Ash dieback: a field key', '{tree,disease,NULL}', '{"kind": "key", "site": {"soil": "clay", "wet": true}}', 'ash:1 dieback:2 field:4'),
    (3, 8, 'ÉRABLE et frêne', '{}', '["kind", 3, {"kind": "list"}]', 'érable:1 frêne:3'),
    (4, 8, '100%_charcoal', NULL, '"kind"', ''),
    (5, 9, NULL, '{winter}', '{}', NULL);
INSERT INTO note SELECT i, i % 50, 'plot ' || i, ARRAY['plot' || i % 100], jsonb_build_object('plot', i), ('plot:1 p' || i)::tsvector FROM generate_series(100, 9000) i;
CREATE INDEX note_title ON note USING gin (title gin_trgm_ops);
CREATE INDEX note_site ON note USING gin ((facts -> 'site') jsonb_path_ops) WHERE author = 7;
CREATE INDEX note_english ON note USING gin (to_tsvector('english', title));

SELECT id FROM note WHERE tags @> '{winter}' ORDER BY id;
SELECT id FROM note WHERE '{tree,winter}' <@ tags;
SELECT id FROM note WHERE tags <@ '{winter,tree}' ORDER BY id;
SELECT id FROM note WHERE tags && '{disease,winter,NULL}' ORDER BY id;
SELECT id FROM note WHERE tags = '{}' OR tags = '{tree,disease,NULL}' ORDER BY id;
SELECT count(*) FROM note WHERE tags @> '{}';
SELECT count(*) FROM note WHERE tags @> '{NULL}' OR tags && '{}' OR tags @> NULL;

SELECT id FROM note WHERE facts @> '{"size": 2.5, "uses": ["fuel"]}';
SELECT id FROM note WHERE facts @> '{"site": {}}';
SELECT id FROM note WHERE facts @> '"kind"' ORDER BY id;
SELECT id FROM note WHERE facts ? 'kind' ORDER BY id;
SELECT id FROM note WHERE facts ?| '{site,uses,soil}' ORDER BY id;
SELECT id FROM note WHERE facts ?& '{kind,site}';
SELECT id FROM note WHERE facts @@ '$.uses == "poles" || $.site.wet == true' ORDER BY id;
SELECT id FROM note WHERE facts @? '$ ? (@.kind == "list")';
SELECT count(*) FROM note WHERE facts @? '$.plot == 100';
SELECT id FROM note WHERE author = 7 AND facts -> 'site' @> '{"soil": "clay"}';
SELECT id FROM note WHERE facts @> '{"plot": 8200}' OR tags @> '{disease}' ORDER BY id;

SELECT id FROM note WHERE words @@ 'hazel & !ash';
SELECT id FROM note WHERE words @@ 'die:* | é:*' ORDER BY id;
SELECT id FROM note WHERE words @@ 'p899:*' ORDER BY id;
SELECT id FROM note WHERE words @@ '!plot' ORDER BY id;
SELECT id FROM note WHERE words @@ 'ash <-> !field';
SELECT id FROM note WHERE words @@ 'prune:B';
SELECT id FROM note WHERE to_tsvector('english', title) @@ websearch_to_tsquery('english', 'pruned or keys') ORDER BY id;

SELECT id FROM note WHERE title ILIKE '%érab%';
SELECT id FROM note WHERE title LIKE 'Ash _ieback%';
SELECT id FROM note WHERE title LIKE '%0\%\_c%';
SELECT id FROM note WHERE title LIKE '%z%';
SELECT id FROM note WHERE title ~* '(HAZEL|frêne)( in)?' ORDER BY id;
SELECT id FROM note WHERE title ~ 'die(back)*: a f[a-z]+d';
SELECT id FROM note WHERE title % 'pruning hazle';
SELECT id FROM note WHERE 'diebak' <% title;
SET pg_trgm.similarity_threshold = 0.05;
SELECT id FROM note WHERE title % 'chalk';
RESET pg_trgm.similarity_threshold;

BEGIN;
UPDATE note SET tags = '{spring}' WHERE tags @> '{winter}';
DELETE FROM note WHERE title LIKE 'plot 12%';
SELECT id FROM note WHERE tags && '{winter,spring}' ORDER BY id;
SELECT count(*) FROM note WHERE tags @> '{plot20}';
ROLLBACK;
SELECT count(*) FROM note WHERE tags @> '{plot20}';

CREATE EXTENSION hstore;
CREATE EXTENSION citext;
CREATE TABLE label (name citext, parts hstore);
CREATE INDEX ON label USING gin (name gin_trgm_ops, parts);
INSERT INTO label VALUES ('Hornbeam', 'bark=>grey, age=>NULL'), ('Birch', 'bark=>white');
SELECT name FROM label WHERE name LIKE '%HORN%' AND parts @> 'age=>NULL' AND parts ?& '{age,bark}';
SELECT name FROM label WHERE name = 'birch' AND parts ? 'bark';

-- A key that cannot be computed stops the write.
CREATE TABLE form (id int, body text);
CREATE INDEX ON form USING gin ((body::jsonb));
INSERT INTO form VALUES (1, '{');
INSERT INTO form SELECT i, CASE i WHEN 9000 THEN '{' ELSE '1' END FROM generate_series(1, 9000) i;

CREATE INDEX ON note USING gin (author);
CREATE EXTENSION btree_gin;
CREATE INDEX note_both ON note USING gin (author, tags);
CREATE INDEX note_hash ON note USING hash (title) WITH (fillfactor = 80);
CREATE INDEX note_brin ON note USING brin (id, author int4_minmax_multi_ops) WITH (pages_per_range = 4);
CREATE INDEX note_prefix ON note USING spgist (title);
SELECT count(*) FROM note WHERE author IN (20, 21) AND tags @> '{plot20}';
SELECT id FROM note WHERE title = 'plot 4321';
SELECT pg_get_indexdef(indexrelid), amname, opcname FROM pg_index
    JOIN pg_class ON pg_class.oid = indexrelid JOIN pg_am ON pg_am.oid = relam JOIN pg_opclass ON pg_opclass.oid = indclass[0]
    WHERE indrelid = 'note'::regclass ORDER BY relname;
SET search_path = '';
SELECT pg_get_indexdef('public.note_title'::regclass);
RESET search_path;

CREATE UNIQUE INDEX ON note USING gin (tags);
CREATE INDEX ON note USING gin (tags DESC);
CREATE INDEX ON note USING gin (tags) INCLUDE (id);
CREATE INDEX ON note USING hash (id, author);
CREATE INDEX ON note USING gin (tags jsonb_path_ops);
CREATE INDEX ON note USING gist (title gin_trgm_ops);
CREATE INDEX ON note USING gist (tags);
CREATE INDEX ON note USING gin (tags) WITH (fillfactor = 50);
DROP INDEX note_english;
ALTER TABLE note ALTER title TYPE int USING 1;
DROP EXTENSION pg_trgm;
DROP EXTENSION btree_gin CASCADE;
DROP EXTENSION pg_trgm CASCADE;
SELECT count(*) FROM pg_indexes WHERE tablename = 'note';
