CREATE EXTENSION "uuid-ossp";
CREATE EXTENSION pgcrypto;
CREATE EXTENSION unaccent;

SELECT uuid_ns_dns(), uuid_ns_url(), uuid_ns_oid(), uuid_ns_x500();
SELECT uuid_generate_v3(uuid_ns_dns(), 'coppice.example'), uuid_generate_v5(name => 'größe', namespace => uuid_ns_url());
SELECT count(DISTINCT id), min(uuid_extract_version(id)), bool_and(uuid_extract_timestamp(id) > '2020-01-01')
FROM (SELECT uuid_generate_v1() FROM generate_series(1, 500) UNION ALL SELECT uuid_generate_v1mc() FROM generate_series(1, 500)) made (id);
SELECT uuid_extract_version(uuid_generate_v4()), uuid_extract_version(public.gen_random_uuid());

SELECT name, digest('hazel', name), hmac('hazel', 'key', name)
FROM unnest(ARRAY['md5', 'SHA1', 'sha224', 'sha256', 'sha-384', 'sha512', 'sha3-256']) name;
SELECT digest('\x00ff'::bytea, 'md5'), hmac('', '', 'sha1'), hmac('\x01'::bytea, repeat('k', 200)::bytea, 'sha256'), digest(NULL::text, 'md5');
SELECT digest('hazel', 'rot13');
SELECT length(gen_random_bytes(1024)), gen_random_bytes(16) = gen_random_bytes(16);
SELECT gen_random_bytes(0);
SELECT gen_random_bytes(1025);

SELECT salt, crypt('', salt), crypt('sésame', salt), crypt(repeat('long', 30), salt)
FROM unnest(ARRAY['$2a$04$abcdefghijklmnopqrstuu', '$2a$05$0123456789ABCDEFGHIJKz', '$1$hazelnut', '$1$oak$rest', 'Zq',
                  '$5$hazel', '$6$rounds=1200$0123456789abcdefXYZ', '$5$rounds=10$low']) salt;
SELECT crypt('x', '');
SELECT crypt('x', '$2a$04$short');
SELECT crypt('x', '$2a$03$abcdefghijklmnopqrstuu');
SELECT gen_salt('rot13');
SELECT gen_salt('bf', 3);
SELECT gen_salt('md5', 5);
CREATE TABLE login (scheme text, hash text);
SELECT create_distributed_table('login', 'scheme');
INSERT INTO login SELECT scheme, crypt('open', gen_salt(scheme)) FROM unnest(ARRAY['bf', 'md5', 'des', 'sha256crypt', 'sha512crypt']) scheme;
SELECT scheme, length(gen_salt(scheme)), length(hash), crypt('open', hash) = hash, crypt('shut', hash) = hash FROM login ORDER BY 1;
SELECT left(gen_salt('bf', 10), 7);

SELECT unaccent('Crème brûlée, Straße, Œuvre, Łódź, Ёлка, йод, Ελλάδα, 東京, ½ “q”'), unaccent(U&'e\0301'), unaccent(''), unaccent(NULL);
SELECT unaccent('unaccent', 'Åse'), public.unaccent('public.unaccent', 'Åse');
SELECT unaccent('nothing', 'Åse');
CREATE TABLE town (id int, name text);
SELECT create_distributed_table('town', 'id');
INSERT INTO town VALUES (1, 'Málaga'), (2, 'Malmö'), (3, 'Malaga');
CREATE FUNCTION plain(text) RETURNS text IMMUTABLE STRICT LANGUAGE sql AS $$SELECT public.unaccent('public.unaccent'::regdictionary, $1)$$;
CREATE INDEX ON town (plain(name));
SELECT id FROM town WHERE plain(name) = 'Malaga' ORDER BY 1;
