-- Settings that change nothing here are checked and kept, since dumps and schema tools read them back.
CREATE UNLOGGED TABLE draft (id serial PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY, note text);
SELECT create_distributed_table('draft', 'id');
CREATE UNLOGGED SEQUENCE draft_counter;
CREATE UNLOGGED TABLE draft_copy AS SELECT 1 AS one;
SELECT 1 AS one INTO UNLOGGED draft_into;
CREATE TABLE draft_like (LIKE draft INCLUDING ALL);
CREATE TABLE draft_mixed (id int GENERATED ALWAYS AS IDENTITY (UNLOGGED START 5));
CREATE VIEW lasting AS SELECT relname, relpersistence FROM pg_class WHERE relname LIKE 'draft%';
INSERT INTO draft (note) VALUES ('kept');
TRUNCATE draft RESTART IDENTITY;
SELECT * FROM lasting;
INSERT INTO draft (note) VALUES ('kept');
ALTER TABLE draft SET LOGGED;
ALTER SEQUENCE draft_counter SET LOGGED;
ALTER SEQUENCE draft_like_n_seq SET UNLOGGED;
ALTER SEQUENCE draft_like_n_seq INCREMENT 2;
SELECT * FROM lasting;
SELECT * FROM draft;
BEGIN;
ALTER TABLE draft SET UNLOGGED;
ROLLBACK;
SELECT * FROM lasting WHERE relpersistence = 'u';
ALTER TABLE draft SET UNLOGGED, SET LOGGED;
CREATE UNLOGGED TABLE split (a int) PARTITION BY LIST (a);
CREATE UNLOGGED TABLE pg_temp.brief (a int);
CREATE UNLOGGED SEQUENCE pg_temp.brief;
CREATE UNLOGGED MATERIALIZED VIEW snapshot AS SELECT 1;
CREATE TABLE twice (a int GENERATED ALWAYS AS IDENTITY (LOGGED UNLOGGED));
CREATE TEMP TABLE brief (a int GENERATED ALWAYS AS IDENTITY (LOGGED));
CREATE TEMP TABLE brief (a serial PRIMARY KEY);
ALTER TABLE brief SET LOGGED;
ALTER SEQUENCE brief_a_seq SET UNLOGGED;

-- A parent must last as long as the rows that refer to it.
CREATE UNLOGGED TABLE basket (id int PRIMARY KEY, outer_id int REFERENCES basket, draft int REFERENCES draft);
CREATE TABLE item (basket int REFERENCES basket);
CREATE TEMP TABLE item (basket int REFERENCES basket);
CREATE UNLOGGED TABLE item (brief int REFERENCES brief);
CREATE UNLOGGED TABLE item (basket int REFERENCES basket);
ALTER TABLE item SET LOGGED;
ALTER TABLE basket SET LOGGED;
ALTER TABLE item SET LOGGED;
ALTER TABLE basket SET UNLOGGED;
ALTER TABLE item SET UNLOGGED;
ALTER TABLE basket SET UNLOGGED;

-- Indexes that a table is clustered on, or identified by.
CREATE TABLE book (id int NOT NULL, isbn text NOT NULL, shelf int, title text, UNIQUE (id, isbn) DEFERRABLE);
CREATE UNIQUE INDEX book_id ON book (id) INCLUDE (shelf);
CREATE UNIQUE INDEX book_shelf ON book (id, shelf);
CREATE UNIQUE INDEX book_lower ON book (id, lower(isbn));
CREATE UNIQUE INDEX book_some ON book (id) WHERE shelf > 0;
CREATE INDEX book_isbn ON book (isbn);
CREATE INDEX book_hash ON book USING hash (isbn);
SELECT create_distributed_table('book', 'id');
CREATE VIEW marks AS SELECT relreplident, indexrelid::regclass::text, indisclustered, indisreplident
  FROM pg_class c LEFT JOIN pg_index ON indrelid = c.oid AND (indisclustered OR indisreplident) WHERE relname = 'book';
