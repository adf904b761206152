-- Operators give the same rows from disk as from memory. PostgreSQL ignores the setting.
CREATE TABLE item (id int, lot int, label text, price numeric);
SELECT create_distributed_table('item', 'id');
INSERT INTO item SELECT n, CASE WHEN n % 97 > 0 THEN n * 7 % 9001 END, 'label ' || n * 13 % 5003, n % 500 / 4.0 FROM generate_series(1, 20000) n;
SET coppice.operator_memory_kb = 32;
SELECT count(*), sum(a.id - b.id) FROM item a JOIN item b ON a.lot = b.id;
SELECT count(*), count(a.id), count(b.id) FROM item a FULL JOIN item b ON a.lot = b.lot AND a.id < b.id;
SELECT count(*) FROM item a WHERE NOT EXISTS (SELECT FROM item b WHERE b.lot = a.id AND b.price > a.price);
SELECT count(*) FROM item WHERE id NOT IN (SELECT lot FROM item);
SELECT count(*), sum(total), max(kinds) FROM (SELECT label, sum(price) AS total, count(DISTINCT lot) AS kinds FROM item GROUP BY label) totals;
SELECT id FROM item ORDER BY label DESC, lot NULLS FIRST, id OFFSET 19995;
SELECT sum(place * id) FROM (SELECT id, rank() OVER (PARTITION BY price ORDER BY label) AS place FROM item) ranked;
SELECT sum(running) FROM (SELECT sum(price) OVER (ORDER BY id ROWS 3 PRECEDING) AS running FROM item) moving;
WITH twice AS MATERIALIZED (SELECT lot, label FROM item) SELECT count(*) FROM twice a JOIN twice b USING (lot, label);
SELECT count(*) FROM (SELECT label FROM item EXCEPT ALL SELECT 'label ' || lot FROM item) rest;

-- One partition that is larger than memory, with frames that reach across its pages.
SELECT sum(ahead * id), sum(behind), sum(fewest), sum(share) FROM (
  SELECT id, sum(price) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS ahead,
         lag(lot, 5000) OVER (ORDER BY id) AS behind,
         min(lot) OVER (ORDER BY id ROWS BETWEEN 300 PRECEDING AND 10 FOLLOWING) AS fewest,
         ntile(7) OVER (ORDER BY id) AS share
  FROM item) framed;
SELECT sum(near * id), sum(around * id) FROM (
  SELECT id, count(*) FILTER (WHERE price > 9) OVER (ORDER BY lot DESC RANGE BETWEEN 2500 PRECEDING AND 40 FOLLOWING) AS near,
         count(lot) OVER (ORDER BY price GROUPS BETWEEN 4 PRECEDING AND 5 FOLLOWING EXCLUDE TIES) AS around
  FROM item) framed;

-- Aggregates that remember their rows, in one large group and in many small ones.
SELECT count(DISTINCT label), sum(DISTINCT lot), count(DISTINCT id) FILTER (WHERE price > 100), bit_xor(DISTINCT lot) FROM item;
SELECT id % 3 AS third, count(DISTINCT label), count(DISTINCT lot), sum(DISTINCT price) FILTER (WHERE id % 3 = 1),
       percentile_cont(ARRAY[0.9, NULL, 0.25]) WITHIN GROUP (ORDER BY lot), percentile_disc(0.5) WITHIN GROUP (ORDER BY label DESC),
       mode() WITHIN GROUP (ORDER BY lot % 7) FILTER (WHERE id % 3 > 0), md5(string_agg(label, ',' ORDER BY lot, id))
FROM item GROUP BY 1 ORDER BY 1;
SELECT count(*), count(cheap), count(total), md5(string_agg(concat(lot, ids, labels, cheap, total), '' ORDER BY lot)) FROM (
  SELECT lot, array_agg(id ORDER BY id DESC) AS ids, jsonb_agg(DISTINCT label ORDER BY label) AS labels,
         string_agg(label, '/' ORDER BY id) FILTER (WHERE price < 2) AS cheap, sum(price ORDER BY id) FILTER (WHERE price < 9) AS total
  FROM item GROUP BY lot) lots;

-- Wide rows travel in smaller batches.
SELECT sum(length(wide) * place) FROM (
  SELECT wide, row_number() OVER (ORDER BY wide, id) AS place FROM (SELECT id, repeat(label, 400) AS wide FROM item WHERE id <= 1500) made) ranked;

-- Stored rows so wide that a segment ends before its first chunk is full.
CREATE TABLE paper (id int PRIMARY KEY, body text);
SELECT create_distributed_table('paper', 'id');
INSERT INTO paper SELECT n, repeat(md5(n::text), 2500) FROM generate_series(1, 300) n;
UPDATE paper SET body = body || id WHERE id % 50 = 0;
VACUUM paper;
SELECT count(*), sum(length(body)), max(md5(previous)) FROM (SELECT body, lag(body, 70) OVER (ORDER BY id) AS previous FROM paper) pages;
SELECT right(body, 12) FROM paper WHERE id = 250;
