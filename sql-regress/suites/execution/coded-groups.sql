-- Strings that repeat across the chunks of a segment are grouped by their dictionary codes. Two loads give each shard
-- two dictionaries, in which one string has different codes, and the last rows stay in the buffer with none.
-- That takes a plan which merges the groups among the shards: more than 20,000, but fewer than half the rows.
CREATE TABLE visit (id int, page text, tag varchar(12), room char(6), kind text);
SELECT create_distributed_table('visit', 'id');
CREATE FUNCTION visits(first int, last int) RETURNS SETOF visit LANGUAGE sql AS $$
  SELECT n, CASE WHEN n % 89 = 0 THEN '' WHEN n % 97 > 0 THEN 'https://example.test/page/' || h % (1 + h % 36007) END,
         CASE WHEN n % 13 > 0 THEN 'tag ' || h / 7 % 1500 || repeat(' ', n % 2) END, CASE WHEN n % 31 > 0 THEN 'r' || h % (1 + h % 30011) END, (ARRAY['new', 'back'])[1 + n % 2]
  FROM generate_series(first, last) n, LATERAL (SELECT n::bigint * n % 1000003 * 48271 % 1000003 AS h) mixed $$;
INSERT INTO visit SELECT * FROM visits(1, 120000);
INSERT INTO visit SELECT * FROM visits(120001, 200000);
DELETE FROM visit WHERE id % 17 = 0;
INSERT INTO visit SELECT * FROM visits(200001, 200300);

-- Each row counts the groups, and sums a digest of each with its key.
CREATE FUNCTION digest_of(text) RETURNS int IMMUTABLE LANGUAGE sql RETURN ('x' || left(md5($1), 7))::bit(28)::int;
CREATE VIEW groupings AS
SELECT 'page' AS keys, count(*), sum(digest_of(g::text)) FROM (SELECT page, count(*), sum(id), min(tag) FROM visit GROUP BY page) g
UNION ALL SELECT 'room', count(*), sum(digest_of(g::text)) FROM (SELECT room, count(*), max(page) FROM visit GROUP BY room) g
UNION ALL SELECT 'page, kind', count(*), sum(digest_of(g::text)) FROM (SELECT page, kind, sum(id) FROM visit GROUP BY page, kind) g
UNION ALL SELECT 'parity, page', count(*), sum(digest_of(g::text)) FROM (SELECT id % 2 = 0, page, sum(id) FROM visit GROUP BY 1, 2) g
UNION ALL SELECT 'distinct', count(*), sum(digest_of(g::text)) FROM (SELECT DISTINCT page FROM visit) g
UNION ALL SELECT 'tag', count(*), sum(digest_of(g::text)) FROM (SELECT tag, count(DISTINCT page) FROM visit GROUP BY tag) g;
SELECT * FROM groupings;
SELECT page, count(*) FROM visit GROUP BY page ORDER BY 2 DESC, 1 LIMIT 5;

-- The same when the groups are passed on early for want of memory. PostgreSQL ignores the setting.
SET coppice.operator_memory_kb = 128;
SELECT * FROM groupings;