ALTER TABLE book CLUSTER ON book_some;
ALTER TABLE book CLUSTER ON book_hash;
ALTER TABLE book CLUSTER ON basket_pkey;
ALTER TABLE book CLUSTER ON basket;
ALTER TABLE book CLUSTER ON nothing;
ALTER TABLE book REPLICA IDENTITY USING INDEX book_isbn;
ALTER TABLE book REPLICA IDENTITY USING INDEX book_shelf;
ALTER TABLE book REPLICA IDENTITY USING INDEX book_lower;
ALTER TABLE book REPLICA IDENTITY USING INDEX book_some;
ALTER TABLE book REPLICA IDENTITY USING INDEX book_id_isbn_key;
ALTER TABLE book CLUSTER ON book_shelf;
ALTER TABLE book CLUSTER ON book_isbn, REPLICA IDENTITY USING INDEX book_id;
ALTER TABLE book ALTER id DROP NOT NULL;
ALTER TABLE book ALTER isbn TYPE varchar(20), ALTER id TYPE bigint;
ALTER INDEX book_isbn RENAME TO book_number;
REINDEX TABLE book;
SELECT * FROM marks;
ALTER TABLE book SET WITHOUT CLUSTER;
DROP INDEX book_id;
SELECT * FROM marks;
ALTER TABLE book REPLICA IDENTITY FULL;
SELECT * FROM marks;
ALTER TABLE book REPLICA IDENTITY NOTHING, SET WITHOUT OIDS;
SELECT * FROM marks;

-- Columns, and which of their settings reach partitions and copies.
CREATE TABLE letter (year int, body text STORAGE MAIN COMPRESSION pglz, sender text) PARTITION BY LIST (year);
CREATE TABLE letter_1 PARTITION OF letter FOR VALUES IN (1);
CREATE INDEX letter_words ON letter (year, lower(sender));
CREATE VIEW settings AS SELECT relname, attname, attstattarget, attstorage, attcompression, attoptions
  FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE relname LIKE 'letter%' AND attnum > 1 AND NOT attisdropped;
ALTER TABLE letter ALTER sender SET STATISTICS 50, ALTER sender SET STORAGE EXTERNAL, ALTER sender SET COMPRESSION pglz,
  ALTER sender SET (n_distinct = -0.5, n_distinct_inherited = 7), ADD seal bytea STORAGE PLAIN;
ALTER TABLE ONLY letter ALTER body SET STATISTICS 20000;
ALTER INDEX letter_words ALTER 2 SET STATISTICS 300;
CREATE TABLE letter_2 PARTITION OF letter FOR VALUES IN (2);
CREATE TABLE letter_stored (LIKE letter INCLUDING STORAGE);
CREATE TABLE letter_packed (LIKE letter INCLUDING COMPRESSION);
SELECT * FROM settings;
ALTER TABLE letter ALTER sender TYPE varchar(9), ALTER body SET STATISTICS DEFAULT, ALTER body SET STORAGE DEFAULT,
  ALTER sender RESET (n_distinct), DROP seal;
SELECT * FROM settings WHERE relname !~ 'stored|packed';
ALTER TABLE letter CLUSTER ON letter_words;
ALTER TABLE letter ALTER year SET STORAGE MAIN;
ALTER TABLE letter ALTER year SET COMPRESSION pglz;
ALTER TABLE letter ALTER year SET COMPRESSION DEFAULT, ALTER year SET STORAGE PLAIN;
ALTER TABLE letter ALTER year SET STATISTICS -2;
ALTER TABLE letter ALTER year SET (n_distinct = -2);
ALTER TABLE letter ALTER year SET (n_distinct = many);
ALTER TABLE letter ALTER year SET (colour = 1);
CREATE TABLE parcel (grams int STORAGE EXTENDED);

-- An exclusion constraint cannot be kept while its index is built anew.
CREATE TABLE stay (nights int4range, EXCLUDE USING gist (nights WITH &&));
REINDEX INDEX CONCURRENTLY stay_nights_excl;
REINDEX INDEX stay_nights_excl;
