-- Totals over joins, which the planner may take before the join, and the idioms that go with them.
CREATE TABLE sales (id int, buyer int, shop int, units int, price numeric(8,2), loose numeric);
CREATE TABLE buyers (id int, name text, town text, rank int);
CREATE TABLE refunds (sale int, reason int);
CREATE TABLE reasons (id int, label text);
SELECT create_distributed_table('sales', 'id');
SELECT create_distributed_table('refunds', 'sale');
SELECT create_reference_table('buyers');
SELECT create_distributed_table('reasons', 'id');
INSERT INTO sales
SELECT g, nullif(g * 7 % 44, 3), g % 3, CASE WHEN g * 7 % 44 = 43 THEN 0 ELSE nullif(g % 9, 0) END,
       CASE WHEN g * 7 % 44 <> 5 THEN (g * 37 % 1000 - 300) / 8.0 END, CASE g % 4 WHEN 0 THEN 1 WHEN 1 THEN 1.0 WHEN 2 THEN 2.50 END
FROM generate_series(1, 6000) g;
-- Buyers 1 and 2 are listed twice, and 40 to 43 not at all.
INSERT INTO buyers SELECT g % 40, nullif('buyer number ' || g % 20, 'buyer number 7'), 'town ' || g % 12, g FROM generate_series(1, 42) g;
INSERT INTO refunds SELECT g * 50, nullif(g % 4, 0) FROM generate_series(1, 100) g;
INSERT INTO reasons VALUES (1, 'late'), (2, 'broken'), (NULL, 'unknown');
ANALYZE;

SELECT name, count(*), count(price), sum(price), avg(units), min(price), max(units)
FROM sales JOIN buyers ON buyers.id = buyer GROUP BY name;
SELECT town, shop, sum(price * units - 1), sum(price / 2), count(*) FILTER (WHERE units > 4)
FROM buyers JOIN sales ON buyers.id = buyer GROUP BY town, shop;
SELECT name, count(*), sum(price) FROM sales LEFT JOIN buyers ON buyers.id = buyer AND rank > 5 GROUP BY name;
SELECT name, count(*), count(price), sum(price) FROM buyers LEFT JOIN sales ON buyers.id = buyer + 4 GROUP BY name;
SELECT length(town) + shop AS mixed, sum(units) FROM sales JOIN buyers ON buyers.id = buyer AND rank > shop * 10 GROUP BY 1;
SELECT name, sum(price * rank) FROM sales JOIN buyers ON buyers.id = buyer GROUP BY name;
SELECT name, loose::text, count(*) FROM sales JOIN buyers ON buyers.id = buyer WHERE rank < 4 GROUP BY 1, 2;
SELECT name, sum(price) FROM sales JOIN buyers ON buyers.id = buyer WHERE units > 100 GROUP BY name;

-- Only the sales that the join drops have no units.
SELECT name, sum(100 / units), round(sum(price / units), 6) FROM sales JOIN buyers ON buyers.id = buyer GROUP BY name;

-- A sum of nothing but zeros is a zero without decimals, and one of nothing but nulls is null.
SELECT buyer, sum(CASE WHEN buyer < 6 THEN price ELSE 0 END), sum(coalesce(price, 0)),
       sum(CASE WHEN shop = 0 THEN 0 WHEN shop = 1 THEN price END) FILTER (WHERE buyer <> 2),
       avg(CASE WHEN shop = 1 THEN price ELSE 0 END), sum(DISTINCT CASE WHEN units = 1 THEN price ELSE 0 END)
FROM sales WHERE buyer < 9 GROUP BY buyer;
SELECT sum(CASE WHEN shop = 1 THEN price ELSE 0 END), sum(coalesce(price, 0)) FROM sales WHERE id < 0;
SELECT shop, sum(CASE WHEN units > 8 THEN price ELSE 0 END), sum(CASE WHEN units > 8 THEN price ELSE 0.0 END) FROM sales GROUP BY ROLLUP (shop);

-- A later join on the padded side drops the padding, unless it can match a null.
SELECT label, count(*) FROM sales LEFT JOIN refunds ON sale = sales.id JOIN reasons ON reasons.id = reason GROUP BY label;
SELECT label, count(*) FROM sales LEFT JOIN refunds ON sale = sales.id JOIN reasons ON reasons.id IS NOT DISTINCT FROM reason GROUP BY label;
SELECT label, count(*) FROM sales FULL JOIN refunds ON sale = sales.id + 1000 LEFT JOIN reasons ON reasons.id = reason GROUP BY label;
SELECT label, count(s.id) FROM reasons LEFT JOIN (sales s FULL JOIN refunds ON sale = s.id + 1000) ON reasons.id = reason GROUP BY label;
SELECT count(*) FROM sales LEFT JOIN refunds ON sale = sales.id WHERE NOT EXISTS (SELECT FROM reasons WHERE reasons.id = reason);
SELECT count(*) FROM sales LEFT JOIN refunds ON sale = sales.id WHERE reason IN (SELECT id FROM reasons);
SELECT count(*) FROM reasons WHERE id NOT IN (SELECT reason FROM sales LEFT JOIN refunds ON sale = sales.id AND reason = 1);

SELECT shop, sum(round(price, 1)), sum(trunc(price)), sum(floor(price)), sum(ceil(price)), sum(abs(price)), sum(-price),
       sum(price::int), sum(price::numeric(9,4)), sum(greatest(price, units, 3.25)), sum(least(units, buyer)), max(price::float8)
FROM sales GROUP BY shop;
SELECT sum(price::numeric(3,2)) FROM sales;
SELECT shop, variance(price), stddev(units), var_pop(loose), stddev_pop(id * 1000000::bigint) FROM sales GROUP BY shop;
SELECT id, price / units FROM sales WHERE units > 0 ORDER BY price / units DESC, id OFFSET 110 LIMIT 20;
SELECT count(*), min(price), max(price) FROM sales WHERE price BETWEEN -1 AND 1;

-- Each level reads the one below twice.
SELECT buyer, max(v) FROM (SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT v + v AS v, buyer FROM (SELECT v + v AS v, buyer FROM (
SELECT units::float8 AS v, buyer FROM sales JOIN buyers ON buyers.id = buyer WHERE rank < 3) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z) z GROUP BY buyer;

-- Functions of a date, over a span that widens, gains nulls, and holds a day that fails but that no row has.
CREATE TABLE visits (id int, day date);
SELECT create_distributed_table('visits', 'id');
INSERT INTO visits
SELECT g, CASE WHEN g < 50000 OR g % 7 > 0 THEN date '2025-12-20' + 2 * (g % (10 + g / 4000)) END FROM generate_series(1, 80000) g;
SELECT extract(month FROM day), count(*), sum(extract(dow FROM day)), max(day + interval '1 month') FROM visits GROUP BY 1;
SELECT sum(1000 / (day - date '2025-12-21')), sum(greatest(day, date '2026-01-01') - date '2025-01-01') FROM visits;
SELECT sum(1000 / (day - date '2026-02-10')) FROM visits;
INSERT INTO visits VALUES (0, 'infinity'), (0, '-infinity');
SELECT extract(year FROM day), count(*) FROM visits GROUP BY 1;
