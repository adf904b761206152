-- Each query follows its name. Where DuckDB spells it otherwise, its text comes second.

-- totals
SELECT count(*), sum(bytes), avg(load_ms), min(viewed), max(viewed) FROM views WHERE status = 200;

-- daily
SELECT viewed::date AS day, count(*), sum(price * quantity) FROM views GROUP BY 1 ORDER BY 1;

-- hourly-errors
SELECT date_trunc('hour', viewed) AS hour, count(*) FILTER (WHERE status >= 400) AS errors, count(*)
FROM views GROUP BY 1 ORDER BY errors DESC, hour LIMIT 10;

-- breakdown
SELECT country, browser, mobile, count(*), avg(scroll), max(load_ms) FROM views
GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 LIMIT 20;

-- rollup
SELECT country, browser, sum(price) FROM views GROUP BY ROLLUP (country, browser)
ORDER BY 3 DESC, 1, 2 LIMIT 30;

-- buckets
SELECT CASE WHEN load_ms < 200 THEN 'fast' WHEN load_ms < 1000 THEN 'fair' ELSE 'slow' END, count(*), avg(bytes)
FROM views GROUP BY 1 ORDER BY 1;

-- one-site
SELECT url, count(*) FROM views WHERE site = 7 AND viewed >= '2026-03-10' AND viewed < '2026-03-17'
GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- slowest
SELECT id, viewed, url, title, load_ms FROM views ORDER BY load_ms DESC, id LIMIT 20;

-- top-urls
SELECT url, count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- top-titles
SELECT title, count(*), avg(load_ms) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- top-phrases
SELECT phrase, count(DISTINCT visitor) FROM views WHERE phrase IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- top-paths
SELECT referrer, url, count(*) FROM views WHERE referrer IS NOT NULL GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10;

-- distinct-urls
SELECT count(DISTINCT url) FROM views;

-- distinct-refs
SELECT country, count(DISTINCT referrer) FROM views GROUP BY 1 ORDER BY 1;

-- visitors
SELECT count(DISTINCT visitor) FROM views;

-- visits
SELECT count(DISTINCT visit) FROM views;

-- daily-visitors
SELECT viewed::date, count(DISTINCT visitor) FROM views GROUP BY 1 ORDER BY 1;

-- top-visits
SELECT visit, count(*), sum(bytes) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- approx-urls
SELECT country, approx_count_distinct(url) BETWEEN count(*) / 20 AND count(*) * 2 FROM views GROUP BY 1 ORDER BY 1;

-- like
SELECT count(*), min(title) FROM views WHERE url LIKE '%marten%';

-- ilike-phrase
SELECT count(*) FROM views WHERE phrase ILIKE '%МАР%';

-- ilike-title
SELECT site, count(*) FROM views WHERE title ILIKE '%schö%' OR title ILIKE '%landway%'
GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- lower
SELECT lower(phrase), count(*) FROM views WHERE phrase <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- length
SELECT site, avg(length(title)), max(length(url)) FROM views GROUP BY 1 HAVING count(*) > 100 ORDER BY 2 DESC, 1 LIMIT 10;

-- split-part
SELECT split_part(url, '/', 4), count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- regexp-host
SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1'), count(*), avg(length(referrer))
FROM views WHERE referrer IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- regexp-filter
SELECT count(*) FROM views WHERE url ~ '-[0-9]*7\?from=[0-9]{3}$';
-- DuckDB
SELECT count(*) FROM views WHERE regexp_matches(url, '-[0-9]*7\?from=[0-9]{3}$');

-- json-group
SELECT doc->>'campaign', count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- json-sum
SELECT doc->>'plan', sum((doc->>'items')::int) FROM views GROUP BY 1 ORDER BY 1;

-- json-nested
SELECT browser, avg((doc->'device'->>'width')::int) FROM views WHERE (doc->>'event') = 'click' GROUP BY 1 ORDER BY 1;

-- json-contains
SELECT count(*), sum(price) FROM views WHERE doc @> '{"event": "buy", "plan": "team"}';
-- DuckDB
SELECT count(*), sum(price) FROM views WHERE (doc->>'event') = 'buy' AND (doc->>'plan') = 'team';

-- divide-margin
SELECT country, avg((price - cost) / price) FROM views GROUP BY 1 ORDER BY 1;

-- divide-unit
SELECT sum(price / quantity), max(cost / quantity) FROM views;

-- percentiles
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY load_ms), percentile_cont(0.99) WITHIN GROUP (ORDER BY load_ms) FROM views;

-- p95-by-country
SELECT country, percentile_disc(0.95) WITHIN GROUP (ORDER BY bytes) FROM views GROUP BY 1 ORDER BY 1;

-- running-sum
SELECT max(total), avg(total) FROM (SELECT sum(bytes) OVER (ORDER BY viewed, id) AS total FROM views) AS running;

-- gaps
SELECT count(*) FROM (SELECT viewed, lag(viewed) OVER (PARTITION BY visitor ORDER BY viewed, id) AS previous FROM views) AS steps
WHERE viewed > previous + interval '30 minutes';

-- landing-sites
SELECT site, count(*) FROM (SELECT site, row_number() OVER (PARTITION BY visit ORDER BY viewed, id) AS step FROM views) AS steps
WHERE step = 1 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- join-url
SELECT section, count(*), sum(price) FROM views JOIN pages USING (url) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- returning
SELECT count(DISTINCT visitor) FROM views
WHERE viewed >= '2026-03-24' AND visitor IN (SELECT visitor FROM views WHERE viewed < '2026-03-08' AND status = 404);

-- string-agg
SELECT max(length(trail)), count(*)
FROM (SELECT string_agg(phrase, ' > ' ORDER BY id) AS trail FROM views WHERE phrase IS NOT NULL GROUP BY visitor) AS trails;
