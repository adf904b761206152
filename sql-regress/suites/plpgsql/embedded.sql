-- Bodies that need neither tables nor the session, and so run wherever their rows are.
CREATE TABLE number (n int PRIMARY KEY, word text, list int[]);
SELECT create_distributed_table('number', 'n');
INSERT INTO number SELECT n, repeat('ab', n % 3) || n, ARRAY[n, NULL, n * 2] FROM generate_series(0, 12) n;

CREATE FUNCTION collatz(n bigint) RETURNS int STRICT LANGUAGE plpgsql AS $$
DECLARE steps int NOT NULL := 0;
BEGIN
  IF n < 1 THEN RETURN NULL; END IF;
  WHILE n <> 1 LOOP
    n := CASE WHEN n % 2 = 0 THEN n / 2 ELSE 3 * n + 1 END;
    steps := steps + 1;
  END LOOP;
  RETURN steps;
END $$;
SELECT n, collatz(n), collatz(collatz(n)), collatz(NULL) FROM number ORDER BY n;
SELECT collatz(n) % 2, count(*) FROM number GROUP BY collatz(n) % 2 ORDER BY 1;
SELECT n FROM number WHERE n = collatz(3);
SELECT n, rank() OVER (ORDER BY collatz(n)), sum(collatz(n)) OVER (ORDER BY n) FROM number WHERE n > 9 ORDER BY n;
SELECT a.n, b.n FROM number a JOIN number b ON collatz(a.n) = b.n WHERE a.n > 5 ORDER BY 1;
SELECT n, (SELECT max(collatz(b.n + a.n)) FROM number b) FROM number a WHERE n < 2 ORDER BY n;
SELECT * FROM collatz(27) WITH ORDINALITY;

