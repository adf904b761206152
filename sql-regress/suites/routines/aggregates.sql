-- Aggregates that users make.
CREATE TABLE reading (id int PRIMARY KEY, site varchar(5), level int, tag uuid);
SELECT create_distributed_table('reading', 'id');
INSERT INTO reading VALUES (1, 'a', 3, NULL), (2, 'a', NULL, '00000000-0000-0000-0000-000000000002'), (3, 'b', 5, '00000000-0000-0000-0000-000000000001'), (4, 'a', 3, NULL), (5, NULL, 2, NULL);
CREATE FUNCTION joined(text, text) RETURNS text LANGUAGE sql IMMUTABLE
AS $$ SELECT CASE WHEN $2 IS NULL THEN $1 WHEN $1 IS NULL THEN $2 ELSE $1 || '+' || $2 END $$;
CREATE AGGREGATE chain(text) (SFUNC = joined, STYPE = text);
SELECT chain(site ORDER BY id), chain(DISTINCT site), chain(DISTINCT site ORDER BY site DESC), chain(site ORDER BY id) FILTER (WHERE level > 3) FROM reading;
SELECT site, upper(chain(id::text ORDER BY id DESC)) FROM reading GROUP BY ROLLUP (site) HAVING chain(id::text ORDER BY id) <> '3' ORDER BY 2;
SELECT id, chain(site) OVER (ORDER BY id ROWS 1 PRECEDING) FROM reading;
SELECT chain(site), chain('x') FROM reading WHERE false;
SELECT id, (SELECT chain(o.site ORDER BY o.id) FROM reading o WHERE o.id < r.id) FROM reading r ORDER BY id;
SELECT chain(site) FROM (SELECT site FROM reading ORDER BY id DESC) sorted;

-- A strict function skips nulls, and starts from the first value unless there is a first state.
CREATE FUNCTION times(int, int) RETURNS int STRICT RETURN $1 * $2;
CREATE AGGREGATE product(int) (SFUNC = times, STYPE = int, COMBINEFUNC = times, PARALLEL = safe);
CREATE AGGREGATE tenfold(int) (SFUNC = times, STYPE = int, INITCOND = 10);
SELECT site, product(level), tenfold(level) FROM reading GROUP BY site;
SELECT product(level), tenfold(level) FROM reading WHERE id > 9;
CREATE TYPE tally AS (total numeric, weight numeric);
CREATE FUNCTION weigh(t tally, value int, weight int) RETURNS tally LANGUAGE plpgsql STRICT
AS 'BEGIN RETURN ROW(t.total + value * weight, t.weight + weight)::tally; END';
CREATE FUNCTION mean(t tally) RETURNS numeric RETURN round(t.total / nullif(t.weight, 0), 2);
CREATE AGGREGATE weighted(value int, weight int) (SFUNC = weigh, STYPE = tally, FINALFUNC = mean, INITCOND = '(0,0)');
SELECT site, weighted(level, id) FROM reading GROUP BY site;
SELECT weighted(level, id) FROM reading WHERE false;
CREATE FUNCTION one_more(bigint) RETURNS bigint RETURN $1 + 1;
CREATE AGGREGATE rows_in(*) (SFUNC = one_more, STYPE = bigint, INITCOND = '0');
SELECT rows_in(*) FROM reading;
SELECT rows_in() FROM reading;

-- Polymorphic ones, built-in functions, and the names of built-in aggregates.
CREATE FUNCTION keep(anyelement, anyelement) RETURNS anyelement LANGUAGE sql IMMUTABLE STRICT AS 'SELECT $1';
CREATE AGGREGATE earliest(anyelement) (SFUNC = keep, STYPE = anyelement);
CREATE AGGREGATE gathered(anycompatible) (SFUNC = array_append, STYPE = anycompatiblearray, INITCOND = '{}');
SELECT earliest(level ORDER BY id DESC), earliest(tag ORDER BY id), earliest(site ORDER BY id), gathered(level ORDER BY id), gathered(site::text ORDER BY id) FROM reading;
CREATE FUNCTION lesser(uuid, uuid) RETURNS uuid STRICT RETURN least($1, $2);
CREATE AGGREGATE min(uuid) (SFUNC = lesser, STYPE = uuid);
SELECT min(tag), min(level), public.min(tag) FROM reading;
CREATE VIEW summary AS SELECT site, chain(site ORDER BY id), min(tag), rows_in(*) FROM reading GROUP BY site;
ALTER AGGREGATE chain(text) RENAME TO strung;
ALTER FUNCTION joined RENAME TO linked;
SELECT pg_get_viewdef('summary');
SELECT * FROM summary;
COMMENT ON AGGREGATE rows_in(*) IS 'Counts';
SELECT aggfnoid::regprocedure, aggtransfn, aggfinalfn, aggcombinefn, aggtranstype::regtype, agginitval, prokind, prorettype::regtype, proparallel, obj_description(p.oid, 'pg_proc')
FROM pg_aggregate JOIN pg_proc p ON p.oid = aggfnoid WHERE pronamespace = 'public'::regnamespace;

SELECT id, product(level) FROM reading;
SELECT 1 FROM reading WHERE product(level) > 1;
SELECT product(product(level)) FROM reading;
SELECT product(site) FROM reading;
SELECT * FROM product(1);
SELECT product(2147483647) FROM reading;
CREATE AGGREGATE product(int) (SFUNC = times, STYPE = int);
CREATE OR REPLACE AGGREGATE product(int) (SFUNC = times, STYPE = int, INITCOND = '-1');
SELECT product(level) FROM reading;
CREATE OR REPLACE FUNCTION product(int) RETURNS int RETURN 1;
CREATE AGGREGATE bad(int) (SFUNC = times);
CREATE AGGREGATE bad(text) (SFUNC = times, STYPE = int);
CREATE AGGREGATE bad(smallint) (SFUNC = times, STYPE = int, INITCOND = 1);
CREATE AGGREGATE bad(int) (SFUNC = times, STYPE = int, INITCOND = 'one');
CREATE AGGREGATE bad(int, int) (SFUNC = weigh, STYPE = tally);
DROP FUNCTION product(int);
DROP AGGREGATE times(int, int);
DROP FUNCTION mean;
DROP AGGREGATE strung(text);
DROP FUNCTION linked CASCADE;
DROP AGGREGATE IF EXISTS strung(text), rows_in(*);
SELECT count(*) FROM pg_views WHERE viewname = 'summary';
