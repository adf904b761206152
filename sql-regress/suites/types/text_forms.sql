-- The catalogs' vectors are numbers with blanks between, and count from zero.
SELECT ' 1  -2 '::int2vector, '7 8'::oidvector, ''::int2vector, ('3 4'::int2vector)[0], '1 2'::int2vector::int2[], '5 6'::text::oidvector;
SELECT '1 x'::int2vector;
SELECT '40000'::int2vector;
SELECT '{1,2}'::int2vector;
SELECT ARRAY[1, 2]::int2vector;
SELECT ARRAY[]::oidvector;
SELECT ARRAY[1, NULL]::oidvector;
SELECT ARRAY[[1], [2]]::int2vector;
CREATE TABLE seat (line int, place int, UNIQUE (place, line));
CREATE VIEW turned AS SELECT indexrelid::regclass::text, indkey FROM pg_index WHERE indrelid = 'seat'::regclass AND indkey = '2 1';
SELECT * FROM turned;
SELECT count(*) FROM turned WHERE indkey IN ('1', '2 1');

-- What is wrong with a JSON text.
SELECT written, (pg_input_error_info(written, 'json')).detail, (pg_input_error_info(written, 'jsonb')).detail FROM unnest(ARRAY[
  '', ' ', '{"a":true', '[1,', '{"a":tru}', 'truth', '{"a" 1}', '[1,]', '[1 2]', '[1}', '{1:2}', '{"a":1,}', '{"a":1 "b"}', '{"a":}', '1 2', '{} {}',
  '01', '-', '1.', '1.e3', '1e+', '1x', '.5', '+1', '[1.5.2]', '"open', '"open\', '"a\x"', '"\u12g4"', E'"a\nb"', '''a''', '[é]', ']', '[[], {}] ,']) written;
