-- money
SELECT '1234567.891'::money, ' $ -1,000.005 '::money, '(12)'::money, '.5-'::money, ''::money, '-92233720368547758.08'::money;
SELECT '92233720368547758.08'::money;
SELECT '12 dollars'::money;
SELECT 12::money, 12::int8::money, (-1.005)::money, '$3.10'::money::numeric, '$3.10'::money::text, to_json('$3.10'::money), ARRAY['1000'::money];
SELECT m + '0.01', m - '20', m * 3, 2::int2 * m, m * 0.5, m / 3, m / 3.0::float8, m / '4'::money, cashlarger(m, '11'), cashsmaller(m, '11')
FROM (VALUES ('10.01'::money)) v (m);
SELECT '92233720368547758.07'::money + '0.01';
SELECT '92233720368547758.07'::money * 2;
SELECT '1'::money * 'NaN'::float8;
SELECT '1'::money / 0;
SELECT '1'::money = 1;
SELECT '1'::money + 1;

CREATE TABLE device (id int PRIMARY KEY, price money, mac macaddr UNIQUE, eui macaddr8);
SELECT create_distributed_table('device', 'id');
INSERT INTO device VALUES (1, 19.99, '0A:1b:2c:3:4:5', '0a1b.2c03.0405'), (2, 5, '0a1b2c-ff0001', ' 01-02-03-04-05-06-07-08 '),
    (3, '-$1,200', 'f01b.2c00.0000', 'f01b2c:fffe000000'), (4, NULL, NULL, NULL);
SELECT * FROM device ORDER BY price;
COPY (SELECT * FROM device ORDER BY mac) TO STDOUT;
SELECT sum(price), min(price), max(price), sum(price) FILTER (WHERE id > 3) FROM device;
SELECT id, sum(price) OVER (ORDER BY id), to_jsonb(device) FROM device ORDER BY id;
SELECT avg(price) FROM device;
SELECT cash_words(amount::money) FROM unnest(ARRAY[0, -1.01, 100, 110.2, 120, 105.15, 1000000, 1234567.89, -92233720368547758.08]) amount;
SELECT id FROM device WHERE price > '5' OR price IN ('-1200', '7') ORDER BY id;

-- macaddr and macaddr8
SELECT trunc(mac), ~mac, mac & 'ff:00:ff:00:ff:00', mac | '000000000011', mac::macaddr8, trunc(eui), ~eui, macaddr8_set7bit(eui) FROM device ORDER BY id;
SELECT id, eui::macaddr FROM device WHERE mac::macaddr8 = eui ORDER BY id;
SELECT id FROM device WHERE mac = '0a-1b-2c-03-04-05';
INSERT INTO device (id, mac) VALUES (5, '0a1b2c030405');
SELECT eui::macaddr FROM device WHERE id = 2;
SELECT '0a:1b:2c:03:04'::macaddr;
SELECT '0a:1b:2c:03:04:100'::macaddr;
SELECT '0a:1b-2c:03:04:05'::macaddr8;
SELECT '0a:1b:2c:03:04:05:06'::macaddr8;
