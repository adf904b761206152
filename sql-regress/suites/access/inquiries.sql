-- What has_table_privilege and its kin say of objects, columns and roles that are odd or missing.
CREATE ROLE inq_reader;
CREATE TABLE shelf (id int PRIMARY KEY, gone int, label text);
SELECT create_distributed_table('shelf', 'id');
ALTER TABLE shelf DROP gone;
CREATE VIEW labels AS SELECT label FROM shelf;
CREATE SEQUENCE ticket;
CREATE TYPE mood AS ENUM ('calm');
CREATE FUNCTION one() RETURNS int LANGUAGE sql RETURN 1;
GRANT SELECT (label) ON shelf TO inq_reader;
GRANT SELECT ON ticket TO inq_reader;
SELECT has_column_privilege('shelf', 'absent', 'select');
SELECT has_column_privilege('shelf', 'gone', 'select');
SELECT has_column_privilege('shelf'::regclass, 'absent', 'select');
SELECT has_column_privilege('inq_reader', 'labels', 'absent', 'select');
SELECT has_column_privilege('pg_class', 'absent', 'select');
SELECT has_column_privilege('ticket', 'absent', 'select');
SELECT has_column_privilege('shelf_pkey', 'label', 'select');
SELECT has_column_privilege('labels', 'ctid', 'select');
SELECT has_column_privilege('shelf', '1', 'select');
SELECT n, has_column_privilege('shelf', n::int2, 'select') AS own, has_column_privilege('inq_reader', 'shelf', n::int2, 'select') AS reader
  FROM generate_series(-7, 4) n ORDER BY n;
SELECT has_column_privilege('pg_class', 999::int2, 'select') AS far, has_column_privilege('inq_reader', 'pg_class', 'relname', 'select') AS system,
  has_column_privilege('shelf', 'tableoid', 'select') AS hidden, has_column_privilege('inq_reader', 'ticket', 'last_value', 'select') AS counter;
SELECT has_column_privilege(9::oid, 'id', 'select') AS a, has_any_column_privilege(9::oid, 'select') AS b,
  has_table_privilege(9::oid, 'select') AS c, has_sequence_privilege(9::oid, 'usage') AS d;
SELECT has_table_privilege('one'::regproc::oid, 'select') AS function_as_table;
SELECT has_any_column_privilege('inq_reader', 'shelf', 'select') AS a, has_any_column_privilege('inq_reader', 'shelf', 'update') AS b,
  has_table_privilege('inq_reader', 'shelf', 'select') AS c, has_table_privilege('inq_reader', 'ticket', 'select') AS d;
SELECT has_sequence_privilege('shelf', 'select');
SELECT has_table_privilege('shelf', 'select, fly');
SELECT has_table_privilege(9::oid, 'fly');
SELECT has_column_privilege('shelf', 'id', 'delete');
SELECT has_any_column_privilege('shelf', 'select, truncate');
SELECT pg_has_role('inq_reader', 'member, fly');
SELECT pg_has_role('public', 'member');
SELECT pg_has_role('inq_reader', 9::oid, 'member') AS of_nobody;
SELECT has_schema_privilege(9::oid, 'usage') AS a, has_function_privilege(9::oid, 'execute') AS b,
  has_database_privilege(9::oid, 'connect') AS c, has_type_privilege(9::oid, 'usage') AS d;
SET ROLE inq_reader;
SELECT has_schema_privilege(9::oid, 'usage') AS a, has_function_privilege(9::oid, 'execute') AS b,
  has_database_privilege(9::oid, 'connect') AS c, has_type_privilege(9::oid, 'usage') AS d;
SELECT has_schema_privilege('shelf'::regclass::oid, 'usage') AS a, has_function_privilege('shelf'::regclass::oid, 'execute') AS b;
SELECT has_schema_privilege('pg_catalog', 'usage') AS a, has_schema_privilege('pg_catalog', 'create') AS b,
  has_function_privilege('length(text)', 'execute') AS c, has_function_privilege('one()', 'execute with grant option') AS d,
  has_table_privilege('pg_class', 'select') AS e, has_table_privilege('pg_class', 'update') AS f;
SELECT has_type_privilege('mood', 'usage') AS a, has_type_privilege('mood[]', 'usage') AS b, has_type_privilege('int', 'usage') AS c,
  has_type_privilege('shelf', 'usage') AS d, has_type_privilege('mood', 'usage with grant option') AS e;
SELECT has_type_privilege('absent', 'usage');
RESET ROLE;
DROP OWNED BY inq_reader;
DROP ROLE inq_reader;
