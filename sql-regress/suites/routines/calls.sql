-- Which function a call means, and what it passes and gets back.
CREATE FUNCTION plus(a int, b int DEFAULT 10) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT a + $2';
SELECT plus(1, 2), plus(1), plus(b => 5, a => 1), plus(1, b := 3), plus('4'), plus(NULL), public.plus(2::smallint);
SELECT plus();
SELECT plus(1.5);
SELECT plus(1, a => 2);
SELECT plus(a => 1, a => 2);
CREATE FUNCTION plus(a int) RETURNS int LANGUAGE sql RETURN a;
SELECT plus(1);
DROP FUNCTION plus;
DROP FUNCTION plus(int);

-- Overloads, among themselves and against built-in functions.
CREATE FUNCTION kind(int) RETURNS text LANGUAGE sql RETURN 'integer';
CREATE FUNCTION kind(numeric) RETURNS text LANGUAGE sql RETURN 'numeric';
CREATE FUNCTION kind(double precision) RETURNS text LANGUAGE sql RETURN 'double';
CREATE FUNCTION kind(text) RETURNS text LANGUAGE sql RETURN 'text';
CREATE FUNCTION kind(anyarray) RETURNS text LANGUAGE sql AS $$ SELECT 'array' $$;
SELECT kind(1), kind(1.0), kind(1::bigint), kind('x'), kind('x'::varchar(3)), kind(ARRAY[1]), kind(NULL);
SELECT kind(true);
CREATE VIEW lowered AS SELECT lower('AB'::text) AS t, lower('AB'::varchar) AS v;
CREATE FUNCTION lower(text) RETURNS text LANGUAGE sql RETURN 'mine';
CREATE FUNCTION lower(int) RETURNS text LANGUAGE sql RETURN 'number';
CREATE FUNCTION sum(text) RETURNS text LANGUAGE sql RETURN 'no aggregate';
SELECT lower('AB'), public.lower('AB'), lower(1), sum('x'::text);
SET search_path = public, pg_catalog;
SELECT lower('AB'), pg_catalog.lower('AB'), * FROM lowered;
RESET search_path;
CREATE SCHEMA other;
CREATE FUNCTION other.kind(int) RETURNS text LANGUAGE sql RETURN 'other';
CREATE FUNCTION which() RETURNS text LANGUAGE sql AS 'SELECT kind(1)';
CREATE FUNCTION which_bound() RETURNS text RETURN kind(1);
CREATE FUNCTION which_set() RETURNS text LANGUAGE sql SET search_path = public AS 'SELECT kind(1)';
SET search_path = other, public;
SELECT kind(1), kind('x'), which(), which_bound(), which_set(), current_setting('search_path');
RESET search_path;
CREATE FUNCTION pg_temp.passing() RETURNS int RETURN 1;
SELECT passing();
SELECT pg_temp.passing();

-- VARIADIC and polymorphic parameters.
CREATE FUNCTION total(label text, VARIADIC n int[]) RETURNS text LANGUAGE sql AS 'SELECT label || sum(v) FROM unnest(n) v';
SELECT total('a', 1), total('b', 1, 2, '3'), total('c', VARIADIC ARRAY[4, 5]), total(label => 'd', VARIADIC n => '{6}');
SELECT total('e');
CREATE FUNCTION total(text, int) RETURNS text RETURN 'just one';
SELECT total('a', 1), total('a', 1, 1);
CREATE FUNCTION pair(anyelement, anyelement) RETURNS anyarray LANGUAGE sql AS 'SELECT ARRAY[$1, $2]';
CREATE FUNCTION loose(anycompatible, anycompatible) RETURNS anycompatiblearray LANGUAGE sql AS 'SELECT ARRAY[$1, $2]';
CREATE FUNCTION least_of(VARIADIC anyarray) RETURNS anyelement LANGUAGE sql AS 'SELECT min(v) FROM unnest($1) v';
CREATE FUNCTION ends(a anyarray, OUT head anyelement, OUT size int) LANGUAGE sql AS 'SELECT a[1], cardinality(a)';
SELECT pair(1, 2), pair('a'::text, 'b'), loose(1, 2.5), pg_typeof(loose('a', 'b')), least_of(3, 1, 2), (ends(ARRAY['x', 'y'])).*;
SELECT pair(1, 2.5);
SELECT pair('a', 'b');
SELECT pair(ARRAY[1], ARRAY[2]);

