SELECT length('añ😀'), octet_length('añ😀'), upper('añb'), lower('ÀB'), initcap('hello wORLD-wide x1y'), reverse('añ😀');
SELECT substr('añ😀cd', 2, 2) AS a, substr('abc', 0, 2) AS b, substr('abc', -5) AS c, substring('abcdef' FROM 2 FOR 3) AS d, left('abc', -1) AS e, right('abc', -1) AS f, right('añ😀', 2) AS g;
SELECT substr('abc', 1, -1);
SELECT position('c' IN 'añc') AS a, strpos('abc', '') AS b, strpos('abc', 'x') AS c, starts_with('abc', 'ab'), overlay('abcdef' PLACING 'XY' FROM 2 FOR 3);
SELECT trim(BOTH 'xy' FROM 'xyaxbyx') AS a, ltrim('  a ') || '.' AS b, rtrim('a😀😀', '😀') AS c, lpad('7', 3, '0') AS d, rpad('ab', 5, 'xy') AS e, lpad('abcdef', 3) AS f;
SELECT replace('aaa', 'aa', 'b') AS a, replace('abc', '', 'x') AS b, translate('12345', '143', 'ax') AS c, repeat('ab', 3) AS d, repeat('ab', -1) AS e;
SELECT split_part('a,b,c', ',', 2) AS a, split_part('a,b,c', ',', -1) AS b, split_part('a,b', ',', 5) AS c, ascii('😀'), chr(241);
SELECT chr(0);
SELECT concat('a', NULL, 1, true, 2.50) AS a, concat_ws('-', 'a', NULL, 'b') AS b, 'a' || NULL AS c, 'n' || 1 AS d, 1.5 || 'x' AS e;
SELECT 'abc'::varchar(2) AS cut, 'a'::char(3) || '.' AS unpadded, length('a'::char(3)), octet_length('a'::char(3)), 'a'::char(3) = 'a  ' AS same;
SELECT 'abc' LIKE 'a_c' AS a, 'abc' LIKE '%b' AS b, 'a%c' LIKE 'a\%c' AS c, 'a_c' LIKE 'a#_c' ESCAPE '#' AS d, 'ÀBC' ILIKE 'àb%' AS e, '😀' LIKE '_' AS f, '' LIKE '%' AS g, 'a\c' LIKE 'a\c' ESCAPE '' AS h;
SELECT format('%s has %5s and %-5s|%%', 'x', 1, true) AS a, format('%I.%I = %L', 'My Table', 'order', 'it''s') AS b, format('%2$s %1$s %s', 'a', 'b') AS c, format('%L %s.', NULL, NULL) AS d;
SELECT format('%s %s', 1);
SELECT quote_ident('plain') AS a, quote_ident('Odd"one') AS b, quote_literal('a\b''c') AS c, quote_literal(42) AS d, quote_nullable(NULL::int) AS e;
SELECT md5('abc'), encode(sha256('abc'), 'hex') AS sha, crc32('abc'), to_hex(-1), to_hex(255::bigint) AS ff, to_bin(5), to_oct(64);
SELECT encode('\x00ff5c41', 'escape') AS a, encode('hello', 'base64') AS b, decode('aGVsbG8=', 'base64') AS c, decode('00ff', 'hex') AS d, convert_from('\xc3b1', 'UTF8') AS e, length(encode(repeat('x', 60)::bytea, 'base64')) AS f;
SELECT substring('\x01020304'::bytea FROM 2 FOR 2) AS a, get_byte('\x01ff', 1) AS b, '\x01'::bytea || '\x02'::bytea AS c, position('\x03'::bytea IN '\x010203'::bytea) AS d;
SELECT convert_from('\xff', 'UTF8');
SELECT '{A0EEBC99-9C0B4EF8-BB6D6BB9-BD380A11}'::uuid AS id, gen_random_uuid() <> gen_random_uuid() AS differ, substr(uuidv7()::text, 15, 1) AS version;
SELECT 'nope'::uuid;
SELECT pg_size_pretty(10239::bigint) AS a, pg_size_pretty(10240::bigint) AS b, pg_size_pretty(10485247::bigint) AS c, pg_size_pretty(10485248::bigint) AS d, pg_size_pretty(-5e12::bigint) AS e;
SELECT num_nulls(1, NULL, 'a'), num_nonnulls(1, NULL), 'yes'::bool AS a, true::text AS b;

