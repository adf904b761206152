-- What a volatile function sees of the table that its caller is writing.
CREATE TABLE stock (id int PRIMARY KEY, amount int);
SELECT create_distributed_table('stock', 'id');
INSERT INTO stock VALUES (1, 10), (2, 20);
CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT sum(amount) FROM stock); END $$;
CREATE FUNCTION amount_of(item int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT amount FROM stock WHERE id = item); END $$;
CREATE FUNCTION top_up(item int) RETURNS int LANGUAGE sql AS $$ UPDATE stock SET amount = amount + 1 WHERE id = item RETURNING amount $$;

-- In RETURNING, the row has been written.
UPDATE stock SET amount = 100 WHERE id = 1 RETURNING total();
INSERT INTO stock VALUES (3, 3) RETURNING total();
INSERT INTO stock VALUES (3, 0) ON CONFLICT (id) DO UPDATE SET amount = 4 RETURNING total();
DELETE FROM stock WHERE id = 3 RETURNING total();
UPDATE stock SET amount = amount * 2 RETURNING id, amount_of(id);
UPDATE stock SET id = 7 WHERE id = 2 RETURNING amount_of(2), amount_of(7);
MERGE INTO stock USING (VALUES (1), (8)) AS given (id) ON stock.id = given.id
    WHEN MATCHED THEN UPDATE SET amount = 50 WHEN NOT MATCHED THEN INSERT VALUES (given.id, 80) RETURNING stock.id, amount_of(stock.id);

-- So the function can change it again.
UPDATE stock SET amount = 60 WHERE id = 1 RETURNING amount, top_up(id);
INSERT INTO stock VALUES (9, 90) RETURNING top_up(id);
WITH changed AS (UPDATE stock SET amount = 70 WHERE id = 7 RETURNING id) SELECT top_up(id) FROM changed;
WITH changed AS (UPDATE stock SET amount = 81 WHERE id = 8 RETURNING id, top_up(id)) SELECT id FROM changed;
SELECT * FROM stock ORDER BY id;

-- A WITH query that nobody reads comes last.
WITH changed AS (UPDATE stock SET amount = 0) SELECT total();

-- No row is ever missing while more than a batch is updated.
TRUNCATE stock;
INSERT INTO stock SELECT i, 0 FROM generate_series(1, 9000) i;
CREATE FUNCTION present(item int) RETURNS int LANGUAGE plpgsql AS $$
BEGIN
    IF item % 100 <> 0 THEN RETURN 4; END IF;
    RETURN (SELECT count(*) FROM stock WHERE id IN (1, 2, 3, 4));
END $$;
UPDATE stock SET amount = present(id);
SELECT amount, count(*) FROM stock GROUP BY amount;
UPDATE stock SET amount = 5 WHERE present(id) = 4;
INSERT INTO stock SELECT i, present(i) + 2 FROM generate_series(1, 9000) i ON CONFLICT (id) DO UPDATE SET amount = excluded.amount;
SELECT amount, count(*) FROM stock GROUP BY amount;
MERGE INTO stock USING generate_series(1, 9000) i ON id = i WHEN MATCHED THEN UPDATE SET amount = present(id) + 3;
SELECT amount, count(*) FROM stock GROUP BY amount;

-- Nor is one missing for a check.
CREATE TABLE crate (id int PRIMARY KEY, n int);
SELECT create_distributed_table('crate', 'id');
INSERT INTO crate SELECT n, 0 FROM generate_series(1, 8) n;
CREATE FUNCTION crates() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM crate';
ALTER TABLE crate ADD CHECK (crates() = 8);
UPDATE crate SET n = 1;

-- A function in one clause of a MERGE finds the rows that another clause updates.
CREATE TABLE ledger (id int PRIMARY KEY, touched int DEFAULT 0, seen bigint);
SELECT create_distributed_table('ledger', 'id');
INSERT INTO ledger (id) SELECT generate_series(1, 20000);
CREATE FUNCTION ledger_rows() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT count(*) FROM ledger WHERE id <= 20000); END $$;
MERGE INTO ledger USING generate_series(1, 20020) AS given (id) ON ledger.id = given.id
    WHEN MATCHED AND given.id % 1000 = 0 THEN UPDATE SET seen = ledger_rows()
    WHEN MATCHED AND given.id < 0 THEN DELETE
    WHEN MATCHED AND given.id % 1000 = 1 THEN DO NOTHING
    WHEN MATCHED THEN UPDATE SET touched = touched + 1
    WHEN NOT MATCHED THEN INSERT (id, seen) VALUES (given.id, ledger_rows());
SELECT touched, seen, count(*) FROM ledger GROUP BY touched, seen ORDER BY touched, seen;
ALTER TABLE ledger ALTER seen SET DEFAULT ledger_rows();
MERGE INTO ledger USING (VALUES (1), (2), (30000)) AS given (id) ON ledger.id = given.id
    WHEN NOT MATCHED THEN INSERT (id) VALUES (given.id)
    WHEN MATCHED THEN UPDATE SET touched = 7 RETURNING merge_action(), ledger.*;

-- So does one that only a check calls.
CREATE TABLE bin (id int PRIMARY KEY, n int);
SELECT create_distributed_table('bin', 'id');
INSERT INTO bin SELECT n, 0 FROM generate_series(1, 9000) n;
CREATE FUNCTION bins() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT count(*) FROM bin WHERE id <= 9000); END $$;
ALTER TABLE bin ADD CHECK (CASE WHEN id > 9000 THEN bins() = 9000 END);
MERGE INTO bin USING generate_series(1, 9020) AS given (id) ON bin.id = given.id
    WHEN MATCHED THEN UPDATE SET n = 1
    WHEN NOT MATCHED THEN INSERT VALUES (given.id, 2);
SELECT n, count(*) FROM bin GROUP BY n ORDER BY n;
