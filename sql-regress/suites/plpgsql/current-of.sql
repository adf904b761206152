CREATE TABLE job (id int PRIMARY KEY, state text, tries int);
SELECT create_distributed_table('job', 'id');
INSERT INTO job SELECT i, CASE WHEN i % 2 = 0 THEN 'done' ELSE 'new' END, 0 FROM generate_series(1, 6) i;

CREATE FUNCTION sweep() RETURNS int LANGUAGE plpgsql AS $$
DECLARE jobs CURSOR (low int) FOR SELECT state FROM job WHERE id >= low FOR UPDATE; n int := 0;
BEGIN
  FOR r IN jobs(2) LOOP
    IF r.state = 'done' THEN
      DELETE FROM job WHERE CURRENT OF jobs;
      DELETE FROM job WHERE CURRENT OF jobs;
    ELSE
      UPDATE job SET tries = tries + 1 WHERE CURRENT OF jobs;
      UPDATE job SET tries = tries * 10 WHERE CURRENT OF jobs;
    END IF;
    n := n + FOUND::int;
  END LOOP;
  RETURN n;
END $$;
SELECT sweep();
SELECT * FROM job;

-- The variable holds the cursor's name, and a row may get a new key.
DO $$
DECLARE c refcursor := 'by another name'; r record;
BEGIN
  OPEN c FOR EXECUTE 'SELECT id FROM job WHERE tries > $1' USING 0;
  LOOP
    FETCH c INTO r;
    EXIT WHEN NOT FOUND;
    EXECUTE 'UPDATE job SET state = ''moved'' WHERE CURRENT OF "by another name"';
    UPDATE job SET id = r.id + 100 WHERE CURRENT OF c;
  END LOOP;
END $$;
SELECT * FROM job;

-- A client and a function share their cursors.
CREATE FUNCTION open_job(wanted int, c refcursor) RETURNS refcursor LANGUAGE plpgsql AS
  'BEGIN OPEN c FOR SELECT state FROM job WHERE id = wanted; RETURN c; END';
CREATE FUNCTION finish(c refcursor) RETURNS int LANGUAGE plpgsql AS $$
DECLARE finished int;
BEGIN
  UPDATE job SET state = 'finished' WHERE CURRENT OF c RETURNING id INTO finished;
  RETURN finished;
END $$;
BEGIN;
SELECT open_job(1, 'first');
FETCH first FROM first;
UPDATE job SET tries = 7 WHERE CURRENT OF first RETURNING *;
DECLARE mine CURSOR FOR SELECT tries FROM job WHERE id = 103;
FETCH mine;
SELECT finish('mine'), finish('first');
COMMIT;
SELECT finish('none');
SELECT finish(open_job(1, 'unmoved'));
DO $$DECLARE c CURSOR FOR SELECT count(*) FROM job; BEGIN FOR r IN c LOOP DELETE FROM job WHERE CURRENT OF c; END LOOP; END$$;
SELECT * FROM job;
