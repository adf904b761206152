-- A variable is the same expression under each of its names.
CREATE TABLE amount (n int);
SELECT create_distributed_table('amount', 'n');
INSERT INTO amount SELECT generate_series(1, 30);
CREATE FUNCTION bands(width int, other int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE size ALIAS FOR $1;
BEGIN
  RETURN (SELECT string_agg(line, ' ' ORDER BY line)
          FROM (SELECT concat(n / $1, n / size, n / bands.width, ':', count(*)) line FROM amount GROUP BY n / width) lines);
END $$;
SELECT bands(20, 0);

-- The same text, in which a name stands for another variable.
CREATE FUNCTION of_first(a int, b int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE bound ALIAS FOR $1; BEGIN RETURN (SELECT count(*) FROM amount WHERE n < bound AND $2 > 0); END $$;
CREATE FUNCTION of_second(a int, b int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE bound ALIAS FOR $2; BEGIN RETURN (SELECT count(*) FROM amount WHERE n < bound AND $2 > 0); END $$;
SELECT of_first(3, 9), of_second(3, 9);
