CREATE EXTENSION pgcrypto;
SELECT type, encrypt('a hazel nut', 'key', type), encrypt_iv('a hazel nut', 'a key that is twenty', 'start', type),
       decrypt(encrypt('a hazel nut', 'key', type), 'key', type)
FROM unnest(ARRAY['aes', 'AES-ECB', 'aes-cfb', 'aes-cbc/pad:pkcs']) type;
SELECT encrypt('sixteen bytes...', repeat('k', 40)::bytea, 'aes/pad:none'), encrypt('', '', 'aes'), encrypt('oak', 'key', '3des');
SELECT encrypt('short', 'key', 'aes/pad:none');
SELECT decrypt(encrypt('oak', 'key', 'aes'), 'other', 'aes');
SELECT decrypt('', 'key', 'aes');
SELECT encrypt('oak', 'key', 'rot13');

-- PostgreSQL made this message.
CREATE TABLE secret (id int, message bytea);
SELECT create_distributed_table('secret', 'id');
INSERT INTO secret VALUES (0, '\xc30d04090302321494e08a837b4c76d23d01ce3f557fc13cb967cd17627bc731d36a7fe0006d39f576f06548a40971d781a5a96bf2a4e7ca1c0fc60d1dc2359e17920ba75cf6d474e1c178818b6a');
INSERT INTO secret SELECT n, pgp_sym_encrypt(repeat('leaf', 9000 * (n - 1)), 'sésame', options)
FROM unnest(ARRAY['', 'cipher-algo=aes192', 'compress-algo=1', 'compress-algo=2, cipher-algo=aes256']) WITH ORDINALITY given (options, n);
SELECT id, left(pgp_sym_decrypt(message, 'sésame'), 8), length(pgp_sym_decrypt_bytea(message, 'sésame')) FROM secret ORDER BY 1;
SELECT pgp_sym_encrypt('a', 'b') = pgp_sym_encrypt('a', 'b');
SELECT pgp_sym_decrypt(message, 'wrong') FROM secret WHERE id = 0;
SELECT pgp_sym_decrypt(set_byte(message, length(message) - 1, get_byte(message, length(message) - 1) # 1), 'sésame') FROM secret WHERE id = 1;
SELECT pgp_sym_decrypt(substr(message, 1, 40), 'sésame') FROM secret WHERE id = 0;
SELECT pgp_sym_decrypt('', 'b');
SELECT pgp_sym_decrypt(pgp_sym_encrypt_bytea('\x00', 'b'), 'b');
