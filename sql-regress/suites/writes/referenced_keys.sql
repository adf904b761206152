-- Foreign keys between columns of different types.
CREATE TABLE country (code char(3) PRIMARY KEY);
CREATE TABLE port (code text REFERENCES country ON UPDATE CASCADE ON DELETE CASCADE, id int);
SELECT create_distributed_table('country', 'code');
SELECT create_distributed_table('port', 'code');
INSERT INTO country VALUES ('no'), ('pe');
INSERT INTO port VALUES ('no', 1), ('no  ', 2), ('pe ', 3);
INSERT INTO port VALUES ('se', 4);
UPDATE country SET code = 'nw' WHERE code = 'no';
DELETE FROM country WHERE code = 'pe';
SELECT code || '.', id FROM port;
CREATE TABLE account (no numeric PRIMARY KEY, opened date UNIQUE, rate float8 UNIQUE);
CREATE TABLE posting (account int REFERENCES account ON UPDATE CASCADE, at timestamp REFERENCES account (opened), rate numeric);
SELECT create_reference_table('account');
SELECT create_distributed_table('posting', 'account');
INSERT INTO account VALUES (1.0, '2030-01-01', 0.5), (2.5, '2030-01-02', 1);
INSERT INTO posting VALUES (1, '2030-01-02', 0.50);
INSERT INTO posting VALUES (2, NULL, NULL);
INSERT INTO posting VALUES (1, '2030-01-02 10:00', NULL);
ALTER TABLE posting ADD FOREIGN KEY (rate) REFERENCES account (rate);
UPDATE account SET rate = 2 WHERE rate = 0.5;
DELETE FROM account WHERE no = 2.5;
UPDATE account SET no = 7.0 WHERE no = 1;
UPDATE account SET no = 7.5 WHERE no = 7;
SELECT * FROM posting;
CREATE TABLE lane (id int PRIMARY KEY);
CREATE TABLE runner (lane numeric REFERENCES lane);
CREATE TABLE runner (lane int REFERENCES lane);
INSERT INTO lane VALUES (1), (2), (3);
INSERT INTO runner VALUES (1);
DELETE FROM lane WHERE id = 3;
ALTER TABLE lane ALTER id TYPE numeric;
DELETE FROM lane WHERE id = 1;
DELETE FROM lane WHERE id = 2;

-- A key that is spelled otherwise has changed, and one in a row that only moves has not.
CREATE TABLE release (no numeric PRIMARY KEY);
CREATE TABLE build (id int, follows numeric REFERENCES release ON UPDATE CASCADE, stays numeric REFERENCES release, lost numeric);
SELECT create_distributed_table('release', 'no');
SELECT create_distributed_table('build', 'id');
INSERT INTO release VALUES (2.5);
INSERT INTO build SELECT g, 2.5, 2.5, 9 FROM generate_series(1, 4) g;
ALTER TABLE build ADD FOREIGN KEY (lost) REFERENCES release NOT VALID;
UPDATE build SET id = id * 7, lost = lost;
UPDATE build SET id = id + 1, lost = 8;
UPDATE release SET no = 2.500;
SELECT * FROM build;

-- An action on some of the columns.
CREATE TABLE crew (ship int, id int, PRIMARY KEY (ship, id));
CREATE TABLE watch (ship int NOT NULL, first int, second int DEFAULT 0,
  FOREIGN KEY (ship, first) REFERENCES crew ON DELETE SET NULL (first),
  FOREIGN KEY (ship, second) REFERENCES crew ON DELETE SET DEFAULT (second, second));
SELECT create_distributed_table('crew', 'ship');
SELECT create_distributed_table('watch', 'ship');
INSERT INTO crew VALUES (1, 0), (1, 5), (2, 5);
INSERT INTO watch VALUES (1, 5, 5), (2, 5, 5);
DELETE FROM crew WHERE ship = 1 AND id = 5;
DELETE FROM crew WHERE ship = 1;
DELETE FROM crew WHERE ship = 2;
SELECT * FROM watch;
SELECT pg_get_constraintdef(oid), confdelsetcols FROM pg_constraint WHERE conrelid = 'watch'::regclass AND contype = 'f';
ALTER TABLE watch ADD FOREIGN KEY (ship, first) REFERENCES crew ON DELETE SET NULL (second);
ALTER TABLE watch ADD FOREIGN KEY (ship, first) REFERENCES crew ON UPDATE SET NULL (first);

-- A partition's rows are reset to the default of the table that has the key.
CREATE TABLE bin (aisle int, lane int DEFAULT 1 REFERENCES lane ON DELETE SET DEFAULT) PARTITION BY LIST (aisle);
CREATE TABLE bin_one (lane int DEFAULT 4, aisle int);
ALTER TABLE bin ATTACH PARTITION bin_one FOR VALUES IN (1);
INSERT INTO lane VALUES (4), (5);
INSERT INTO bin VALUES (1, 5);
DELETE FROM lane WHERE id = 5;
SELECT * FROM bin;

-- A key to a partitioned table.
CREATE TABLE trip (id int, year int, PRIMARY KEY (id, year)) PARTITION BY RANGE (year);
CREATE TABLE trip_old (year int NOT NULL, id int NOT NULL);
ALTER TABLE trip ATTACH PARTITION trip_old FOR VALUES FROM (2000) TO (2020);
CREATE TABLE trip_new PARTITION OF trip FOR VALUES FROM (2020) TO (2040) PARTITION BY RANGE (id);
CREATE TABLE leg (no int, year int, trip int, FOREIGN KEY (year, trip) REFERENCES trip (year, id) ON UPDATE CASCADE ON DELETE CASCADE);
CREATE TABLE trip_new_all PARTITION OF trip_new DEFAULT;
SELECT create_distributed_table('trip', 'id');
SELECT create_distributed_table('leg', 'no');
INSERT INTO trip VALUES (1, 2010), (2, 2010), (3, 2030);
INSERT INTO leg VALUES (1, 2010, 1), (2, 2010, 2), (3, 2030, 3);
INSERT INTO leg VALUES (4, 2030, 1);
INSERT INTO leg VALUES (4, 1990, 1);
UPDATE trip SET year = 2031, id = 11 WHERE id = 1;
DELETE FROM trip_old;
SELECT * FROM leg;
TRUNCATE trip_new_all;
DROP TABLE trip_old;
ALTER TABLE trip DETACH PARTITION trip_old;
DROP TABLE trip_old;
DROP TABLE trip_new CASCADE;
INSERT INTO leg VALUES (4, 1990, 1);

-- INCLUDE.
CREATE TABLE badge (id int, holder text, note text, PRIMARY KEY (id) INCLUDE (holder) WITH (fillfactor = 80), UNIQUE (id) INCLUDE (id, note));
SELECT create_distributed_table('badge', 'id');
INSERT INTO badge VALUES (1, NULL, 'a');
INSERT INTO badge VALUES (1, 'x', 'b');
SELECT conname, pg_get_constraintdef(oid), conkey FROM pg_constraint WHERE conrelid = 'badge'::regclass;
ALTER TABLE badge DROP note;
SELECT indexdef FROM pg_indexes WHERE tablename = 'badge';
