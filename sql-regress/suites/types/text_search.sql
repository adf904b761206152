-- The text forms of vectors and queries.
SELECT 'pear apple:3,1A,3c ''two words'':7b apple it''s back\\slash ''o''''clock'''::tsvector, ''::tsvector, 'far:99999'::tsvector;
SELECT 'a:0'::tsvector;
SELECT 'a:1x'::tsvector;
SELECT 'a:'::tsvector;
SELECT '''open'::tsvector;
SELECT ''''''::tsvector;
SELECT 'a\'::tsvector;
SELECT repeat('x', 2047)::tsvector;
SELECT q::tsquery FROM unnest(ARRAY['a|b&!c', '(a|b)&c', '!(a&b)', '!!a', 'a<->(b<2>c)', '(a<->b)<0>c', 'a:ab* & ''x y'':D', '']) q;
SELECT 'a b'::tsquery;
SELECT 'a &'::tsquery;
SELECT '(a'::tsquery;
SELECT 'a <16385> b'::tsquery;

-- Order and equality.
SELECT v FROM unnest('{"b a","a:1","a:2","a:1A","a:1,2",ab,b,a,""}'::tsvector[]) v ORDER BY v;
SELECT q FROM unnest('{a,b,c,dd,a&b,b&a,a|b,a<->b,a<3>b,!a}'::tsquery[]) q ORDER BY q;
SELECT 'a:A'::tsquery = 'a:*', 'a:A'::tsquery, 'a:B'::tsquery, 'a:1'::tsvector @@ 'a:A'::tsquery, 'a:1'::tsvector @@ 'a:D'::tsquery;
SELECT count(DISTINCT q) FROM unnest('{a,a:A,a:*,b}'::tsquery[]) q;

-- Matching.
SELECT q, 'red:1A fox:2 runs:3,6 far:5B'::tsvector @@ q, q @@ 'red fox runs far'::tsvector
FROM unnest(ARRAY['red & fox', 'red & !fox', 'cat | far', 'ru:*', 'red:B', 'far:AB', 'red <-> fox', 'fox <-> red', 'red <2> runs',
  '!red <-> runs', '!(red <-> far)', '(red | far) <-> (fox | runs)', '(red & r:*) <-> fox', '!cat <-> !dog', '']::tsquery[]) q;

-- From text.
SELECT to_tsvector('english', t) FROM unnest(ARRAY['The Foxes were running, and the fox ran', 'a well-known ready-made x-11 b2b-shop',
  'write to ann.lee@mail.example.org or see https://example.org:8080/docs?page=2', '/usr/share/dict.txt 1.2.3 -4.5 6e-7 +8 v2',
  '<p class="a>b">Tom &amp; Jerry</p><script>hidden()</script> shown', '']) t;
SELECT to_tsvector('simple', 'The Foxes'), to_tsvector('german', 'die kleinen Häuser'), to_tsvector('french', 'les chevaux sont là'),
  to_tsvector('spanish', 'los gatos corrían'), to_tsvector('russian', 'и книги running');
SELECT to_tsquery('english', q) FROM unnest(ARRAY['Cats & !Dogs', 'the & cats:*A', 'cats <-> the <-> dogs', '''flying fishes'' | the',
  'well-known', '(the <-> cats) <-> (a <2> dogs)', 'the']) q;
SELECT plainto_tsquery('The cats & the dogs'), phraseto_tsquery('The cats of the house');
SELECT websearch_to_tsquery(q) FROM unnest(ARRAY['cats dogs', '"black cats" or -dogs', 'cats or', '(cats | dogs', '"open quote', 'a:b --fish -']) q;
SELECT 'running dogs' @@ 'dog', 'running dogs'::text @@ 'run'::tsquery;

-- Configurations.
SELECT 'english'::regconfig, 'pg_catalog.Simple'::regconfig::oid, 3748::regconfig, 'german'::text::regconfig::text, get_current_ts_config();
SELECT 'klingon'::regconfig;
SET default_text_search_config = 'klingon';

CREATE TABLE article (id int PRIMARY KEY, language regconfig, body text, saved tsquery,
  words tsvector GENERATED ALWAYS AS (to_tsvector(language, body)) STORED);
SELECT create_distributed_table('article', 'id');
CREATE INDEX article_body ON article (to_tsvector('english', body));
CREATE INDEX ON article (saved);
CREATE INDEX ON article (to_tsvector(body));
SELECT pg_get_indexdef('article_body'::regclass);
INSERT INTO article VALUES (1, 'english', 'Growing trees', 'tree:*'), (2, 'german', 'Alte Bäume', 'baum & !jung'), (3, 'simple', 'Trees', 'tree'),
  (4, 'english', NULL, NULL);
SELECT *, words @@ saved FROM article;
SELECT id FROM article WHERE words @@ to_tsquery(language, 'trees');
SELECT id, saved FROM article WHERE saved = 'tree';
SELECT id FROM article WHERE to_tsvector('english', body) = 'tree:1';
SELECT a.id, b.id FROM article a JOIN article b ON a.saved = b.saved;
SET default_text_search_config = simple;
SHOW default_text_search_config;
SELECT id, to_tsvector(body), to_tsvector('Trees') FROM article;
RESET default_text_search_config;
SELECT id, to_tsvector(body), to_tsvector('Trees') FROM article;
