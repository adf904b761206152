-- Enough rows for segments, on which the fast paths for documents, strings, quotients and percentiles run.
CREATE TABLE hit (id int, site int, price numeric(12,2), units int, ratio float8, url text, doc jsonb);
SELECT create_distributed_table('hit', 'id');
INSERT INTO hit
SELECT n, n % 7, CASE WHEN n % 13 > 0 THEN (n * 7919 % 200003 - 50000) / 100.0 END, 1 + n % 23,
       CASE n % 1000 WHEN 0 THEN 'NaN' WHEN 1 THEN NULL ELSE (n * 31 % 1009 - 500) / 8.0 END,
       CASE WHEN n % 17 > 0 THEN 'https://' || (ARRAY['www.', ''])[1 + n % 2] || 'host' || n % 11 || '.example/page-' || n::bigint * n % 6007 END,
       CASE n % 50 WHEN 0 THEN NULL WHEN 1 THEN '[1, "plan"]' WHEN 2 THEN '"plan"' ELSE
           jsonb_build_object('plan', (ARRAY['"free"', '"a\"b"', '"7"', '7', '7.0', 'true', '"true"', 'null', '["free"]']::jsonb[])[1 + n % 9],
                              'items', n % 300, 'device', jsonb_build_object('width', 320 + n % 5, 'dark', n % 3 = 0))
           || CASE WHEN n % 40 = 5 THEN jsonb_build_object('rare', 'r' || n % 3) ELSE '{}' END END
FROM generate_series(1, 40000) n;
INSERT INTO hit VALUES (40001, 0, 1.00, 3, 0, 'http://late.example/', '{"plan": "late", "items": 5}');

-- Fields of documents.
SELECT doc->>'plan', count(*), sum((doc->>'items')::int) FROM hit GROUP BY 1;
SELECT doc->>'rare', doc->'device'->>'dark', count(*), max((doc->'device'->>'width')::int) FROM hit GROUP BY 1, 2;
SELECT doc->>'device', (doc->'plan')::text, count(*) FROM hit WHERE id % 45 = 3 GROUP BY 1, 2;
SELECT id, doc->>'plan', doc FROM hit WHERE id BETWEEN 49 AND 55;
SELECT doc->>'items' FROM hit ORDER BY (doc->>'items')::int DESC NULLS LAST LIMIT 2;
SELECT count(*) FROM hit WHERE doc @> '{"plan": "free"}';
SELECT count(*) FROM hit WHERE doc @> '{"plan": "7"}';
SELECT count(*) FROM hit WHERE doc @> '{"plan": 7.00}';
SELECT count(*) FROM hit WHERE doc @> '{"plan": true, "device": {"dark": false}}';
SELECT count(*) FROM hit WHERE doc @> '{"plan": null}';
SELECT count(*) FROM hit WHERE doc @> '{"plan": ["free"], "rare": "r2", "device": {}}';
SELECT count(*) FROM hit WHERE NOT doc @> '{"rare": "r2"}';
SELECT count(*) FROM hit WHERE doc->'device' @> '{"width": 321}';

-- Quotients.
SELECT site, sum(price / units), avg(units / price), min(price / units), max(1 / price) FROM hit WHERE price <> 0 GROUP BY 1;
SELECT sum(round(units / price, 4)), sum((price / 70001)::numeric(20,9)), count(DISTINCT units / price) FROM hit WHERE price <> 0;
SELECT id, units / price FROM hit WHERE price <> 0 ORDER BY 2, 1 LIMIT 3;
SELECT sum(price / (units - 1)) FROM hit;

-- Percentiles.
SELECT site, percentile_cont(0.37) WITHIN GROUP (ORDER BY ratio), percentile_disc(0.9) WITHIN GROUP (ORDER BY price DESC) FROM hit GROUP BY 1 ORDER BY 1;
SELECT percentile_disc(ARRAY[0, 0.25, NULL, 1]) WITHIN GROUP (ORDER BY ratio), percentile_cont(0.5) WITHIN GROUP (ORDER BY id DESC) FILTER (WHERE site = 9) FROM hit;
SELECT site, percentile_disc(site / 6.0) WITHIN GROUP (ORDER BY CASE WHEN id < 30000 THEN price ELSE price * 1000.001 END) FROM hit GROUP BY 1 ORDER BY 1;
SELECT percentile_cont(1.5) WITHIN GROUP (ORDER BY id) FROM hit;

-- Totals that slide.
SELECT sum(a), sum(b), sum(c), count(d), sum(d), sum(e) FROM (
    SELECT sum(price) OVER (ORDER BY id) a,
           sum(units) OVER (PARTITION BY site ORDER BY id ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING) b,
           count(price) FILTER (WHERE units > 9) OVER (ORDER BY units RANGE BETWEEN 2 PRECEDING AND 1 PRECEDING) c,
           sum(price) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING) d,
           sum(id * 100000000000::bigint) OVER (ORDER BY id) e
    FROM hit) totals;

-- Many strings.
SELECT url, count(*) FROM hit GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 4;
SELECT count(DISTINCT url), sum(length(url)), min(url), max(url), count(*) FILTER (WHERE url ILIKE '%HOST1%E-7%') FROM hit;
SELECT site, count(DISTINCT url) FROM hit WHERE units < 9 GROUP BY 1;
SELECT regexp_replace(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1'), count(*) FROM hit GROUP BY 1;
SELECT split_part(url, '.', 3), count(*) FROM hit GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3;
SELECT sum(split_part(url, '-', 2)::int) FROM hit WHERE id <= 40000;
SELECT count(*), sum(a.units) FROM hit a JOIN (SELECT DISTINCT url FROM hit WHERE id < 500) b USING (url);
SELECT CASE WHEN units < 5 THEN 'few' WHEN units < 20 THEN 'some' END, count(*) FROM hit GROUP BY 1;
SELECT id, url FROM hit WHERE id IN (3, 17, 20011, 39999);

-- One shard with several chunks, whose strings share a dictionary. Only a row that is filtered out has no number.
CREATE TABLE visit (id int, page text, code char(12), share float8);
SELECT create_reference_table('visit');
INSERT INTO visit
SELECT n, CASE WHEN n = 20000 THEN 'p-none' WHEN n % 19 > 0 THEN 'p-' || n * 7 % (2000 + n / 4) END, 'c' || n * 11 % 3001, n % 977 / 100.0
FROM generate_series(1, 30000) n;
SELECT sum(substr(page, 3)::int), sum(length(coalesce(page, 'unknown'))) FROM visit WHERE id <> 20000;
SELECT sum(substr(page, 3)::int) FROM visit;
SELECT nullif(right(page, 1), '3'), count(*), max(upper(page)), min(share), max(share) FROM visit GROUP BY 1;
SELECT count(*), count(page), count(DISTINCT page), count(DISTINCT code) FROM visit WHERE page LIKE '%7%' OR page IS NULL;
SELECT code, count(*) FROM visit WHERE page IS NOT NULL GROUP BY 1 ORDER BY 2, 1 LIMIT 3;
SELECT id, page, code, share FROM visit WHERE id IN (1, 19, 8193, 29999);
SELECT count(*) FROM visit WHERE share = 1.23 OR share > 9.755;
SELECT v.code, count(DISTINCT h.units), percentile_disc(0.5) WITHIN GROUP (ORDER BY h.id)
FROM hit h JOIN visit v ON v.id = h.units + h.site GROUP BY 1 ORDER BY 1 LIMIT 4;
SELECT count(*) FROM hit h JOIN visit v ON v.page = 'p-' || h.id;
