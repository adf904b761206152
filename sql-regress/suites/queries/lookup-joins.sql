CREATE TABLE ticket (desk int, id int, owner bigint, code char(4), label varchar(8), price numeric, open bool, PRIMARY KEY (desk, id));
SELECT create_distributed_table('ticket', 'desk');
CREATE INDEX ON ticket (owner, id);
CREATE INDEX ON ticket (code);
CREATE INDEX ON ticket (label DESC);
CREATE INDEX ON ticket (price);
CREATE INDEX ON ticket ((id % 1000)) WHERE open;
INSERT INTO ticket SELECT n % 5, n, nullif(n % 700, 9), n % 900, n % 800 || repeat(' ', n / 1500), n % 1000 / 2.0, n % 3 = 0
FROM generate_series(1, 2000) n;
CREATE TABLE visit (n int, desk int, ticket int, owner smallint, code char(6), label text, price numeric);
SELECT create_distributed_table('visit', 'n');
INSERT INTO visit VALUES (1, 1, 11, 11, '11', '11', 5.50), (2, 1, 11, 11, '11 ', '750 ', 5.5), (3, 2, 11, 9, '1', '1', 7),
  (4, NULL, 12, NULL, NULL, NULL, NULL), (5, 0, 5000, 701, 'none', 'none', -1), (6, 3, 3, 699, '799', '799', 0.000);
ANALYZE ticket, visit;
SET coppice.lookup_cost_ns = 0;
-- By the distribution column, and by another.
SELECT n, t.owner FROM visit v JOIN ticket t ON t.desk = v.desk AND t.id = v.ticket;
SELECT n, t.owner FROM visit v LEFT JOIN ticket t ON t.desk = v.desk AND t.id = v.ticket;
SELECT n, t.id FROM visit v JOIN ticket t USING (owner);
SELECT n, t.id FROM visit v LEFT JOIN ticket t ON t.owner = v.owner AND t.id > 700 AND t.desk <> v.desk - 1;
SELECT n, t.id FROM ticket t RIGHT JOIN visit v ON t.owner = v.owner + 1 AND t.id IN (12, 712, 10);
SELECT n FROM visit v WHERE EXISTS (SELECT FROM ticket t WHERE t.owner = v.owner AND t.id > v.ticket);
SELECT n FROM visit v WHERE NOT EXISTS (SELECT FROM ticket t WHERE t.owner = v.owner);
SELECT n, EXISTS (SELECT FROM ticket t WHERE t.desk = v.desk AND t.id = v.ticket) FROM visit v;
SELECT id FROM ticket WHERE owner IN (SELECT owner FROM visit);
SELECT n, owner IN (SELECT owner FROM ticket) FROM visit;
SELECT n, count(t.id) FROM visit v LEFT JOIN ticket t ON t.owner IS NOT DISTINCT FROM v.owner GROUP BY n;
-- Keys that are equal without being alike.
SELECT n, t.id FROM visit v JOIN ticket t USING (price);
SELECT n, t.id FROM visit v JOIN ticket t USING (code);
SELECT n, t.id FROM visit v JOIN ticket t USING (label);
SELECT n, t.id FROM visit v JOIN ticket t ON t.label = v.code;
SELECT n, t.id FROM visit v JOIN ticket t ON t.code = v.label;
SELECT n, t.id FROM visit v JOIN ticket t ON t.code = v.label::varchar;
SELECT n, t.id FROM visit v JOIN ticket t ON t.id % 1000 = v.ticket AND t.open;
SELECT n, t.id FROM visit v JOIN ticket t ON t.id % 1000 = v.ticket;
-- Subqueries that group, rank or limit.
SELECT n, (SELECT count(*) FROM ticket t WHERE t.owner = v.owner) FROM visit v;
SELECT n, (SELECT max(id) FROM ticket t WHERE t.desk = v.desk) FROM visit v;
SELECT n, (SELECT id FROM ticket t WHERE t.owner = v.owner ORDER BY id DESC LIMIT 1) FROM visit v ORDER BY 1, 2;
SELECT n, last.id FROM visit v, LATERAL (SELECT id FROM ticket t WHERE t.desk = v.desk ORDER BY id DESC LIMIT 2) last ORDER BY 1, 2;
SELECT n, id, place FROM visit JOIN (SELECT owner, id, rank() OVER (ORDER BY id) place FROM ticket) t USING (owner) ORDER BY 1, 2;
SELECT n, id, place FROM visit JOIN (SELECT owner, id, rank() OVER (PARTITION BY open ORDER BY id) place FROM ticket) t USING (owner) ORDER BY 1, 2;
SELECT n, (SELECT id FROM ticket t WHERE t.owner = v.owner) FROM visit v;
SELECT n FROM visit v WHERE EXISTS (SELECT FROM ticket a JOIN ticket b ON b.owner = a.id WHERE a.owner = v.owner AND b.open);
SELECT n, (SELECT count(b.id) FROM ticket a LEFT JOIN ticket b ON b.owner = a.id WHERE a.owner = v.owner) FROM visit v;
-- Many batches, and more rows than were planned for.
SELECT count(*), sum(t.id) FROM generate_series(1, 5000) n LEFT JOIN ticket t ON t.desk = n % 5 AND t.id = n;
SET coppice.lookup_cost_ns = 50;
SELECT count(*), sum(t.id) FROM (SELECT unnest(array_agg(n)) n FROM generate_series(1, 30000) n) many
LEFT JOIN ticket t ON t.desk = n % 5 AND t.id = n % 2500;
SET coppice.lookup_cost_ns = 0;
-- A statement does not find the rows that it has written itself.
BEGIN;
UPDATE ticket t SET owner = t.owner + 1 FROM generate_series(1, 100) n WHERE t.owner = n;
SELECT n, t.id FROM visit v JOIN ticket t USING (owner);
DELETE FROM ticket t USING visit v WHERE t.desk = v.desk AND t.id = v.ticket RETURNING t.id;
SELECT n, t.id FROM visit v JOIN ticket t USING (owner) FOR UPDATE OF t;
ROLLBACK;
-- One of several equalities.
SELECT n, t.id FROM visit v JOIN ticket t ON t.owner = v.owner OR t.owner = v.ticket;
SELECT n, t.id FROM visit v LEFT JOIN ticket t ON t.owner IN (v.owner, v.desk);
SELECT n, t.id FROM visit v LEFT JOIN ticket t ON t.id = v.ticket OR t.code = v.code OR (t.price = v.price AND t.open);
SELECT n, t.id FROM visit v JOIN ticket t ON t.desk = v.desk AND (t.id = v.ticket OR t.owner = v.owner);
SELECT id FROM ticket t WHERE EXISTS (SELECT FROM visit v WHERE t.id = v.ticket OR t.owner IS NOT DISTINCT FROM v.owner);
SELECT n FROM visit v WHERE NOT EXISTS (SELECT FROM ticket t WHERE t.id = v.ticket OR t.owner = v.owner);
SELECT a.n, b.n FROM visit a JOIN visit b ON a.desk = b.desk OR (b.desk <> 0 AND a.n = 6 / b.desk);
SELECT count(*) FROM generate_series(1, 60000) a, generate_series(1, 60000) b WHERE a = b OR a = b + 1 OR a + a = b;
