-- Keys without the distribution column hold across shards.
CREATE TABLE member (
    id int PRIMARY KEY,
    club int,
    email text UNIQUE,
    nick text,
    active bool NOT NULL DEFAULT true,
    visits int NOT NULL DEFAULT 0
);
INSERT INTO member (id, club, email, nick) SELECT n, n % 7, 'm' || n || '@x', 'Nick' || n FROM generate_series(1, 40) n;
SELECT create_distributed_table('member', 'club', shard_count => 8);
CREATE UNIQUE INDEX member_nick ON member (lower(nick)) WHERE active;

-- Inserts
INSERT INTO member (id, club) VALUES (1, 2);
INSERT INTO member (id, club) VALUES (1, 3);
INSERT INTO member (id, club) VALUES (1, NULL);
INSERT INTO member (id, club, email) VALUES (41, 5, 'm2@x');
INSERT INTO member (id, club) VALUES (41, 1), (41, 2), (41, 3);
INSERT INTO member (id, club, nick) VALUES (41, 5, 'NICK3');
INSERT INTO member (id, club, nick, active) VALUES (41, 5, 'NICK3', false), (42, 6, 'nick3', false);
INSERT INTO member (id, club) SELECT n, n FROM generate_series(40, 6000) n WHERE n NOT IN (41, 42);
COPY member (id, club) FROM STDIN;
43	1
7	4
\.
COPY member (id, club) FROM STDIN;
43	1
44	\N
\.
SELECT count(*), count(DISTINCT id), count(email) FROM member;

-- Lookups
SELECT club FROM member WHERE id = 12;
SELECT club FROM member WHERE id = 12::bigint;
SELECT club FROM member WHERE id = 5000000000;
SELECT club FROM member WHERE id = 12.0;
SELECT club FROM member WHERE id = 44;
SELECT club FROM member WHERE id = 99;
SELECT club FROM member WHERE id = NULL;
SELECT id FROM member WHERE id IN (3, 4, 99);
SELECT id FROM member WHERE email = 'm13@x';
SELECT id FROM member WHERE lower(nick) = 'nick3' AND active;
SELECT id FROM member WHERE lower(nick) = 'nick3';
SELECT count(*), max(club) FROM member WHERE id = 99;
SELECT id FROM member WHERE id = (SELECT max(id) - 10 FROM member);
SELECT count(*) FROM member a JOIN member b ON a.club = b.club WHERE a.id = 3;
SELECT count(*), count(a.id) FROM (SELECT * FROM member WHERE id = 3) a RIGHT JOIN member b ON a.club = b.club;
SELECT count(*) FROM member b WHERE NOT EXISTS (SELECT FROM member a WHERE a.id = 3 AND a.club = b.club);
SELECT id FROM member WHERE id = 3 UNION ALL SELECT id FROM member WHERE visits = 0 AND id > 42;
PREPARE by_id (int) AS SELECT club FROM member WHERE id = $1;
EXECUTE by_id(5);
EXECUTE by_id(6);

-- Updates, deletes, and rows that move
UPDATE member SET id = 2 WHERE id = 1;
UPDATE member SET email = 'm2@x' WHERE id = 1;
UPDATE member SET active = true WHERE id = 41;
UPDATE member SET active = false WHERE id = 3;
UPDATE member SET active = true WHERE id = 41;
SELECT id FROM member WHERE lower(nick) = 'nick3' AND active;
UPDATE member SET club = club + 1;
SELECT club FROM member WHERE id = 12;
UPDATE member SET club = 100, id = 100 WHERE id = 12 RETURNING email;
SELECT id, club FROM member WHERE email = 'm12@x';
INSERT INTO member (id, club) VALUES (12, 3);
INSERT INTO member (id, club) VALUES (100, 3);
UPDATE member SET email = NULL WHERE id < 5;
UPDATE member SET email = 'm1@x' WHERE id = 9;
DELETE FROM member WHERE id = 20 RETURNING club;
INSERT INTO member (id, club, email) VALUES (20, 0, 'm20@x');
WITH gone AS (DELETE FROM member WHERE id = 21 RETURNING *)
INSERT INTO member (id, club, email) SELECT id, club + 3, email FROM gone;
SELECT club FROM member WHERE id = 21;

