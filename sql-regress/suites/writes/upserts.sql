-- ON CONFLICT DO UPDATE that reads other tables, or needs the session.
CREATE TABLE stock (sku int PRIMARY KEY, units int NOT NULL CHECK (units >= 0), version serial, note text);
CREATE TABLE held (sku int, units int);
CREATE TABLE tag (owner int, name text, live boolean, uses int);
CREATE UNIQUE INDEX ON tag (owner, lower(name)) NULLS NOT DISTINCT WHERE live;
SELECT create_distributed_table('stock', 'sku');
SELECT create_distributed_table('held', 'units');
SELECT create_reference_table('tag');
INSERT INTO stock (sku, units, version) SELECT g, 10, 0 FROM generate_series(1, 4) g;
INSERT INTO held VALUES (1, 2), (1, 3), (3, 1);
INSERT INTO stock VALUES (1, 5, 0), (2, 5, 0), (5, 5, 0) ON CONFLICT (sku) DO UPDATE SET units = excluded.units + (SELECT coalesce(sum(units), 0) FROM held WHERE sku = stock.sku) RETURNING *;
INSERT INTO stock SELECT g, 1, 0 FROM generate_series(2, 6) g ON CONFLICT (sku) DO UPDATE SET note = 'held' WHERE excluded.sku IN (SELECT sku FROM held) RETURNING *;
INSERT INTO stock VALUES (4, 1, 0), (7, 1, 0) ON CONFLICT ON CONSTRAINT stock_pkey DO UPDATE SET version = DEFAULT, sku = 40 RETURNING *;
WITH gone AS (DELETE FROM held WHERE sku = 3 RETURNING units) INSERT INTO stock VALUES (3, 0, 0) ON CONFLICT (sku) DO UPDATE SET units = stock.units - (SELECT units FROM gone) RETURNING *;
INSERT INTO stock VALUES (1, 1), (1, 2) ON CONFLICT (sku) DO UPDATE SET version = DEFAULT;
INSERT INTO stock VALUES (9, 1), (9, 2) ON CONFLICT (sku) DO UPDATE SET version = DEFAULT;
INSERT INTO stock VALUES (1, -1) ON CONFLICT (sku) DO UPDATE SET version = DEFAULT;
INSERT INTO stock VALUES (2, 1) ON CONFLICT (sku) DO UPDATE SET units = (SELECT units FROM held WHERE sku = excluded.sku);
SELECT * FROM stock;
INSERT INTO tag VALUES (1, 'a', true, 0), (1, NULL, true, 0), (1, 'b', false, 0);
INSERT INTO tag VALUES (1, 'A', true, 0), (1, NULL, true, 0), (1, 'b', true, 0), (1, 'a', false, 0) ON CONFLICT (owner, lower(name)) WHERE live DO UPDATE SET uses = (SELECT count(*) FROM held WHERE sku = tag.owner);
SELECT * FROM tag;

-- Rows come back in the order given. A statement that mentions ORDER BY is not sorted by the transcript.
CREATE TABLE post (id serial PRIMARY KEY, title text);
SELECT create_distributed_table('post', 'id');
INSERT INTO post (title) VALUES ('order by'), ('e'), ('d'), ('c'), ('b'), ('a') RETURNING *;
INSERT INTO post (title) SELECT * FROM unnest('{order by,z,y,x,w}'::text[]) RETURNING *;
INSERT INTO post (title) SELECT sku FROM stock ORDER BY sku DESC RETURNING *;
INSERT INTO post VALUES (90, 'order by'), (5, 'v'), (4, 'v'), (80, 'v'), (1, 'v') ON CONFLICT (id) DO UPDATE SET title = post.title || excluded.title RETURNING *;
INSERT INTO post VALUES (91, 'order by'), (5, 'v'), (70, 'v'), (81, 'v'), (60, 'v') ON CONFLICT DO NOTHING RETURNING id;
INSERT INTO post VALUES (92, 'order by'), (5, 'v'), (71, 'v'), (1, 'v') ON CONFLICT (id) DO UPDATE SET title = (SELECT max(units) FROM held WHERE sku = post.id) RETURNING *;
WITH added AS (INSERT INTO post (title) VALUES ('order by'), ('q'), ('p'), ('o') RETURNING id) SELECT * FROM added;
