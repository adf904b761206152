-- Integers: division, overflow and bit operations.
SELECT 7 / 2 AS a, -7 / 2 AS b, 7 % -2 AS c, -7 % 2 AS d, 2 ^ 10 AS e, 5 & 3 AS f, 5 | 3 AS g, 5 # 3 AS h, ~5 AS i, 1 << 31 AS j, -8 >> 1 AS k;
SELECT 2147483647 + 1;
SELECT (-2147483648)::int / -1;
SELECT (-2147483648)::int % -1 AS zero;
SELECT 32767::smallint + 1::smallint;
SELECT 9223372036854775807 * 2;
SELECT abs((-9223372036854775808)::bigint);
SELECT 1 / 0;
SELECT gcd(84, -36), lcm(4, 6), gcd(0, 0), factorial(25), div(17, 5), mod(17.5, 5);
SELECT ' 42 '::int AS a, '0x1F'::int AS b, '1_000'::int AS c, '-0b101'::bigint AS d;
SELECT '4 2'::int;
SELECT '32768'::smallint;

-- Decimals keep their scale, and divide to at least sixteen digits.
SELECT 1.50 + 2.250 AS a, 1.50 * 2.250 AS b, 1 / 3.0 AS c, 100000 / 3.0 AS d, 0.00001 / 7 AS e, 10.0 / 4 AS f;
SELECT 99999999999999999999 * 99999999999999999999 AS big, 9223372036854775807::numeric + 1 AS past_long;
SELECT round(2.5) AS a, round(-2.5) AS b, round(1234.567, -2) AS c, round(1.005, 2) AS d, trunc(-1.999, 2) AS e, ceil(-0.5) AS f, floor(-0.5) AS g;
SELECT 123.456::numeric(5, 2) AS a, 0.5::int AS b, 1.5::int AS c, 12345::numeric(3, -2) AS d, scale(1.500), min_scale(1.500), trim_scale(1.500);
SELECT 999.995::numeric(5, 2);
SELECT sqrt(2.0), exp(1.0), ln(10.0), log(1000.0), log(2, 1024.0), power(2.0, 0.5), 1.1 ^ 10 AS p, 2.0 ^ -2 AS q;
SELECT sqrt(-1.0);
SELECT ln(0.0);
SELECT power(0.0, -1);
SELECT 'NaN'::numeric + 1 AS a, 'inf'::numeric * 0 AS b, 1 / 'inf'::numeric AS c, 'NaN'::numeric > 'inf' AS d, 1e-3 AS e, 1.2e3 AS f;
SELECT 'NaN'::numeric::int;
SELECT width_bucket(5.35, 0.024, 10.06, 5) AS a, width_bucket(-1.0, 0, 10, 5) AS b, width_bucket(3::float8, 10, 0, 5) AS c;

-- Floats print their shortest digits, and round halves to even.
SELECT 0.1::float8 + 0.2::float8 AS a, 1e15::float8 AS b, 1e-5::float8 AS c, 123456.7::real AS d, 1234567::real AS e, '-0'::float8 AS f, 0.1::real::float8 AS g;
SELECT round(2.5::float8) AS a, 3.5::float8::int AS b, 0.1::real::numeric AS c, (1 / 3::float8)::numeric AS d, cbrt(8), degrees(pi()), sign(-3.2::float8);
SELECT 1e308::float8 * 10;
SELECT 1e-300::float8 * 1e-300::float8;
SELECT '1e400'::float8;
SELECT 1::float8 / 0;
SELECT acos(2);

-- The same over columns, where loops run instead of constant folding.
CREATE TABLE amounts (id int, small smallint, big bigint, price numeric(18, 2), free numeric, ratio float8);
SELECT create_distributed_table('amounts', 'id');
INSERT INTO amounts VALUES (1, 32767, 9223372036854775807, 9999999999999999.99, 1.5, 0.5), (2, -5, -3, -0.01, 1e-20, 'NaN'), (3, NULL, NULL, NULL, NULL, NULL), (4, 0, 10, 12.50, 100, '-inf');
SELECT id, small + 1 AS a, price * price AS b, price + free AS c, price / 3 AS d, -price AS e, round(price, 1) AS f, big::numeric * 2 AS g, ratio * 2 AS h FROM amounts ORDER BY id;
SELECT small + small FROM amounts;
SELECT big + 1 FROM amounts;
SELECT id, CASE WHEN small <> 0 THEN 100 / small END AS guarded FROM amounts ORDER BY id;
SELECT generate_series(10, 1, -4) AS down;
SELECT * FROM generate_series(0.5, 2, 0.75);
SELECT count(*) FROM generate_series(9223372036854775806, 9223372036854775807);
SELECT * FROM generate_series(1, 3, 0);
SELECT gcd(4.0, 6), lcm(4, 6.0), width_bucket(5, ARRAY[1, 4, 8]), round(asinh(1)::numeric, 12) AS a, round(acosh(2)::numeric, 12) AS b, round(atanh(-0.5)::numeric, 12) AS c, atanh(1) AS d, random_normal(3, 0);
SELECT atanh(2);
SELECT a, sind(a), cosd(a), tand(a), cotd(a) FROM unnest(ARRAY[0, 45, 90, -90, 135, 270, 360]) a;
SELECT sind(30), sind(-150), cosd(60), cosd(240), round(sind(10)::numeric, 12), asind(0.5), asind(-1), acosd(-0.5), acosd(1), atand(1), atan2d(-1, -1);
SELECT asind(2);
SELECT width_bucket(7::float8, 1e308, -1e308, 2), width_bucket(0.3::float8, 0, 0.9, 3), width_bucket(0.6::float8, 0.9, 0, 9), width_bucket(0::float8, -1e100, 1, 10);
SELECT x, round(erf(x)::numeric, 13) AS erf, round(erfc(x)::numeric, 13) AS erfc FROM (VALUES (0::float8), (0.3), (-2.5), ('infinity'), ('nan')) AS t (x);
SELECT x, round(gamma(x)::numeric, 10) AS gamma, round(lgamma(x)::numeric, 10) AS lgamma FROM (VALUES (1::float8), (6), (0.25), (-2.5), ('infinity'), ('nan')) AS t (x);
SELECT gamma(-3::float8);
SELECT gamma(200::float8);
SELECT lgamma(0::float8);
SELECT random(max => 4, min => 4);
SELECT min(r), max(r), count(DISTINCT r) FROM (SELECT random(-0.1, 0.02) AS r FROM generate_series(1, 2000)) drawn;
SELECT random(2.5, 2.4);
SELECT random(1, 'infinity'::numeric);
