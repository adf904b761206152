-- Dates in paths, and the parts of SQL/JSON that depend on types.
SET TIME ZONE 'Asia/Kolkata';
CREATE TABLE visit (id int PRIMARY KEY, doc jsonb);
SELECT create_distributed_table('visit', 'id');
INSERT INTO visit VALUES (1, '{"at": "2024-02-29"}'), (2, '{"at": "2024-03-01T08:15:30.256"}'), (3, '{"at": "2024-03-01 02:00:00-04"}'),
  (4, '{"at": "23:59:59.7"}'), (5, '{"at": "06:00:00+05:30"}'), (6, '{"at": "soon"}'), (7, '{"at": 7}');
SELECT id, jsonb_path_query_first(doc, '$.at.datetime()', silent => true), jsonb_path_query_first(doc, '$.at.datetime().type()', silent => true) FROM visit ORDER BY id;
SELECT id, m, jsonb_path_query_first_tz(doc, ('$.at.' || m)::jsonpath, silent => true)
  FROM visit, unnest('{date(),time(0),timestamp(1),timestamp_tz(),timestamp().string()}'::text[]) m WHERE id < 6 ORDER BY id, m;
SELECT id FROM visit WHERE id < 3 AND doc @? '$.at ? (@.datetime() > "2024-02-29 12:00:00".timestamp())';
SELECT id FROM visit WHERE jsonb_path_exists_tz(doc, '$.at ? (@.datetime() >= "01/03/2024".datetime("DD/MM/YYYY"))') ORDER BY id;
SELECT jsonb_path_query(doc, '$.at.date()') FROM visit WHERE id = 3;
SELECT jsonb_path_query(doc, '$.at.time_tz()') FROM visit WHERE id = 1;
SELECT jsonb_path_query(doc, '$.at.datetime()') FROM visit WHERE id = 7;
SELECT jsonb_path_query('"7-4"', '$.datetime("MM-DD-YYYY")');
SELECT jsonb_path_query('"7-4 pm"', '$.datetime("MM-DD")');
SELECT jsonb_path_query('"7/4"', '$.datetime("MM-DD")');
SELECT jsonb_path_query('[19.996, "2.5"]', '$.decimal(4, 2)'), jsonb_path_query('[1, 2]', '$[*] ? (@ < 0x1_0)');
SELECT jsonb_path_query('199.5', '$.decimal(4, 2)');
SELECT '$.a.time(3).decimal(5,-1) ? (@ == "\u{1F333}")'::jsonpath;
SELECT '$ ? (@ like_regex "(")'::jsonpath;
SELECT count(DISTINCT pair -> 'id') FROM jsonb_path_query('[{"a": 1, "b": 2}, {"a": 3}]', '$[*].keyvalue()') pair;

SELECT id, JSON_VALUE(doc, '$.at.datetime()') FROM visit ORDER BY id;
SELECT id FROM visit WHERE JSON_EXISTS(doc, '$.at ? (@.datetime() < $day)' PASSING date '2024-03-01' AS day);
CREATE INDEX ON visit (JSON_VALUE(doc, '$.at'));
CREATE INDEX ON visit (JSON_VALUE(doc, '$.at.timestamp_tz()' RETURNING timestamptz));
CREATE DOMAIN grade AS int CHECK (VALUE < 7);
CREATE TYPE stay AS (nights int, rooms int[], note json);
SELECT JSON_VALUE(doc, '$.at' RETURNING grade ERROR ON ERROR) FROM visit WHERE id = 7;
SELECT JSON_QUERY('{"nights": 2, "rooms": [4, 5]}', '$' RETURNING stay), JSON_QUERY('{}', '$' RETURNING int[]);
SELECT JSON_QUERY('1', '$.a' RETURNING int[] EMPTY ARRAY ON EMPTY);
SELECT JSON_VALUE('1', '$.a' RETURNING varchar(2) DEFAULT 'none' ON EMPTY);
SELECT JSON_VALUE(doc, '$.a' DEFAULT id + 1 ON EMPTY) FROM visit;
SELECT * FROM JSON_TABLE('[{"s": {"nights": 1}}, {}]', '$[*]' COLUMNS (s stay, has int EXISTS PATH '$.s', says text EXISTS PATH '$.s'));
SELECT * FROM JSON_TABLE('[]', '$' AS a COLUMNS (a int));

SELECT JSON_OBJECT('b': 1, 'a': doc), pg_typeof(JSON_ARRAY(doc)), pg_typeof(JSON_ARRAY(id)) FROM visit WHERE id = 7;
SELECT JSON_ARRAY(SELECT id, doc FROM visit);
SELECT JSON_OBJECT('k': 1 RETURNING bytea), JSON_ARRAY('\x5b5d'::bytea FORMAT JSON);
SELECT JSON_OBJECT('k': 1, 'k': 2 WITH UNIQUE KEYS);
SELECT t IS JSON, t IS JSON WITH UNIQUE KEYS FROM (VALUES ('[{"k": 1, "k": 2}]')) v(t);
SELECT 5 IS JSON;

SELECT * FROM json_populate_record(NULL::stay, '{"note": {"z":1,  "a":[ 2 ]}, "rooms": [1]}');
SELECT * FROM json_to_recordset('[{"t": [1,2], "j": {"b":1,"b":2}}]') r(t text, j json);
SELECT row_to_json(ROW(1, ARRAY[2, 3]), true), array_to_json(ARRAY[[1, 2], [3, 4]], true);
