-- Definitions print as PostgreSQL prints them, plainly and prettily.
CREATE TYPE tier AS ENUM ('low', 'high');
CREATE TABLE guest (id int PRIMARY KEY, name varchar(20) NOT NULL DEFAULT 'nobody', born date, rank tier DEFAULT 'low', tags text[] DEFAULT '{}', extra jsonb);
CREATE TABLE stay (id bigint, guest int REFERENCES guest, nights smallint DEFAULT 1 CHECK (nights BETWEEN 1 AND 30), price numeric(8, 2) DEFAULT -1,
  at timestamptz DEFAULT CURRENT_TIMESTAMP, code char(3) CHECK (code IN ('abc', 'xyz') OR NOT code LIKE 'q%'),
  total numeric GENERATED ALWAYS AS (price * (nights + 1) - 2) STORED,
  CHECK (CASE WHEN price > 100 THEN nights > 1 ELSE id IS NOT NULL END));
CREATE INDEX ON guest (lower(name), (id + 1) DESC) WHERE born > '2000-01-01' AND name <> '';
CREATE INDEX ON guest (trim(name), (extra ->> 'city'), (id::text));
SELECT conname, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conrelid = 'stay'::regclass ORDER BY 1;
SELECT adnum, pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) FROM pg_attrdef WHERE adrelid IN ('stay'::regclass, 'guest'::regclass) ORDER BY adrelid, 1;
SELECT pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 0, true) FROM pg_index WHERE indrelid = 'guest'::regclass ORDER BY 1;
CREATE VIEW v01 AS SELECT * FROM guest WHERE rank = 'high' AND (born IS NULL OR id > 3) ORDER BY name DESC, 1 LIMIT 5 OFFSET 1;
CREATE VIEW v02 (who, spent) AS SELECT g.name, sum(s.price * s.nights) FROM guest g LEFT JOIN stay s ON s.guest = g.id GROUP BY g.name HAVING count(*) > 1;
CREATE VIEW v03 AS SELECT id, CASE WHEN born < '1990-01-01' THEN 'old' WHEN born IS NULL THEN NULL ELSE 'young' END AS age, coalesce(name, 'x') || '!' AS call FROM guest;
CREATE VIEW v04 AS WITH long AS (SELECT guest FROM stay WHERE nights > 7) SELECT name FROM guest WHERE id IN (SELECT guest FROM long) AND NOT EXISTS (SELECT 1 FROM stay WHERE stay.guest = guest.id);
CREATE VIEW v05 AS SELECT id FROM guest UNION SELECT guest FROM stay UNION ALL (SELECT 1 EXCEPT SELECT 2) ORDER BY 1;
CREATE VIEW v06 AS SELECT DISTINCT ON (guest) guest, rank() OVER w AS place, sum(price) OVER (PARTITION BY guest ORDER BY at ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM stay WINDOW w AS (ORDER BY price DESC NULLS LAST);
CREATE VIEW v07 AS SELECT id, t.tag, n FROM guest JOIN stay USING (id), unnest(tags) t (tag), generate_series(1, 3) n;
CREATE VIEW v08 AS SELECT x.a, y.b FROM (SELECT id AS a FROM guest) x CROSS JOIN (VALUES (1, 'p'), (2, 'q')) y (b, c);
CREATE VIEW v09 AS SELECT extract(year FROM born), substring(name FROM 2 FOR 3), tags[1], ARRAY[1, 2] AS pair, id::text AS label, nullif(id, 0), -id * (id - 1) AS n, name IN ('a', 'b') AS known FROM guest;
CREATE VIEW v10 AS SELECT guest, code, count(DISTINCT nights) FILTER (WHERE price > 0), string_agg(code, ',' ORDER BY at), percentile_cont(0.5) WITHIN GROUP (ORDER BY nights) FROM stay GROUP BY ROLLUP (guest, code);
CREATE VIEW v11 AS WITH RECURSIVE walk (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM walk WHERE n < 5) SELECT n, (SELECT max(id) FROM guest) AS top FROM walk;
CREATE VIEW v12 AS SELECT name AS id FROM guest ORDER BY guest.id, lower(name);
SELECT pg_get_viewdef(oid) FROM pg_class WHERE relname ~ '^v\d\d$' AND relname <> 'v07' ORDER BY relname;
SELECT pg_get_viewdef(oid, true) FROM pg_class WHERE relname ~ '^v\d\d$' AND relname <> 'v07' ORDER BY relname;

-- They follow renames, and new columns do not mislead them.
CREATE TABLE room (guest int, floor int);
CREATE VIEW paired AS SELECT guest, floor, nights, n FROM room JOIN stay USING (guest), generate_series(1, floor) n;
ALTER TABLE room RENAME guest TO tenant;
ALTER TABLE room ADD guest text;
ALTER TABLE room RENAME floor TO nights;
ALTER TABLE guest RENAME name TO called;
ALTER TABLE guest RENAME TO long;
ALTER TYPE tier RENAME TO grade;
ALTER TYPE grade RENAME VALUE 'high' TO 'top';
SELECT pg_get_viewdef('paired'), pg_get_viewdef('v01'), pg_get_viewdef('v12');
SELECT count(*) FROM paired, v01, v04, v07, v12;
SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = 'long'::regclass ORDER BY 1;

-- Forms that Coppice spells in its own way keep their meaning.
CREATE TABLE pier (id int, name text);
CREATE TABLE boat (id bigint, name text, cargo jsonb);
INSERT INTO pier VALUES (1, 'north'), (2, 'south');
INSERT INTO boat VALUES (1, 'gull', '{"tons": 4, "crew": [{"n": "Al"}, {"n": "Bo"}]}'), (3, 'tern', '{}');
CREATE VIEW moored AS SELECT id, j::text AS whole, j.b FROM pier FULL JOIN (boat JOIN (VALUES (1)) one (n) ON id = n) j (id, b) USING (id);
CREATE VIEW crewed AS SELECT jsonb_build_object('boat', name) AS boat, JSON_VALUE(cargo, '$.tons' RETURNING int DEFAULT 0 ON EMPTY) AS tons, c.*
  FROM boat, JSON_TABLE(cargo, '$.crew[*]' COLUMNS (place FOR ORDINALITY, who text PATH '$.n')) c WHERE name IS NOT JSON;
CREATE VIEW counted AS WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n % 2 + 1 FROM r) CYCLE n SET again USING way SELECT n, again FROM r;
ALTER TABLE boat RENAME cargo TO hold;
ALTER TABLE pier RENAME id TO berth;
ALTER TABLE pier ADD b int, ADD id text;
SELECT * FROM moored ORDER BY id;
SELECT * FROM crewed ORDER BY place;
SELECT * FROM counted ORDER BY again, n;

