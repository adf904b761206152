CREATE DOMAIN percent AS int CHECK (VALUE BETWEEN 0 AND 100);
CREATE DOMAIN divisor AS int CHECK (60 % VALUE = 0);
CREATE TYPE size AS ENUM ('small', 'large');
CREATE TYPE portion AS (size size, share percent);
CREATE TABLE entry (id int, written text, type text);
SELECT create_distributed_table('entry', 'id');
INSERT INTO entry VALUES (1, '50', 'percent'), (2, '150', 'percent'), (3, 'half', 'percent'), (4, '{1,101}', 'percent[]'),
  (5, 'huge', 'size'), (6, '(small,7)', 'portion'), (7, '(small,700)', 'portion'), (8, 'abcd', 'varchar(3)'), (9, 'ab  ', 'char(2)'),
  (10, '123.45', 'numeric(3,1)'), (11, 'entry', 'regclass'), (12, 'exit', 'regclass'), (13, '70000', 'smallint'), (14, NULL, 'int'),
  (15, '{ab,abcd}', 'varchar(3)[]'), (16, '101', 'bit(2)');
SELECT id, pg_input_is_valid(written, type), e.* FROM entry, pg_input_error_info(written, type) e;
SELECT id FROM entry WHERE pg_input_is_valid(written, 'int4') AND pg_input_is_valid(written, 'percent');
SELECT (pg_input_error_info('7', 'divisor')).sql_error_code;
SELECT pg_input_is_valid('0', 'divisor');
SELECT * FROM pg_input_error_info('1', 'no_such_type');

-- What a domain cannot be.
CREATE DOMAIN vague AS anyarray;
CREATE DOMAIN vague AS anycompatiblerange;
CREATE DOMAIN lax AS int CHECK (VALUE > 0) NOT ENFORCED;

-- A type that takes no input gives no verdict.
SELECT pg_input_is_valid('1', 'trigger');
