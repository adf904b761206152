-- Range and list partitions over shards.
CREATE TABLE event (tenant int, day date, kind text, PRIMARY KEY (tenant, day)) PARTITION BY RANGE (day);
SELECT create_distributed_table('event', 'tenant');
CREATE TABLE event_old PARTITION OF event FOR VALUES FROM (MINVALUE) TO ('2026-01-01');
CREATE TABLE event_jan PARTITION OF event FOR VALUES FROM ('2026-01-01') TO ('2026-02-01');
CREATE TABLE event_bad PARTITION OF event FOR VALUES FROM ('2026-01-15') TO ('2026-03-01');
CREATE TABLE event_bad PARTITION OF event FOR VALUES FROM ('2026-03-01') TO ('2026-03-01');
CREATE TABLE event_bad PARTITION OF event FOR VALUES IN ('2026-03-01');
INSERT INTO event VALUES (1, '2026-02-01', 'x');
CREATE TABLE event_rest PARTITION OF event DEFAULT;
INSERT INTO event SELECT t, DATE '2025-12-01' + d, 'k' || d % 3 FROM generate_series(1, 400) t, generate_series(0, 89) d;
SELECT (SELECT count(*) FROM event_old) AS old, (SELECT count(*) FROM event_jan) AS jan, (SELECT count(*) FROM event_rest) AS rest;
INSERT INTO event VALUES (1, '2026-01-05', 'x');
INSERT INTO event_jan VALUES (999, '2026-02-01', 'x');
INSERT INTO event_rest VALUES (999, '2026-01-31', 'x');
INSERT INTO event VALUES (1, '2026-01-05', 'x'), (1, '2027-01-01', 'y') ON CONFLICT (tenant, day) DO UPDATE SET kind = event.kind || excluded.kind RETURNING *;
CREATE TABLE event_feb PARTITION OF event FOR VALUES FROM ('2026-02-01') TO ('2026-03-01');

-- A changed key moves the row to its partition.
UPDATE event SET day = day + 1000, tenant = tenant + 1 WHERE day = '2026-01-31';
UPDATE event_jan SET day = '2030-01-01' WHERE tenant = 1 AND day = '2026-01-02';
DELETE FROM event WHERE kind = 'k1' AND tenant > 200;
SELECT (SELECT count(*) FROM event_jan) AS jan, (SELECT max(day) FROM event_rest) AS last, (SELECT count(*) FROM event) AS total;

ALTER TABLE event ADD COLUMN size int DEFAULT 1 CHECK (size > 0);
INSERT INTO event_jan VALUES (999, '2026-01-01', 'x', 0);
ALTER TABLE event DETACH PARTITION event_jan;
SELECT count(*), sum(size) FROM event;
ALTER TABLE event ATTACH PARTITION event_jan FOR VALUES FROM ('2026-01-01') TO ('2026-01-10');
ALTER TABLE event ATTACH PARTITION event_jan FOR VALUES FROM ('2026-01-01') TO ('2026-02-01');
DROP TABLE event_old;
SELECT count(*), min(day) FROM event;
TRUNCATE event;
SELECT count(*) FROM event_jan;
DROP TABLE event;
SELECT count(*) FROM event_jan;

-- Two levels, and a partition whose columns are in another order.
CREATE TABLE stay (guest int, land text, nights int) PARTITION BY LIST (land);
CREATE TABLE stay_north PARTITION OF stay FOR VALUES IN ('no', 'se', NULL) PARTITION BY RANGE (nights);
CREATE TABLE stay_short PARTITION OF stay_north FOR VALUES FROM (0) TO (7);
CREATE TABLE stay_south (nights int, land text, guest int);
INSERT INTO stay_south VALUES (3, 'it', 1);
INSERT INTO stay VALUES (2, 'no', 1), (3, NULL, 6);
SELECT create_distributed_table('stay', 'guest');
ALTER TABLE stay ATTACH PARTITION stay_south FOR VALUES IN ('it', 'es');
INSERT INTO stay VALUES (4, 'se', 7);
INSERT INTO stay VALUES (4, 'es', 7);
UPDATE stay SET land = 'es' WHERE guest = 2;
UPDATE stay SET nights = nights + 1 WHERE land = 'es' RETURNING *;
ALTER TABLE stay_south ADD CHECK (nights < 10);
INSERT INTO stay VALUES (5, 'it', 10);
UPDATE stay SET nights = 20 WHERE guest = 1;
UPDATE stay SET nights = 20, land = 'it' WHERE guest = 3;
SELECT * FROM stay_south;
SELECT * FROM stay;
