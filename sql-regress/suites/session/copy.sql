CREATE TABLE goods (id int PRIMARY KEY, name text, price numeric(6, 2) DEFAULT 9.99, added date);
SELECT create_distributed_table('goods', 'id');

-- Text: escapes, nulls and defaults.
COPY goods FROM STDIN;
1	plain	1.005	2024-01-02
2	tab\there\nnew \\ \x41\101	\N	\N
3		-0.5	Jan 5 2024
\.
COPY goods (name, id) FROM STDIN (DELIMITER '|', NULL 'none');
none|4
a\|b|5
\.
COPY (SELECT * FROM goods ORDER BY id) TO STDOUT;
COPY (SELECT * FROM goods ORDER BY id) TO STDOUT (FORMAT csv, HEADER);
COPY (SELECT id, name FROM goods ORDER BY id) TO STDOUT (FORMAT csv, FORCE_QUOTE (name), QUOTE '''', ESCAPE '\', NULL '-');

-- CSV: quotes tell an empty string from a null.
TRUNCATE goods;
COPY goods FROM STDIN (FORMAT csv, HEADER match);
id,name,price,added
1,"comma, ""quote"" and
a new line","2.5",
2,"",,
3,,3,2024-01-02
4, mid"dle,"x ,4,
\.
COPY goods (id, name, added) FROM STDIN (FORMAT csv, FORCE_NOT_NULL (name), FORCE_NULL (added));
5,,""
\.
COPY goods (id, name) FROM STDIN WITH CSV HEADER DELIMITER ';' WHERE id > 6;
anything at all
6;six
7;seven
\.
SELECT * FROM goods ORDER BY id;

-- A bad line leaves nothing behind, on any shard.
COPY goods (id, price) FROM STDIN;
10	1
11	2
12	cheap
\.
COPY goods (id, price) FROM STDIN;
10	1
11
\.
COPY goods (id) FROM STDIN;
10	1
\.
COPY goods (id, price) FROM STDIN;
10	10000
\.
COPY goods (id) FROM STDIN;
10
1
\.
COPY goods (id) FROM STDIN;
\N
\.
COPY goods (id, name) FROM STDIN;
10	\xff
\.
COPY goods (id, name) FROM STDIN (FORMAT csv);
10,"never closed
\.
COPY goods (id, name) FROM STDIN (FORMAT csv, HEADER match);
id,title
\.
SELECT count(*) FROM goods;
COPY goods (id, price) FROM STDIN (ON_ERROR ignore);
20	1
x	2
22	y
\.
COPY goods (id) FROM STDIN (ON_ERROR ignore, REJECT_LIMIT 1);
x
y
\.
COPY (DELETE FROM goods WHERE id = 20 RETURNING id, price) TO STDOUT;

-- Options are checked before any data moves.
COPY goods TO STDOUT (FORMAT xml);
COPY goods TO STDOUT (QUOTE '"');
COPY goods TO STDOUT (DELIMITER '||');
COPY goods TO STDOUT (FORMAT csv, DELIMITER '"');
COPY goods TO STDOUT (FORMAT csv, FORMAT csv);
COPY goods TO STDOUT (COLOUR 'red');
COPY (DELETE FROM goods) TO STDOUT;
COPY goods (id, id) FROM STDIN;
\.
COPY goods (weight) FROM STDIN;
\.
COPY missing FROM STDIN;
\.
BEGIN READ ONLY;
COPY goods FROM STDIN;
\.
ROLLBACK;
