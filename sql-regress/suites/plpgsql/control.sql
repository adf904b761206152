-- Variables, branches and loops.
CREATE FUNCTION collatz(n bigint) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE steps int := 0;
BEGIN
  WHILE n <> 1 LOOP
    IF n % 2 = 0 THEN n := n / 2; ELSE n = 3 * n + 1; END IF;
    steps := steps + 1;
  END LOOP;
  RETURN steps;
END $$;
SELECT n, collatz(n) FROM (VALUES (1), (27), (NULL)) v (n);

CREATE FUNCTION factorial_of(int) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE n ALIAS FOR $1;
BEGIN
  IF n <= 1 THEN RETURN 1; ELSIF $1 = 2 THEN RETURN 2; END IF;
  RETURN n * factorial_of(n - 1);
END $$;
SELECT factorial_of(25), length(factorial_of(300)::text);

CREATE FUNCTION walks() RETURNS SETOF text LANGUAGE plpgsql AS $$
<<top>>
DECLARE i text := 'outer'; found_before boolean;
BEGIN
  FOR i IN 1..3 LOOP RETURN NEXT i || ' ' || top.i; END LOOP;
  FOR i IN REVERSE 10..1 BY 4 LOOP RETURN NEXT i; END LOOP;
  FOR i IN 2147483646..2147483647 LOOP RETURN NEXT i; END LOOP;
  FOR i IN 5..1 LOOP RETURN NEXT 'never'; END LOOP;
  RETURN NEXT found;
  <<rows>>
  FOR a IN 1..3 LOOP
    FOR b IN 1..3 LOOP
      CONTINUE rows WHEN b > a;
      EXIT rows WHEN a = 3;
      RETURN NEXT a || '.' || b;
    END LOOP;
  END LOOP rows;
  <<skipped>>
  BEGIN
    LOOP EXIT skipped; END LOOP;
    RETURN NEXT 'never';
  END;
  RETURN NEXT i;
  RETURN;
  RETURN NEXT 'never';
END $$;
SELECT * FROM walks() WITH ORDINALITY ORDER BY 2;