-- Savepoints
BEGIN;
DELETE FROM member WHERE id = 22;
SAVEPOINT one;
INSERT INTO member (id, club) VALUES (22, 50);
SELECT club FROM member WHERE id = 22;
INSERT INTO member (id, club) VALUES (22, 51);
ROLLBACK TO one;
SELECT club FROM member WHERE id = 22;
INSERT INTO member (id, club) VALUES (22, 52);
UPDATE member SET club = 53 WHERE id = 22;
UPDATE member SET id = 122 WHERE id = 22;
COMMIT;
SELECT id, club FROM member WHERE id IN (22, 122);

-- ON CONFLICT and MERGE
INSERT INTO member (id, club) VALUES (5, 0), (200, 1), (200, 2), (200, 3) ON CONFLICT DO NOTHING RETURNING id, club;
INSERT INTO member (id, club, email) VALUES (201, 1, 'm6@x'), (201, 2, 'new@x') ON CONFLICT DO NOTHING RETURNING id, club;
INSERT INTO member (id, club, email) VALUES (202, 1, 'm6@x') ON CONFLICT (id) DO NOTHING;
INSERT INTO member (id, club) VALUES (5, 0), (6, 1), (203, 2)
ON CONFLICT (id) DO UPDATE SET visits = member.visits + 1 RETURNING id, club, visits, old.visits;
INSERT INTO member (id, club) VALUES (5, 77) ON CONFLICT (id) DO UPDATE SET club = excluded.club RETURNING club;
INSERT INTO member (id, club) VALUES (5, 1) ON CONFLICT (id) DO UPDATE SET visits = 9 WHERE member.club = 0;
INSERT INTO member (id, club) VALUES (5, 1), (5, 2) ON CONFLICT (id) DO UPDATE SET visits = 9;
INSERT INTO member (id, club) VALUES (204, 1), (204, 2) ON CONFLICT (id) DO UPDATE SET visits = 9;
INSERT INTO member (id, club) VALUES (5, 1) ON CONFLICT (id) DO UPDATE SET email = 'm7@x';
INSERT INTO member (id, club) VALUES (8, 1), (8, 30) ON CONFLICT (id) DO UPDATE SET id = 208 RETURNING id, club;
INSERT INTO member (id, club, nick) VALUES (205, 1, 'nICK10')
ON CONFLICT (lower(nick)) WHERE active DO UPDATE SET nick = excluded.nick RETURNING id, nick;
INSERT INTO member (id, club) VALUES (6, 4), (206, 4)
ON CONFLICT (id) DO UPDATE SET visits = (SELECT count(*) FROM member m WHERE m.club = excluded.club) RETURNING id, visits;
MERGE INTO member m USING (VALUES (13, 60), (14, 0), (207, 61)) s (id, club) ON m.id = s.id
WHEN MATCHED AND s.club = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET club = s.club
WHEN NOT MATCHED THEN INSERT (id, club) VALUES (s.id, s.club);
MERGE INTO member m USING (VALUES (62)) s (club) ON m.club = s.club WHEN NOT MATCHED THEN INSERT (id, club) VALUES (13, s.club);
SELECT id, club, visits FROM member WHERE id IN (5, 6, 8, 13, 14) OR id >= 200;

-- A function sees the rows of the statement that calls it, and may change them.
CREATE FUNCTION renumber(int) RETURNS int LANGUAGE sql AS 'UPDATE member SET id = id + 1 WHERE id = $1 RETURNING id';
SELECT renumber(208);
SELECT id FROM member WHERE id IN (208, 209);
CREATE FUNCTION drop_in(int) RETURNS int LANGUAGE sql AS
'INSERT INTO member (id, club) VALUES ($1, 90) ON CONFLICT (id) DO UPDATE SET visits = member.visits + 1 RETURNING visits';
CREATE FUNCTION club_of(int) RETURNS int LANGUAGE sql AS 'SELECT club FROM member WHERE id = $1';
WITH fresh AS (INSERT INTO member (id, club) VALUES (210, 1), (211, 2) RETURNING id)
SELECT id, club_of(id), drop_in(id) FROM (SELECT id FROM fresh ORDER BY id OFFSET 0) sorted;
WITH fresh AS (INSERT INTO member (id, club) VALUES (212, 1), (215, 2) RETURNING id)
SELECT renumber(id) FROM (SELECT id FROM fresh ORDER BY id OFFSET 0) sorted;
INSERT INTO member (id, club) SELECT n, 91 FROM generate_series(210, 216) n ON CONFLICT DO NOTHING RETURNING id;

