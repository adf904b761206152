-- Text and canonical forms
SELECT '[1,5]'::int4range, '(1,5)'::int8range, '(1,2)'::int4range, ' EMPTY '::numrange, '[,]'::numrange, '[1.50,1.5]'::numrange;
SELECT '("2024-02-28",2024\-03-01]'::daterange, '(-infinity,infinity]'::daterange, '[2024-01-01 10:00,)'::tsrange, '(,"2024-01-01 10:00+02"]'::tstzrange;
SELECT '{[5,7), empty , [1,3],(3,5), [9,)}'::int4multirange, ' { } '::datemultirange, '{(1,2),(2,3]}'::nummultirange;
SELECT ARRAY[int4range(1, 3), NULL, 'empty'], '{"{[1,2),[4,5)}","{}"}'::int8multirange[], to_jsonb(numrange(1, 2.5)), ROW(int4range(1, 2));
SELECT int4range(NULL, 3, '[]'), numrange(1, 1, '(]'), int4range('[1,2]'), int4multirange(), int4multirange(NULL::int4range),
    int4multirange(int4range(4, 6), int4range(1, 4)), multirange(numrange(1, 2)), int8range(1, 2)::int8multirange;
SELECT '[2,1]'::int4range;
SELECT '[1,2147483647]'::int4range;
SELECT '[1,9223372036854775807]'::int8range;
SELECT '1,2]'::int4range;
SELECT '[1]'::int4range;
SELECT '[1,2,3]'::int4range;
SELECT '[1,"2]'::int4range;
SELECT '[1,2] x'::int4range;
SELECT '[ ,2]'::int4range;
SELECT '{[1,2),}'::int4multirange;
SELECT '{[1,2) [3,4)}'::int4multirange;
SELECT '{[1,2)'::int4multirange;
SELECT int4range(1, 2, '[[');
SELECT int4range(1, 2, NULL);
SELECT int4range(1, 2) + int4range(3, 4);
SELECT int4range(1, 9) - int4range(3, 4);

-- Every operator on every pair
CREATE TABLE span (id int PRIMARY KEY, r numrange, m nummultirange);
SELECT create_distributed_table('span', 'id');
INSERT INTO span VALUES (1, 'empty', '{}'), (2, '(,)', '{(,1),(3,)}'), (3, '[1,3)', '{[1,2),(2,3]}'), (4, '[3,3]', '{[3,3],[5,6)}'),
    (5, '(3,)', '{(3,4)}'), (6, '(,1.0]', '{(,)}'), (7, NULL, NULL);
SELECT id, lower(r), upper(r), isempty(r), lower_inc(r), upper_inc(r), lower_inf(r), upper_inf(r), r @> 3.0, 1.0 <@ r FROM span ORDER BY r;
SELECT id, lower(m), upper(m), isempty(m), lower_inc(m), upper_inc(m), lower_inf(m), upper_inf(m), m @> 2.0, range_merge(m) FROM span ORDER BY m;
SELECT a.id, b.id, concat(a.r && b.r, a.r @> b.r, a.r <@ b.r, a.r << b.r, a.r >> b.r, a.r &< b.r, a.r &> b.r, a.r -|- b.r) AS ranges,
    concat(a.m && b.r, a.m @> b.r, a.m <@ b.r, a.m << b.r, a.r >> b.m, a.r &< b.m, a.r &> b.m, a.r -|- b.m) AS mixed,
    concat(a.m && b.m, a.m @> b.m, a.m <@ b.m, a.m << b.m, a.m >> b.m, a.m &< b.m, a.m &> b.m, a.m -|- b.m) AS multiranges,
    a.r * b.r AS common, range_merge(a.r, b.r), a.m + b.m AS either, a.m * b.m AS both, a.m - b.m AS rest
FROM span a, span b WHERE a.id < 7 AND b.id < 7 ORDER BY 1, 2;
SELECT int4range(1, 3) + '[3,5)', int4range(1, 9) - '[5,)', daterange('2024-01-01', '2024-01-31', '[]') -|- '[2024-02-01,)';
SELECT id, unnest(m) FROM span ORDER BY 1, 2;
SELECT range_adjacent(int4range(1, 3), '[3,5)'), range_minus(numrange(1, 9), '[5,)'), multirange_contains_elem('{[1,3)}'::int4multirange, 3);
SELECT range_agg(r), range_agg(m), range_intersect_agg(r), range_intersect_agg(m) FROM span WHERE id IN (3, 4, 7);
SELECT range_agg(r), range_intersect_agg(r) FROM span WHERE id > 6;
SELECT range_agg(int4range(i, i + 1)) FROM generate_series(1, 500) i WHERE i % 200 <> 0;
SELECT max(r) FROM span;

-- Keys, groups and joins go by the values, however they are written
CREATE UNIQUE INDEX ON span (r);
CREATE INDEX ON span (m DESC);
INSERT INTO span VALUES (8, '[1.00,3.0)', '{}');
SELECT id FROM span WHERE r >= '[1,3)' ORDER BY r;
SELECT id FROM span WHERE m = '{[1.0,2),(2,3]}';
SELECT count(DISTINCT r) FROM (SELECT r FROM span UNION ALL VALUES (numrange(1.000, 3))) s;
SELECT a.id, b.id FROM span a JOIN span b ON a.r = range_merge(b.m) ORDER BY 1, 2;
CREATE VIEW recent AS SELECT id, r * numrange(0, 2, '[]') AS part FROM span WHERE r && '[0,2]' AND 1.0 <@ m;
SELECT pg_get_viewdef('recent');
SELECT * FROM recent ORDER BY id;

CREATE TABLE stay (id int, during tstzrange DEFAULT '[2024-06-01 12:00+00,)' CHECK (NOT isempty(during)));
INSERT INTO stay VALUES (1, DEFAULT), (2, tstzrange('2024-01-01 00:00+00', '2024-02-01 00:00+00'));
INSERT INTO stay VALUES (3, 'empty');
SET TimeZone = 'Asia/Tokyo';
SELECT id, during, during::text, during @> timestamptz '2024-02-01 08:00' FROM stay ORDER BY id;
RESET TimeZone;

SELECT typname, typtype, typcategory, typlen, typarray FROM pg_type WHERE typcategory = 'R' AND oid < 10000 ORDER BY oid;
SELECT rngtypid::regtype, rngsubtype::regtype, rngmultitypid::regtype, rngcollation FROM pg_range WHERE rngtypid < 10000 ORDER BY rngtypid;

-- Functions of any range
CREATE FUNCTION start_or(r anyrange, fallback anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT coalesce(lower(r), fallback)';
CREATE FUNCTION gaps(m anymultirange) RETURNS SETOF anyrange LANGUAGE plpgsql AS $$
BEGIN RETURN QUERY SELECT unnest(multirange(range_merge(m)) - m); END $$;
SELECT start_or(int4range(NULL, 3), 0), start_or(daterange('2024-01-01', NULL), '2000-01-01'), gaps('{[1,2),[4,5),[8,9)}'::int8multirange);
SELECT start_or(int4range(1, 3), 0.5);
SELECT gaps(int4range(1, 3));
CREATE FUNCTION around(anyelement) RETURNS anyrange LANGUAGE sql AS 'SELECT NULL';
