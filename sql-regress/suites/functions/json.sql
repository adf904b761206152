SELECT '{"bb": 1.50, "a": [true, null, "\u00f1\n"], "a": 2e2}'::jsonb AS normal, '{"b":1,  "a":2}'::json AS kept;
SELECT '{"a": }'::jsonb;
SELECT '"\u0000"'::jsonb;
SELECT j -> 'a' AS a, j -> 'a' -> -1 AS last, j ->> 's' AS s, j -> 's' AS quoted, j ->> 'n' AS n, j #> '{a,1,k}' AS deep, j #>> '{a,9}' AS gone, jsonb_extract_path_text(j, 'a', '0') AS first
FROM (VALUES ('{"a": [1, {"k": "v"}], "s": "x", "n": null}'::jsonb)) v (j);
SELECT j -> 'a' AS a, j -> 'a' ->> 1 AS second, j ->> 's' AS s, j #> '{a,1,k}' AS deep, json_typeof(j), json_array_length(j -> 'a') FROM (VALUES ('{"a": [1.0,  {"k":"v"}], "s": "x\ty"}'::json)) v (j);
SELECT '{"a": [1, 2], "b": 1}'::jsonb @> '{"a": [2]}' AS a, '[1, [2]]'::jsonb @> '[2]' AS b, '["x"]'::jsonb @> '"x"' AS c, '{"a": 1}'::jsonb <@ '{"a": 1.0, "b": 2}' AS d, '{"a": 1}'::jsonb ? 'a' AS e, '["a"]'::jsonb ?| ARRAY['b', 'a'] AS f, '{"a": 1}'::jsonb ?& ARRAY['a', 'b'] AS g;
SELECT '{"a": 1}'::jsonb || '{"a": 2, "b": 3}' AS a, '[1]'::jsonb || '2' AS b, '{"a": 1, "b": 2}'::jsonb - 'a' AS c, '[1, 2, 3]'::jsonb - -1 AS d, '{"a": {"b": [1, 2]}}'::jsonb #- '{a,b,0}' AS e, '{"a": 1, "b": 2}'::jsonb - ARRAY['a', 'b'] AS f;
SELECT jsonb_set('{"a": [1]}', '{a,5}', '2') AS a, jsonb_set('{"a": 1}', '{b}', '2', false) AS b, jsonb_set('{"a": 1}', '{b,c}', '2') AS c, jsonb_set('[1, 2]', '{-1}', '0') AS d, jsonb_insert('[1, 2]', '{0}', '9', true) AS e, jsonb_strip_nulls('{"a": null, "b": [null, {"c": null}]}') AS f;
SELECT jsonb_set('1', '{a}', '2');
SELECT jsonb_pretty('{"a": [1, {"b": 2}], "c": "d"}');
SELECT '1.5'::jsonb::int AS a, '1.5'::jsonb::float8 AS b, 'true'::jsonb::bool AS c, 'null'::jsonb::numeric AS d, '"x"'::jsonb::text AS e;
SELECT '"1"'::jsonb::int;
SELECT to_jsonb(ARRAY[[1, 2], [3, NULL]]) AS a, to_json('a"b'::text) AS b, to_jsonb(timestamptz '2024-01-02 03:04Z') AS c, to_json('NaN'::float8) AS d, to_json(ROW(1, 'x')) AS e, to_json(ARRAY[date '2024-01-02']) AS f;
SELECT json_build_object('a', 1, 2, NULL) AS a, jsonb_build_object('k', jsonb_build_array(1, 'x', true)) AS b, json_build_array() AS c, jsonb_build_object() AS d;
SELECT jsonb_build_object('a');
SELECT * FROM jsonb_each('{"b": [1], "a": "x"}') ORDER BY key;
SELECT * FROM json_each_text('{"b": [1 ], "a": null}') ORDER BY key;
SELECT * FROM jsonb_array_elements_text('[1, "a", null]');
SELECT jsonb_object_keys('{"x": 1, "y": 2}');
SELECT jsonb_array_elements('{}');

CREATE TABLE documents (id int, body jsonb);
SELECT create_distributed_table('documents', 'id');
INSERT INTO documents VALUES (1, '{"rank": 10, "tag": "b"}'), (2, '{"rank": 9.5}'), (3, '[]'), (4, '"text"'), (5, NULL), (6, 'null'), (7, '{"rank": 10.0, "tag": "b"}');
SELECT id, body, jsonb_typeof(body), (body ->> 'rank')::numeric AS rank FROM documents ORDER BY body, id;
SELECT count(DISTINCT body), jsonb_agg(body -> 'tag' ORDER BY id), json_agg(id ORDER BY id DESC), jsonb_object_agg(id, body -> 'rank') FROM documents;
SELECT row_to_json(d) FROM documents d WHERE body @> '{"rank": 10}' ORDER BY id;
SELECT json_object_agg(id, body ORDER BY id) FROM documents WHERE id < 3;
SELECT id, r.* FROM documents, jsonb_to_record(body) AS r (rank numeric(4, 1), tag text) WHERE id IN (1, 2) AND jsonb_typeof(body) = 'object' ORDER BY id;
SELECT * FROM json_to_recordset('[{"a": "1", "b": ["x", null], "c": {"d": 1}}, {}]') AS r (a int, b text[], c jsonb);
SELECT * FROM jsonb_to_recordset('[]');
SELECT json_strip_nulls(' {"b": null, "a": [1.0, null, {"c": null}]}'), jsonb_object('{a,1,b,2}'), json_object('{a,b}', '{1,NULL}');
SELECT jsonb_set_lax('{"a": 1}', '{a}', NULL), jsonb_set_lax('{"a": 1}', '{a}', NULL, true, 'delete_key'), jsonb_set_lax('{"a": 1}', '{b}', '2');
-- Where a key repeats, a path gives the last value that all of it leads to, though each arrow takes the last member.
SELECT j #> '{a,b}' AS path, j #>> '{a,b}' AS text, json_extract_path(j, 'a', '0') AS element, j -> 'a' -> 'b' AS arrows FROM (VALUES (1, '{"a": {"b": 1}, "a": 2}'::json), (2, '{"a": {"b": 1}, "a": {"b": "x"}, "a": {}}'), (3, '{"a": {"b": 1}, "a": {"b": null}}'), (4, '{"a": [5], "a": {"b": 6}, "a": []}')) AS v (n, j) ORDER BY n;
