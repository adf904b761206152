-- Row security beside triggers and the actions of foreign keys.
CREATE ROLE shelf_keeper;
GRANT CREATE ON SCHEMA public TO shelf_keeper;
SET ROLE shelf_keeper;
CREATE TABLE shelf (id int PRIMARY KEY);
CREATE TABLE book (id int PRIMARY KEY, shelf int REFERENCES shelf ON DELETE CASCADE ON UPDATE CASCADE, hidden bool DEFAULT false);
SELECT create_distributed_table('shelf', 'id'), create_distributed_table('book', 'id');
CREATE TABLE trail (what text);
INSERT INTO shelf VALUES (1), (2), (3);
INSERT INTO book VALUES (1, 1, true), (2, 1, false), (3, 2, true), (4, 3, true), (5, 3, false);
ALTER TABLE book ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY open ON book USING (NOT hidden);
DELETE FROM shelf WHERE id = 2;
CREATE FUNCTION traced() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO trail VALUES (TG_OP || ' ' || OLD.id);
    RETURN NULL;
END $$;
CREATE TRIGGER traced AFTER UPDATE OR DELETE ON book FOR EACH ROW EXECUTE FUNCTION traced();
DELETE FROM shelf WHERE id = 1;
UPDATE shelf SET id = 4;

-- The policy judges the row as the trigger leaves it.
CREATE FUNCTION flipped() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.hidden := NOT NEW.hidden; RETURN NEW; END';
CREATE TRIGGER flipped BEFORE INSERT OR UPDATE ON book FOR EACH ROW EXECUTE FUNCTION flipped();
INSERT INTO book VALUES (6, 4, false);
INSERT INTO book VALUES (6, 4, true) RETURNING hidden;
UPDATE book SET shelf = 4;
UPDATE book SET hidden = true;
INSERT INTO book VALUES (4, 4, true) ON CONFLICT (id) DO UPDATE SET hidden = true;
INSERT INTO book VALUES (5, 4, true) ON CONFLICT (id) DO UPDATE SET hidden = false;
MERGE INTO book USING shelf ON book.id = 7 WHEN NOT MATCHED THEN INSERT VALUES (7, 4, false);
CREATE VIEW catalogue AS SELECT DISTINCT id FROM book;
CREATE TRIGGER traced INSTEAD OF DELETE ON catalogue FOR EACH ROW EXECUTE FUNCTION traced();
DELETE FROM catalogue WHERE 1 / (id - 4) >= 0;
RESET ROLE;
SELECT * FROM book;
SELECT * FROM trail;
DROP OWNED BY shelf_keeper;
DROP ROLE shelf_keeper;
