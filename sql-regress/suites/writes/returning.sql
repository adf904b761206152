-- What RETURNING says of a row beyond its columns.
CREATE TABLE stay (guest int, floor int, nights int, PRIMARY KEY (guest, floor)) PARTITION BY LIST (floor);
CREATE TABLE stay_low PARTITION OF stay FOR VALUES IN (0, 1);
CREATE TABLE stay_high (nights int, floor int NOT NULL, guest int NOT NULL);
ALTER TABLE stay ATTACH PARTITION stay_high FOR VALUES IN (2, 3);
SELECT create_distributed_table('stay', 'guest');
INSERT INTO stay VALUES (1, 0, 2), (2, 2, 3), (3, 1, 1) RETURNING guest, tableoid::regclass;
INSERT INTO stay_high VALUES (5, 3, 4) RETURNING stay_high.tableoid::regclass;
UPDATE stay SET floor = 3 WHERE guest < 3 RETURNING guest, tableoid::regclass;
DELETE FROM stay WHERE guest = 3 RETURNING tableoid::regclass;
INSERT INTO stay VALUES (1, 3, 7), (6, 0, 1) ON CONFLICT (guest, floor) DO UPDATE SET nights = stay.nights + excluded.nights
    RETURNING guest, tableoid::regclass, old.nights, new.nights, old IS NULL AS fresh;
INSERT INTO stay VALUES (1, 3, 7), (7, 2, 1) ON CONFLICT DO NOTHING RETURNING guest, tableoid::regclass, old.nights;
MERGE INTO stay USING (VALUES (6), (8)) v (guest) ON stay.guest = v.guest
    WHEN MATCHED THEN UPDATE SET floor = 2 WHEN NOT MATCHED THEN INSERT VALUES (v.guest, 1, 1)
    RETURNING stay.guest, stay.tableoid::regclass;

CREATE TABLE tally (word text PRIMARY KEY, seen int);
SELECT create_reference_table('tally');
INSERT INTO tally VALUES ('a', 1) RETURNING tableoid::regclass, xmax = 0;
INSERT INTO tally VALUES ('a', 1), ('b', 1) ON CONFLICT (word) DO UPDATE SET seen = tally.seen + 1
    RETURNING word, CASE WHEN xmax::text::bigint > 0 THEN 'updated' ELSE 'inserted' END, old.*;
INSERT INTO tally VALUES ('a', 1), ('c', 1) ON CONFLICT (word) DO UPDATE SET seen = (SELECT count(*) FROM stay WHERE nights > excluded.seen)
    RETURNING word, tally.xmax <> 0 AS updated, old.seen, new.seen, tableoid::regclass;
WITH saved AS (INSERT INTO tally VALUES ('b', 9), ('d', 9), ('c', 0) ON CONFLICT (word) DO UPDATE SET seen = excluded.seen WHERE excluded.seen > 0 RETURNING xmax = 0 AS inserted)
SELECT inserted, count(*) FROM saved GROUP BY inserted;
MERGE INTO tally USING (VALUES ('e')) v (word) ON tally.word = v.word WHEN NOT MATCHED THEN INSERT VALUES (v.word, 0) RETURNING tally.tableoid::regclass;
UPDATE stay SET floor = 0 WHERE guest = 5 RETURNING old.tableoid::regclass, new.tableoid::regclass;
DELETE FROM stay WHERE guest = 5 RETURNING old.tableoid::regclass, new.tableoid::regclass, tableoid::regclass;
INSERT INTO tally VALUES ('a', 1), ('f', 1) ON CONFLICT (word) DO UPDATE SET seen = 0 RETURNING word, old.tableoid::regclass, new.tableoid::regclass;
INSERT INTO tally AS excluded VALUES ('a', 1) ON CONFLICT (word) DO UPDATE SET seen = excluded.seen;
