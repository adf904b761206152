-- Values at the edges of what functions take.
SELECT pg_typeof('x') AS quoted, pg_typeof(NULL) AS nothing, pg_typeof('x'::text) AS typed, pg_typeof('x' || 'y') AS joined;
SELECT pg_typeof(word) FROM (SELECT 'x' AS word) s;
CREATE VIEW literal_type AS SELECT pg_typeof('x') AS t;
SELECT * FROM literal_type;
SELECT v, to_char(v::float4, 'S9.9999') AS short, to_char(v::float8, 'S9.99999999') AS long, to_char(v::float4, '9.9EEEE') AS scientific
  FROM (VALUES ('inf'), ('-inf'), ('nan')) t(v);
SELECT interval 'PT1234567890.0123456789H' AS rounded, interval 'P0.3M' AS exact, interval 'PT0.12345678901234567890H' AS small;
SELECT jsonb '["a", 5]' @? '+$[*]' AS one_number, jsonb '["a"]' @? '-$[*]' AS none, jsonb '["a", 5]' @? 'strict -$[*]' AS strictly;
CREATE TABLE speck (id int, size numeric);
SELECT create_distributed_table('speck', 'id');
INSERT INTO speck VALUES (1, 0), (2, 3e-500 - 1e-16383);
SELECT trim_scale(var_samp(size) * 1e1000) AS just_below_half FROM speck;
-- A constant that does not fit its column costs no value of a sequence.
CREATE TABLE stub (nr serial, small int2, other serial);
SELECT create_distributed_table('stub', 'nr');
INSERT INTO stub (small) VALUES (40000);
INSERT INTO stub (small) SELECT 50000 FROM speck;
INSERT INTO stub (small) VALUES (4) RETURNING nr, other;
-- A polymorphic aggregate takes the function that is polymorphic too.
CREATE FUNCTION keep(anyelement, anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT greatest($1, $2)';
CREATE FUNCTION keep(int, int) RETURNS int LANGUAGE sql AS 'SELECT -1';
CREATE FUNCTION keep(anycompatible, anycompatible) RETURNS anycompatible LANGUAGE sql AS 'SELECT least($1, $2)';
CREATE AGGREGATE top(anyelement) (sfunc = keep, stype = anyelement);
CREATE AGGREGATE bottom(anycompatible) (sfunc = keep, stype = anycompatible);
SELECT top(id), top(id::text), bottom(id) FROM speck;
