-- A column's collation orders it wherever its values go.
CREATE TABLE word (id int, en text COLLATE "en-x-icu", sv varchar(10) COLLATE "sv-x-icu", raw text COLLATE "C", plain text, fixed char(4) COLLATE "en-x-icu");
SELECT create_distributed_table('word', 'id');
INSERT INTO word SELECT n, w, w, w, w, left(w, 2) FROM unnest(ARRAY['apple', 'Banana', 'Äpfel', 'zebra', 'cherry', 'apple']) WITH ORDINALITY AS t (w, n);
CREATE INDEX ON word (en);
SELECT en FROM word ORDER BY en;
SELECT sv FROM word ORDER BY 1 DESC LIMIT 3;
SELECT raw AS r FROM word ORDER BY r;
SELECT en FROM word ORDER BY en COLLATE "C";
SELECT DISTINCT en FROM word ORDER BY en;
SELECT DISTINCT ON (id % 2) en FROM word ORDER BY id % 2, en DESC;
SELECT en, count(*) FROM word GROUP BY en ORDER BY en;
SELECT plain || en FROM word ORDER BY 1;
SELECT id FROM word WHERE en < 'b';
SELECT id FROM word WHERE en BETWEEN 'b' AND 'D';
SELECT id FROM word WHERE (en, id) > ('apple', 1);
SELECT id FROM word WHERE en = 'apple' OR en LIKE 'B%';
SELECT id FROM word WHERE 'b' > coalesce(substr(en, 1, 3), plain)::varchar;
SELECT id FROM word WHERE plain > ALL (SELECT en FROM word WHERE id = 2);
SELECT id FROM word WHERE en <= ANY (ARRAY['b', 'a']);
SELECT id FROM word w WHERE EXISTS (SELECT FROM word WHERE id = 5 AND plain < w.en);
SELECT min(en), max(en), max(sv), min(raw), min(fixed), min(greatest(en, 'b')) FROM word;
SELECT string_agg(plain, ' ' ORDER BY en), array_agg(DISTINCT en), string_agg(DISTINCT sv, ' ' ORDER BY sv DESC) FROM word;
SELECT id, rank() OVER (ORDER BY en), max(en) OVER (ORDER BY id) FROM word ORDER BY id;
SELECT x FROM (SELECT en FROM word UNION SELECT 'Date') t (x) ORDER BY x;
SELECT plain FROM word UNION ALL SELECT sv FROM word ORDER BY 1 LIMIT 5;
WITH w AS (SELECT (SELECT en FROM word i WHERE i.id = o.id) AS x FROM word o) SELECT x FROM w ORDER BY x;
SELECT x FROM unnest(ARRAY(SELECT en FROM word)) x ORDER BY x;
SELECT x FROM (VALUES ('b' COLLATE "unicode"), ('A'), ('a'), ('B')) v (x) ORDER BY x;
SELECT upper('straße' COLLATE "de-x-icu"), lower('I' COLLATE "tr-x-icu"), initcap('ijs éa' COLLATE "nl-x-icu"), casefold('Straße' COLLATE "unicode");
SELECT id FROM word WHERE id = 1 ORDER BY en LIMIT 1 FOR UPDATE;
SELECT en FROM word ORDER BY en FETCH FIRST 2 ROWS WITH TIES;
SELECT CASE en WHEN 'zebra' THEN 'Z' ELSE plain END, (ARRAY[en])[1], nullif(trim(en), '') FROM word ORDER BY 1;
SELECT en FROM word a FULL JOIN word b USING (en) WHERE a.id = b.id ORDER BY en;
SELECT id % 2, max(en) FROM word GROUP BY ROLLUP (1) HAVING min(en) < 'b' ORDER BY 2, 1;
SELECT json_arrayagg(plain ORDER BY sv) FROM word;
WITH RECURSIVE r AS (SELECT id, en FROM word WHERE id = 1 UNION ALL SELECT w.id, w.plain FROM word w JOIN r ON w.id = r.id + 1) SELECT en FROM r ORDER BY en;
WITH changed AS (UPDATE word SET plain = plain WHERE en < 'c' RETURNING en) SELECT en FROM changed ORDER BY en;

