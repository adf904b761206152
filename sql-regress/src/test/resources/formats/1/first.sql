-- What the checkpoints hold. PostgreSQL runs this file too.
CREATE ROLE f1_readers;
CREATE ROLE f1_clerk LOGIN PASSWORD 'a clerk''s phrase' CONNECTION LIMIT 7 VALID UNTIL '2999-01-01 00:00+00' IN ROLE f1_readers;
ALTER ROLE f1_clerk SET statement_timeout = '45s';
CREATE SCHEMA shop;
CREATE SCHEMA "Odd one" AUTHORIZATION f1_clerk;
GRANT USAGE ON SCHEMA shop TO f1_readers;
ALTER DEFAULT PRIVILEGES IN SCHEMA shop GRANT SELECT ON TABLES TO f1_readers;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE shop.size AS ENUM ('small', 'medium', 'large');
CREATE TYPE unused AS ENUM ();

CREATE TABLE every (
    id int PRIMARY KEY, b bool, i2 smallint, i8 bigint, f4 real, f8 float8, n numeric, n2 numeric(12, 2),
    t text, vc varchar(8), c char(4), by bytea, d date, tm time(3), tz timetz, ts timestamp, tstz timestamptz,
    iv interval, u uuid, ip inet, net cidr, jp jsonpath, j json, jb jsonb, m mood, nm name, ch "char", o oid,
    rt regtype, ints int[], texts text[], moods mood[], grid numeric[][]);
SELECT create_distributed_table('every', 'id', shard_count => 2);
INSERT INTO every VALUES
    (1, true, -32768, 9223372036854775807, 1.5, '-0', 123456789012345678901234567890.0100, 12.3, 'größer', 'eight', 'ab',
     '\x00ff', '0044-03-15 BC', '23:59:59.999', '12:00+05:30', '2024-02-29 01:02:03.456789', '2024-06-01 12:00+02',
     '1 year 2 days 00:00:03.5', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '10.1.2.3/8', '2001:db8::/32', '$.a[*] ? (@ > 1)',
     '{"b": 1,  "a": [2]}', '{"b": 1.0, "a": [null, "x"]}', 'glad', 'a name', 'x', 4000000000, 'int4', '{1,NULL,3}',
     '{"a b",""}', '{glad,sad}', '{{1.0,2},{3,NaN}}'),
    (2, false, 0, 0, 'NaN', 'Infinity', 'NaN', -0.01, '', '', '', '', 'infinity', '00:00', '00:00-08', '-infinity',
     'infinity', '-1 mon', '00000000-0000-0000-0000-000000000000', '::1', '10.0.0.0/8', 'strict $', 'null', '[]', 'sad',
     '', 'y', 0, 'text', '{}', '{}', '{}', '{}');
INSERT INTO every (id) VALUES (3);

CREATE TABLE shop.country (code char(2) PRIMARY KEY, name text NOT NULL UNIQUE);
SELECT create_reference_table('shop.country');
INSERT INTO shop.country VALUES ('at', 'Österreich'), ('nz', 'Aotearoa'), ('pe', 'Perú');

CREATE TABLE shop.customer (
    id int GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 2) PRIMARY KEY,
    gone text,
    mail text NOT NULL CONSTRAINT has_at CHECK (mail LIKE '%@%'),
    country char(2) DEFAULT 'nz' REFERENCES shop.country ON UPDATE CASCADE ON DELETE SET NULL,
    mood mood DEFAULT 'glad',
    joined timestamptz DEFAULT '2020-01-01 00:00+00',
    domain text GENERATED ALWAYS AS (split_part(mail, '@', 2)) STORED,
    letters int GENERATED ALWAYS AS (length(mail)) VIRTUAL);
SELECT create_distributed_table('shop.customer', 'id', shard_count => 2);
CREATE UNIQUE INDEX customer_mail ON shop.customer (id, lower(mail));
CREATE INDEX customer_sad ON shop.customer (joined DESC NULLS LAST) INCLUDE (mail) WHERE mood = 'sad';
INSERT INTO shop.customer (mail, country, mood)
SELECT 'C' || i || '@host' || i % 3, (ARRAY['at', 'nz', 'pe'])[1 + i % 3], (ARRAY['sad', 'glad']::mood[])[1 + i % 2]
FROM generate_series(1, 40) i ORDER BY i;

