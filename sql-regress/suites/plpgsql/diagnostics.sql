CREATE TABLE stock (id int PRIMARY KEY, item text, amount int);
SELECT create_distributed_table('stock', 'id');
INSERT INTO stock VALUES (1, 'nail', 10), (2, 'bolt', 10), (3, 'o''ring', 5);

-- PG_CONTEXT names every call that is under way.
CREATE FUNCTION whereabouts() RETURNS text LANGUAGE plpgsql AS $$
DECLARE here text;
BEGIN
  GET DIAGNOSTICS here = PG_CONTEXT;
  RETURN here;
END $$;
CREATE FUNCTION by_query(wanted int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE seen text;
BEGIN
  EXECUTE 'SELECT whereabouts() FROM stock WHERE id = $1' INTO seen USING wanted;
  RETURN seen;
END $$;
CREATE FUNCTION by_sql() RETURNS text LANGUAGE sql AS 'SELECT 1; SELECT by_query(2)';
CREATE FUNCTION by_assignment() RETURNS text LANGUAGE plpgsql AS $$
DECLARE seen text;
BEGIN
  BEGIN PERFORM 1 / (amount - 10) FROM stock; EXCEPTION WHEN division_by_zero THEN END;
  seen := by_sql();
  RETURN seen;
END $$;
SELECT whereabouts();
SELECT by_assignment();
CREATE FUNCTION caught() RETURNS text LANGUAGE plpgsql AS $$
DECLARE was text; here text;
BEGIN
  RAISE 'out of stock';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS was = PG_EXCEPTION_CONTEXT, here = PG_CONTEXT;
  RETURN was || ' / ' || here;
END $$;
CREATE FUNCTION around_caught() RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN caught(); END';
SELECT around_caught();
CREATE TABLE trail (id int, context text);
CREATE FUNCTION leave_trail() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE here text;
BEGIN
  GET DIAGNOSTICS here = PG_CONTEXT;
  INSERT INTO trail VALUES (NEW.id, here);
  RETURN NULL;
END $$;
CREATE TRIGGER trail AFTER UPDATE ON stock FOR EACH ROW EXECUTE FUNCTION leave_trail();
DO 'BEGIN UPDATE stock SET amount = 10 WHERE id < 3; END';
SELECT * FROM trail;

-- The parameters of a statement whose INTO fails.
CREATE FUNCTION detail_of(body text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE detail text;
BEGIN
  EXECUTE format('DO %L', body);
  RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
  RETURN SQLSTATE || ' ' || detail;
END $$;
SELECT detail_of($$DECLARE n int := 10; r stock; BEGIN SELECT * INTO STRICT r FROM stock WHERE amount = n; END$$);
SELECT detail_of($$#print_strict_params on
DECLARE n int := 10; w text := 'o''ring'; gone date; stock int; r record;
BEGIN SELECT gone AS r INTO STRICT r FROM stock WHERE item = w AND amount = n; END$$);
SET plpgsql.print_strict_params = on;
SELECT detail_of($$DECLARE r stock := (1, 'x', 10); BEGIN UPDATE stock SET item = item WHERE amount = r.amount RETURNING * INTO r; END$$);
SELECT detail_of($$DECLARE n int; BEGIN EXECUTE 'SELECT id FROM stock WHERE amount = $1 OR item = $2' INTO STRICT n USING 10, NULL::text; END$$);
SELECT detail_of($$DECLARE n int; BEGIN SELECT id INTO STRICT n FROM stock; END$$);
SELECT detail_of($$#print_strict_params off
DECLARE n int := 7; BEGIN SELECT id INTO STRICT n FROM stock WHERE id = n; END$$);
RESET plpgsql.print_strict_params;

-- The extra checks.
SET plpgsql.extra_errors = 'everything';
SET plpgsql.extra_errors = too_many_rows, strict_multi_assignment;
SHOW plpgsql.extra_errors;
DO 'DECLARE n int; BEGIN SELECT id INTO n FROM stock; END';
DO $$DECLARE n int; BEGIN EXECUTE 'SELECT id FROM stock' INTO n; END$$;
DO 'DECLARE a int; b int; BEGIN SELECT id INTO a, b FROM stock WHERE id = 1; END';
DO 'DECLARE a int; b int; BEGIN SELECT id INTO a, b FROM stock WHERE id = 9; END';
DO 'DECLARE r stock; BEGIN FOR r IN SELECT id, item FROM stock LOOP END LOOP; END';
DO 'DECLARE r record; s stock; BEGIN SELECT 1, 2 INTO r; SELECT * INTO s FROM stock WHERE id = 1; END';
CREATE FUNCTION hides(n int) RETURNS int LANGUAGE plpgsql AS 'DECLARE n int := 2; BEGIN RETURN n; END';
SET plpgsql.extra_errors = 'all';
SELECT hides(1);
CREATE FUNCTION hides_again() RETURNS void LANGUAGE plpgsql AS 'DECLARE n int; c CURSOR (n int) FOR SELECT n; BEGIN END';
RESET plpgsql.extra_errors;
SET plpgsql.extra_warnings = 'all';
CREATE FUNCTION lax(n int) RETURNS int LANGUAGE plpgsql AS 'DECLARE n int; BEGIN SELECT id, item INTO n FROM stock ORDER BY id; RETURN n; END';
SELECT lax(5);
RESET plpgsql.extra_warnings;
