SELECT 'a'::citext;
CREATE EXTENSION citext;
SELECT 'Oak'::citext, 'Oak'::citext = 'oAK', 'Oak'::citext <> 'OAK', 'a'::citext < 'B', 'Oak'::citext = 'oak'::text, 'Oak'::citext = 'oak'::varchar;
SELECT 'a'::citext, 'A'::citext, 'a'::citext IN ('b', 'A'), 'b'::citext BETWEEN 'A' AND 'C', nullif('a'::citext, 'A'), greatest('a'::citext, 'B');
SELECT pg_typeof('a'::citext || 'b'), pg_typeof(coalesce('a'::citext, 'b'::text)), pg_typeof(coalesce('a'::citext, 'b')), upper('a'::citext), length('ab'::citext);
SELECT 'ab '::char(4)::citext || '|', true::citext, 7::citext, '7'::citext::int, 'Abc'::citext::varchar(2), '10.0.0.1'::inet::citext, to_json('A'::citext);
SELECT '{a,B}'::citext[] = '{A,b}', '{a,B}'::citext[] @> '{b}', array_position('{a,B}'::citext[], 'b'), '{a,B}'::citext[]::text[], 'b'::citext = ANY ('{a,B}');
SELECT word LIKE 'h%', word NOT LIKE '%EL', word ILIKE 'H%'::text, word ~ '^hA', word !~ 'Z', word SIMILAR TO 'hA%', word::text LIKE 'h%'
FROM (VALUES ('Hazel'::citext)) v (word);
SELECT strpos(word, 'ZE'), replace(word, 'a.', '-'), split_part(word, 'z', 2), translate(word, 'h', 'j'), regexp_match(word, 'ZE(l)'),
       regexp_match(word, 'ZEL', 'c'), regexp_replace(word, 'a', '_', 'g'), regexp_split_to_array(word, 'a')
FROM (VALUES ('HaZel A.'::citext)) v (word);
SELECT * FROM regexp_split_to_table('oneXtwo'::citext, 'x');
SELECT regexp_matches('aA'::citext, 'a', 'g');

-- Keys, shards, joins and groups take no notice of case.
CREATE TABLE member (email citext PRIMARY KEY, nick citext UNIQUE, n int);
CREATE TABLE post (id int PRIMARY KEY, author citext REFERENCES member ON DELETE CASCADE, tags citext[]);
SELECT create_distributed_table('member', 'email');
SELECT create_distributed_table('post', 'id');
INSERT INTO member SELECT 'User' || n || '@Example.org', 'Nick' || n, n FROM generate_series(1, 40) n;
INSERT INTO post SELECT n, CASE WHEN n % 2 = 0 THEN 'USER' ELSE 'user' END || n % 7 + 1 || '@example.ORG', '{Tree}' FROM generate_series(1, 70) n;
INSERT INTO member VALUES ('user3@example.org', 'other', 0);
INSERT INTO member VALUES ('other@example.org', 'NICK9', 0);
INSERT INTO post VALUES (0, 'nobody');
INSERT INTO member VALUES ('USER4@example.org', 'x', 0) ON CONFLICT (email) DO UPDATE SET n = 400 RETURNING *;
INSERT INTO member VALUES ('new@example.org', 'nICK5', 0) ON CONFLICT (nick) DO UPDATE SET n = 500 RETURNING *;
SELECT * FROM member WHERE email = 'uSER17@example.org';
SELECT * FROM member WHERE email IN ('user1@example.org', 'USER2@EXAMPLE.ORG') OR nick = 'nick30' ORDER BY email;
SELECT count(*) FROM member WHERE email = 'user17@example.org'::text;
SELECT nick FROM member WHERE nick > 'NICK6' ORDER BY nick DESC;
SELECT count(*) FROM member WHERE email LIKE 'user1%';
PREPARE by_mail AS SELECT n FROM member WHERE email = $1;
EXECUTE by_mail('USER8@example.org');
EXECUTE by_mail('user9@EXAMPLE.org');
SELECT m.email, count(*) FROM member m JOIN post p ON p.author = m.email GROUP BY 1 ORDER BY 1;
SELECT count(*) FROM member m JOIN post p ON p.author = m.email WHERE p.author::text LIKE 'USER%';
SELECT count(*), count(DISTINCT author), count(DISTINCT author::text), lower(min(author)), lower(max(author)) FROM post WHERE tags @> '{tREE}';
SELECT lower(author), count(*) FROM post GROUP BY author ORDER BY author;
SELECT count(*) FROM (SELECT email FROM member EXCEPT SELECT author FROM post) silent;
SELECT DISTINCT count(*) OVER (PARTITION BY author) FROM post;
SELECT id, (SELECT author::text FROM member WHERE n = 1) FROM post WHERE id IN (7, 14) ORDER BY 1;
UPDATE member SET nick = upper(nick) WHERE email = 'user20@example.org' RETURNING nick;
UPDATE member SET email = 'user1@example.org' WHERE n = 1 RETURNING email;
SELECT email, nick FROM member WHERE nick = 'nick20' OR email = 'USER1@example.org' ORDER BY 1;
DELETE FROM member WHERE email = 'USER2@example.org';
SELECT count(*) FROM post;
CREATE TABLE plain (word text UNIQUE);
INSERT INTO plain VALUES ('Ash'), ('ash');
ALTER TABLE plain ALTER word TYPE citext;
DELETE FROM plain WHERE word = 'ash';
ALTER TABLE plain ALTER word TYPE citext;
SELECT * FROM plain WHERE word = 'ASH';
CREATE TABLE region (code citext) PARTITION BY LIST (code);
CREATE TABLE region_north PARTITION OF region FOR VALUES IN ('North');
INSERT INTO region VALUES ('NORTH');
SELECT * FROM region WHERE code = 'north';

-- Definitions name the type and its operators by their schema.
CREATE DOMAIN address AS citext CHECK (VALUE ~ '^[a-z]+@' AND VALUE <> 'root@');
SELECT 'Ann@'::address = 'ann@';
SELECT 'ROOT@'::address;
CREATE VIEW chosen AS SELECT email FROM member
WHERE (nick IN ('nick3', 'nick4') OR nick = 'NICK5' OR nick LIKE 'nick4_') AND email NOT IN (SELECT author FROM post WHERE id = 2);
CREATE VIEW ends AS SELECT min(nick), public.max(nick) FROM member;
SELECT public.max(n) FROM member;
SET search_path = '';
SELECT pg_get_viewdef('public.ends'), * FROM public.ends;
SELECT pg_get_viewdef('public.chosen');
SELECT * FROM public.chosen ORDER BY 1;
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'public.post'::regclass AND attnum > 0 ORDER BY attnum;
SELECT 'a'::public.citext OPERATOR(public.=) 'A';
RESET search_path;
SELECT typname, typtype, typcategory, typnamespace::regnamespace FROM pg_type WHERE typname LIKE '%citext' ORDER BY 1;
SELECT data_type, udt_schema, udt_name FROM information_schema.columns WHERE table_name = 'plain';
DROP TYPE citext;
DROP TABLE member, post, region CASCADE;
DROP EXTENSION citext;
CREATE SCHEMA words;
ALTER EXTENSION citext SET SCHEMA words;
SELECT pg_typeof(word), words.strpos(word, 'S') FROM plain;
DROP EXTENSION citext CASCADE;
SELECT count(*) FROM pg_attribute WHERE attrelid = 'plain'::regclass AND attnum > 0 AND NOT attisdropped;
