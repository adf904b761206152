CREATE SCHEMA app;
COMMENT ON SCHEMA app IS 'The application';
CREATE TYPE app.status AS ENUM ('new', 'it''s paid', 'sent');
CREATE SEQUENCE app.ticket START 100 INCREMENT 5 CACHE 1;
CREATE TABLE country (code char(2) PRIMARY KEY, name text NOT NULL UNIQUE);
CREATE TABLE tenant (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name varchar(40) NOT NULL CHECK (length(name) > 0),
    country char(2) REFERENCES country ON UPDATE CASCADE,
    token uuid NOT NULL DEFAULT gen_random_uuid(),
    settings jsonb DEFAULT '{}',
    tags text[] DEFAULT '{}',
    made timestamptz(3) NOT NULL DEFAULT now(),
    active boolean DEFAULT true,
    initial text GENERATED ALWAYS AS (upper(left(name, 1))) STORED,
    address inet DEFAULT '10.0.0.1',
    opens time with time zone DEFAULT '09:00+01',
    patience interval second(3),
    CHECK (CASE WHEN active THEN name ~ '^\S' ELSE settings IS NULL END)
);
CREATE TABLE orders (
    tenant_id bigint NOT NULL REFERENCES tenant ON DELETE CASCADE,
    id serial,
    ticket int DEFAULT nextval('app.ticket'),
    status app.status NOT NULL DEFAULT 'new',
    total numeric(12, 2) CONSTRAINT paid CHECK (total >= 0 AND total < 1e9),
    kind varchar(10) CHECK (kind IN ('a', 'b')),
    note text,
    weight real, ratio double precision, small smallint DEFAULT -1,
    due date DEFAULT CURRENT_DATE + 7, at time, wait interval DEFAULT '1 day', photo bytea,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, ticket)
);
CREATE INDEX ON orders (due DESC NULLS LAST, status);
CREATE INDEX open_orders ON orders (tenant_id) INCLUDE (total) WHERE status <> 'sent';
CREATE UNIQUE INDEX by_note ON orders (tenant_id, lower(note));
CREATE TABLE event (tenant_id bigint NOT NULL, day date NOT NULL, what text, PRIMARY KEY (tenant_id, day)) PARTITION BY RANGE (day);
CREATE TABLE event_2025 PARTITION OF event FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
CREATE TABLE event_rest PARTITION OF event DEFAULT;
CREATE INDEX ON event (what);
CREATE TABLE app."Odd ""name""; --" ("select" int, "a b" text DEFAULT E'x\'); DROP TABLE tenant; --\n\\.');
CREATE VIEW spending AS SELECT t.name, sum(o.total) AS total FROM tenant t JOIN orders o ON o.tenant_id = t.id WHERE o.status <> 'new' GROUP BY t.name;
CREATE VIEW app.everyone AS SELECT * FROM tenant;
COMMENT ON TABLE orders IS E'It''s\nwhat they buy';
COMMENT ON COLUMN orders.total IS 'With tax';
COMMENT ON INDEX open_orders IS 'Open';
COMMENT ON CONSTRAINT paid ON orders IS 'Paid';
COMMENT ON VIEW spending IS 'v';
COMMENT ON TYPE app.status IS 't';
COMMENT ON SEQUENCE app.ticket IS 's';
ALTER TABLE orders ADD COLUMN gone int;
ALTER TABLE orders DROP COLUMN gone;
ALTER TABLE orders ADD COLUMN late int NOT NULL DEFAULT 3;
GRANT SELECT ON country TO PUBLIC;
INSERT INTO country VALUES ('DE', 'Germany'), ('JP', '日本');
INSERT INTO tenant (name, country, token, settings, tags, made) VALUES ('Ada', 'DE', '00000000-0000-0000-0000-000000000001', '{"a": [1, "x\ny"]}', '{"a b",NULL}', '2026-01-01 10:00+01'), (E'tab\tand\\.\n\\.', NULL, '00000000-0000-0000-0000-000000000002', NULL, NULL, '2026-01-02');
INSERT INTO orders (tenant_id, status, total, note, weight, ratio, due, at, photo) VALUES (1, 'it''s paid', 12.5, '\N', 0.1, 1e-300, '2026-03-04', '05:06', '\x00ff'), (2, 'sent', NULL, '', 'NaN', '-Infinity', 'infinity', NULL, '');
INSERT INTO event VALUES (1, '2025-05-05', 'a'), (2, '2030-01-01', 'b');
INSERT INTO app."Odd ""name""; --" ("select") VALUES (1);

CREATE TABLE app.depot (region int, id int CONSTRAINT has_id NOT NULL, name text COLLATE "en-x-icu", PRIMARY KEY (region, id) INCLUDE (name)) PARTITION BY HASH (region);
CREATE TABLE app.depot_0 PARTITION OF app.depot FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE app.depot_1 PARTITION OF app.depot (name DEFAULT 'odd') FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE app.van (
    region int, depot int, plate text, UNIQUE (region, plate) DEFERRABLE,
    FOREIGN KEY (region, depot) REFERENCES app.depot ON DELETE SET NULL (depot) DEFERRABLE INITIALLY DEFERRED);
CREATE INDEX van_plates ON app.van (plate text_pattern_ops);
CREATE TABLE app.tour (day date, driver text) PARTITION BY LIST (upper(driver));
CREATE TABLE app.tour_al PARTITION OF app.tour FOR VALUES IN ('AL');
INSERT INTO app.depot SELECT g, g, 'depot' FROM generate_series(1, 9) g;
INSERT INTO app.van VALUES (1, 1, 'AB 1');
INSERT INTO app.tour VALUES ('2025-03-01', 'al');
