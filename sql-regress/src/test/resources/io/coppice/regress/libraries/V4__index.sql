CREATE INDEX CONCURRENTLY by_name ON customer (lower(name));