CREATE FUNCTION jumps(last int, stride int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE seen text := '';
BEGIN
  <<rows>> FOR i IN REVERSE last .. 1 BY stride LOOP
    DECLARE fresh int; BEGIN
      seen := seen || coalesce(fresh, 0);
      fresh := i;
    END;
    FOR j IN 1 .. 4 LOOP
      CONTINUE WHEN j = 2;
      CONTINUE rows WHEN j > i;
      EXIT rows WHEN i = 3;
      <<part>> BEGIN
        EXIT part WHEN j = 4;
        seen := seen || format('(%s %s)', i, j);
      END;
    END LOOP;
  END LOOP;
  RETURN seen || FOUND;
END $$;
SELECT n, jumps(n, 2) FROM number WHERE n < 7 ORDER BY n;
SELECT jumps(3, 0);
SELECT jumps(NULL, 1);

CREATE FUNCTION spread(list int[], OUT total numeric(6, 1), OUT gaps text[]) LANGUAGE plpgsql AS $$
DECLARE item numeric;
BEGIN
  total := 0;
  FOREACH item IN ARRAY list LOOP
    IF item IS NULL THEN gaps[coalesce(cardinality(gaps), 0) + 1] := total; ELSE total := total + item / 4; END IF;
  END LOOP;
END $$;
SELECT n, s.* FROM number, spread(list) s WHERE n < 3 ORDER BY n;
SELECT spread(NULL);

CREATE FUNCTION lenient(word text, divisor int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE progress text := 'start';
BEGIN
  BEGIN
    progress := 'parsed ' || word::int;
    CASE word::int / divisor WHEN 0, 1 THEN RETURN 'few'; WHEN 3 THEN RAISE 'three in %, %%, %', word, NULL USING ERRCODE = 'PX003', HINT = 'h'; END CASE;
  EXCEPTION
    WHEN division_by_zero THEN RAISE;
    WHEN data_exception OR case_not_found THEN RETURN progress || ' ' || SQLSTATE;
  END;
EXCEPTION WHEN OTHERS THEN RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT n, lenient(word, 3), lenient(word, 0) FROM number ORDER BY n;

CREATE DOMAIN small AS int CHECK (VALUE < 10);
CREATE FUNCTION picky(n int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE kept small; short varchar(1); must int NOT NULL := 1;
BEGIN
  IF n = 1 THEN must := NULL; ELSIF n = 2 THEN short := 'long'; ELSIF n = 3 THEN RETURN 1 / 0; ELSIF n = 4 THEN RETURN '4'::text; END IF;
  kept := n;
  IF n = 5 THEN RAISE unique_violation USING MESSAGE = 'five', CONSTRAINT = 'c'; END IF;
END $$;
SELECT picky(n) FROM number WHERE n = 1;
SELECT picky(n) FROM number WHERE n = 2;
SELECT picky(n) FROM number WHERE n = 3;
SELECT picky(n) FROM number WHERE n = 4;
SELECT picky(n) FROM number WHERE n = 5;
SELECT picky(n) FROM number WHERE n = 6;
SELECT picky(n) FROM number WHERE n = 12;

-- A mistake counts only where it is reached.
CREATE FUNCTION careless(n int) RETURNS int LANGUAGE plpgsql AS $$
BEGIN IF n > 0 THEN RETURN no_such(n); END IF; RETURN n; END $$;
SELECT careless(0);
SELECT careless(1);
CREATE FUNCTION dice() RETURNS float8 STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN random(); END $$;
SELECT count(DISTINCT dice()) > 1 FROM number;

-- Tables keep the immutable ones.
CREATE FUNCTION digit_sum(word text) RETURNS int IMMUTABLE STRICT LANGUAGE plpgsql AS $$
DECLARE total int := 0;
BEGIN
  FOR i IN 1 .. length(word) LOOP
    BEGIN total := total + substr(word, i, 1)::int; EXCEPTION WHEN invalid_text_representation THEN NULL; END;
  END LOOP;
  IF total > 40 THEN RAISE 'too heavy: %', word USING ERRCODE = 'PX040'; END IF;
  RETURN total;
END $$;
CREATE FUNCTION joined(parts text[]) RETURNS text IMMUTABLE SECURITY DEFINER SET search_path = '' RETURN lower(array_to_string(parts, '-'));
CREATE FUNCTION is_even(word text) RETURNS bool IMMUTABLE SET search_path = public LANGUAGE plpgsql AS $$ BEGIN RETURN digit_sum(word) % 2 = 0; END $$;
CREATE DOMAIN even_code AS text CHECK (is_even(VALUE));
CREATE TABLE parcel (id int PRIMARY KEY, code text CHECK (digit_sum(code) <> 13), tags text[], spare even_code,
  weight int GENERATED ALWAYS AS (digit_sum(code)) STORED);
SELECT create_distributed_table('parcel', 'id');
INSERT INTO parcel VALUES (1, 'a1', '{A,b}'), (2, 'b22', '{c}'), (3, NULL, NULL), (4, 'c9x9', '{a,B}');
CREATE UNIQUE INDEX parcel_sum ON parcel (digit_sum(code));
CREATE UNIQUE INDEX ON parcel (joined(tags));
CREATE INDEX parcel_tags ON parcel (joined(tags)) WHERE is_even(code);
INSERT INTO parcel VALUES (5, '31');
INSERT INTO parcel VALUES (5, '94');
INSERT INTO parcel VALUES (5, '99999');
INSERT INTO parcel VALUES (5, '5', NULL, '12');
INSERT INTO parcel VALUES (5, '5', NULL, '13');
INSERT INTO parcel VALUES (6, '211') ON CONFLICT (digit_sum(code)) DO UPDATE SET tags = '{met}';
UPDATE parcel SET code = code || '1' WHERE id IN (1, 5);
SELECT * FROM parcel ORDER BY id;
SELECT id FROM parcel WHERE digit_sum(code) = digit_sum('99');
SELECT id FROM parcel WHERE joined(tags) = 'a-b' AND is_even(code) ORDER BY id;
ALTER FUNCTION digit_sum COST 5;
ALTER FUNCTION joined RENAME TO hyphenated;
SELECT pg_get_indexdef('parcel_tags'::regclass);
SELECT id FROM parcel WHERE hyphenated(tags) = 'met' AND is_even(code);
DROP FUNCTION hyphenated;

CREATE TYPE size AS ENUM ('small', 'large');
CREATE FUNCTION price(s size) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN IF s > 'small' THEN RETURN 2; END IF; RETURN 1; END $$;
CREATE TABLE shirt (id int, s size, CHECK (price(s) < 2));
CREATE INDEX ON shirt (price(s));
ALTER TYPE size ADD VALUE 'tiny' BEFORE 'small';
INSERT INTO shirt VALUES (1, 'tiny'), (2, 'small');
INSERT INTO shirt VALUES (3, 'large');
SELECT * FROM shirt WHERE price(s) = 1 ORDER BY id;
DROP INDEX shirt_price_idx;
CREATE OR REPLACE FUNCTION price(s size) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN 0; END $$;
INSERT INTO shirt VALUES (3, 'large');

CREATE FUNCTION initial(word text) RETURNS size IMMUTABLE LANGUAGE plpgsql AS $$
DECLARE letter char;
BEGIN
  SELECT left(word, 1) INTO letter;
  IF FOUND AND letter = 'a' THEN RETURN 'large'; END IF;
  RETURN 'small';
END $$;
CREATE INDEX ON number (initial(word));
SELECT n FROM number WHERE initial(word) = 'small' ORDER BY n;

-- These have no fixed types, and so are interpreted.
CREATE FUNCTION word_of(item record) RETURNS text LANGUAGE plpgsql AS $$ BEGIN RETURN item.word; END $$;
SELECT word_of(number), word_of(other) FROM number, (SELECT 2.5 AS word) other WHERE n = 1;
SELECT word_of(ROW(1));
DO $$ DECLARE list record[]; BEGIN END $$;
DO $$ BEGIN
  CREATE FUNCTION made() RETURNS int BEGIN ATOMIC SELECT 1; SELECT CASE WHEN true THEN 2 END; END;
  PERFORM made();
END $$;
SELECT made();
