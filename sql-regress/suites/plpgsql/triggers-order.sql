-- What waits for what: the checks of a cascade with triggers, and deferred triggers.
CREATE TABLE heard (what text);
CREATE FUNCTION hear() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO public.heard VALUES (concat_ws(' ', TG_OP, OLD::text, NEW::text)); RETURN NULL; END $$;

CREATE TABLE club (id int PRIMARY KEY);
CREATE TABLE member (id int PRIMARY KEY, club int REFERENCES club ON DELETE CASCADE ON UPDATE CASCADE, UNIQUE (id, club));
CREATE TABLE post (id int, club int REFERENCES club ON DELETE CASCADE ON UPDATE CASCADE, author int, FOREIGN KEY (author, club) REFERENCES member (id, club));
CREATE TABLE badge (id int, member int REFERENCES member);
SELECT create_distributed_table('member', 'id');
SELECT create_distributed_table('post', 'id');
CREATE TRIGGER hear AFTER UPDATE OR DELETE ON member FOR EACH ROW EXECUTE FUNCTION hear();
INSERT INTO club VALUES (1), (2), (3);
INSERT INTO member VALUES (10, 1), (20, 2), (30, 3);
INSERT INTO post VALUES (1, 1, 10), (2, 2, 20);
INSERT INTO badge VALUES (1, 30);
DELETE FROM club WHERE id = 1;
UPDATE club SET id = 7 WHERE id = 2;
DELETE FROM club WHERE id = 3;
BEGIN;
DELETE FROM club WHERE id = 3;
ROLLBACK;
SELECT * FROM member;
SELECT * FROM post;

CREATE TABLE code (code char(3) PRIMARY KEY);
CREATE TABLE coded (id int, code text REFERENCES code ON DELETE CASCADE);
CREATE TRIGGER hear AFTER DELETE ON coded FOR EACH ROW EXECUTE FUNCTION hear();
INSERT INTO code VALUES ('a');
INSERT INTO coded VALUES (1, 'a ');
DELETE FROM code;

CREATE TABLE pair (one int, other int);
CREATE CONSTRAINT TRIGGER hear AFTER INSERT ON pair INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hear();
BEGIN;
INSERT INTO pair VALUES (1, 2);
ALTER TABLE pair RENAME one TO spare;
ALTER TABLE pair RENAME other TO one;
COMMIT;
SELECT * FROM heard;

CREATE FUNCTION add_pair() RETURNS int LANGUAGE sql AS 'INSERT INTO public.pair VALUES (3, 4) RETURNING 1';
CREATE MATERIALIZED VIEW added AS SELECT add_pair() WITH NO DATA;
REFRESH MATERIALIZED VIEW added;
SELECT * FROM pair;

-- The triggers by which PostgreSQL keeps foreign keys.
CREATE TABLE shelf (id int PRIMARY KEY);
CREATE TABLE book (shelf int REFERENCES shelf ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED);
ALTER TABLE book DISABLE TRIGGER ALL;
SELECT tgrelid::regclass, tgconstrrelid::regclass, tgconstrindid::regclass, tgisinternal, tgtype, tgfoid, tgenabled, tginitdeferred,
  regexp_replace(pg_get_triggerdef(t.oid), '\d+', '')
FROM pg_trigger t JOIN pg_constraint c ON c.oid = tgconstraint WHERE conname = 'book_shelf_fkey' ORDER BY tgname;
CREATE TABLE seat (place int PRIMARY KEY DEFERRABLE);
SELECT tgconstrindid::regclass, tgtype, tgfoid, regexp_replace(pg_get_triggerdef(oid), '\d+', '') FROM pg_trigger WHERE tgrelid = 'seat'::regclass;
