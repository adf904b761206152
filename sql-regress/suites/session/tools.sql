-- What ORMs, pools and migration tools send beside the application's own statements.
CREATE TABLE line (owner int, n int, note text);
CREATE TABLE kind (n int, label text);
CREATE TABLE log (owner int, day int) PARTITION BY RANGE (day);
CREATE TABLE log_early PARTITION OF log FOR VALUES FROM (0) TO (5);
CREATE TABLE log_late PARTITION OF log DEFAULT;
SELECT create_distributed_table('line', 'owner');
SELECT create_distributed_table('log', 'owner');
SELECT create_reference_table('kind');
INSERT INTO line SELECT nullif(n % 9, 0), n % 4 FROM generate_series(1, 72) n;
INSERT INTO kind SELECT n, 'kind ' || n FROM generate_series(0, 5) n;
INSERT INTO log SELECT n % 2, n FROM generate_series(0, 9) n;

-- ctid tells rows apart, even equal ones on different shards.
SELECT count(*), count(DISTINCT ctid) FROM line;
SELECT count(*), count(l.ctid) FROM kind k LEFT JOIN line l ON l.n = k.n;
DELETE FROM line a USING line b WHERE a.ctid < b.ctid AND a.owner = b.owner AND a.n = b.n;
DELETE FROM line WHERE ctid NOT IN (SELECT min(ctid) FROM line GROUP BY owner, n);
UPDATE line SET note = 'second' FROM line l JOIN kind k ON k.n = l.n WHERE k.label = 'kind 2' AND l.ctid = line.ctid;
DELETE FROM kind WHERE n = 0;
UPDATE kind SET label = 'used' FROM kind k JOIN line l ON l.n = k.n WHERE k.ctid = kind.ctid;
SELECT * FROM kind;
DELETE FROM line WHERE ctid IN (SELECT ctid FROM line ORDER BY owner, n LIMIT 30);
SELECT * FROM line;
DELETE FROM log WHERE (tableoid, log.ctid) IN (SELECT tableoid, log.ctid FROM log ORDER BY day DESC LIMIT 7);
SELECT * FROM log;
SELECT ctid FROM line, kind;
SELECT ctid FROM (SELECT n FROM kind) k;

UNLISTEN *;
BEGIN;
SET CONSTRAINTS ALL DEFERRED;
COMMIT;
CREATE INDEX ON line (note text_pattern_ops);
SELECT count(*) FROM line WHERE note LIKE 'sec%';
SHOW password_encryption;
PREPARE mine (int, text) AS SELECT $1, $2;
SELECT name, parameter_types FROM pg_prepared_statements;
SELECT inet_server_port() > 0, inet_client_port() > 0, inet_server_addr() = inet_client_addr();
