CREATE TABLE numbers (n int);
SELECT create_distributed_table('numbers', 'n');
INSERT INTO numbers SELECT generate_series(1, 5000);
DECLARE early CURSOR FOR SELECT 1;

-- A cursor keeps the snapshot of its DECLARE.
BEGIN;
DECLARE up NO SCROLL CURSOR FOR SELECT n FROM numbers ORDER BY n;
DELETE FROM numbers WHERE n < 4990;
FETCH 2 FROM up;
MOVE 4000 IN up;
FETCH RELATIVE 10 FROM up;
MOVE 986 IN up;
FETCH ALL FROM up;
FETCH up;
SAVEPOINT s;
FETCH PRIOR FROM up;
ROLLBACK;
FETCH up;

BEGIN;
DECLARE both_ways SCROLL CURSOR FOR SELECT n FROM numbers WHERE n <= 5 ORDER BY n;
FETCH LAST FROM both_ways;
FETCH BACKWARD 2 FROM both_ways;
FETCH 0 FROM both_ways;
FETCH ABSOLUTE -2 FROM both_ways;
FETCH ABSOLUTE 9 FROM both_ways;
FETCH PRIOR FROM both_ways;
FETCH BACKWARD ALL FROM both_ways;
FETCH NEXT FROM both_ways;
FETCH RELATIVE -1 FROM both_ways;
FETCH FIRST FROM both_ways;
SAVEPOINT s;
DECLARE inner_one CURSOR FOR SELECT n FROM numbers;
ROLLBACK TO s;
FETCH both_ways;
FETCH inner_one;
ROLLBACK TO s;
DECLARE both_ways CURSOR FOR SELECT 1;
ROLLBACK;

-- One that is held outlives its commit, but not a rollback.
BEGIN;
DECLARE held CURSOR WITH HOLD FOR SELECT n, repeat('x', 4000) = '' AS empty, repeat('y', 4000) < 'z' AS early FROM numbers ORDER BY n DESC;
FETCH held;
COMMIT;
DELETE FROM numbers;
BEGIN;
DECLARE lost CURSOR WITH HOLD FOR SELECT 1;
FETCH held;
ROLLBACK;
MOVE 4996 IN held;
FETCH ALL FROM held;
FETCH lost;
CLOSE held;
CLOSE held;
