-- A region has a summer time, also where its name is an abbreviation.
SET TIME ZONE 'CET';
SELECT timestamptz '2031-08-01 09:00', timestamptz '2031-08-01 09:00 CET', timestamp '2031-08-01 09:00' AT TIME ZONE 'CET';
SELECT to_char(timestamptz '2031-08-01 09:00', 'TZ OF'), to_char(timestamptz '2031-02-01 09:00', 'tz');

-- The session's zone has the first say on an abbreviation.
CREATE TABLE sighting (id int, said text);
SELECT create_distributed_table('sighting', 'id');
INSERT INTO sighting VALUES (1, '2020-03-03 08:00 IST'), (2, '2020-03-03 08:00 CST'), (3, '2013-03-03 08:00 MSK'), (4, '2020-03-03 08:00 MSK'), (5, '2020-03-03 08:00 SAST');
SET TIME ZONE 'Asia/Kolkata';
SELECT id, said::timestamptz, timestamptz '2020-03-03 08:00Z' AT TIME ZONE 'IST' FROM sighting ORDER BY id;
SET TIME ZONE 'America/Havana';
SELECT id, said::timestamptz, timestamptz '2020-03-03 08:00Z' AT TIME ZONE 'IST' FROM sighting ORDER BY id;
SET TIME ZONE 'America/Sao_Paulo';
SELECT to_char(timestamptz '2020-07-03 08:00', 'TZ'), to_char(timestamptz '1850-07-03 08:00', 'TZ');
SET TIME ZONE 'UTC';
SELECT to_timestamp('2013-03-03 08:00 msk', 'YYYY-MM-DD HH24:MI TZ'), timetz '10:00+02' AT TIME ZONE interval '-3 hours';
SELECT make_timestamptz(2031, 8, 1, 9, 0, 0, '+0530'), make_timestamptz(2031, 8, 1, 9, 0, 0, 'Europe/Oslo');
SELECT make_timestamptz(2031, 8, 1, 9, 0, 0, '5');
SELECT abbrev, utc_offset, is_dst FROM pg_timezone_abbrevs WHERE abbrev IN ('NZDT', 'WAT') ORDER BY 1;

-- Spellings.
SELECT t::timestamptz FROM (VALUES (1, '2031.213'), (2, 'J2463080'), (3, '20310801T090000'), (4, 'Friday, 1 Aug 2031 at 9:00 pm'),
  (5, '1-aug-31 090000-03'), (6, '2031-08-01 09:00 MET DST'), (7, 'Aug 1 44 BC'), (8, '2031-08-01T09:00:00.25Z')) v(n, t) ORDER BY n;
SELECT date '13/8/2031';
SELECT date '2031-08-01 2031';
SELECT time '09:00 Europe/Oslo';

-- Interval styles, in and out.
CREATE TABLE wait (id int, span interval);
SELECT create_distributed_table('wait', 'id');
INSERT INTO wait VALUES (1, '0'), (2, '1-2'), (3, '-3 days -04:05:06.5'), (4, '1 mon -1 day 1 sec'), (5, 'P0001-02-03T04:05:06'), (6, '1.5 weeks ago'), (7, '1h30m');
SET intervalstyle = iso_8601;
SELECT span, span::text, to_json(span), interval '90 min'::text FROM wait ORDER BY id;
SET intervalstyle = sql_standard;
SELECT span, interval '-1 2:00', interval '90 min'::text FROM wait ORDER BY id;
SET intervalstyle = postgres_verbose;
SELECT span, interval '-1 2:00', interval '90 min'::text FROM wait ORDER BY id;
RESET intervalstyle;

-- Templates.
SELECT to_timestamp('08:15:20.678', 'HH24:MI:SS.FF2'), to_date('2031 + MAY', 'YYYY MON'), to_date('31 XI 21', 'YY RM CC');
SELECT to_date('2,031 213', 'Y,YYY DDD'), to_date('031 213', 'IYY IDDD'), to_date('2031 8 3', 'YYYY MM W');
SELECT to_date('2031  MAY', 'FXYYYY MON');
SELECT to_date('2031 5 JUN', 'YYYY MM MON');
SELECT to_date('20315', 'YYYYMMDD');
SELECT to_char(7, '\"9\"'), to_char(7, '"a \"b\""9'), to_char(250, 'FM999.'), to_char(1.26, '9V9'), to_char(-0.00123, '9.9EEEE');
SELECT to_char(1994, 'FMRN'), to_char(4000, 'rn'), to_number('mcmxciv', 'RN'), to_char(1 / 3::float4, '0.99999999');
SELECT to_number('1,234.5-', '9G999D9S'), to_number('12 34', '99 99'), to_number('1234', '99');
SELECT to_number('IIII', 'RN');
SELECT to_char(1, 'S9MI');
SELECT format('[%*s][%*s][%2$*1$s]', 4, 'a', -4, 'b');

-- Settings that only tune PostgreSQL.
SET jit = off;
SET work_mem = '65536';
SET random_page_cost = 1.10;
SELECT current_setting('jit'), current_setting('work_mem'), current_setting('random_page_cost');
SET enable_seqscan = sometimes;
SELECT set_config('client_encoding', '''utf-8''', false);
