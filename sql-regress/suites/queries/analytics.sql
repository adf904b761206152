-- The shapes of reporting queries, which the planner rewrites: stars, shared CTEs, rollups and rankings.
CREATE TABLE sales (id int PRIMARY KEY, day int, item int, customer int, amount numeric(8,2));
CREATE TABLE returns (sale int, item int, loss numeric(8,2));
CREATE TABLE days (day int PRIMARY KEY, year int, month int);
CREATE TABLE items (item int PRIMARY KEY, brand text, category text);
CREATE TABLE customers (id int PRIMARY KEY, town text);
SELECT create_distributed_table('sales', 'id');
SELECT create_distributed_table('returns', 'item');
SELECT create_distributed_table('customers', 'id');
SELECT create_reference_table('days');
SELECT create_reference_table('items');
INSERT INTO days SELECT g, 2000 + g / 12, 1 + g % 12 FROM generate_series(0, 47) g;
INSERT INTO items SELECT g, 'b' || g % 5, nullif('c' || g % 3, 'c0') FROM generate_series(1, 20) g;
INSERT INTO customers SELECT g, 't' || g % 4 FROM generate_series(1, 60) g;
INSERT INTO sales SELECT g, g % 48, 1 + g * 7 % 20, nullif(g * 11 % 41, 0), nullif(g * 13 % 997, 5) / 4.0 FROM generate_series(1, 4000) g;
INSERT INTO returns SELECT id, item, amount / 2 FROM sales WHERE id % 9 = 0 UNION ALL SELECT id, item, NULL FROM sales WHERE id % 45 = 0;
ANALYZE;

SELECT category, year, count(*), count(amount), sum(amount), avg(amount), min(brand), grouping(category, year)
FROM sales JOIN items USING (item) JOIN days USING (day) WHERE year < 2002 GROUP BY ROLLUP (category, year);
SELECT item, count(*), sum(amount), count(*) FILTER (WHERE day = 1) FROM sales WHERE id < 0 GROUP BY CUBE (item, day);

WITH yearly AS (SELECT customer, year, sum(amount) AS total FROM sales JOIN days USING (day) GROUP BY 1, 2)
SELECT a.customer, a.total, b.total FROM yearly a JOIN yearly b USING (customer)
WHERE a.year = 2001 AND b.year = 2002 AND b.total > a.total AND a.customer < 12;
WITH yearly AS (SELECT year, count(*) AS n FROM sales JOIN days USING (day) GROUP BY 1)
SELECT year, n, (SELECT sum(n) FROM yearly) FROM yearly WHERE year = 2001;
WITH few AS (SELECT * FROM items) SELECT item FROM few ORDER BY item LIMIT (SELECT count(*) - 18 FROM few);

SELECT brand, count(*), sum(amount - coalesce(loss, 0))
FROM sales s LEFT JOIN returns r ON r.sale = s.id AND r.item = s.item, days d, items i
WHERE s.day = d.day AND s.item = i.item AND d.year = 2001 AND coalesce(r.loss, 0) < d.month * 10 GROUP BY brand;
SELECT count(*), count(r.loss) FROM sales s LEFT JOIN returns r ON r.sale = s.id JOIN days USING (day) WHERE r.sale IS NULL AND month = 2;
SELECT count(*) FROM sales s LEFT JOIN returns r ON r.sale = s.id WHERE r.loss IS NULL;

SELECT town, count(*) FROM customers c
WHERE EXISTS (SELECT FROM sales s WHERE s.customer = c.id AND s.day < 40) OR c.id IN (SELECT sale FROM returns) GROUP BY town;
SELECT count(*) FROM customers c WHERE NOT (c.id > 50 OR c.id IN (SELECT customer FROM sales));
SELECT count(*) FROM customers c WHERE NOT EXISTS (SELECT FROM sales s WHERE s.customer = c.id);

SELECT * FROM (SELECT item % 2 AS half, amount, rank() OVER w, dense_rank() OVER w FROM sales WINDOW w AS (PARTITION BY item % 2 ORDER BY amount DESC NULLS LAST)) r
WHERE dense_rank <= 2 ORDER BY 1, 3;
SELECT * FROM (SELECT amount, rank() OVER (ORDER BY amount) FROM sales) r WHERE rank < 6 ORDER BY rank;
SELECT * FROM (SELECT id, row_number() OVER (ORDER BY amount, id) AS n, count(*) OVER (ORDER BY amount, id ROWS BETWEEN CURRENT ROW AND 5 FOLLOWING) FROM sales) r WHERE n <= 2 ORDER BY n;
SELECT DISTINCT ON (day % 3) day % 3, id FROM sales ORDER BY day % 3, amount, id;

SELECT count(DISTINCT item), sum(amount), count(DISTINCT customer) FILTER (WHERE day = 1), count(*), sum(DISTINCT item) FROM sales;
SELECT count(DISTINCT brand), count(DISTINCT customer), max(amount) FROM sales JOIN items USING (item) WHERE id < 0;

SELECT count(*) FROM sales WHERE customer = 1 OR customer = 2 OR customer = 3 OR customer = 4 OR day = 7 OR customer = 5 OR customer = 6 OR customer = 7 OR customer = 8;
SELECT count(*) FROM sales WHERE customer <> 1 AND customer <> 2 AND customer <> 3 AND customer <> 4 AND customer <> 5 AND customer <> 6 AND customer <> 7 AND customer <> 8;

-- A subquery tells equal values apart by their text, and a volatile one runs for each row.
CREATE TABLE forms (id int, n numeric, f float8, span interval, doc jsonb);
SELECT create_distributed_table('forms', 'id');
INSERT INTO forms VALUES (1, 1.0, 0, '1 day', '[1.0]'), (2, 1.00, '-0', '24 hours', '[1]');
SELECT id, (SELECT min(concat(n, brand)) FROM items), (SELECT min(concat(f, brand)) FROM items),
    (SELECT min(concat(span, brand)) FROM items), (SELECT min(concat(doc, brand)) FROM items) FROM forms;
SELECT count(DISTINCT (SELECT random() WHERE town IS NOT NULL)) FROM customers;
SELECT sum(random()) = sum(random()), bool_or(nullif(random(), 2) = nullif(random(), 2)) FROM customers;