CREATE FUNCTION size_of(n int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  CASE n WHEN 1, 2 THEN RETURN 'small'; WHEN 3 THEN RETURN 'three';
  ELSE
    CASE WHEN n > 100 THEN RETURN 'huge'; WHEN n > 3 THEN NULL; END CASE;
  END CASE;
END $$;
SELECT size_of(2), size_of(3), size_of(101);
SELECT size_of(50);
SELECT size_of(NULL);

CREATE FUNCTION slices(a int[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE x int; line int[]; k text; v int;
BEGIN
  FOREACH x IN ARRAY a LOOP RETURN NEXT x; END LOOP;
  FOREACH line SLICE 1 IN ARRAY a LOOP RETURN NEXT line; END LOOP;
  FOREACH k, v IN ARRAY ARRAY[('a'::text, 1), ('b'::text, 2)] LOOP RETURN NEXT k || v; END LOOP;
END $$;
SELECT * FROM slices('{{1,2},{NULL,4}}') WITH ORDINALITY ORDER BY 2;
SELECT slices(NULL);
SELECT slices('{}');

-- An assignment converts as a column does, or else through text.
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TYPE pair AS (a int, b varchar(3));
CREATE FUNCTION assigned(which int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  i int; d date; n numeric(4, 1); s varchar(3); flag boolean; p pair; r record; list int[]; doc jsonb;
  sure int NOT NULL := 1; plus positive := 1; pairs pair[];
BEGIN
  CASE which
  WHEN 1 THEN i := 2.5; d := '2024-02-29'::text; n := 1.26; flag := 1; RETURN concat_ws(' ', i, d, n, flag);
  WHEN 2 THEN s := 'long';
  WHEN 3 THEN i := 'x'::text;
  WHEN 4 THEN sure := NULL;
  WHEN 5 THEN plus := plus - 1;
  WHEN 6 THEN p.b := 7; RETURN p;
  WHEN 7 THEN p := ROW('3', 'abc'); r := p; r.a := r.a + 1; RETURN r::text || p::text;
  WHEN 8 THEN RETURN r.a;
  WHEN 9 THEN r := p; RETURN r.c;
  WHEN 10 THEN list[2] := 5; list[4] := '6'; i := 3; list[i] := i; RETURN list;
  WHEN 11 THEN doc := '{}'; doc['a']['b'] := '1'; pairs[1].b := 'x'; RETURN doc::text || pairs::text;
  WHEN 12 THEN list[1] := 23::text; RETURN list;
  WHEN 13 THEN i := 2147483647; i := i + 1;
  WHEN 14 THEN p := '(1,b)'; RETURN ROW(p.*, 2);
  WHEN 15 THEN i := x FROM generate_series(1, 2) x;
  WHEN 16 THEN i := 1, 2;
  WHEN 17 THEN s := 'a'; FOR i IN 1..2 LOOP r := ROW(s); s := s || i; END LOOP; RETURN r::text || s;
  END CASE;
END $$;
SELECT assigned(1);
SELECT assigned(2);
SELECT assigned(3);
SELECT assigned(4);
SELECT assigned(5);
SELECT assigned(6), assigned(7);
SELECT assigned(8);
SELECT assigned(9);
SELECT assigned(10), assigned(11);
SELECT assigned(12);
SELECT assigned(13);
SELECT assigned(14), assigned(17);
SELECT assigned(15);
DO $$ DECLARE i int; BEGIN i := 1 / 0; END $$;
DO $$ DECLARE i int := 0; BEGIN IF i <> 0 AND 1 / i > 0 THEN i := 1 / 0; END IF; END $$;

-- Results.
CREATE FUNCTION divided(a int, INOUT b int, OUT rest int) LANGUAGE plpgsql AS 'BEGIN rest := a % b; b := a / b; END';
SELECT divided(7, 2), * FROM divided(9, 4);
CREATE FUNCTION squares(n int) RETURNS TABLE (i int, square bigint) LANGUAGE plpgsql AS $$
BEGIN
  i := 0; RETURN NEXT;
  RETURN QUERY SELECT g, g::bigint * g FROM generate_series(1, n) g;
  RETURN QUERY EXECUTE 'SELECT $1, -1::bigint' USING n;
END $$;
SELECT count(*), sum(i), sum(square) FROM squares(5000);
CREATE FUNCTION narrow() RETURNS SETOF bigint LANGUAGE plpgsql AS 'BEGIN RETURN QUERY SELECT 1; END';
SELECT narrow();
CREATE FUNCTION larger(a anyelement, b anyelement) RETURNS anyelement LANGUAGE plpgsql AS $$
DECLARE best a%TYPE := a;
BEGIN IF b > best THEN best := b; END IF; RETURN best; END $$;
SELECT larger(1, 2), larger('b'::text, 'a'), larger(1.50, 1.2);
CREATE FUNCTION any_row() RETURNS record LANGUAGE plpgsql AS 'BEGIN RETURN (1, 2.5); END';
SELECT any_row(), * FROM any_row() AS (a int, b numeric);
SELECT * FROM any_row() AS (a int);
CREATE FUNCTION nothing() RETURNS void LANGUAGE plpgsql AS 'BEGIN END';
SELECT nothing(), nothing() IS NULL;
CREATE FUNCTION endless() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN endless(); END';
SELECT endless();
SET statement_timeout = 200;
DO 'BEGIN LOOP BEGIN LOOP END LOOP; EXCEPTION WHEN OTHERS THEN NULL; END; END LOOP; END';
RESET statement_timeout;

-- What is refused when the function is made.
DO 'BEGIN x := 1; END';
DO 'DECLARE c CONSTANT int := 1; BEGIN c := 2; END';
DO 'DECLARE a int; a text; BEGIN END';
DO 'DECLARE a int NOT NULL; BEGIN END';
DO 'BEGIN EXIT; END';
DO '<<b>> BEGIN LOOP CONTINUE b; END LOOP; END';
DO '<<b>> BEGIN END c';
DO 'BEGIN RETURN 1; END';
DO 'BEGIN RETURN NEXT 1; END';
DO 'BEGIN IF THEN END IF; END';
DO 'BEGIN RAISE NOTICE ''% %'', 1; END';
DO 'BEGIN NULL; EXCEPTION WHEN sunburn THEN NULL; END';
DO LANGUAGE sql 'SELECT 1';
CREATE FUNCTION broken() RETURNS int LANGUAGE plpgsql AS 'BEGIN SELECT FROM FROM; END';
SELECT proname, lanname, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang WHERE proname = 'nothing';
SELECT pg_get_functiondef('divided'::regproc);

-- Arithmetic and logic on nulls, at their limits, and beside other types.
CREATE FUNCTION reckoned(a int, b bigint, f float8) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  sum int := a + b; half float8 := -f / 2 + a; short smallint := a % 7;
  either boolean := a > 0 OR b <= 0; guarded boolean := b <> 0 AND a / b = 1; neither boolean := NOT (a = b OR f IS NULL);
  mixed int := length(a::text) * 2 - a;
BEGIN
  RETURN ROW(sum, half, short, either, guarded, neither, mixed);
END $$;
SELECT a, b, reckoned(a, b, f) FROM (VALUES (3, 2, 1.5), (-8, 0, NULL), (NULL, 0, 1), (1, NULL, 'NaN'::float8), (NULL, 1, NULL)) v (a, b, f);
SELECT reckoned(2147483647, 1, 0);
DO $$ DECLARE n bigint := 2; BEGIN LOOP n := n * n; END LOOP; END $$;