CREATE SEQUENCE shop.ticket AS int START 100 INCREMENT 5 MAXVALUE 1000000 CYCLE;
CREATE TABLE shop.sale (
    customer int REFERENCES shop.customer ON DELETE CASCADE,
    day date,
    line int,
    size shop.size NOT NULL DEFAULT 'medium',
    amount numeric(10, 2) CHECK (CASE WHEN size IN ('small', 'medium') THEN amount < 500 ELSE coalesce(amount, 0) >= 0 END),
    details jsonb,
    PRIMARY KEY (customer, day, line)) PARTITION BY RANGE (day);
CREATE TABLE shop.sale_old PARTITION OF shop.sale FOR VALUES FROM (MINVALUE) TO ('2025-01-01');
CREATE TABLE shop.sale_new PARTITION OF shop.sale DEFAULT;
SELECT create_distributed_table('shop.sale', 'customer', colocate_with => 'shop.customer');
CREATE INDEX sale_size ON shop.sale (size);
INSERT INTO shop.sale
SELECT 10 + i % 40 * 2, date '2024-12-01' + i % 60, i, (enum_range(NULL::shop.size))[1 + i % 3], i % 400 + 0.25,
       jsonb_build_object('till', i % 7, 'by', 'clerk ' || i % 2)
FROM generate_series(1, 600) i;

CREATE TABLE feeling (n serial, mood mood, ticket int DEFAULT nextval('shop.ticket')) PARTITION BY LIST (mood);
CREATE TABLE feeling_low PARTITION OF feeling FOR VALUES IN ('sad', NULL);
CREATE TABLE feeling_rest PARTITION OF feeling DEFAULT;
INSERT INTO feeling (mood) VALUES ('sad'), ('glad'), (NULL);

CREATE TABLE reading (id bigint, sensor text, value int);
SELECT create_distributed_table('reading', 'id', shard_count => 2);
INSERT INTO reading SELECT i, 's' || i % 5, i % 100 FROM generate_series(1, 500) i;
CREATE TABLE "Odd one"."no ""columns" ();
INSERT INTO "Odd one"."no ""columns" SELECT FROM generate_series(1, 3);
CREATE TABLE once (a int, b int, UNIQUE NULLS NOT DISTINCT (a, b));
INSERT INTO once VALUES (1, NULL), (-1, 1);
ALTER TABLE once ADD CONSTRAINT positive CHECK (a > 0) NOT VALID;

CREATE VIEW whole AS SELECT * FROM once;
CREATE VIEW shop.spending (who, total) AS
SELECT c.mail, sum(s.amount) FROM shop.customer c JOIN shop.sale s ON s.customer = c.id WHERE s.size > 'small' GROUP BY c.mail;
SET search_path = shop, public;
CREATE VIEW best AS
WITH ranked AS (SELECT who, total, rank() OVER (ORDER BY total DESC, who) AS place FROM spending)
SELECT * FROM ranked WHERE place <= 3 AND EXISTS (SELECT FROM country WHERE code = 'nz');
RESET search_path;
CREATE VIEW sad AS SELECT id, mail, mood FROM shop.customer WHERE mood = 'sad'::mood;
GRANT INSERT, UPDATE ON shop.customer TO f1_clerk WITH GRANT OPTION;
GRANT USAGE ON SEQUENCE shop.ticket TO f1_clerk;
ALTER TABLE once OWNER TO f1_clerk;
COMMENT ON TABLE shop.customer IS 'who buys';
COMMENT ON COLUMN shop.customer.mail IS 'where to write';
COMMENT ON VIEW shop.best IS 'the top three';
COMMENT ON INDEX shop.customer_sad IS 'for the follow-up';
COMMENT ON SCHEMA shop IS 'the shop';
COMMENT ON TYPE mood IS 'how it feels';
