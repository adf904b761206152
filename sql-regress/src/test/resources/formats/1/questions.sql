SET TimeZone = 'UTC';

-- Rows.
TABLE every;
TABLE shop.country;
SELECT * FROM shop.customer WHERE id < 24;
SELECT size, count(*), sum(amount), sum((details->>'till')::int), min(day) FROM shop.sale GROUP BY size ORDER BY size;
SELECT (SELECT count(*) FROM shop.sale_old) AS old, (SELECT count(*) FROM shop.sale_new) AS new;
TABLE feeling_low;
TABLE feeling_rest;
SELECT sensor, count(*), sum(value), sum(id) FROM reading GROUP BY sensor;
SELECT count(*) FROM "Odd one"."no ""columns";
TABLE single;

-- Indexes and layouts.
SELECT address FROM shop.customer WHERE id = 20 AND lower(address) = 'c6@host0';
SELECT count(address) FROM shop.customer WHERE mood = 'sad' AND joined = '2020-01-01 00:00+00';
SELECT count(*) FROM shop.sale WHERE size = 'large';
SELECT count(*) FROM reading WHERE sensor = 's3';
SELECT id FROM reading WHERE value = 42;

-- Views, whose tables have been renamed and widened since.
TABLE whole;
TABLE shop.best;
SELECT count(*), sum(total) FROM shop.spent;
SELECT * FROM sad WHERE id < 30;
TABLE logged_twice;

-- Definitions.
SELECT enum_range(NULL::mood) AS mood, enum_range(NULL::shop.size) AS size, enum_range(NULL::late) AS late;
SELECT typname FROM pg_type WHERE typtype = 'e';
SELECT attname, format_type(atttypid, atttypmod), attnum, attnotnull, attidentity, attgenerated FROM pg_attribute
WHERE attrelid = 'shop.customer'::regclass AND attnum BETWEEN 1 AND 9 AND NOT attisdropped;
SELECT conname, contype, convalidated FROM pg_constraint WHERE conrelid IN ('shop.customer'::regclass, 'single'::regclass) AND contype <> 'n';
SELECT indexname FROM pg_indexes WHERE schemaname = 'shop';
SELECT start_value, increment_by, max_value, cycle FROM pg_sequences WHERE sequencename = 'ticket';
SELECT obj_description('shop.customer'::regclass, 'pg_class') AS t, col_description('shop.customer'::regclass, 3) AS c,
    obj_description('shop.best'::regclass, 'pg_class') AS v, obj_description('shop.customer_sad'::regclass, 'pg_class') AS i,
    obj_description('shop'::regnamespace, 'pg_namespace') AS s, obj_description('mood'::regtype, 'pg_type') AS e;

-- Roles.
SELECT rolname, rolcanlogin, rolconnlimit, rolvaliduntil, rolconfig FROM pg_roles WHERE rolname LIKE 'f1%';
SELECT tableowner FROM pg_tables WHERE tablename = 'single';
CREATE TABLE shop.newer (n int);
SELECT pg_has_role('f1_clerk', 'f1_readers', 'USAGE') AS member, has_table_privilege('f1_clerk', 'shop.newer', 'SELECT') AS by_default,
    has_table_privilege('f1_clerk', 'shop.customer', 'UPDATE WITH GRANT OPTION') AS updates,
    has_table_privilege('f1_clerk', 'shop.customer', 'DELETE') AS deletes,
    has_sequence_privilege('f1_clerk', 'shop.ticket', 'USAGE') AS counts;

-- The rules still hold, and the sequences go on.
INSERT INTO shop.customer (address) VALUES ('new@here') RETURNING id > 88 AS fresh, country, mood, joined, domain, letters, since, size;
INSERT INTO feeling (mood) VALUES ('sad') RETURNING n > 4 AS n, ticket > 115 AS ticket;
INSERT INTO logged DEFAULT VALUES RETURNING id > 1 AS fresh, late;
INSERT INTO logged (late) VALUES ('one');
INSERT INTO shop.customer (address) VALUES ('nowhere');
INSERT INTO shop.customer (address, country) VALUES ('a@b', 'xx');
INSERT INTO shop.country VALUES ('xx', 'Perú');
INSERT INTO every (id) VALUES (11);
INSERT INTO single VALUES (1, NULL);
INSERT INTO single VALUES (0, 0);
INSERT INTO shop.sale_old (customer, day, line, amount) VALUES (10, '2020-01-01', 0, 600);
INSERT INTO feeling_low (mood) VALUES ('glad');
UPDATE sad SET mail = 'moved@there' WHERE id = 20;
UPDATE shop.country SET code = 'oe' WHERE code = 'at';
SELECT country, domain FROM shop.customer WHERE id = 20;
DELETE FROM shop.customer WHERE id = 10;
SELECT count(*) FROM shop.sale;
DROP TABLE single;
DROP VIEW shop.spent;
DROP TYPE late;
ALTER TYPE shop.size ADD VALUE 'huge';
SELECT max(size) FROM shop.sale WHERE size < 'huge';
SELECT c, pg_typeof(ARRAY[c]), (SELECT typarray <> 0 FROM pg_type WHERE typname = 'country') FROM shop.country c ORDER BY c;
