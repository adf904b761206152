-- Row security: which rows each command may read and write.
CREATE ROLE desk_owner;
CREATE ROLE desk_ann;
CREATE ROLE desk_bob;
CREATE ROLE desk_staff ROLE desk_ann, desk_bob;
CREATE ROLE desk_auditor BYPASSRLS;
GRANT CREATE ON SCHEMA public TO desk_owner, desk_ann;
SET ROLE desk_owner;
CREATE TABLE ticket (tenant int, id int, author name DEFAULT current_user, score int CHECK (score >= 0), note text, PRIMARY KEY (tenant, id));
SELECT create_distributed_table('ticket', 'tenant');
INSERT INTO ticket VALUES (1, 1, 'desk_ann', 5, 'a'), (1, 2, 'desk_bob', 10, 'b'), (1, 3, 'desk_ann', 50, 'c'), (2, 1, 'desk_bob', 0, 'd'), (3, 1, 'desk_ann', 7, 'e');
GRANT ALL ON ticket TO desk_staff, desk_auditor;
ALTER TABLE ticket ENABLE ROW LEVEL SECURITY;
SELECT count(*), row_security_active('ticket') FROM ticket;

-- Without a policy there are no rows.
SET ROLE desk_ann;
SELECT count(*), row_security_active('ticket'), row_security_active('ticket'::regclass) FROM ticket;
INSERT INTO ticket VALUES (1, 9);
CREATE POLICY mine ON ticket USING (true);
ALTER TABLE ticket DISABLE ROW LEVEL SECURITY;
SET ROLE desk_owner;
CREATE POLICY by_tenant ON ticket TO desk_staff USING (tenant = current_setting('app.tenant')::int);
SET ROLE desk_ann;
SET app.tenant = 1;
SELECT id, note FROM ticket;
SELECT count(*), min(score), max(note) FROM ticket;
SET app.tenant = 3;
SELECT id, note FROM ticket;
SELECT count(*), min(score), max(note) FROM ticket;
SELECT * FROM ticket WHERE tenant = 1;
COPY ticket TO STDOUT;
COPY ticket FROM STDIN;
\.
CREATE TABLE copied AS SELECT * FROM ticket;
SELECT tenant, id FROM copied;
SET app.tenant = 1;
INSERT INTO ticket VALUES (1, 4, DEFAULT, 1, 'f') RETURNING author;
INSERT INTO ticket VALUES (1, 5), (2, 5);
-- The policy is asked before the key or the check.
INSERT INTO ticket VALUES (2, 1, DEFAULT, -1);
UPDATE ticket SET score = score + 1;
UPDATE ticket SET tenant = 2 WHERE id = 4;
DELETE FROM ticket WHERE note IN ('d', 'f') RETURNING tenant, id;

-- A prepared statement follows the role and the setting.
PREPARE tally AS SELECT count(*) FROM ticket;
EXECUTE tally;
SET ROLE desk_auditor;
EXECUTE tally;
SET row_security = off;
EXECUTE tally;
SET ROLE desk_ann;
EXECUTE tally;
CREATE VIEW unread AS SELECT * FROM ticket;
DROP VIEW unread;
RESET row_security;
EXECUTE tally;
SET ROLE desk_owner;
EXECUTE tally;
ALTER TABLE ticket FORCE ROW LEVEL SECURITY;
EXECUTE tally;
-- DDL and foreign keys see every row.
ALTER TABLE ticket ALTER score TYPE bigint;
ALTER TABLE ticket ADD CHECK (score < 20);
CREATE TABLE reply (tenant int, ticket int);
INSERT INTO reply VALUES (2, 1);
ALTER TABLE ticket NO FORCE ROW LEVEL SECURITY;
ALTER TABLE reply ADD FOREIGN KEY (tenant, ticket) REFERENCES ticket;
GRANT ALL ON reply TO desk_staff;
EXECUTE tally;
SET ROLE desk_ann;
INSERT INTO reply VALUES (3, 1);
INSERT INTO reply VALUES (3, 2);

