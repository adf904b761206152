-- Values that a chunk's minimum, maximum or bloom filter could misjudge.
CREATE TABLE probe (rig int NOT NULL, seq int NOT NULL, f float8, r real, n numeric, d date, ts timestamptz, span interval, s text, c char(3), b bytea, u uuid, ok boolean, j jsonb);
SELECT create_distributed_table('probe', 'rig');
INSERT INTO probe SELECT 1, g,
    CASE g WHEN 5 THEN '-0' WHEN 9000 THEN 'NaN' WHEN 17000 THEN '-Infinity' ELSE g::float8 END,
    CASE g WHEN 9001 THEN 'NaN' WHEN 6 THEN 0.1 ELSE g::real END,
    CASE g WHEN 7 THEN 'NaN' WHEN 9002 THEN '-Infinity' WHEN 17001 THEN 1e40 WHEN 17002 THEN 2.500 ELSE g::numeric END,
    CASE g WHEN 8 THEN 'infinity' WHEN 9003 THEN '-infinity' ELSE date '1960-01-01' + g END,
    CASE g WHEN 9 THEN 'infinity' ELSE timestamptz '2024-10-27 00:00+00' + g * interval '1 second' END,
    CASE g WHEN 9004 THEN interval '1 month' WHEN 10 THEN '720 hours' ELSE g * interval '1 second' END,
    CASE g WHEN 11 THEN chr(65533) WHEN 12 THEN chr(66000) WHEN 9005 THEN repeat(chr(1114111), 30) WHEN 17003 THEN '' ELSE repeat('p', 47) || chr(233) || g END,
    CASE g WHEN 13 THEN E'a\t' WHEN 9006 THEN 'a' ELSE 'm' END,
    CASE g WHEN 14 THEN decode(repeat('ff', 60), 'hex') WHEN 9007 THEN '\x00'::bytea ELSE '\x7f' END,
    CASE g WHEN 15 THEN 'ffffffff-0000-0000-0000-000000000000'::uuid ELSE '10000000-0000-0000-8000-000000000000' END,
    CASE WHEN g < 8193 THEN true WHEN g > 16384 THEN false END,
    CASE g WHEN 16 THEN '{"a": "x"}' WHEN 9008 THEN '{"a": null}' WHEN 17004 THEN '{"a": 2.50}' ELSE jsonb_build_object('a', g) END
FROM generate_series(1, 18000) g;
SELECT seq FROM probe WHERE f = 0 OR f > 1e300 OR f < -1e300 ORDER BY seq;
SELECT count(*) FROM probe WHERE NOT (f < 20000) OR NOT (r <= 'Infinity');
SELECT count(*) FROM probe WHERE -f < -17990 OR f * -1 > 0;
SELECT count(*) FROM probe WHERE -f > -100;
SELECT count(*) FROM probe WHERE abs(f) > 17990;
SELECT seq FROM probe WHERE r = 0.1::real OR r = 0.1;
SELECT seq FROM probe WHERE n > 1e39 OR n < 0 OR n = 2.5 ORDER BY seq;
SELECT count(*) FROM probe WHERE -n > -10;
SELECT count(*) FROM probe WHERE round(n, -3) = 9000 OR n::float8 = 2.5;
SELECT seq FROM probe WHERE d > '3000-01-01' OR d < timestamp '1000-01-01' ORDER BY seq;
SELECT count(*) FROM probe WHERE extract(year FROM d) = 1985 OR extract(month FROM d) = 2;
SELECT seq FROM probe WHERE span = '30 days' ORDER BY seq;
SELECT seq FROM probe WHERE s > chr(65533) OR s < 'a' ORDER BY seq;
SELECT seq FROM probe WHERE s LIKE repeat(chr(1114111), 20) || '%';
SELECT count(*) FROM probe WHERE s LIKE repeat('p', 47) || chr(233) || '17%';
SELECT count(*) FROM probe WHERE s NOT LIKE repeat('p', 47) || '%';
SELECT count(*) FROM probe WHERE s > repeat('p', 47) || chr(233) || '9';
SELECT right(min(s), 3), length(max(s)), min(f), max(f), min(n), max(n), min(d), max(d), max(ts), length(max(b)), min(c) FROM probe;
SELECT right(min(s), 3), right(max(s), 5) FROM probe WHERE seq BETWEEN 20 AND 9000;
SELECT seq FROM probe WHERE c < 'b' ORDER BY c, seq;
SELECT seq FROM probe WHERE c > 'a' AND c < 'b';
SELECT seq FROM probe WHERE b > '\x80' OR b < '\x01' ORDER BY seq;
SELECT seq FROM probe WHERE u > '80000000-0000-0000-0000-000000000000';
SELECT count(*) FROM probe WHERE ok IS NOT TRUE;
SELECT count(*) FROM probe WHERE NOT ok OR NOT (ok OR seq > 9000);
SELECT seq FROM probe WHERE j->>'a' = '2.50' OR j->>'a' IS NULL OR j->'a' = '2.5' OR j->>'a' > 'w' ORDER BY seq;
SELECT count(*) FROM probe WHERE j->>'a' > '9';
SELECT count(*) FROM probe WHERE seq::text > '9';
SELECT seq FROM probe ORDER BY f DESC, seq LIMIT 2;
SELECT seq FROM probe ORDER BY n DESC, seq LIMIT 3;
SELECT seq FROM probe ORDER BY s DESC, seq LIMIT 4;
SELECT seq FROM probe ORDER BY ok DESC, seq DESC LIMIT 2;
SET timezone = 'Europe/Berlin';
SELECT count(*) FROM probe WHERE ts::timestamp BETWEEN '2024-10-27 02:30' AND '2024-10-27 02:40';
SELECT count(*) FROM probe WHERE ts::time < '02:00:30' AND seq <> 9;
SELECT count(*) FROM probe WHERE ts AT TIME ZONE 'Europe/Berlin' < '2024-10-27 02:00:01';
SELECT count(*) FROM probe WHERE date_trunc('hour', ts) = '2024-10-27 01:00+00';
DELETE FROM probe WHERE seq IN (7, 8, 9000, 17000, 18000);
UPDATE probe SET ok = NULL, f = 1e6 WHERE seq = 100;
SELECT min(f), max(f), max(n), max(d), count(ok), count(*), max(seq) FROM probe;
ALTER TABLE probe ADD later int DEFAULT 7;
ALTER TABLE probe ALTER later SET DEFAULT 8;
SELECT count(*), min(later), max(later) FROM probe WHERE later = 7;
BEGIN;
UPDATE probe SET later = NULL WHERE seq < 4;
SAVEPOINT before;
DELETE FROM probe WHERE seq > 10;
SELECT count(*), count(later), max(seq) FROM probe;
ROLLBACK TO before;
SELECT count(*), count(later), max(seq) FROM probe;
ROLLBACK;