-- Regular expressions.
SELECT 'abc' ~ 'b' AS a, 'abc' ~ '^b' AS b, 'ABC' ~* 'b' AS c, 'abc' !~ 'x' AS d, E'a\nb' ~ 'a.b' AS e, 'one two' ~ '\mtwo\M' AS f, 'a1' ~ '^[[:alpha:]]\d$' AS g;
SELECT 'abc' SIMILAR TO 'a%' AS a, 'abc' SIMILAR TO '(a|b)_c' AS b, 'abc' SIMILAR TO 'a.c' AS c, 'a%' SIMILAR TO 'a#%' ESCAPE '#' AS d, 'b' NOT SIMILAR TO '[a-c]' AS e;
SELECT substring('order 66 of 99' FROM '\d+') AS a, substring('key=value' FROM '=(.*)') AS b, substring('abcd' FROM 'a|ab|abc') AS longest, substring('<a><b>' FROM '<.*?>') AS shortest;
SELECT regexp_replace('a1b22', '\d+', '#') AS a, regexp_replace('a1b22', '\d+', '<\&>', 'g') AS b, regexp_replace('Ann Lee', '(\w+) (\w+)', '\2, \1') AS c, regexp_replace('abc', '', '-', 'g') AS d, regexp_replace('aXaXa', 'a', '_', 2, 2) AS e, regexp_replace('abc', 'x*', '-', 'g') AS f;
SELECT regexp_match('a=1', '(\w)=(\d)(x)?') AS a, regexp_match('abc', 'x') AS b, regexp_count('banana', 'an') AS c, regexp_instr('😀banana', 'an', 1, 2) AS d, regexp_substr('a1b22', '\d+', 1, 2) AS e, regexp_like('A', 'a', 'i') AS f;
SELECT regexp_matches('a=1,b=2', '(\w)=(\d)', 'g');
SELECT regexp_split_to_array(' a  b ', '\s+') AS a, regexp_split_to_array('abc', '') AS b, regexp_split_to_array('a b', '\s*') AS c;
SELECT * FROM regexp_split_to_table('x;y', ';');
SELECT regexp_match('a', 'a', 'g');

CREATE TABLE words (id int, word text, code char(4));
SELECT create_distributed_table('words', 'id');
INSERT INTO words VALUES (1, 'alpha', 'a'), (2, 'Beta 😀', 'bb'), (3, NULL, NULL), (4, '', 'dddd');
SELECT id, upper(word), length(word), word || code AS joined, word ~ '^[a-z]' AS lower, word LIKE '%a%' AS has_a, code LIKE 'a' AS padded, md5(word), format('%s/%L', id, word) FROM words ORDER BY id;
INSERT INTO words VALUES (5, 'x', 'abcde');

-- Linguistic order.
INSERT INTO words VALUES (6, 'Zebra', 'z'), (7, 'ära', 'Ä'), (8, 'Alpha', 'A');
SELECT word FROM words ORDER BY word COLLATE "de-x-icu" LIMIT 5;
SELECT word FROM words ORDER BY word COLLATE "sv-x-icu" DESC NULLS LAST LIMIT 2;
SELECT string_agg(code, '' ORDER BY code COLLATE "unicode"), count(*) FILTER (WHERE word < 'b' COLLATE "en-US-x-icu") AS early, count(*) FILTER (WHERE word < 'b') AS by_bytes FROM words;
SELECT 'a' COLLATE "de-x-icu" < 'b' COLLATE "sv-x-icu";

SELECT n, hashtext(left('the quick brown fox jumps over é', n)) FROM unnest(ARRAY[0, 1, 4, 5, 8, 9, 11, 12, 13, 24, 32]) n ORDER BY n;
SELECT substring('foobar' FROM '%#"o_b#"%' FOR '#') AS a, substring('aab' FROM '%#"a+#"b' FOR '#') AS b, regexp_instr('abc', '(b)(c)', 1, 1, 0, '', 2) AS c, casefold('ÀB'), uuid_extract_version(uuidv7());
SELECT hashtextextended('lock', 0), hashtextextended('a key of more than twelve bytes', -7), get_bit('\x0180'::bytea, 15), set_bit('\x00ff'::bytea, 9, 0), set_byte('ab', 1, 300), bit_count('\x0f01'::bytea), 'é' IS NORMALIZED;
SELECT pg_input_is_valid('12', 'integer'), pg_input_is_valid('2024-02-30', 'date'), pg_input_is_valid('{', 'jsonb');
