-- What a function's body uses, and what names a role.
CREATE TABLE stock (item int, amount int, note text);
SELECT create_distributed_table('stock', 'item');
CREATE VIEW scarce AS SELECT item FROM stock WHERE amount < 3;
CREATE SEQUENCE ticket;
CREATE FUNCTION doubled(n int) RETURNS int RETURN 2 * n;
CREATE FUNCTION total() RETURNS bigint RETURN (SELECT sum(doubled(amount)) FROM stock WHERE item IN (TABLE scarce));
CREATE FUNCTION numbered(n bigint DEFAULT nextval('ticket')) RETURNS bigint LANGUAGE sql AS 'SELECT n + count(*) FROM stock';
SELECT caller.routine_name, called.routine_name
FROM information_schema.routine_routine_usage u
JOIN information_schema.routines caller USING (specific_name)
JOIN information_schema.routines called ON called.specific_name = u.routine_name
WHERE u.specific_schema = current_schema ORDER BY 1, 2;
SELECT routine_name, sequence_name FROM information_schema.routine_sequence_usage WHERE sequence_schema = current_schema ORDER BY 1, 2;
SELECT DISTINCT routine_name, table_name FROM information_schema.routine_table_usage WHERE table_schema = current_schema ORDER BY 1, 2;
SELECT routine_name, table_name, column_name FROM information_schema.routine_column_usage WHERE routine_schema = current_schema ORDER BY 1, 2, 3;

CREATE ROLE us_keeper;
CREATE ROLE us_reader;
ALTER TABLE stock OWNER TO us_keeper;
ALTER FUNCTION doubled OWNER TO us_keeper;
GRANT SELECT (note) ON stock TO us_reader;
GRANT USAGE ON SEQUENCE ticket TO us_reader;
CREATE POLICY plenty ON stock TO us_reader USING (amount > 9);
SELECT refobjid::regrole::text, classid::regclass::text, objsubid, refclassid::regclass, deptype,
       dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
FROM pg_shdepend WHERE refobjid IN ('us_keeper'::regrole, 'us_reader'::regrole) ORDER BY 1, 2, 3;
DROP OWNED BY us_keeper, us_reader CASCADE;
SELECT count(*) FROM pg_shdepend WHERE refobjid IN ('us_keeper'::regrole, 'us_reader'::regrole);
DROP ROLE us_keeper, us_reader;
