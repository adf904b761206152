-- Functions whose queries read no table, in indexes, checks, domains and generated columns.
CREATE TABLE post (id int PRIMARY KEY, tags text[], scores int[], doc jsonb, title text);
SELECT create_distributed_table('post', 'id');
INSERT INTO post VALUES
  (1, '{Oak,ash,OAK}', '{3,1,2}', '[{"k":"a","n":1},{"k":"b","n":2},{"k":"a","n":4}]', 'The Old Oak'),
  (2, '{Birch}', '{5,NULL,5}', '[{"k":"c","n":7}]', 'silver birch'),
  (3, '{}', '{}', '[]', ''),
  (4, NULL, NULL, NULL, NULL),
  (5, '{elm,NULL,Ash}', '{-1,9}', '[{"n":1},{"k":"b"}]', 'Elm and Ash');

CREATE FUNCTION lowered(text[]) RETURNS text[] LANGUAGE sql IMMUTABLE
  AS $$ SELECT array_agg(lower(tag)) FROM unnest($1) tag $$;
CREATE FUNCTION tag_set(tags text[]) RETURNS text[] IMMUTABLE STRICT
  RETURN ARRAY(SELECT DISTINCT lower(tag) FROM unnest(tags) tag WHERE tag IS NOT NULL ORDER BY 1);
CREATE FUNCTION initials(text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT string_agg(left(word, 1), '' ORDER BY place DESC) FROM regexp_split_to_table($1, ' ') WITH ORDINALITY AS words (word, place) $$;
CREATE FUNCTION second_best(int[]) RETURNS int LANGUAGE sql IMMUTABLE
  AS $$ SELECT n FROM unnest($1) n ORDER BY n DESC NULLS LAST OFFSET 1 $$;
CREATE FUNCTION summary(scores int[], floor int) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT concat_ws('/', count(*), count(DISTINCT n), count(DISTINCT n) FILTER (WHERE place > 1), sum(n) FILTER (WHERE n > floor), min(n), round(avg(n), 2))
  FROM unnest(scores) WITH ORDINALITY AS s (n, place) $$;
CREATE FUNCTION totals(jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
  SELECT jsonb_object_agg(k, total)
  FROM (SELECT coalesce(item ->> 'k', '?') k, sum((item ->> 'n')::int) total FROM jsonb_array_elements($1) item GROUP BY 1 HAVING count(*) > 0) sums $$;
CREATE FUNCTION peaks(list int[]) RETURNS int[] LANGUAGE sql IMMUTABLE AS $$
  SELECT ARRAY(SELECT i FROM generate_subscripts(list, 1) i
               WHERE NOT EXISTS (SELECT FROM unnest(list) other WHERE other > list[i]) ORDER BY i) $$;
CREATE FUNCTION beats(list int[], n int) RETURNS bool LANGUAGE sql IMMUTABLE
  AS $$ SELECT n > ALL (SELECT unnest(list)) $$;
CREATE FUNCTION longest(tags text[]) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE most int := (SELECT max(length(tag)) FROM unnest(tags) tag);
BEGIN
  IF most IS NULL THEN RETURN 'none'; END IF;
  RETURN (SELECT min(tag) FROM unnest(public.lowered(tags)) tag WHERE length(tag) = most);
END $$;
CREATE FUNCTION field_names(jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE
  AS $$ SELECT array_agg(key || '=' || value ORDER BY key) FROM jsonb_each_text($1 -> 0) $$;

CREATE INDEX by_tags ON post USING gin (lowered(tags));
CREATE UNIQUE INDEX by_set ON post (tag_set(tags));
CREATE INDEX by_initials ON post (initials(title), second_best(scores));
CREATE INDEX ON post (summary(scores, 1));
CREATE INDEX ON post USING gin (totals(doc));
CREATE INDEX ON post (peaks(scores)) WHERE beats(scores, 6) IS NOT NULL;
CREATE INDEX ON post (longest(tags), field_names(doc));
SELECT id, lowered(tags), tag_set(tags), initials(title), second_best(scores), summary(scores, 1) FROM post ORDER BY id;
SELECT id, totals(doc), peaks(scores), beats(scores, 4), beats(scores, 6), longest(tags), field_names(doc) FROM post ORDER BY id;
SELECT id FROM post WHERE lowered(tags) @> '{ash}' ORDER BY id;
SELECT id FROM post WHERE totals(doc) @> '{"a": 5}';
SELECT id FROM post WHERE initials(title) = 'OOT' AND second_best(scores) = 2;

INSERT INTO post (id, tags) VALUES (6, '{ASH,oak}');
INSERT INTO post (id, tags) VALUES (6, '{ASH,oak}') ON CONFLICT (tag_set(tags)) DO UPDATE SET title = 'Taken' RETURNING id, title;
UPDATE post SET tags = '{Yew}' WHERE tag_set(tags) = '{birch}' RETURNING id;
SELECT id FROM post WHERE lowered(tags) && '{yew,birch}';
INSERT INTO post (id, doc) VALUES (7, '[{"k":"a","n":"many"}]');

-- A subquery runs only where its branch is taken, and may give one row at most.
CREATE FUNCTION only_one(list int[]) RETURNS int IMMUTABLE
  RETURN CASE WHEN cardinality(list) < 3 THEN (SELECT n FROM unnest(list) n) ELSE 0 END;
CREATE TABLE single (list int[], one int GENERATED ALWAYS AS (only_one(list)) STORED);
CREATE INDEX ON single (only_one(list));
INSERT INTO single VALUES ('{}'), ('{8}'), ('{1,2,3}');
INSERT INTO single VALUES ('{1,2}');
SELECT * FROM single ORDER BY list;

CREATE FUNCTION is_set(anyarray) RETURNS bool LANGUAGE sql IMMUTABLE
  AS $$ SELECT count(*) = count(DISTINCT item) FROM unnest($1) item $$;
CREATE DOMAIN int_set AS int[] CHECK (is_set(VALUE));
SELECT '{1,2}'::int_set;
SELECT '{1,2,1}'::int_set;

-- The body follows a type that changes.
CREATE TYPE season AS ENUM ('spring', 'autumn');
CREATE FUNCTION early(season[]) RETURNS bigint LANGUAGE sql IMMUTABLE
  AS $$ SELECT count(*) FROM unnest($1) s WHERE s < 'autumn' $$;
CREATE TABLE plant (seasons season[] CHECK (is_set(seasons)));
CREATE INDEX ON plant (early(seasons));
INSERT INTO plant VALUES ('{spring,autumn}');
ALTER TYPE season ADD VALUE 'summer' BEFORE 'autumn';
INSERT INTO plant VALUES ('{spring,summer,autumn}');
INSERT INTO plant VALUES ('{summer,summer}');
SELECT seasons FROM plant WHERE early(seasons) = 2;

ALTER INDEX by_tags ALTER COLUMN 1 SET STATISTICS 3000;
ALTER INDEX by_initials ALTER 2 SET STATISTICS -1;
ALTER INDEX by_tags ALTER COLUMN 2 SET STATISTICS 10;
ALTER INDEX by_tags ALTER COLUMN 0 SET STATISTICS 10;
ALTER INDEX IF EXISTS nothing ALTER COLUMN 1 SET STATISTICS 10;