-- A join's alias follows the columns of its tables.
CREATE TABLE oar (boat int, wood text, spare int);
CREATE TABLE mast (boat bigint, height int);
INSERT INTO oar VALUES (1, 'ash', 0);
INSERT INTO mast VALUES (1, 9);
CREATE VIEW rigged AS SELECT boat, wood, height FROM (oar JOIN mast USING (boat)) r;
CREATE VIEW renamed AS SELECT b, h FROM ((oar JOIN mast USING (boat)) i CROSS JOIN (VALUES (1)) v(one)) r(b, w, s, h);
CREATE VIEW entire AS SELECT to_json(r) FROM (oar JOIN mast USING (boat)) r;
SELECT pg_get_viewdef('rigged', true), pg_get_viewdef('renamed', true);
ALTER TABLE oar ADD height int, ADD one int;
ALTER TABLE oar RENAME wood TO timber;
SELECT pg_get_viewdef('rigged', true);
SELECT * FROM rigged, renamed, entire;
DROP VIEW entire;
ALTER TABLE oar DROP spare;
ALTER TABLE mast DROP height;
SELECT * FROM rigged, renamed;

-- The column of a full join keeps its name from all others.
CREATE TABLE flag (colour text);
INSERT INTO flag VALUES ('red');
INSERT INTO mast VALUES (2, 5);
CREATE VIEW either AS SELECT boat, colour, mast AS spar FROM oar FULL JOIN mast USING (boat), flag ORDER BY boat + 0;
CREATE VIEW inside AS SELECT (SELECT boat FROM flag), j.boat AS inner_boat FROM oar FULL JOIN mast USING (boat) AS j FULL JOIN (VALUES (7)) v(boat) USING (boat);
ALTER TABLE flag ADD boat int DEFAULT 3;
SELECT pg_get_viewdef('either', true);
SELECT * FROM either;
SELECT * FROM inside ORDER BY 1;
SELECT atthasmissing, attmissingval FROM pg_attribute WHERE attrelid = 'flag'::regclass AND attname = 'boat';
