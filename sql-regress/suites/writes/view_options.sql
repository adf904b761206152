-- Check options, defaults, barriers and MERGE, all through views.
CREATE TABLE stock (id int PRIMARY KEY, depot text DEFAULT 'north', units int DEFAULT 1, price int);
SELECT create_distributed_table('stock', 'id');
CREATE TABLE depot (name text PRIMARY KEY, open boolean);
INSERT INTO depot VALUES ('north', true), ('south', false);
INSERT INTO stock VALUES (1, 'north', 5, 10), (2, 'north', 0, 20), (3, 'south', 7, 0);
CREATE VIEW held AS SELECT * FROM stock WHERE units > 0;
CREATE VIEW cheap_here AS SELECT * FROM held WHERE price < 50 WITH LOCAL CHECK OPTION;
CREATE VIEW cheap_all AS SELECT * FROM held WHERE price < 50 WITH CHECK OPTION;
INSERT INTO cheap_here VALUES (4, 'north', 0, 5);
INSERT INTO cheap_here VALUES (5, 'north', 1, 50);
INSERT INTO cheap_here VALUES (5, 'north', 1, NULL);
INSERT INTO cheap_all VALUES (5, 'north', 0, 99);
INSERT INTO cheap_all SELECT g, 'north', 12 - g, 1 FROM generate_series(6, 12) g;
UPDATE cheap_all SET units = units - 5;
UPDATE cheap_all SET id = id + 100, price = price + 45;
UPDATE cheap_all SET price = price + 1 WHERE id = 1 RETURNING *;
INSERT INTO cheap_all VALUES (1, 'north', 1, 1) ON CONFLICT (id) DO UPDATE SET price = 60;
INSERT INTO cheap_all VALUES (1, 'north', 0, 99) ON CONFLICT (id) DO UPDATE SET price = 12 RETURNING price;
INSERT INTO cheap_all VALUES (1, 'north', 0, 99) ON CONFLICT DO NOTHING;
WITH unread AS (INSERT INTO cheap_all VALUES (20, 'north', 1, 99)) SELECT 1;
CREATE VIEW reachable WITH (check_option = local) AS
  SELECT id, depot FROM stock s WHERE EXISTS (SELECT FROM depot d WHERE d.name = s.depot AND d.open);
INSERT INTO reachable VALUES (6, 'north');
INSERT INTO reachable VALUES (7, 'south');
UPDATE reachable SET depot = 'south' WHERE id = 6;
SELECT * FROM stock ORDER BY id;
SELECT table_name, check_option, is_updatable FROM information_schema.views WHERE table_schema = 'public' ORDER BY 1;

-- Options come and go.
ALTER VIEW held SET (check_option = cascaded, security_barrier);
INSERT INTO cheap_here VALUES (8, 'north', 0, 5);
SELECT relname, reloptions FROM pg_class WHERE relname IN ('held', 'cheap_here', 'cheap_all') ORDER BY 1;
ALTER VIEW held RESET (check_option);
ALTER VIEW held SET (check_option = sometimes);
ALTER VIEW held SET (security_invoker = perhaps);
ALTER VIEW held SET (fillfactor = 10);
ALTER VIEW stock SET (security_barrier);
ALTER VIEW IF EXISTS absent SET (security_barrier);
CREATE VIEW totals AS SELECT sum(units) FROM stock WITH CHECK OPTION;
CREATE VIEW twice WITH (check_option = local) AS SELECT * FROM stock WITH CHECK OPTION;
CREATE OR REPLACE VIEW cheap_here AS SELECT * FROM held WHERE price < 50;
SELECT reloptions FROM pg_class WHERE relname = 'cheap_here';

-- No condition of a query sees a row that a barrier hides, here the one whose price is zero.
CREATE VIEW public_stock WITH (security_barrier) AS
  SELECT * FROM stock s WHERE (SELECT open FROM depot WHERE name = s.depot);
SELECT id FROM public_stock WHERE 100 / price > 6 ORDER BY id;
SELECT id FROM public_stock WHERE id = 3 AND 100 / price > 6;
UPDATE public_stock SET units = units + 1 WHERE 100 / price = 5 RETURNING id, units;
DELETE FROM public_stock WHERE 100 / price = 20 RETURNING id;