-- Results.
CREATE TYPE spot AS (x int, y text);
CREATE FUNCTION divide(n int, INOUT d int, OUT rest int) LANGUAGE sql AS 'SELECT n / d, n % d';
CREATE FUNCTION doubled(n int, OUT twice bigint) LANGUAGE sql AS 'SELECT 2 * n';
CREATE FUNCTION spot_at(n int) RETURNS spot LANGUAGE sql AS $$ SELECT n, 'y' || n WHERE n > 0 $$;
CREATE FUNCTION label_of(s spot) RETURNS text LANGUAGE sql AS 'SELECT s.y || label_of.s.x || ($1).x';
CREATE FUNCTION upto(n int) RETURNS SETOF int LANGUAGE sql STRICT AS 'SELECT generate_series(1, coalesce(n, 1))';
CREATE FUNCTION squares(n int) RETURNS TABLE (root int, square numeric) LANGUAGE sql STABLE AS 'SELECT g, g * g FROM generate_series(1, n) g ORDER BY g DESC';
CREATE FUNCTION anything() RETURNS record LANGUAGE sql AS $$ SELECT 1, 'a' $$;
CREATE FUNCTION nothing() RETURNS void LANGUAGE sql AS '';
SELECT divide(7, 2), (divide(7, 2)).rest, spot_at(1), spot_at(0), label_of(spot_at(2)), label_of(ROW(3, 'z')), anything(), nothing();
SELECT * FROM divide(7, 2), doubled(2) AS d2, spot_at(0);
SELECT upto(2), squares(3);
SELECT * FROM upto(NULL);
SELECT u FROM upto(2) u;
SELECT array_agg(root) FROM squares(3);
SELECT * FROM squares(2) WITH ORDINALITY;
SELECT * FROM ROWS FROM (upto(3), divide(7, 2), doubled(1));
SELECT * FROM upto(3) u LEFT JOIN squares(u - 1) s ON true;
SELECT count(*), sum(u) FROM upto(5000) u;
SELECT * FROM anything() AS (n bigint, t text);
SELECT * FROM anything();
SELECT * FROM anything() a (n date, t text);
SELECT * FROM divide(1, 1) AS (a int, b int);

-- Recursion.
CREATE FUNCTION fib(n int) RETURNS bigint LANGUAGE sql IMMUTABLE AS 'SELECT CASE WHEN n < 2 THEN n ELSE fib(n - 1) + fib(n - 2) END';
CREATE FUNCTION steps(n int) RETURNS int LANGUAGE sql AS 'SELECT CASE WHEN n = 0 THEN 0 ELSE (SELECT 1 + steps(n - 1)) END';
CREATE FUNCTION endless(n int) RETURNS int LANGUAGE sql AS 'SELECT endless(n + 1)';
SELECT fib(12), steps(100);
SELECT endless(1);

-- What cannot be declared.
CREATE FUNCTION bad() RETURNS int AS 'SELECT 1';
CREATE FUNCTION bad() RETURNS int LANGUAGE nonesuch AS 'SELECT 1';
CREATE FUNCTION bad() RETURNS int LANGUAGE sql;
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS 'SELECT 1' RETURN 1;
CREATE FUNCTION bad() LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS 'SELECT true';
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS 'SELECT 1, 2';
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS '';
CREATE FUNCTION bad() RETURNS spot LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION bad(int) RETURNS int LANGUAGE sql AS 'SELECT $2';
CREATE FUNCTION bad() RETURNS int LANGUAGE sql AS 'SELECT n FROM nowhere';
CREATE FUNCTION bad() RETURNS int STABLE IMMUTABLE RETURN 1;
CREATE FUNCTION bad() RETURNS int ROWS 5 RETURN 1;
CREATE FUNCTION bad(a int, a int) RETURNS int RETURN 1;
CREATE FUNCTION bad(a int = 1, b int) RETURNS int RETURN 1;
CREATE FUNCTION bad(a int = true) RETURNS int RETURN 1;
CREATE FUNCTION bad(VARIADIC a int) RETURNS int RETURN 1;
CREATE FUNCTION bad(OUT a int) RETURNS text RETURN 1;
CREATE FUNCTION bad(int) RETURNS anyelement LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION bad(anyelement) RETURNS int RETURN 1;
CREATE FUNCTION bad(record) RETURNS int LANGUAGE sql AS 'SELECT 1';
SET check_function_bodies = off;
CREATE FUNCTION later() RETURNS int LANGUAGE sql STABLE AS 'SELECT n FROM nowhere';
SELECT later();
CREATE TABLE nowhere AS SELECT 5 AS n;
SELECT later();