-- Restrictive policies, and one for each command.
SET ROLE desk_owner;
CREATE POLICY small ON ticket AS RESTRICTIVE FOR SELECT USING (score < 50);
CREATE POLICY own_changes ON ticket AS RESTRICTIVE FOR UPDATE USING (author = current_user) WITH CHECK (note <> '');
CREATE POLICY own_removals ON ticket AS RESTRICTIVE FOR DELETE USING (author = current_user);
SET ROLE desk_ann;
SELECT id FROM ticket;
SELECT id FROM ticket FOR UPDATE;
SELECT t.id, u.id FROM ticket t JOIN ticket u USING (tenant) FOR SHARE OF u;
-- Only a statement that reads its target is under the SELECT policies.
UPDATE ticket SET note = 'x';
UPDATE ticket SET note = 'x' WHERE id > 0;
UPDATE ticket SET note = 'x' RETURNING 1;
UPDATE ticket t SET note = 'x' RETURNING t;
UPDATE ticket SET note = 'x' FROM ticket other WHERE other.id = 1;
UPDATE ticket SET score = 60 WHERE id = 1;
UPDATE ticket SET note = '';
INSERT INTO ticket VALUES (1, 6, DEFAULT, 70) RETURNING id;
INSERT INTO ticket SELECT tenant, 6, author, 70 FROM ticket WHERE id = 1;
WITH gone AS (DELETE FROM ticket WHERE id IN (2, 6) RETURNING id) SELECT count(*) FROM gone;

