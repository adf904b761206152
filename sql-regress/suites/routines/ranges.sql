-- The other arguments are converted to the type of a range's bounds, and never the other way.
CREATE FUNCTION widened(r anycompatiblerange, n anycompatible) RETURNS anycompatiblearray LANGUAGE plpgsql AS
  'BEGIN RETURN ARRAY[lower(r) - n, upper(r) + n]; END';
SELECT widened(int8range(5, 9), 2), widened(numrange(1.5, 2.5), 1), pg_typeof(widened(int4range(1, 2), '3'));
SELECT widened(int4range(5, 9), 0.5);
SELECT widened(5, 5);
SELECT widened('[1,2)', 1);
CREATE FUNCTION gathered(a anycompatiblerange, b anycompatiblerange) RETURNS anycompatiblemultirange LANGUAGE sql AS
  'SELECT multirange(a) + multirange(b)';
SELECT gathered(int4range(1, 3), '[7,9)');
SELECT gathered(int4range(1, 3), int8range(7, 9));
CREATE FUNCTION hull(m anycompatiblemultirange, e anyelement, OUT whole anycompatiblerange, OUT low anycompatible, OUT echo anyelement)
  LANGUAGE sql AS 'SELECT range_merge(m), lower(m), e';
SELECT * FROM hull('{[2020-01-01,2020-02-01), [2021-01-01,2021-02-01)}'::datemultirange, true);
SELECT 'hull'::regproc::regprocedure;
CREATE FUNCTION untold(n anycompatible) RETURNS anycompatiblerange LANGUAGE sql AS 'SELECT NULL';
CREATE FUNCTION untold(r anyrange) RETURNS anycompatiblemultirange LANGUAGE sql AS 'SELECT NULL';
DROP FUNCTION widened(anycompatiblerange, anycompatible);
SELECT 'anycompatiblerange'::regtype::oid, 'anycompatiblemultirange'::regtype::oid;
