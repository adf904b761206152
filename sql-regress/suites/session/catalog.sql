CREATE SCHEMA shop;
CREATE TABLE shop.customers (id serial PRIMARY KEY, name varchar(40) NOT NULL DEFAULT 'nobody', tags text[], joined timestamptz(3));
CREATE TABLE orders (customer int REFERENCES shop.customers ON DELETE CASCADE, number bigint GENERATED ALWAYS AS IDENTITY, total numeric(8, 2) CHECK (total IS NOT NULL), code char(3), UNIQUE (customer, number));
SELECT create_reference_table('shop.customers');
SELECT create_distributed_table('orders', 'customer');
CREATE INDEX orders_code ON orders (code DESC, total NULLS FIRST) INCLUDE (number);
CREATE VIEW large AS SELECT customer, total FROM orders WHERE total > 100;
CREATE TABLE log (day date, line text) PARTITION BY RANGE (day);
CREATE TABLE log_old PARTITION OF log FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
COMMENT ON TABLE orders IS 'What was bought';
COMMENT ON COLUMN orders.total IS 'With tax';

SELECT n.nspname, c.relname, c.relkind, c.relhasindex, c.relispartition, pg_table_is_visible(c.oid), c.oid::regclass AS name
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname IN ('public', 'shop') ORDER BY 1, 2;
SELECT attrelid::regclass::text AS owner, attname, attnum, format_type(atttypid, atttypmod), attnotnull, attidentity, pg_get_expr(adbin, adrelid), col_description(attrelid, attnum)
FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE attrelid IN ('orders'::regclass, 'shop.customers'::regclass, 'large'::regclass) AND attnum > 0 ORDER BY 1, attnum;
SELECT conname, contype, conkey, confrelid::regclass, pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conrelid = 'orders'::regclass ORDER BY 1;
SELECT indexname, indexdef FROM pg_indexes WHERE schemaname IN ('public', 'shop') ORDER BY 1;
SELECT indisunique, indisprimary, indnkeyatts, indkey[0] AS first FROM pg_index WHERE indrelid = 'orders'::regclass ORDER BY 1;
SELECT inhrelid::regclass, pg_get_partkeydef(inhparent), pg_get_expr(relpartbound, oid) FROM pg_inherits JOIN pg_class ON oid = inhrelid;
SELECT obj_description('orders'::regclass, 'pg_class'), pg_get_serial_sequence('shop.customers', 'id'), to_regclass('nothing'), 'int4'::regtype, 'shop'::regnamespace, pg_typeof(1.5), 'pg_class'::regclass::oid;
SELECT 'nothing'::regclass;
CREATE TABLE nodes (name text);
SELECT *, 'nodes'::regclass FROM nodes;
SELECT indkey, indoption, (SELECT relname[0] FROM pg_class WHERE oid = indrelid) FROM pg_index WHERE indexrelid = 'orders_customer_number_key'::regclass;
SELECT * FROM pg_get_sequence_data('shop.customers_id_seq');
SELECT typname, typlen, typtype, typcategory, typelem, typarray FROM pg_type WHERE typname IN ('int4', '_int4', 'text', 'numeric', 'timestamptz', 'jsonb') ORDER BY oid;

SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_schema IN ('public', 'shop') ORDER BY 1, 2;
SELECT column_name, ordinal_position, column_default, is_nullable, data_type, character_maximum_length, numeric_precision, numeric_scale, datetime_precision, udt_name, is_identity
FROM information_schema.columns WHERE table_name IN ('customers', 'orders') ORDER BY table_name, ordinal_position;
SELECT constraint_name, constraint_type, column_name, ordinal_position FROM information_schema.table_constraints JOIN information_schema.key_column_usage USING (constraint_name, table_name) WHERE table_name = 'orders' ORDER BY 1, 4;
SELECT constraint_name, unique_constraint_name, update_rule, delete_rule FROM information_schema.referential_constraints;
SELECT sequence_name, data_type, start_value, maximum_value, increment FROM information_schema.sequences;

-- A transaction sees its own definitions.
BEGIN;
CREATE TABLE draft (a int);
SELECT count(*) FROM pg_tables WHERE tablename = 'draft';
ROLLBACK;
SELECT count(*) FROM pg_tables WHERE tablename = 'draft';

-- Expressions are spelt anew, as tools that compare definitions expect.
CREATE TABLE rules (a int CHECK (a>0 and (a<10 or a+1=2*a)), b numeric DEFAULT -1.5 CHECK (b>=0), c varchar(5) CHECK (c<>'' and length(c)>1), d text DEFAULT 'x'||'y' CHECK (d not in ('p','q')), e timestamp DEFAULT current_timestamp, f bigint DEFAULT 0 CHECK (f>5));
CREATE INDEX rules_expression ON rules (lower(d), (a+1)) WHERE a is not null and d like 'x%';
SELECT pg_get_constraintdef(oid) AS plain, pg_get_constraintdef(oid, true) AS pretty FROM pg_constraint WHERE conrelid = 'rules'::regclass ORDER BY conname;
SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = 'rules'::regclass ORDER BY adnum;
SELECT pg_get_partition_constraintdef('log_old'::regclass), pg_get_indexdef('rules_expression'::regclass, 2, true);
SELECT sequencename, data_type, last_value FROM pg_sequences ORDER BY 1;
SELECT constraint_name, table_name, column_name FROM information_schema.constraint_column_usage WHERE constraint_name LIKE 'orders%' ORDER BY 1, 3;
SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_name LIKE 'orders%' ORDER BY 1;
ALTER TABLE rules ALTER COLUMN a SET NOT NULL;
ALTER TABLE rules ALTER COLUMN a ADD GENERATED BY DEFAULT AS IDENTITY (SEQUENCE NAME public.rule_numbers START WITH 5);
SELECT pg_get_serial_sequence('rules', 'a'), nextval('rule_numbers');
