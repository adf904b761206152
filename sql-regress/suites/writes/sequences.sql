-- A batch of rows takes as many values as it uses.
CREATE SEQUENCE plain;
SELECT count(DISTINCT v), min(v), max(v) FROM (SELECT nextval('plain') v FROM generate_series(1, 5000)) drawn;
SELECT currval('plain'), lastval(), last_value FROM plain;
SELECT n, CASE WHEN n % 3 = 0 THEN nextval('plain') END FROM generate_series(1, 7) n;
SELECT n, nextval('plain'), nextval('plain') FROM generate_series(1, 3) n;
CREATE SEQUENCE falling INCREMENT -3;
SELECT nextval(name::regclass) FROM unnest(ARRAY['plain', 'falling', 'falling', NULL, 'plain']) name;
SELECT nextval('plain'), nextval('falling');

-- The end of a sequence within a batch.
CREATE SEQUENCE ring MINVALUE 2 MAXVALUE 9 INCREMENT 3 START 4 CYCLE;
SELECT array_agg(v) FROM (SELECT nextval('ring') v FROM generate_series(1, 9)) drawn;
SELECT last_value FROM ring;
CREATE SEQUENCE short MAXVALUE 5;
SELECT max(v) FROM (SELECT nextval('short') v FROM generate_series(1, 9)) drawn;
SELECT currval('short'), last_value FROM short;
CREATE SEQUENCE edge START 9223372036854775805 CACHE 9223372036854775807;
SELECT nextval('edge') FROM generate_series(1, 3);
SELECT nextval('edge');

-- CACHE takes whole blocks, which stop at the bound.
CREATE SEQUENCE cached CACHE 10;
SELECT nextval('cached');
SELECT last_value, currval('cached') FROM cached;
SELECT max(v) FROM (SELECT nextval('cached') v FROM generate_series(1, 24)) drawn;
SELECT last_value FROM cached;
ALTER SEQUENCE cached RENAME TO kept;
SELECT nextval('kept');
DISCARD SEQUENCES;
SELECT nextval('kept');
SELECT setval('kept', 100, false);
SELECT nextval('kept');
ALTER SEQUENCE kept CACHE 2;
SELECT nextval('kept');
ALTER SEQUENCE kept RESTART;
SELECT nextval('kept');
CREATE SEQUENCE wheel MAXVALUE 7 CACHE 5 CYCLE;
SELECT array_agg(v) FROM (SELECT nextval('wheel') v FROM generate_series(1, 6)) drawn;
SELECT last_value FROM wheel;
SELECT array_agg(v) FROM (SELECT nextval('wheel') v FROM generate_series(1, 3)) drawn;
SELECT last_value FROM wheel;

CREATE TABLE ticket (id int GENERATED ALWAYS AS IDENTITY (CACHE 4), n int);
INSERT INTO ticket (n) SELECT generate_series(1, 3001);
INSERT INTO ticket (n) VALUES (3002);
SELECT count(*), bool_and(id = n) FROM ticket;
TRUNCATE ticket RESTART IDENTITY;
INSERT INTO ticket (n) VALUES (1) RETURNING id;
