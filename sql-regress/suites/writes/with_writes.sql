-- A statement and its WITH queries that write to one table.
CREATE TABLE jar (id int PRIMARY KEY, beans int);
SELECT create_distributed_table('jar', 'id');
INSERT INTO jar SELECT g, 10 FROM generate_series(1, 9) g;

-- The reader of a WITH query meets what that has written.
WITH u AS (UPDATE jar SET beans = 1 WHERE id = 2 RETURNING id) MERGE INTO jar USING u ON jar.id = u.id WHEN MATCHED THEN UPDATE SET beans = 2;
WITH d AS (DELETE FROM jar WHERE id = 2 RETURNING id) MERGE INTO jar USING d ON jar.id = d.id WHEN MATCHED THEN DELETE;
WITH u AS (UPDATE jar SET beans = 1 WHERE id = 2 RETURNING id) INSERT INTO jar SELECT id, 2 FROM u ON CONFLICT (id) DO UPDATE SET beans = 3;
WITH u AS (UPDATE jar SET beans = 1 WHERE id = 2 RETURNING id) INSERT INTO jar SELECT id, 2 FROM u ON CONFLICT (id) DO UPDATE SET beans = (SELECT max(beans) FROM jar WHERE id > excluded.id);
WITH u AS (UPDATE jar SET beans = 11 WHERE id = 2 RETURNING id) INSERT INTO jar SELECT id, 2 FROM u ON CONFLICT DO NOTHING;
WITH u AS (UPDATE jar SET beans = 12 WHERE id = 3 RETURNING id) UPDATE jar SET beans = 0 FROM u WHERE jar.id = u.id;
WITH u AS (UPDATE jar SET id = id + 20 RETURNING id) INSERT INTO jar SELECT id, 0 FROM u ON CONFLICT DO NOTHING;
WITH u AS (UPDATE jar SET id = id + 20 RETURNING id) INSERT INTO jar SELECT id, 0 FROM u ON CONFLICT (id) DO UPDATE SET beans = 0;
WITH u AS (UPDATE jar SET id = id - 20 WHERE id < 24 RETURNING id) INSERT INTO jar SELECT id + 20, -1 FROM u;
WITH i AS (INSERT INTO jar VALUES (40, 1), (41, 1) RETURNING id) INSERT INTO jar SELECT id, 2 FROM i ON CONFLICT DO NOTHING;
SELECT * FROM jar;

-- Those that nobody reads come after the statement, the last one first.
WITH d AS (DELETE FROM jar WHERE id = 1) INSERT INTO jar VALUES (1, 0);
WITH u AS (UPDATE jar SET beans = 100 WHERE id < 3) UPDATE jar SET beans = 200 WHERE id = 2;
WITH i AS (INSERT INTO jar VALUES (50, 1) ON CONFLICT DO NOTHING) INSERT INTO jar VALUES (50, 2);
WITH a AS (UPDATE jar SET beans = 301 WHERE id = 3), b AS (UPDATE jar SET beans = 302 WHERE id = 3) SELECT 1;
WITH i AS (INSERT INTO jar VALUES (40, 5)) UPDATE jar SET id = 60 WHERE id = 40;
SELECT * FROM jar;
WITH u AS (UPDATE jar SET beans = 7 WHERE id = 2 RETURNING id, beans) INSERT INTO jar VALUES (2, 0) ON CONFLICT (id) DO UPDATE SET beans = (SELECT beans + 1 FROM u WHERE u.id = jar.id);
SELECT beans FROM jar WHERE id = 2;

-- Forms of WITH that are errors.
WITH RECURSIVE one AS (SELECT 1 AS id) MERGE INTO jar USING one ON jar.id = one.id WHEN MATCHED THEN DELETE;
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL (SELECT n + 1 FROM up WHERE n < 3 UNION SELECT n + 2 FROM up WHERE n < 3)) SELECT n FROM up;
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL (WITH last AS (SELECT n FROM up WHERE n < 3) SELECT n + 1 FROM last UNION ALL SELECT n + 2 FROM last)) SELECT n FROM up;
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3) SEARCH BREADTH FIRST BY n, n SET place SELECT n FROM up;
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3) CYCLE n, n SET looped USING trail SELECT n FROM up;
WITH RECURSIVE up (n) AS (SELECT 1 UNION SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < 3) CYCLE n SET looped USING trail SELECT n FROM up;