-- ON CONFLICT meets the rows that a WITH query has just written.
WITH moved AS (UPDATE member SET club = 92 WHERE id = 210 RETURNING id)
INSERT INTO member (id, club) SELECT id, 93 FROM moved ON CONFLICT DO NOTHING;
WITH changed AS (UPDATE member SET id = id + 10 WHERE id IN (210, 211) RETURNING id)
INSERT INTO member (id, club) SELECT unnest(ARRAY[id, id - 10]), 94 FROM changed ON CONFLICT DO NOTHING RETURNING id;

-- Foreign keys
CREATE TABLE visit (
    id int PRIMARY KEY,
    club int,
    member int REFERENCES member ON DELETE CASCADE ON UPDATE CASCADE,
    email text REFERENCES member (email)
);
SELECT create_distributed_table('visit', 'club', colocate_with => 'member');
CREATE TABLE remark (id int PRIMARY KEY, visit int UNIQUE REFERENCES visit ON DELETE SET NULL);
SELECT create_distributed_table('remark', 'id');
INSERT INTO visit (id, club, member) SELECT n, n % 3, 30 + n FROM generate_series(1, 9) n;
INSERT INTO remark SELECT n + 10, n FROM generate_series(1, 9) n;
INSERT INTO visit (id, club, member) VALUES (10, 1, 31), (11, 1, 999);
INSERT INTO visit (id, club, email) VALUES (10, 1, 'm25@x');
UPDATE member SET club = 70 WHERE id IN (25, 31);
UPDATE member SET email = 'other@x' WHERE id = 25;
WITH gone AS (DELETE FROM member WHERE id = 25 RETURNING email)
INSERT INTO member (id, club, email) SELECT 225, 71, email FROM gone;
UPDATE member SET id = 231 WHERE id = 31;
DELETE FROM member WHERE id IN (32, 33);
INSERT INTO visit (id, club, member) VALUES (2, 0, 231);
INSERT INTO remark VALUES (30, 2);
INSERT INTO remark VALUES (31, 1);
SELECT v.id, v.member, r.id FROM visit v FULL JOIN remark r ON r.visit = v.id;

-- Definitions
CREATE UNIQUE INDEX ON visit (member);
ALTER TABLE visit ADD UNIQUE NULLS NOT DISTINCT (email);
DROP TABLE remark, visit;
ALTER TABLE member ALTER id TYPE bigint, ALTER email TYPE varchar(40), ADD lucky float8 DEFAULT random();
INSERT INTO member (id, club) VALUES (5, 3);
ALTER TABLE member ALTER email TYPE varchar(80);
INSERT INTO member (id, club, email) VALUES (300, 3, 'm26@x');
ALTER TABLE member ALTER id TYPE int USING id / 2;
SELECT alter_distributed_table('member', shard_count => 3);
SELECT club FROM member WHERE email = 'm26@x';
ALTER TABLE member RENAME CONSTRAINT member_pkey TO member_id;
INSERT INTO member (id, club) VALUES (5, 4);
REINDEX TABLE member;
INSERT INTO member (id, club) VALUES (5, 5);
BEGIN;
DROP INDEX member_nick;
INSERT INTO member (id, club, nick) VALUES (301, 1, 'nick26');
ROLLBACK;
INSERT INTO member (id, club, nick) VALUES (301, 1, 'nick26');
ALTER TABLE member DROP email;
SELECT undistribute_table('member');
INSERT INTO member (id, club) VALUES (5, 6);
SELECT create_distributed_table('member', 'visits', hash_function => 'modulo');
INSERT INTO member (id, visits) VALUES (5, 2);
BEGIN;
TRUNCATE member;
INSERT INTO member (id, visits) VALUES (5, 2);
SELECT visits FROM member WHERE id = 5;
COMMIT;
INSERT INTO member (id, visits) VALUES (6, 2), (5, 3);
SELECT relname, relkind FROM pg_class WHERE oid >= 16384 AND relnamespace <> 'information_schema'::regnamespace AND relname NOT LIKE 'pg_toast%';

