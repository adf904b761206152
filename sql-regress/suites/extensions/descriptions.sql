-- What psql's \dx+ asks for.
CREATE EXTENSION "uuid-ossp";
SELECT pg_describe_object(classid, objid, 0) COLLATE "C" AS member FROM pg_depend
WHERE refclassid = 'pg_extension'::regclass AND deptype = 'e'
    AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'uuid-ossp')
ORDER BY 1;

CREATE SCHEMA "Tool shed";
CREATE EXTENSION pg_trgm SCHEMA "Tool shed";
CREATE EXTENSION citext;
CREATE TABLE trees (id serial PRIMARY KEY, name citext);
CREATE VIEW "Tool shed".saws AS SELECT 1;
SELECT pg_describe_object('pg_class'::regclass, name::regclass, 0)
FROM unnest(ARRAY['trees', 'trees_pkey', 'trees_id_seq', '"Tool shed".saws']) AS name;
SELECT pg_describe_object('pg_type'::regclass, 'citext'::regtype, 0),
    pg_describe_object('pg_namespace'::regclass, '"Tool shed"'::regnamespace, 0),
    pg_describe_object('pg_proc'::regclass, '"Tool shed".show_trgm'::regproc, 0);
SELECT pg_describe_object('pg_opclass'::regclass, oid, 0) FROM pg_opclass WHERE opcname = 'gin_trgm_ops';
ALTER EXTENSION pg_trgm SET SCHEMA public;
SELECT pg_describe_object('pg_opclass'::regclass, oid, 0) FROM pg_opclass WHERE opcname = 'gin_trgm_ops';

-- An oid that names nothing.
SELECT pg_describe_object(catalog::regclass, 4000000000, 0) IS NULL AS missing
FROM unnest(ARRAY['pg_class', 'pg_type', 'pg_proc', 'pg_namespace', 'pg_opclass']) AS catalog;
