CREATE DOMAIN code AS varchar(3) NOT NULL DEFAULT 'n/a' CHECK (VALUE = lower(VALUE));
CREATE DOMAIN short AS code CONSTRAINT brief CHECK (length(VALUE) < 3);
CREATE DOMAIN amounts AS numeric(6, 2)[];
CREATE TYPE spot AS (x numeric(4, 1), gone int, tag code);
ALTER TYPE spot DROP ATTRIBUTE gone;
ALTER DOMAIN amounts ADD CHECK (VALUE[1] > 0) NOT VALID;
CREATE TABLE place (id int, tag short, at spot, trail spot[], tags code[], cost amounts);
COMMENT ON DOMAIN code IS 'Three letters';
COMMENT ON TYPE spot IS 'A point';
COMMENT ON COLUMN spot.x IS 'Eastwards';
COMMENT ON CONSTRAINT brief ON DOMAIN short IS 'Two at most';

SELECT typname, typtype, typcategory, typlen, typbyval, typnotnull, typbasetype::regtype, typtypmod, typndims, typdefault,
    pg_get_expr(typdefaultbin, 0), typelem::regtype, typarray::regtype, typrelid::regclass, typcollation, obj_description(oid, 'pg_type')
FROM pg_type WHERE typnamespace = 'public'::regnamespace;
SELECT relname, relkind, reltype::regtype, relnatts FROM pg_class WHERE relnamespace = 'public'::regnamespace;
SELECT attrelid::regclass, attnum, attname, format_type(atttypid, atttypmod), atttypmod, attndims, col_description(attrelid, attnum)
FROM pg_attribute WHERE attrelid IN ('spot'::regclass, 'place'::regclass) AND attnum > 0 AND NOT attisdropped;
SELECT conname, contype, contypid::regtype, conrelid, convalidated, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true), obj_description(oid, 'pg_constraint')
FROM pg_constraint WHERE connamespace = 'public'::regnamespace;
SELECT 'short'::regtype, 'spot[]'::regtype, to_regtype('place'), pg_type_is_visible('spot'::regtype), pg_type_is_visible('place[]'::regtype);
SELECT classid::regclass, objsubid, refobjid::regtype, deptype FROM pg_depend
WHERE refclassid = 'pg_type'::regclass AND refobjid = 'code'::regtype;

SELECT domain_schema, domain_name, data_type, character_maximum_length, numeric_precision, domain_default, udt_schema, udt_name
FROM information_schema.domains WHERE domain_schema = 'public';
SELECT constraint_name, domain_name, is_deferrable FROM information_schema.domain_constraints WHERE domain_schema = 'public';
SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = 'public';
SELECT column_name, data_type, character_maximum_length, is_nullable, domain_schema, domain_name, udt_schema, udt_name
FROM information_schema.columns WHERE table_name = 'place';
SELECT domain_name, table_name, column_name FROM information_schema.column_domain_usage WHERE table_schema = 'public';
SELECT udt_name, attribute_name, ordinal_position, data_type, numeric_precision, numeric_scale, attribute_udt_name
FROM information_schema.attributes WHERE udt_schema = 'public';
SELECT user_defined_type_name, user_defined_type_category FROM information_schema.user_defined_types WHERE user_defined_type_schema = 'public';
SELECT table_name FROM information_schema.tables WHERE table_schema = 'public';
