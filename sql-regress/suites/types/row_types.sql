CREATE TABLE pet (id int PRIMARY KEY, name varchar(5) NOT NULL, born date);
SELECT create_distributed_table('pet', 'id');
INSERT INTO pet VALUES (1, 'Rex', '2020-01-02'), (2, 'Tib', NULL);
CREATE VIEW named AS SELECT name FROM pet;

-- A table or a view names the type of its rows, which has none of its constraints.
SELECT pg_typeof(p), pg_typeof(array_agg(p) OVER ()), p FROM pet p;
SELECT '(3,,2021-01-01)'::pet, ROW(4, 'Goldie', NULL)::pet, (NULL::pet).name, ROW('a')::named, '{"(1,a,)"}'::pet[];
SELECT id FROM pet p WHERE p = ROW(2, 'Tib', NULL)::pet;
SELECT (p).name, (p).id FROM (SELECT pet FROM pet) t (p);
SELECT u.* FROM unnest((SELECT array_agg(pet) FROM pet)) u;
INSERT INTO pet SELECT (json_populate_record(p, '{"id": 3}')).* FROM pet p WHERE id = 1 RETURNING pet;
UPDATE pet SET name = 'Max' WHERE id = 3 RETURNING old, new;
PREPARE adopt (pet) AS INSERT INTO pet SELECT ($1).*;
EXECUTE adopt('(4,Bo,)');

-- A column of a row type follows its table.
CREATE TABLE history (id int, was pet, litter pet[]);
SELECT create_distributed_table('history', 'id');
INSERT INTO history SELECT id, pet, ARRAY[pet] FROM pet WHERE id < 3;
CREATE VIEW whole AS SELECT p FROM pet p;
ALTER TABLE pet ADD COLUMN weight int;
ALTER TABLE pet RENAME COLUMN name TO called;
ALTER TABLE pet DROP COLUMN born;
ALTER TABLE pet RENAME TO animal;
UPDATE history SET was.weight = 3 WHERE id = 1;
SELECT id, to_json(was), litter, pg_typeof(was) FROM history;
SELECT * FROM whole;
ALTER TABLE animal ALTER COLUMN weight TYPE bigint;
ALTER TABLE animal ADD COLUMN parent animal;
CREATE TYPE animal AS (n int);
DROP TYPE animal;
DROP VIEW named, whole;
DROP TABLE animal;
DROP TABLE animal CASCADE;
SELECT * FROM history;
