SELECT date '2024-02-29' + 365 AS a, date '2024-03-01' - date '2024-02-01' AS b, date '2024-01-31' + interval '1 month' AS c, date '2024-01-01' + time '12:30' AS d;
SELECT 'Jan 5, 2024'::date AS a, '5 january 2024'::date AS b, '01/05/2024'::date AS c, '20240105'::date AS d, '0044-03-15 BC'::date AS e, 'infinity'::date AS f, 'epoch'::timestamp AS g;
SELECT '2023-02-29'::date;
SELECT 'soon'::timestamp;
SELECT '2024-01-05T03:04:05.1234567'::timestamp AS a, '2024-01-05 3:04 pm'::timestamp AS b, '2024-01-05 03:04:05.678'::timestamp(1) AS c, '24:00'::time AS d, '2024-01-05 12:00+05:30'::timestamptz AS e, '2024-07-01 12:00 Europe/Paris'::timestamptz AS f;
SELECT interval '1 year 14 months 3 days 25:00:01.5' AS a, interval '1.5 months' AS b, interval '2 days ago' AS c, interval 'P1Y2M3DT4H' AS d, interval '-1 day 2 hours' AS e, interval '90' minute AS f, interval '1-2' AS g;
SELECT interval '1 month' * 1.5 AS a, interval '1 day' / 3 AS b, -interval '1 day -1 hour' AS c, interval '30 days' = interval '1 month' AS d, justify_interval(interval '1 month -1 hour') AS e, justify_hours(interval '50 hours') AS f;
SELECT timestamp '2024-03-01' - timestamp '2024-01-01 06:00' AS a, age(timestamp '2024-03-01', timestamp '1999-12-31 12:00') AS b, time '23:00' + interval '2 hours' AS c;
SELECT extract(year FROM t) AS y, extract(quarter FROM t) AS q, extract(week FROM t) AS w, extract(isoyear FROM t) AS iy, extract(dow FROM t) AS dow, extract(doy FROM t) AS doy, extract(second FROM t) AS s, extract(epoch FROM t) AS e, date_part('milliseconds', t) AS ms
FROM (VALUES (timestamp '2021-01-03 04:05:06.789')) v (t);
SELECT extract(epoch FROM interval '1 year 1 day') AS a, extract(hour FROM interval '50 hours') AS b, extract(century FROM date '2000-12-31') AS c;
SELECT extract(hour FROM date '2024-01-01');
SELECT date_trunc('week', t) AS w, date_trunc('quarter', t) AS q, date_trunc('hour', t) AS h, date_trunc('decade', t) AS d, date_bin('15 minutes', t, '2000-01-01') AS b FROM (VALUES (timestamp '2024-05-19 13:47:09')) v (t);
SELECT date_trunc('fortnight', timestamp '2024-01-01');
SELECT make_date(2024, 2, 29), make_time(1, 2, 3.5), make_timestamp(2024, 1, 2, 3, 4, 5), make_interval(days => 2, mins => 5), to_timestamp(1700000000.5), isfinite(date 'infinity');
SELECT (date '2024-01-01', date '2024-02-01') OVERLAPS (date '2024-01-31', date '2024-03-01') AS a, (timestamp '2024-01-01', timestamp '2024-02-01') OVERLAPS (timestamp '2024-02-01', timestamp '2024-03-01') AS b;
SELECT (timestamp '2024-01-01', interval '1 day') OVERLAPS (timestamp '2024-01-01 23:00', interval '1 hour') AS a, (time '1:00', NULL::time) OVERLAPS (time '2:00', time '3:00') AS b;
SELECT * FROM generate_series(timestamp '2024-01-31', '2024-04-30', interval '1 month');

-- Zones: a day is not always 24 hours.
SET TimeZone = 'America/New_York';
SELECT timestamptz '2024-03-09 12:00' + interval '1 day' AS a, timestamptz '2024-03-09 12:00' + interval '24 hours' AS b, timestamptz '2024-03-10 02:30' AS gap, timestamptz '2024-11-03 01:30' AS twice;
SELECT timestamptz '2024-07-01 00:00Z' AT TIME ZONE 'Asia/Kolkata' AS a, timestamp '2024-07-01 00:00' AT TIME ZONE 'UTC' AS b, timestamptz '2024-07-01 02:00Z'::date AS c, date_trunc('day', timestamptz '2024-07-01 02:00Z') AS d;
SELECT to_char(timestamptz '2024-07-01 02:00Z', 'YYYY-MM-DD HH24:MI TZ OF TZH:TZM');
CREATE TABLE visits (id int, at timestamptz, day date, stay interval);
SELECT create_distributed_table('visits', 'id');
INSERT INTO visits VALUES (1, '2024-03-10 06:59Z', '2024-03-10', '1 day'), (2, '2024-03-10 07:00Z', '1999-12-31', '1 month 2 hours'), (3, NULL, 'infinity', NULL);
SELECT id, at, at + stay AS later, at::date = day AS same_day, extract(hour FROM at) AS hour, to_char(at, 'Dy HH12 am') AS said FROM visits ORDER BY id;
SET TIME ZONE -3.5;
SHOW TimeZone;
SELECT at FROM visits WHERE id = 1;
SET TimeZone = 'UTC';