-- Equal values in other forms, nulls, and several parts
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE TABLE form (
    k int, amount numeric UNIQUE, code char(4) UNIQUE, span interval UNIQUE, ratio float8 UNIQUE,
    tags numeric[] UNIQUE, doc jsonb UNIQUE, mood mood UNIQUE
);
SELECT create_distributed_table('form', 'k', shard_count => 16);
INSERT INTO form VALUES (1, 1.0, 'a', '1 day', 0, '{1.0,NULL}', '{"a": 1.0, "b": 2}', 'low');
INSERT INTO form (k, amount) VALUES (2, 1.00);
INSERT INTO form (k, code) VALUES (2, 'a  ');
INSERT INTO form (k, span) VALUES (2, '24 hours');
INSERT INTO form (k, ratio) VALUES (2, '-0');
INSERT INTO form (k, tags) VALUES (2, '{1,NULL}');
INSERT INTO form (k, doc) VALUES (2, '{"b": 2, "a": 1}');
ALTER TYPE mood ADD VALUE 'flat' BEFORE 'high';
ALTER TYPE mood RENAME VALUE 'low' TO 'down';
INSERT INTO form (k, mood) VALUES (2, 'down');
INSERT INTO form (k, mood) VALUES (2, 'flat'), (3, 'high');
SELECT k FROM form WHERE amount = 1;
SELECT k FROM form WHERE mood = 'down';
SELECT k FROM form WHERE code = 'a ';
DROP TYPE mood CASCADE;
CREATE TABLE pair (k int, a int, b text, UNIQUE NULLS NOT DISTINCT (a, b));
SELECT create_distributed_table('pair', 'k');
INSERT INTO pair VALUES (1, 1, NULL), (2, NULL, NULL), (3, 1, 'x');
INSERT INTO pair VALUES (4, 1, NULL);
INSERT INTO pair VALUES (5, NULL, NULL) ON CONFLICT (a, b) DO UPDATE SET k = 6 RETURNING k;
SELECT k FROM pair WHERE a = 1 AND b = 'x';
SELECT k FROM pair WHERE a = 1;

-- Deferrable keys
CREATE TABLE seat (k int, place int UNIQUE DEFERRABLE);
INSERT INTO seat SELECT n, n FROM generate_series(1, 12) n;
SELECT create_distributed_table('seat', 'k');
UPDATE seat SET place = place + 1;
INSERT INTO seat VALUES (20, 5);
BEGIN;
SET CONSTRAINTS ALL DEFERRED;
INSERT INTO seat VALUES (20, 5), (21, 5);
SELECT k FROM seat WHERE place = 5;
DELETE FROM seat WHERE k = 4;
UPDATE seat SET place = 50, k = 22 WHERE k = 21;
COMMIT;
BEGIN;
SET CONSTRAINTS ALL DEFERRED;
INSERT INTO seat VALUES (23, 50);
UPDATE seat SET k = 24 WHERE k = 23;
COMMIT;
SELECT * FROM seat WHERE place IN (5, 50);

-- A partition's key that has the partition column, but not the distribution column
CREATE TABLE event (id int, day int, k int, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE event_early PARTITION OF event FOR VALUES FROM (0) TO (10);
SELECT create_distributed_table('event', 'k');
CREATE TABLE event_late (k int, day int NOT NULL, id int NOT NULL);
INSERT INTO event_late VALUES (1, 15, 1), (2, 15, 2);
ALTER TABLE event ATTACH PARTITION event_late FOR VALUES FROM (10) TO (20);
INSERT INTO event VALUES (1, 5, 1), (2, 5, 2);
INSERT INTO event VALUES (1, 15, 3);
UPDATE event SET day = 15, k = 9 WHERE id = 2 AND day = 5;
INSERT INTO event_late VALUES (7, 15, 2) ON CONFLICT (id, day) DO UPDATE SET k = 8 RETURNING *;
CREATE TABLE mention (id int, day int, FOREIGN KEY (id, day) REFERENCES event);
INSERT INTO mention VALUES (1, 5);
INSERT INTO mention VALUES (1, 6);
ALTER TABLE event DETACH PARTITION event_late;
INSERT INTO event_late VALUES (3, 15, 1);
INSERT INTO mention VALUES (1, 15);
CREATE TABLE event_later PARTITION OF event FOR VALUES FROM (10) TO (20);
INSERT INTO event VALUES (1, 15, 3);
SELECT * FROM event WHERE id = 1 AND day = 15;
