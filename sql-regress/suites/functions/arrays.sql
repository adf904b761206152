SELECT ARRAY[1, NULL, 3] AS a, ARRAY[[1, 2], [3, 4]] AS b, ARRAY['a b', '', 'NULL', 'q"\'] AS c, '{}'::int[] AS d, '[0:1]={7,8}'::int[] AS e, ' { 1 , 2 } '::int[] AS f;
SELECT ARRAY[[1, 2], [3]];
SELECT '{1,2'::int[];
SELECT a[2] AS second, a[9] AS beyond, a[2:3] AS middle, a[:2] AS head, a[3:] AS tail, a[5:6] AS none FROM (VALUES (ARRAY[10, 20, 30])) v (a);
SELECT m[2][1] AS cell, m[2] AS no_cell, m[1:2][2:2] AS part, array_dims(m), array_ndims(m), cardinality(m), array_length(m, 2), array_lower(m, 1), array_upper(m, 3) FROM (VALUES (ARRAY[[1, 2], [3, 4]])) v (m);
SELECT ARRAY[1] || 2 AS a, 0 || ARRAY[1] AS b, ARRAY[1] || ARRAY[2, 3] AS c, ARRAY[[1, 2]] || ARRAY[3, 4] AS d, NULL::int[] || 1 AS e, ARRAY[1] || NULL::int[] AS f, ARRAY[1] || '{2}' AS g;
SELECT array_remove(ARRAY[1, NULL, 1, 2], 1) AS a, array_remove(ARRAY[1, NULL], NULL) AS b, array_replace(ARRAY[1, 2], 2, 5) AS c, array_position(ARRAY['x', 'y'], 'y') AS d, array_positions(ARRAY[1, 2, 1], 1) AS e, array_fill(0, ARRAY[2, 2]) AS f, trim_array(ARRAY[1, 2, 3], 1) AS g, array_sort(ARRAY[3, NULL, 1]) AS h, array_reverse(ARRAY[1, 2]) AS i;
SELECT ARRAY[1, 2, 3] @> ARRAY[3, 1] AS a, ARRAY[1] <@ ARRAY[2] AS b, ARRAY[1, 2] && ARRAY[2] AS c, ARRAY[NULL::int] @> ARRAY[NULL::int] AS d, ARRAY[1, 2] < ARRAY[1, 2, 0] AS e, 2 = ANY (ARRAY[1, NULL]) AS f, 2 > ALL ('{}'::int[]) AS g;
SELECT array_to_string(ARRAY[1, NULL, 3], ',') AS a, array_to_string(ARRAY[1, NULL], ',', '*') AS b, string_to_array('a,,b', ',') AS c, string_to_array('ab', NULL) AS d, string_to_array('', ',') AS e, string_to_array('a,x', ',', 'x') AS f, string_to_array('ab', '') AS g;
SELECT ARRAY[1.5, 2.5]::int[] AS a, ARRAY[1, 2]::text[] AS b, ARRAY['abc']::varchar(2)[] AS c, ROW(1, 'a b', NULL, '') AS d;
SELECT * FROM unnest(ARRAY['x', NULL, 'z']) WITH ORDINALITY AS u (item, place) ORDER BY place;
SELECT generate_subscripts('[2:3]={a,b}'::text[], 1);

CREATE TABLE posts (id int, tags text[], scores numeric[]);
SELECT create_distributed_table('posts', 'id');
INSERT INTO posts VALUES (1, '{sql,java}', '{1.0,2}'), (2, '{}', '{1,2.00}'), (3, NULL, NULL), (4, '{java,NULL}', '{3}');
SELECT id, tags, tags[1] AS first, cardinality(tags), 'java' = ANY (tags) AS java FROM posts ORDER BY tags, id;
SELECT tag, count(*) FROM posts, unnest(tags) tag GROUP BY tag ORDER BY tag;
SELECT count(DISTINCT scores) FROM posts;

CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
CREATE TABLE diary (day int, felt mood);
SELECT create_distributed_table('diary', 'day');
INSERT INTO diary VALUES (1, 'glad'), (2, 'sad'), (3, 'fine');
SELECT day, felt, felt > 'sad' AS better, felt::text < 'g' AS early FROM diary ORDER BY felt;
SELECT min(felt), max(felt), enum_range(NULL::mood), enum_first(NULL::mood), enum_last(NULL::mood) FROM diary;
INSERT INTO diary VALUES (4, 'cross');
SELECT array_sort(array_shuffle('{3,1,NULL,2}'::int[])), cardinality(array_sample('{1,2,3}'::int[], 2));
SELECT array_dims(array_shuffle('[0:2][5:6]={{1,2},{3,4},{5,6}}'::int[])), array_sort(array_sample('{{1,2},{3,4},{5,6}}'::int[], 3)), array_dims(array_sample('[0:2][5:6]={{1,2},{3,4},{5,6}}'::int[], 2)), array_sample('{{1}}'::int[], 0);
