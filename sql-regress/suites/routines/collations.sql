-- The collation of a call's arguments is that of the text in its body.
CREATE TABLE word (id int PRIMARY KEY, plain text, spoken text COLLATE "en-x-icu");
SELECT create_distributed_table('word', 'id');
INSERT INTO word VALUES (1, 'apple', 'apple'), (2, 'Banana', 'Banana'), (3, 'cherry', 'cherry');
CREATE FUNCTION inlined(a text, b text) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT a < b';
CREATE FUNCTION bound_once(a text, b text) RETURNS bool IMMUTABLE RETURN a < b;
CREATE FUNCTION embedded(a text, b text) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS
  'DECLARE x text := a; y text := b; BEGIN RETURN x < y; END';
CREATE FUNCTION called(a text, b text) RETURNS bool LANGUAGE sql AS 'SELECT 1; SELECT $1 < b';
CREATE FUNCTION interpreted(a text, b text) RETURNS bool LANGUAGE plpgsql AS
  'DECLARE x text := a; BEGIN PERFORM FROM word; RETURN x < $2 AND called(a, b); END';
SELECT id, bound_once(spoken, 'B'), inlined(spoken, 'B'), embedded(spoken, 'B'), called(spoken, 'B'), interpreted(spoken, 'B') FROM word;
SELECT id, inlined(plain, 'B'), embedded(plain, 'B'), called(plain, 'B'), interpreted(plain, 'B') FROM word;
SELECT inlined('a', 'B' COLLATE "unicode"), embedded(b => 'B' COLLATE "unicode", a => 'a'), interpreted('a' COLLATE "C", 'B');
SELECT inlined('a' COLLATE "C", 'B' COLLATE "unicode");
CREATE FUNCTION shout(t varchar) RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN upper(t); END';
SELECT shout('é' COLLATE "C"), shout('i' COLLATE "tr-x-icu");

CREATE FUNCTION before(t text) RETURNS SETOF text STABLE LANGUAGE sql AS 'SELECT plain FROM word WHERE plain < t';
SELECT * FROM before('b' COLLATE "en-x-icu") w ORDER BY w;
SELECT * FROM before('b') w ORDER BY w;
CREATE FUNCTION with_word(t text) RETURNS SETOF text LANGUAGE plpgsql AS $$BEGIN RETURN NEXT t; RETURN NEXT 'Banana'; END$$;
SELECT * FROM with_word('apple' COLLATE "en-x-icu") w ORDER BY w;

CREATE OPERATOR <<< (LEFTARG = text, RIGHTARG = text, FUNCTION = called);
SELECT id FROM word WHERE spoken <<< 'B';
CREATE FUNCTION earlier(a text, b text) RETURNS text STRICT LANGUAGE plpgsql AS 'BEGIN RETURN least(a, b); END';
CREATE AGGREGATE earliest(text) (SFUNC = earlier, STYPE = text);
SELECT earliest(plain), earliest(spoken), earliest(DISTINCT spoken) FROM word;
CREATE PROCEDURE compare(a text, b text, OUT less bool) LANGUAGE plpgsql AS 'BEGIN less := a < b; END';
CALL compare('a' COLLATE "en-x-icu", 'B', NULL);
CALL compare('a', 'B', NULL);

-- A table keeps a body with the collation.
CREATE TABLE early (id int, w text COLLATE "en-x-icu" CHECK (embedded(w, 'B') AND called(w, 'B')));
INSERT INTO early VALUES (1, 'apple');
INSERT INTO early VALUES (2, 'Cherry');
CREATE INDEX ON word (id) WHERE embedded(spoken, 'B');
SELECT id FROM word WHERE embedded(spoken, 'B') AND id > 0;

-- A variable may have its own, and a field has its column's.
CREATE FUNCTION own(t text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  bytes text COLLATE "C" := t; icu text COLLATE "en-x-icu" := t;
  p word.plain%TYPE := t; s word.spoken%TYPE := t; same icu%TYPE := t; w word; r record;
BEGIN
  SELECT * INTO w FROM word WHERE id = 1;
  SELECT plain, spoken INTO r FROM word WHERE id = 1;
  RETURN concat(t < 'B', bytes < 'B', icu < 'B', p < 'B', s < 'B', same < 'B', ' ', w.plain < 'B', w.spoken < 'B', r.plain < 'B', r.spoken < 'B');
END $$;
SELECT own('a'), own('a' COLLATE "en-x-icu");
CREATE FUNCTION is_early(w word) RETURNS bool IMMUTABLE RETURN w.spoken < 'B';
SELECT id, is_early(word) FROM word;
CREATE FUNCTION mark() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.plain := (NEW.spoken < 'B')::text; RETURN NEW; END$$;
CREATE TRIGGER mark BEFORE INSERT ON word FOR EACH ROW WHEN (NEW.spoken < 'D') EXECUTE FUNCTION mark();
INSERT INTO word VALUES (4, '', 'avocado'), (5, '', 'coconut'), (6, '', 'elder') RETURNING *;