-- An aggregate of nothing but a function's arguments belongs to the query that it is written in.
CREATE TABLE turn (n int);
SELECT create_distributed_table('turn', 'n');
INSERT INTO turn VALUES (1), (2);
CREATE FUNCTION thrice(n int) RETURNS bigint STABLE RETURN (SELECT sum(n) FROM generate_series(1, 3));
CREATE FUNCTION echo(word text, times int) RETURNS text STABLE LANGUAGE sql AS $$ SELECT string_agg($1, '-') FROM generate_series(1, $2) $$;
CREATE FUNCTION alone(k int) RETURNS bigint IMMUTABLE LANGUAGE sql AS 'SELECT count(k)';
CREATE FUNCTION each_turn(k int) RETURNS SETOF bigint STABLE LANGUAGE sql AS 'SELECT (SELECT sum(k) FROM generate_series(1, 3)) FROM turn';
CREATE FUNCTION all_turns(k int) RETURNS SETOF bigint STABLE LANGUAGE sql AS 'SELECT (SELECT sum(k + n)) FROM turn';
SELECT n, thrice(n), echo('a', n), alone(n) FROM turn ORDER BY n;
SELECT thrice(5), echo('b', 3), alone(NULL), (SELECT count(*) FROM turn WHERE thrice(n) = 6);
SELECT n, total FROM turn, each_turn(n) total ORDER BY n;
SELECT n, total FROM turn, all_turns(n) total ORDER BY n;
CREATE TABLE turn_log (total bigint);
CREATE FUNCTION log_turn() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE k int := NEW.n;
BEGIN INSERT INTO turn_log VALUES ((SELECT sum(k) FROM generate_series(1, 3))); RETURN NULL; END $$;
CREATE TRIGGER log_turn AFTER INSERT ON turn FOR EACH ROW EXECUTE FUNCTION log_turn();
INSERT INTO turn SELECT generate_series(1, 40);
SELECT count(*), sum(total) FROM turn_log;

-- A grouping set tells a call from its argument, a literal and another call that its body equals.
CREATE TABLE crate (id int PRIMARY KEY, shelf int);
SELECT create_distributed_table('crate', 'id');
INSERT INTO crate VALUES (1, 1), (2, 1), (3, 5), (4, NULL);
CREATE FUNCTION itself(n int) RETURNS int IMMUTABLE RETURN n;
CREATE FUNCTION seven(n int) RETURNS int IMMUTABLE RETURN 7;
CREATE FUNCTION following(n int) RETURNS int LANGUAGE sql AS 'SELECT n + 1';
CREATE FUNCTION crates_on(n int) RETURNS bigint STABLE RETURN (SELECT count(*) FROM crate WHERE shelf = n);
WITH sets AS MATERIALIZED (SELECT itself(shelf) AS a, shelf AS b, count(*) AS n FROM crate GROUP BY GROUPING SETS (itself(shelf), shelf))
SELECT concat_ws('/', a, '-', b), n FROM sets ORDER BY 1, 2;
CREATE FUNCTION successor(n int) RETURNS int IMMUTABLE RETURN n + 1;
WITH sets AS MATERIALIZED (SELECT following(shelf) AS a, successor(shelf) AS b, count(*) AS n FROM crate GROUP BY GROUPING SETS (following(shelf), successor(shelf)))
SELECT concat_ws('/', a, '-', b), n FROM sets ORDER BY 1, 2;
SELECT shelf, grouping(shelf, itself(shelf)) FROM crate WHERE itself(id) > 1 GROUP BY ROLLUP (shelf, itself(shelf)) ORDER BY 1, 2;
SELECT seven(id), seven(shelf), 7, sum(itself(id)) FROM crate GROUP BY CUBE (seven(id), seven(shelf)) ORDER BY 1, 2;
SELECT following(shelf), grouping(shelf), count(*) FROM crate GROUP BY GROUPING SETS (shelf + 1, shelf) ORDER BY 1, 2, 3;
SELECT following(shelf), count(*) FROM crate GROUP BY ROLLUP (following(shelf)) HAVING following(shelf) IS DISTINCT FROM 6 ORDER BY following(shelf), 2;
SELECT crates_on(shelf), count(*) FROM crate GROUP BY ROLLUP (crates_on(shelf)) ORDER BY 1;

-- An argument that the body ignores still decides whose an aggregate is.
CREATE FUNCTION former(a int, b int) RETURNS int IMMUTABLE RETURN a;
SELECT (SELECT sum(seven(crate.id))) FROM crate;
SELECT id, (SELECT sum(former(crate.id, other.id)) FROM crate other) FROM crate ORDER BY id;
SELECT id, (SELECT count(*) FILTER (WHERE former(crate.id, other.id) > 1) FROM crate other) FROM crate ORDER BY id;

-- A value is the first row's, even if others tie with it.
CREATE FUNCTION lowest_shelf(above int) RETURNS int STABLE LANGUAGE sql
  AS 'SELECT shelf FROM crate WHERE shelf > above ORDER BY shelf FETCH FIRST 1 ROW WITH TIES';
SELECT id, lowest_shelf(0), lowest_shelf(id - 1) FROM crate ORDER BY id;

-- A grouping set of a call is not that of its body.
SELECT successor(g), g + 1, grouping(successor(g), g + 1), count(*) FROM generate_series(1, 2) g GROUP BY GROUPING SETS (successor(g), g + 1);
SELECT g + 1 FROM generate_series(1, 2) g GROUP BY ROLLUP (successor(g));
SELECT successor(g) AS next, g + 1 FROM generate_series(1, 2) g GROUP BY GROUPING SETS (next, g + 1);