-- Two columns that disagree cannot be ordered.
SELECT count(*) FROM word WHERE en = sv COLLATE "C";
SELECT count(*) FROM word WHERE en < sv;
SELECT count(*) FROM word WHERE en < sv COLLATE "sv-x-icu";
SELECT 'a' COLLATE "C" < 'b' COLLATE "unicode";
CREATE TABLE bad (n int COLLATE "unicode");

-- Definitions keep it.
CREATE VIEW spoken AS SELECT id, lower(sv) AS sv, plain COLLATE "en-x-icu" AS en FROM word WHERE en > 'a';
SELECT sv FROM spoken ORDER BY sv;
SELECT en FROM spoken ORDER BY en;
SELECT pg_get_viewdef('spoken');
CREATE TABLE copied AS SELECT en, plain FROM word;
CREATE TABLE early (LIKE copied, CHECK (en < 'b'));
INSERT INTO early VALUES ('Äpfel');
INSERT INTO early VALUES ('Banana');
ALTER TABLE copied ALTER plain TYPE text COLLATE "sv-x-icu", ALTER en TYPE text;
SELECT plain FROM copied ORDER BY plain;
ALTER TABLE early ALTER en TYPE text COLLATE "sv-x-icu";
SELECT table_name, column_name, collation_name FROM information_schema.columns WHERE table_schema = 'public';
SELECT attname, collname FROM pg_attribute JOIN pg_collation c ON c.oid = attcollation WHERE attrelid = 'word'::regclass;
CREATE INDEX prefixes ON word (plain pg_catalog.text_pattern_ops, en COLLATE "C" DESC, sv COLLATE "sv-x-icu" varchar_pattern_ops, id int4_ops);
SELECT pg_get_indexdef('prefixes'::regclass);
CREATE INDEX ON word (id text_pattern_ops);

-- Under "C" only ASCII has case, and ILIKE follows the collation.
CREATE TABLE spelling (id int, plain text COLLATE "C", padded char(7) COLLATE "POSIX", turkish text COLLATE "tr-x-icu");
SELECT create_distributed_table('spelling', 'id');
INSERT INTO spelling VALUES (1, 'Élan vital', 'ÉCOLE', 'IŞIK'), (2, 'élan VITAL', 'école', 'İz'), (3, 'x1y éa-b', 'Ab', 'iz');
CREATE VIEW lowered_spelling AS SELECT id, lower(plain), plain ILIKE 'élan%' AS matches FROM spelling;
CREATE UNIQUE INDEX ON spelling (id, lower(plain));
SELECT lower(plain), upper(plain), initcap(plain), casefold(plain), lower(plain COLLATE "unicode"), upper(padded) FROM spelling ORDER BY id;
SELECT plain ILIKE 'élan vital', plain NOT ILIKE 'ÉLAN%', padded ILIKE 'École__', plain ILIKE ANY ('{ÉLAN%,X1%}') FROM spelling ORDER BY id;
SELECT turkish ILIKE 'ışık', turkish ILIKE 'iz', turkish NOT ILIKE 'IZ', turkish ILIKE 'iz' COLLATE "C" FROM spelling ORDER BY id;
SELECT * FROM lowered_spelling ORDER BY id;
SELECT pg_get_viewdef('lowered_spelling');
SELECT plain ILIKE 'élan%', count(*) FROM spelling GROUP BY plain ILIKE 'élan%' ORDER BY 1;
SELECT 'É' COLLATE "C" ILIKE 'é', lower('ÀB' COLLATE "ucs_basic"), lower('ÀB' COLLATE "pg_c_utf8");