-- The outermost default wins. UPDATE knows only that of the view that it names.
ALTER VIEW held ALTER units SET DEFAULT 40;
ALTER VIEW held ALTER price SET DEFAULT 2;
ALTER TABLE cheap_here ALTER COLUMN price SET DEFAULT 3;
INSERT INTO held (id) VALUES (30) RETURNING *;
INSERT INTO cheap_here VALUES (31, DEFAULT, DEFAULT, DEFAULT), (32, 'south', 1, DEFAULT) RETURNING *;
UPDATE cheap_here SET price = DEFAULT, depot = DEFAULT WHERE id = 30 RETURNING *;
CREATE OR REPLACE VIEW cheap_here AS SELECT *, 0 AS more FROM held WHERE price < 50;
SELECT column_name, column_default, is_updatable FROM information_schema.columns WHERE table_name = 'cheap_here' ORDER BY ordinal_position;
CREATE TABLE plain (LIKE cheap_here);
CREATE TABLE filled (LIKE cheap_here INCLUDING DEFAULTS);
INSERT INTO plain DEFAULT VALUES RETURNING price;
INSERT INTO filled DEFAULT VALUES RETURNING price;
CREATE SEQUENCE next_id START 40;
ALTER VIEW held ALTER id SET DEFAULT nextval('next_id');
INSERT INTO held DEFAULT VALUES RETURNING id;
DROP SEQUENCE next_id;
DROP SEQUENCE next_id CASCADE;
INSERT INTO held DEFAULT VALUES;
ALTER VIEW held ALTER price DROP DEFAULT;
ALTER VIEW held ALTER absent SET DEFAULT 1;

ALTER VIEW held RENAME COLUMN units TO pieces;
ALTER TABLE held RENAME depot TO place;
ALTER VIEW held RENAME pieces TO price;
SELECT pg_get_viewdef('held'), pg_get_viewdef('cheap_all');
SELECT (h).pieces, h.place FROM held h WHERE id = 1;

MERGE INTO cheap_all c USING (VALUES (1, 2), (31, 0), (50, 9), (32, 4)) v(id, units) ON c.id = v.id
  WHEN MATCHED AND v.units = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET units = c.units + v.units
  WHEN NOT MATCHED THEN INSERT (id, price) VALUES (v.id, v.units);
MERGE INTO cheap_all c USING (VALUES (1)) v(id) ON c.id = v.id WHEN MATCHED THEN UPDATE SET price = 70;
MERGE INTO cheap_all c USING (VALUES (60)) v(id) ON c.id = v.id WHEN NOT MATCHED THEN INSERT VALUES (id, 'north', 0, 1);
CREATE VIEW worth AS SELECT units * price AS total, id AS nr, price FROM stock WHERE depot = 'north';
MERGE INTO worth USING (VALUES (1)) v(id) ON nr = id WHEN MATCHED THEN UPDATE SET price = total
  RETURNING merge_action(), old.total, new.total, worth.*;
MERGE INTO worth USING (VALUES (1), (2)) v(id) ON nr = id WHEN NOT MATCHED BY SOURCE THEN DELETE;
SELECT * FROM stock ORDER BY id;

CREATE VIEW placed AS SELECT ctid, tableoid::regclass AS home, id FROM ONLY stock;
INSERT INTO placed (id) VALUES (70);
UPDATE placed SET id = 71 WHERE id = 70 AND home = 'stock'::regclass;
CREATE VIEW computed AS SELECT id + 1 AS next FROM stock;
CREATE VIEW counted AS SELECT count(*) FROM stock;
SELECT r, pg_relation_is_updatable(r, false), pg_column_is_updatable(r, 1::int2, false)
  FROM unnest('{stock,placed,computed,counted,held}'::regclass[]) r;

CREATE RECURSIVE VIEW countdown (n) AS SELECT 3 UNION ALL SELECT n - 1 FROM countdown WHERE n > 1;
SELECT * FROM countdown ORDER BY n;
SELECT pg_get_viewdef('countdown');
SELECT to_json(r), ROW(home), concat(home), ARRAY[home]::text FROM (SELECT home FROM placed WHERE id = 71) r;
SELECT json_agg(home) FROM placed WHERE id = 71;
