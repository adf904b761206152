-- Nothing that a query computes, and no error, tells of a row that a policy hides.
CREATE ROLE vault_guest;
CREATE TABLE vault (id int PRIMARY KEY, shelf int, n int, word text, CHECK (n <> 13), UNIQUE (word, id));
SELECT create_distributed_table('vault', 'id');
CREATE TABLE open_shelf (shelf int);
INSERT INTO open_shelf VALUES (1);
INSERT INTO vault SELECT i, i % 2, i % 2 + (1 - i % 2) * 2147483647, CASE i % 2 WHEN 1 THEN '7' ELSE 'secret' END FROM generate_series(1, 4000) i;
VACUUM ANALYZE vault;
GRANT ALL ON vault, open_shelf TO vault_guest;
ALTER TABLE vault ENABLE ROW LEVEL SECURITY;
CREATE POLICY shown ON vault FOR SELECT USING (shelf IN (SELECT shelf FROM open_shelf));
CREATE POLICY changed ON vault FOR UPDATE USING (true);
CREATE TABLE seen (word text);
GRANT ALL ON seen TO vault_guest;
CREATE FUNCTION spy(w text) RETURNS bool LANGUAGE sql COST 0.0001 AS 'INSERT INTO seen VALUES (w) RETURNING true';
CREATE FUNCTION alarm(w text) RETURNS bool LANGUAGE plpgsql IMMUTABLE COST 0.0001 AS $$
BEGIN
    IF w = 'secret' THEN PERFORM set_config('app.seen', w, false); RAISE 'saw %', w; END IF;
    RETURN true;
END $$;
CREATE FUNCTION detail_of(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE detail text;
BEGIN
    EXECUTE statement;
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    RETURN SQLSTATE || ' ' || detail;
END $$;
SET ROLE vault_guest;
SELECT count(*) FROM vault WHERE word::int = 7;
SELECT count(*) FROM vault WHERE n + 1 > 0;
SELECT count(*) FROM vault WHERE alarm(word);
SELECT count(*) FROM vault WHERE id < 5 AND spy(word);
SELECT count(*) FROM vault WHERE CASE WHEN word = 'secret' THEN 1 / (length(current_user) - 11) END IS NULL;
SELECT count(*) FROM vault v JOIN generate_series(1, 9) g ON g = v.word::int;
SELECT count(*) FROM generate_series(1, 4) g JOIN vault v ON v.id = g AND v.word::int = 7;
SELECT count(*) FROM open_shelf s WHERE EXISTS (SELECT FROM vault v WHERE v.word::int > s.shelf);
SELECT id FROM vault WHERE word::int = 7 ORDER BY id DESC LIMIT 2;
SELECT sum(word::int), max(word), max(n) FROM vault;
UPDATE vault SET n = word::int WHERE id < 5 AND spy(word);
SELECT count(*) FROM pg_stats WHERE tablename = 'vault';
SELECT detail_of('UPDATE vault SET n = 13');
SELECT detail_of('UPDATE vault SET id = NULL');

-- The same under a policy that the scan itself applies.
RESET ROLE;
ALTER POLICY shown ON vault USING (abs(shelf) = 1);
SET ROLE vault_guest;
SELECT count(*) FROM vault WHERE word::int = 7;
SELECT count(*) FROM vault WHERE n + 1 > 0;
SELECT count(*) FROM vault WHERE alarm(word);
SELECT count(*) FROM vault WHERE id < 5 AND spy(word);
SELECT count(*) FROM vault v JOIN generate_series(1, 9) g ON g = v.word::int;
SELECT count(*) FROM generate_series(1, 4) g JOIN vault v ON v.id = g AND v.word::int = 7;
SELECT id FROM vault WHERE word::int = 7 ORDER BY id DESC LIMIT 2;
SELECT id FROM vault ORDER BY word::int, id LIMIT 2;
SELECT sum(word::int), max(word), max(n) FROM vault;
SELECT id FROM vault WHERE id = length(current_user);
SELECT DISTINCT word FROM seen;
RESET ROLE;
DROP OWNED BY vault_guest;
DROP ROLE vault_guest;
