CREATE TABLE job (id int PRIMARY KEY, state text);
SELECT create_distributed_table('job', 'id');
CREATE TABLE shift (id int, day int) PARTITION BY LIST (day);
CREATE TABLE shift_1 PARTITION OF shift FOR VALUES IN (1);
CREATE TABLE shift_2 PARTITION OF shift FOR VALUES IN (2);
CREATE TABLE level (id int);
SELECT create_reference_table('level');
INSERT INTO job SELECT n, 'new' FROM generate_series(1, 9) n;
INSERT INTO shift SELECT n, 1 + n % 2 FROM generate_series(1, 9) n;
INSERT INTO level SELECT generate_series(1, 9);

-- A cursor that locks passes over the rows that its own transaction has changed since it was declared.
BEGIN;
UPDATE job SET state = 'early' WHERE id IN (1, 2);
INSERT INTO job VALUES (10, 'own'), (11, 'own'), (12, 'own');
DECLARE locked CURSOR FOR SELECT * FROM job ORDER BY id FOR UPDATE;
DECLARE plain CURSOR FOR SELECT * FROM job WHERE id < 5 ORDER BY id;
UPDATE job SET state = 'late' WHERE id IN (2, 3, 10);
DELETE FROM job WHERE id IN (5, 11);
UPDATE job SET id = 70 WHERE id = 7;
SAVEPOINT undone;
DELETE FROM job WHERE id = 4;
ROLLBACK TO undone;
FETCH 2 FROM locked;
UPDATE job SET state = 'done' WHERE CURRENT OF locked;
MOVE 1 FROM locked;
FETCH ABSOLUTE 4 FROM locked;
FETCH ALL FROM locked;
FETCH ALL FROM plain;
SELECT id FROM job WHERE state = 'done';
ROLLBACK;

BEGIN;
DECLARE joined CURSOR FOR SELECT j.id FROM job j JOIN shift s USING (id) JOIN level l USING (id) ORDER BY j.id FOR SHARE OF s, l;
DELETE FROM job WHERE id = 1;
UPDATE shift SET day = 1 WHERE id IN (2, 3);
UPDATE level SET id = id WHERE id > 5;
FETCH ALL FROM joined;
ROLLBACK;

CREATE FUNCTION every_other() RETURNS SETOF int LANGUAGE plpgsql AS $$
DECLARE jobs CURSOR FOR SELECT id FROM job ORDER BY id FOR UPDATE;
BEGIN
  FOR one IN jobs LOOP
    DELETE FROM job WHERE id = one.id + 1;
    RETURN NEXT one.id;
  END LOOP;
END $$;
SELECT every_other();

-- Without SCROLL or NO SCROLL, the query decides whether a cursor goes backward.
BEGIN;
DECLARE scanned CURSOR FOR SELECT id + 1 FROM job WHERE id > 0 LIMIT 3;
DECLARE sorted CURSOR FOR SELECT state, count(*) FROM job GROUP BY state ORDER BY 2;
DECLARE called CURSOR FOR SELECT * FROM generate_series(1, 3);
DECLARE listed CURSOR FOR VALUES (1), (2);
DECLARE appended CURSOR FOR SELECT id FROM job UNION ALL SELECT id FROM level;
DECLARE computed CURSOR FOR SELECT 1;
DECLARE asked SCROLL CURSOR FOR SELECT 1;
DECLARE counted CURSOR FOR SELECT count(*) FROM job;
DECLARE paired CURSOR FOR SELECT * FROM job JOIN level USING (id);
DECLARE numbered CURSOR FOR SELECT row_number() OVER () FROM job;
DECLARE expanded CURSOR FOR SELECT generate_series(1, id) FROM job;
SELECT name, is_scrollable FROM pg_cursors WHERE name <> '';
FETCH ALL FROM asked;
FETCH BACKWARD FROM asked;
FETCH ALL FROM counted;
FETCH BACKWARD FROM counted;
ROLLBACK;

-- One that only goes forward can still say whether it is on a row.
BEGIN;
DECLARE counted CURSOR FOR SELECT count(*) FROM job;
MOVE 0 IN counted;
FETCH counted;
MOVE 0 IN counted;
FETCH counted;
MOVE 0 IN counted;
FETCH 0 FROM counted;
FETCH RELATIVE 0 FROM counted;
ROLLBACK;
