-- A float prints as the fewest digits that are nearer to it than to its neighbours.
CREATE TABLE readings (id int PRIMARY KEY, wide float8, narrow float4);
SELECT create_distributed_table('readings', 'id');
INSERT INTO readings VALUES
    (1, '1e23', '1.019991e8'),
    (2, '-1.006054477111794e17', '-1.005644e9'),
    (3, '1e22', '1e10'),
    (4, '9007199254740992', '16777216'),
    (5, '18446744073709551616', '4294967296'),
    (6, '4.9e-324', '1.4e-45'),
    (7, '9.9e-324', '2.8e-45'),
    (8, '1.5e-323', '1.1e-44'),
    (9, '1e-320', '0.1'),
    (10, '1.7976931348623157e308', '3.4028235e38');
SELECT id, wide, narrow FROM readings ORDER BY id;
SELECT count(*) FROM readings WHERE wide::text::float8 = wide AND narrow::text::float4 = narrow;
CREATE TABLE rounded (id int, wide float8, narrow float4);
INSERT INTO rounded VALUES (1, 0.1::float8 + 0.2, 1.2345678), (2, 123456789012345.6, 999999.94), (3, 1e-5::float8 / 3, 'NaN');
SELECT wide, narrow, wide::text AS spelt, to_json(wide), (1::float8 / 3)::text AS third FROM rounded ORDER BY id;
SET extra_float_digits = 0;
SELECT wide, narrow, wide::text AS spelt, to_json(wide), (1::float8 / 3)::text AS third FROM rounded ORDER BY id;
SET extra_float_digits = -15;
SELECT wide, narrow, ARRAY[wide] FROM rounded ORDER BY id;
UPDATE rounded SET id = id + 10;
ALTER TABLE rounded ALTER id TYPE int8, ADD fixed float8 DEFAULT 0.123456789::float8;
RESET extra_float_digits;
SELECT wide, narrow, fixed FROM rounded ORDER BY id;
