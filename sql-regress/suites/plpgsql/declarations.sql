CREATE TYPE point2 AS (x int, y int, tags int[]);
CREATE DOMAIN known_point AS point2;

-- Mistakes that are found before anything runs.
CREATE FUNCTION wrong(p point2) RETURNS void LANGUAGE plpgsql AS 'BEGIN GET DIAGNOSTICS p = ROW_COUNT; END';
CREATE FUNCTION wrong() RETURNS void LANGUAGE plpgsql AS 'DECLARE p known_point; q p%TYPE; BEGIN GET DIAGNOSTICS q = ROW_COUNT; END';
CREATE FUNCTION wrong() RETURNS trigger LANGUAGE plpgsql AS 'DECLARE n int; BEGIN SELECT 1, 2 INTO n, NEW; END';
CREATE FUNCTION wrong() RETURNS void LANGUAGE plpgsql AS 'BEGIN IF false THEN DECLARE n no_such_type; BEGIN END; END IF; END';
CREATE FUNCTION wrong() RETURNS void LANGUAGE plpgsql AS 'DECLARE n int COLLATE "C"; BEGIN END';
DO 'DECLARE n int; r record; BEGIN IF false THEN FOR n, r IN SELECT 1, 2 LOOP END LOOP; END IF; END';
DO $$DECLARE a CONSTANT int[] := '{}'; n int; BEGIN FOR a[2], n IN SELECT 3, 4 LOOP END LOOP; END$$;
CREATE FUNCTION counted(INOUT p point2) LANGUAGE plpgsql AS 'BEGIN PERFORM 1; GET DIAGNOSTICS p.x = ROW_COUNT; END';
SELECT counted((5, 6, NULL));
CREATE FUNCTION unreached() RETURNS int LANGUAGE plpgsql AS 'BEGIN IF false THEN DECLARE p polygon; BEGIN END; END IF; RETURN 1; END';
SELECT unreached();
SET check_function_bodies = off;
CREATE FUNCTION later() RETURNS void LANGUAGE plpgsql AS 'DECLARE n no_such_type; BEGIN END';
RESET check_function_bodies;
SELECT later();

-- A schema that does not exist.
DO 'DECLARE r nowhere.t%ROWTYPE; BEGIN END';
DO 'DECLARE n nowhere.t.id%TYPE; BEGIN END';
DO 'DECLARE n nowhere.t; BEGIN END';
DO 'DECLARE r public.t%ROWTYPE; BEGIN END';
SELECT 'nowhere.t'::regclass;
SELECT 'nowhere.t'::text::regclass;
DO $$DECLARE t text := 'nowhere.t'; BEGIN PERFORM t::regclass; END$$;
SELECT 'nowhere.t'::regtype;
SELECT 'nowhere.f'::regproc;
SELECT 'nowhere.f(int)'::regprocedure;
SELECT 'information_schema.t'::text::regclass;
SELECT NULL::nowhere.t;
SELECT to_regclass('nowhere.t'), to_regtype('nowhere.t'), to_regproc('nowhere.f');
INSERT INTO nowhere.t VALUES (1);
DROP FUNCTION IF EXISTS counted(nowhere.t);

-- The row type of a system relation.
CREATE FUNCTION kind_of(wanted pg_class.relname%TYPE) RETURNS text LANGUAGE plpgsql AS $$
DECLARE r pg_catalog.pg_class%ROWTYPE; kinds pg_class.relkind%TYPE[];
BEGIN
  SELECT * INTO r FROM pg_class WHERE relname = wanted;
  kinds[1] := r.relkind;
  RETURN r.relname || kinds::text;
END $$;
SELECT kind_of('point2');

-- A value is converted to the type of the part that takes it.
CREATE FUNCTION parts(slice text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE a int[]; ps point2[]; p point2;
BEGIN
  a[2:3] := slice;
  ps[1].y := '7'::text;
  p.tags[1] := 2.6;
  RETURN concat_ws(' ', a, ps, p);
END $$;
SELECT parts('{8,9}');
SELECT parts('8');
DO 'DECLARE ps point2[]; BEGIN ps[1:2].x := ARRAY[1, 2]; END';

-- $0 has the type that a polymorphic result stands for.
CREATE FUNCTION sum3(a anyelement, b anyelement, c anyelement) RETURNS anyelement LANGUAGE plpgsql AS $$
DECLARE total ALIAS FOR $0; part $0%TYPE := a + b;
BEGIN
  IF $0 IS NULL THEN $0 := part; END IF;
  total := $0 + c;
  RETURN total;
END $$;
SELECT sum3(1, 2, 3), sum3(0.5, 0.25, 1.0);
CREATE FUNCTION firsts(a anyarray) RETURNS SETOF anyelement LANGUAGE plpgsql AS 'BEGIN $0 := a[1]; RETURN NEXT $0; END';
SELECT firsts(ARRAY['x', 'y']);
