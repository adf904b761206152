CREATE TABLE regions (id int PRIMARY KEY, name char(12) NOT NULL);
CREATE TABLE people (id int PRIMARY KEY, region int NOT NULL, name varchar(30), credit numeric(12, 2), visits int);
CREATE TABLE carts (id bigint NOT NULL, person int NOT NULL, opened date NOT NULL, state char(6), note text);
CREATE TABLE items (cart bigint NOT NULL, product int NOT NULL, added timestamp NOT NULL, day date, amount int,
                    price numeric(12, 2), rebate numeric(4, 2), weight float8, kind varchar(12), note text);
CREATE TABLE visits (person int, seen timestamptz, page text);
SELECT create_reference_table('regions');
SELECT create_distributed_table('people', 'id');
SELECT create_distributed_table('carts', 'id');
SELECT create_distributed_table('items', 'cart');
SELECT create_distributed_table('visits', 'person');
CREATE INDEX ON carts USING bloom (person);
INSERT INTO regions SELECT n, 'region ' || n FROM generate_series(0, 19) n;
INSERT INTO people SELECT n, n % 20, 'person ' || n, n * 37 % 100000 / 10.0, 0 FROM generate_series(1, 40000) n;
INSERT INTO carts
SELECT n, n * 7919 % 39000 + 1, date '2026-01-01' + (n * 31 % 700)::int, (ARRAY['open', 'paid', 'sent'])[n % 3 + 1],
       'left at the ' || (ARRAY['door', 'desk', 'gate'])[n % 7 % 3 + 1] || ' of house ' || n * 13 % 50000
FROM generate_series(1::bigint, 100000) n;
INSERT INTO items
SELECT n / 3 + 1, n * 104729 % 90000, timestamp '2026-01-01' + n * interval '1 second', date '2026-01-01' + (n * 17 % 700)::int,
       n % 40 + 1, n * 613 % 900000 / 100.0, n % 11 / 100.0, n % 97, 'kind ' || n % 7,
       CASE WHEN n % 9 > 0 THEN 'wrapped in colour ' || n * 7 % 30011 END
FROM generate_series(1::bigint, 150000) n;
