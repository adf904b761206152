-- Each # stands for a number that changes from round to round.
SELECT kind, sum(amount), sum(price * (1 - rebate)), avg(price), avg(weight), count(*) FROM items
WHERE day <= date '2027-09-01' - interval '# days' GROUP BY kind ORDER BY kind;
SELECT sum(price * rebate), min(added), max(amount) FROM items
WHERE day >= date '2026-03-01' + # AND day < date '2027-01-01' AND rebate BETWEEN 0.02 AND 0.05 AND amount < 30;
SELECT count(*) FROM items WHERE added >= timestamp '2026-01-01' + interval '# minutes' AND added < '2026-01-02 09:00';
SELECT cart, note FROM items WHERE kind = 'kind 3' AND amount <> # ORDER BY added DESC LIMIT 10;
SELECT id, opened FROM carts WHERE person = # ORDER BY id;
SELECT c.id, c.opened, sum(i.price) AS total FROM people p JOIN carts c ON c.person = p.id JOIN items i ON i.cart = c.id
WHERE p.region = # % 20 AND c.opened < i.day GROUP BY c.id, c.opened ORDER BY total DESC, c.opened LIMIT 20;
SELECT r.name, extract(year FROM c.opened), sum(CASE WHEN c.state = 'paid' THEN i.price ELSE 0 END) / sum(i.price)
FROM items i, carts c, people p, regions r
WHERE i.cart = c.id AND c.person = p.id AND p.region = r.id AND i.kind IN ('kind 1', 'kind 5') AND i.product > #
GROUP BY 1, 2 ORDER BY 1, 2;
SELECT state, count(*) FROM carts c
WHERE EXISTS (SELECT FROM items WHERE cart = c.id AND day > c.opened + #)
  AND NOT EXISTS (SELECT FROM items WHERE cart = c.id AND amount > 38) GROUP BY state;
SELECT n, count(*) FROM (SELECT p.id, count(c.id) AS n FROM people p
LEFT JOIN carts c ON c.person = p.id AND c.note NOT LIKE '%gate%#%' GROUP BY p.id) x GROUP BY n ORDER BY 2 DESC;
WITH sold AS (SELECT product, sum(price * amount) AS total FROM items WHERE amount > # % 9 GROUP BY product)
SELECT product, total FROM sold WHERE total > (SELECT max(total) * 0.99 FROM sold) ORDER BY product;
SELECT kind, amount, count(DISTINCT product) FROM items
WHERE note LIKE 'wrapped%#' OR (weight > 95 AND product NOT IN (SELECT id FROM people WHERE credit < 9)) GROUP BY 1, 2;
SELECT substring(name FROM 1 FOR 9), sum(credit) FROM people p
WHERE credit > (SELECT avg(credit) + # FROM people WHERE region = p.region)
  AND id IN (SELECT person FROM carts GROUP BY person HAVING count(*) > 2) GROUP BY 1;
SELECT count(*) FROM items a JOIN items b ON a.product = b.product AND a.amount = b.amount WHERE b.weight < 5 AND b.cart > #;
SELECT * FROM (SELECT name, rank() OVER (PARTITION BY region ORDER BY credit DESC) AS place FROM people WHERE id < 2000 + #) x
WHERE place < 3 UNION ALL SELECT name, id FROM regions;
EXPLAIN ANALYZE SELECT i.kind FROM regions r JOIN items i ON i.cart = r.id WHERE r.id = # % 20;