INSERT INTO ticket VALUES (1, 1) ON CONFLICT (tenant, id) DO UPDATE SET note = 'again' RETURNING note;
INSERT INTO ticket VALUES (1, 7, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET note = 'again';
INSERT INTO ticket VALUES (1, 1, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET note = 'again' RETURNING note;
INSERT INTO ticket VALUES (1, 1, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET note = '';
INSERT INTO ticket VALUES (1, 2, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET note = 'again';
INSERT INTO ticket VALUES (1, 2, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET note = 'again' WHERE ticket.author = current_user;
INSERT INTO ticket VALUES (1, 3, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET score = 1;
INSERT INTO ticket VALUES (2, 1, DEFAULT, 1) ON CONFLICT (tenant, id) DO UPDATE SET tenant = 1;
INSERT INTO ticket VALUES (1, 3, DEFAULT, 1) ON CONFLICT DO NOTHING;

MERGE INTO ticket t USING (VALUES (1), (8)) s (id) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT VALUES (1, s.id, DEFAULT, 80);
MERGE INTO ticket t USING (VALUES (9)) s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (1, s.id, DEFAULT, 80) RETURNING t.id;
MERGE INTO ticket t USING (VALUES (9)) s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (2, s.id);
MERGE INTO ticket t USING (VALUES (2)) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET note = 'merged';
MERGE INTO ticket t USING (VALUES (2)) s (id) ON t.id = s.id WHEN MATCHED THEN DELETE;
MERGE INTO ticket t USING (VALUES (1), (2)) s (id) ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE RETURNING t.id;
SET ROLE desk_auditor;
SELECT * FROM ticket;

-- A view reads as its owner, unless it is told otherwise. A function reads as whoever runs it.
SET ROLE desk_owner;
CREATE VIEW every_ticket AS SELECT tenant, id, score FROM ticket;
CREATE VIEW my_ticket WITH (security_invoker) AS SELECT tenant, id, score FROM ticket;
CREATE FUNCTION inlined() RETURNS SETOF ticket LANGUAGE sql STABLE AS 'SELECT * FROM ticket';
CREATE FUNCTION as_owner() RETURNS bigint LANGUAGE sql SECURITY DEFINER AS 'SELECT count(*) FROM ticket';
CREATE FUNCTION counted(tenant int) RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(*) FROM ticket); END';
GRANT ALL ON every_ticket, my_ticket TO desk_staff;
SELECT counted(2);
SET ROLE desk_ann;
SELECT (SELECT count(*) FROM every_ticket), (SELECT count(*) FROM my_ticket), (SELECT count(*) FROM inlined()), as_owner(), counted(2);
UPDATE every_ticket SET score = score;
UPDATE my_ticket SET score = score;
INSERT INTO my_ticket VALUES (2, 2);
CREATE VIEW anns_ticket AS SELECT id, note FROM ticket;
GRANT ALL ON anns_ticket TO desk_auditor;
CREATE FUNCTION total() RETURNS bigint LANGUAGE sql STABLE RETURN (SELECT count(*) FROM ticket);
ALTER TABLE copied ALTER score TYPE numeric USING total();
SELECT score FROM copied;
SET ROLE desk_auditor;
SELECT id FROM anns_ticket;
DELETE FROM anns_ticket;

-- Policies that read other tables.
SET ROLE desk_owner;
CREATE TABLE member (name name, tenant int);
SELECT create_distributed_table('member', 'name');
INSERT INTO member VALUES ('desk_bob', 2), ('desk_ann', 3);
CREATE POLICY by_membership ON ticket USING (EXISTS (SELECT FROM member m WHERE m.tenant = ticket.tenant AND m.name = current_user));
SET ROLE desk_bob;
SELECT tenant, id FROM ticket;
SET ROLE desk_owner;
GRANT SELECT ON member TO desk_staff;
SET ROLE desk_bob;
SELECT tenant, id FROM ticket;
INSERT INTO ticket VALUES (2, 2);
INSERT INTO ticket VALUES (3, 2);
SET ROLE desk_owner;
ALTER TABLE member ENABLE ROW LEVEL SECURITY;
CREATE POLICY circular ON member USING (tenant IN (SELECT tenant FROM ticket));
SET ROLE desk_bob;
SELECT tenant, id FROM ticket;
SET ROLE desk_owner;
ALTER POLICY circular ON member USING (name <> 'desk_bob');
SET ROLE desk_bob;
SELECT tenant, id FROM ticket;

-- Only the policies of the table that is named count.
SET ROLE desk_owner;
CREATE TABLE event (day int, who name) PARTITION BY RANGE (day);
CREATE TABLE early PARTITION OF event FOR VALUES FROM (0) TO (10);
CREATE TABLE late PARTITION OF event FOR VALUES FROM (10) TO (20);
SELECT create_distributed_table('event', 'who');
INSERT INTO event VALUES (1, 'desk_ann'), (2, 'desk_bob'), (11, 'desk_ann');
GRANT ALL ON event, early, late TO desk_staff;
ALTER TABLE event ENABLE ROW LEVEL SECURITY;
ALTER TABLE late ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON event USING (who = current_user);
SET ROLE desk_ann;
SELECT (SELECT count(*) FROM event), (SELECT count(*) FROM early), (SELECT count(*) FROM late);
UPDATE event SET day = 15 WHERE day < 10 RETURNING *;
INSERT INTO event VALUES (3, 'desk_bob');

-- Definitions, and what depends on what.
SET ROLE desk_owner;
CREATE POLICY own ON event USING (true);
CREATE POLICY bad ON event FOR SELECT WITH CHECK (true);
CREATE POLICY bad ON event FOR INSERT USING (true);
CREATE POLICY bad ON event USING (day);
CREATE POLICY bad ON event USING (max(day) > 1);
CREATE POLICY bad ON event AS lenient USING (true);
CREATE POLICY bad ON event TO nobody_at_all USING (true);
CREATE POLICY bad ON my_ticket USING (true);
ALTER POLICY small ON ticket WITH CHECK (true);
ALTER POLICY small ON ticket RENAME TO by_tenant;
ALTER POLICY small ON ticket RENAME TO modest;
ALTER POLICY modest ON ticket TO desk_bob, desk_ann;
ALTER POLICY own ON event TO desk_bob;
DROP POLICY small ON ticket;
DROP POLICY IF EXISTS small ON ticket;
COMMENT ON POLICY modest ON ticket IS 'No high scores';
ALTER TABLE ticket RENAME author TO writer;
SELECT tablename, policyname, permissive, roles, cmd, qual, with_check FROM pg_policies;
SELECT polname, polcmd, polpermissive, pg_get_expr(polqual, polrelid), obj_description(oid, 'pg_policy') FROM pg_policy WHERE polrelid = 'ticket'::regclass AND NOT polpermissive;
SELECT relname, relrowsecurity, relforcerowsecurity FROM pg_class WHERE relname IN ('ticket', 'early', 'late');
SELECT tablename FROM pg_tables WHERE rowsecurity;
ALTER TABLE event ALTER who TYPE text;
ALTER TABLE ticket DROP writer;
DROP TABLE member;
DROP TABLE member CASCADE;
ALTER TABLE ticket DROP writer CASCADE;
RESET ROLE;
DROP ROLE desk_bob;
DROP OWNED BY desk_bob;
DROP ROLE desk_bob;
SELECT tablename, policyname, roles FROM pg_policies;
DROP OWNED BY desk_owner, desk_ann, desk_staff, desk_auditor CASCADE;
DROP ROLE desk_owner, desk_ann, desk_staff, desk_auditor;