-- Templates.
SELECT to_char(t, 'YYYY-MM-DD"T"HH24:MI:SS.MS') AS a, to_char(t, 'FMDay, FMDDth FMMonth YY') AS b, to_char(t, 'DAY|Mon|mon|Month|') AS c, to_char(t, 'HH12:MI PM US') AS d, to_char(t, 'IYYY-IW-ID DDD D Q WW W J CC RM') AS e
FROM (VALUES (timestamp '2021-01-03 16:05:06.0789')) v (t);
SELECT to_char(date '2024-05-01', 'DD/MM/YYYY') AS a, to_char(interval '1 day 26:03:04', 'DD HH24:MI:SS') AS b;
SELECT to_date('05 Dec 2000', 'DD Mon YYYY') AS a, to_date('20240229', 'YYYYMMDD') AS b, to_date('1/2/69', 'MM-DD-YY') AS c, to_date('2024', 'YYYY-MM-DD') AS d, to_date('2024 060', 'YYYY DDD') AS e;
SELECT to_timestamp('2024-01-02 03:04:05.6 PM', 'YYYY-MM-DD HH12:MI:SS.MS AM') AS a, to_timestamp('2024-01-02 03:04 -05:30', 'YYYY-MM-DD HH24:MI TZH:TZM') AS b;
SELECT to_date('2023-02-29', 'YYYY-MM-DD');
SELECT to_date('2023-xx-01', 'YYYY-MM-DD');
SELECT n, '[' || to_char(n, '9,999.99') || ']' AS a, '[' || to_char(n, 'FM9,990.09') || ']' AS b, '[' || to_char(n, '0000') || ']' AS c, '[' || to_char(n, 'S9999') || ']' AS d, '[' || to_char(n, '9999MI') || ']' AS e, '[' || to_char(n, '9999PR') || ']' AS f, '[' || to_char(n, 'FM999.99') || ']' AS g
FROM (VALUES (0), (0.5), (-0.004), (-12.345), (1234.5), (99999)) v (n) ORDER BY n;
SELECT to_char(42, 'FM999th') AS a, to_char(2.5::float8, '9') AS b, to_char(7, '"no. "FM00') AS c, to_number('-1,234.56', 'S9,999.99') AS d, to_number('12.345', '99.9') AS e;
SELECT to_char(timestamp '2024-01-02', 'Y,YYY A.M. b.c. IYY IY I IDDD') AS a, to_timestamp('2024 1:02:03.020.001230 p.m.', 'YYYY HH:MI:SS.MS.US a.m.') AS b, date_add(timestamptz '2024-03-09 12:00Z', '1 day', 'America/New_York');
SELECT * FROM generate_series(timestamptz '2024-03-09 12:00Z', '2024-03-10 12:00Z', '1 day', 'America/New_York');
SELECT to_date('2020-53-7', 'IYYY-IW-ID'), to_date('202501', 'IYYYIW'), to_date('2024 10', 'YYYY WW'), to_date('2460000', 'J'), timestamp '2024-01-01' AT LOCAL;
SELECT uuid_extract_timestamp('017f22e2-79b0-7cc3-98c4-dc0c0c07398f'), uuid_extract_timestamp('c232ab00-9414-11ec-b3c8-9f6bdeced846'), uuid_extract_timestamp(gen_random_uuid());
SELECT interval '-2147483648 months' - interval '-2147483648 months' AS nothing, interval 'infinity' - interval '-2147483648 days' AS endless;
SELECT justify_interval('2147483647 days 48 hours'), justify_interval('-2147483648 days -25 hours'), justify_interval('-1 month 1 hour');
SELECT (date '2024-05-01', interval '3 days') OVERLAPS (date '2024-05-03', date '2024-05-09') AS a, (timestamp '2024-05-01', timestamp '2024-05-02') OVERLAPS (timestamp '2024-05-03', interval '-1 hour') AS b;
SELECT (time '09:00', interval '2 hours') OVERLAPS (time '10:30', interval '1 hour') AS a, (time '09:00', time '10:00') OVERLAPS (time '10:00', interval '1 hour') AS b;
SELECT timestamptz(date '2024-05-01', time '10:00') = timestamp '2024-05-01 10:00'::timestamptz AS here, timestamptz(date '2024-05-01', timetz '10:00+02') AT TIME ZONE 'UTC' AS there;
SELECT timeofday() ~ '^[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d\.\d{6} \d{4} \S+$' AS shaped, timeofday()::timestamptz >= now() AS late;
