CREATE TABLE book (id int PRIMARY KEY, title text);
SELECT create_distributed_table('book', 'id');
INSERT INTO book SELECT i, 'book ' || i FROM generate_series(1, 6) i;

-- A client reads the cursors that a function returns.
CREATE FUNCTION books(low int, c refcursor DEFAULT NULL) RETURNS refcursor LANGUAGE plpgsql AS $$
BEGIN
  OPEN c SCROLL FOR SELECT * FROM book WHERE id >= low ORDER BY id;
  RETURN c;
END $$;
CREATE FUNCTION next_title(c refcursor) RETURNS text LANGUAGE plpgsql AS $$
DECLARE r book;
BEGIN
  FETCH c INTO r;
  IF NOT FOUND THEN CLOSE c; END IF;
  RETURN r.title;
END $$;
BEGIN;
SELECT books(4, 'late'), books(6);
DELETE FROM book WHERE id = 5;
FETCH late;
SELECT next_title('late');
FETCH ALL IN "<unnamed portal 1>";
FETCH PRIOR FROM late;
SELECT name, statement, is_holdable, is_scrollable FROM pg_cursors WHERE name = 'late';
SELECT next_title('<unnamed portal 1>');
SAVEPOINT s;
SELECT books(1, 'late');
ROLLBACK TO s;
SELECT books(1, 'brief');
ROLLBACK TO s;
FETCH brief;
ROLLBACK;
FETCH late;
SELECT next_title(NULL);
SELECT next_title('late');

CREATE PROCEDURE halves(OUT low refcursor, OUT high refcursor) LANGUAGE plpgsql AS $$
BEGIN
  low := 'low';
  OPEN low FOR EXECUTE 'SELECT count(*) FROM book WHERE id < $1' USING 3;
  high := books(3, 'high');
END $$;
BEGIN;
CALL halves(NULL, NULL);
FETCH low;
MOVE 3 IN high;
FETCH high;
COMMIT;

-- Between functions, and through blocks that fail.
CREATE FUNCTION tour() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  bound CURSOR (low int) FOR SELECT * FROM book WHERE id >= low ORDER BY id;
  named refcursor := 'named';
  other refcursor;
BEGIN
  FOR r IN bound(2) LOOP
    RETURN NEXT r.id || ' then ' || next_title(bound);
    EXIT WHEN r.id = 4;
  END LOOP;
  RETURN NEXT bound IS NULL;
  other := books(1);
  BEGIN
    PERFORM books(1, named), next_title(other);
    RAISE 'stop';
  EXCEPTION WHEN raise_exception THEN
    RETURN NEXT next_title(other);
  END;
  RETURN NEXT next_title(books(6, named));
  FOR r IN bound(1) LOOP CLOSE bound; END LOOP;
EXCEPTION WHEN invalid_cursor_state THEN
  RETURN NEXT 'pinned';
END $$;
SELECT * FROM tour() WITH ORDINALITY ORDER BY 2;
DO $$ DECLARE c CONSTANT refcursor := NULL; BEGIN OPEN c FOR SELECT 1; END $$;
DO $$ DECLARE c text := 'x'; BEGIN CLOSE c; END $$;

-- A transaction's end closes all cursors but that of a loop.
DO $$
DECLARE every CURSOR FOR SELECT id FROM book ORDER BY id;
BEGIN
  FOR r IN every LOOP
    DELETE FROM book WHERE id = r.id;
    IF r.id % 2 = 0 THEN COMMIT; ELSE ROLLBACK; END IF;
  END LOOP;
END $$;
SELECT id FROM book;
DO $$ DECLARE c refcursor := books(1, 'kept'); BEGIN COMMIT; PERFORM next_title(c); END $$;
SELECT 'a'::refcursor::text, pg_typeof(ARRAY['a'::refcursor]);

-- A held cursor is read to its end at the commit, and what its query opens then is not held.
DECLARE held CURSOR WITH HOLD FOR SELECT books(n, ('page ' || n)::refcursor) FROM generate_series(1, 2) n;
FETCH ALL IN held;
SELECT name FROM pg_cursors WHERE name IN ('held', 'page 1', 'page 2');
