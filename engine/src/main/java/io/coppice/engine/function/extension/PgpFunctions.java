package io.coppice.engine.function.extension;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Date;
import java.util.Locale;
import org.bouncycastle.bcpg.CompressionAlgorithmTags;
import org.bouncycastle.bcpg.S2K;
import org.bouncycastle.bcpg.SymmetricKeyAlgorithmTags;
import org.bouncycastle.openpgp.PGPCompressedData;
import org.bouncycastle.openpgp.PGPCompressedDataGenerator;
import org.bouncycastle.openpgp.PGPEncryptedDataGenerator;
import org.bouncycastle.openpgp.PGPEncryptedDataList;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPLiteralData;
import org.bouncycastle.openpgp.PGPLiteralDataGenerator;
import org.bouncycastle.openpgp.PGPPBEEncryptedData;
import org.bouncycastle.openpgp.bc.BcPGPObjectFactory;
import org.bouncycastle.openpgp.operator.bc.BcPBEDataDecryptorFactory;
import org.bouncycastle.openpgp.operator.bc.BcPBEKeyEncryptionMethodGenerator;
import org.bouncycastle.openpgp.operator.bc.BcPGPDataEncryptorBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPGPDigestCalculatorProvider;

/// `pgcrypto`: OpenPGP messages under a password.
@SqlExtension("pgcrypto")
public final class PgpFunctions {
    /// A short message may be compressed from a very long one.
    private static final int MAX_PLAIN_BYTES = 64 << 20;

    private static final int PACKET_BYTES = 1 << 14;

    private record Options(int cipher, int compression) {
        static Options parse(String text) {
            int cipher = SymmetricKeyAlgorithmTags.AES_128;
            int compression = CompressionAlgorithmTags.UNCOMPRESSED;
            for (String option :
                    text.toLowerCase(Locale.ROOT).replaceAll("\\s", "").split(",", -1)) {
                switch (option) {
                    case "" -> {}
                    case "cipher-algo=aes", "cipher-algo=aes128" ->
                            cipher = SymmetricKeyAlgorithmTags.AES_128;
                    case "cipher-algo=aes192" -> cipher = SymmetricKeyAlgorithmTags.AES_192;
                    case "cipher-algo=aes256" -> cipher = SymmetricKeyAlgorithmTags.AES_256;
                    case "compress-algo=0" -> compression = CompressionAlgorithmTags.UNCOMPRESSED;
                    case "compress-algo=1" -> compression = CompressionAlgorithmTags.ZIP;
                    case "compress-algo=2" -> compression = CompressionAlgorithmTags.ZLIB;
                    default -> throw SqlError.unsupported("the PGP option \"%s\"", option);
                }
            }
            return new Options(cipher, compression);
        }
    }

    private record Plain(byte[] bytes, boolean isBinary) {}

    private PgpFunctions() {}

    @SqlFunction(value = "pgp_sym_encrypt(text, text, text = ) bytea", volatility = VOLATILE)
    public static Bytes encryptText(Bytes text, String password, String options) {
        return encrypt(new Plain(text.toArray(), false), password, Options.parse(options));
    }

    @SqlFunction(value = "pgp_sym_encrypt_bytea(bytea, text, text = ) bytea", volatility = VOLATILE)
    public static Bytes encryptBytes(Bytes data, String password, String options) {
        return encrypt(new Plain(data.toArray(), true), password, Options.parse(options));
    }

    @SqlFunction("pgp_sym_decrypt(bytea, text, text = ) text")
    public static Bytes decryptText(Bytes message, String password, String options) {
        Plain plain = decrypt(message, password, options);
        if (plain.isBinary()) {
            throw failed("Not text data");
        }
        return (Bytes) SqlType.TEXT.decode(plain.bytes());
    }

    @SqlFunction("pgp_sym_decrypt_bytea(bytea, text, text = ) bytea")
    public static Bytes decryptBytes(Bytes message, String password, String options) {
        return Bytes.of(decrypt(message, password, options).bytes());
    }

    /// These are declared so that a schema which calls them loads, and a call is refused for what it is.
    @SuppressWarnings("DoNotCallSuggester") // Only plans call it.
    @SqlFunction("pgp_pub_encrypt(text, bytea, text = ) bytea")
    @SqlFunction("pgp_pub_encrypt_bytea(bytea, bytea, text = ) bytea")
    public static Bytes withPublicKey(Bytes unusedData, Bytes unusedKey, Bytes unusedOptions) {
        throw SqlError.unsupported("PGP with a public key");
    }

    @SqlFunction("pgp_pub_decrypt(bytea, bytea, text = , text = ) text")
    @SqlFunction("pgp_pub_decrypt_bytea(bytea, bytea, text = , text = ) bytea")
    public static Bytes withSecretKey(Bytes data, Bytes key, Bytes unusedPassword, Bytes options) {
        return withPublicKey(data, key, options);
    }

    @SuppressWarnings("JavaUtilDate") // The library takes one.
    private static Bytes encrypt(Plain plain, String password, Options options) {
        if (plain.bytes().length > MAX_PLAIN_BYTES) {
            throw tooLong();
        }
        var generator =
                new PGPEncryptedDataGenerator(
                        new BcPGPDataEncryptorBuilder(options.cipher())
                                .setWithIntegrityPacket(true));
        generator.setForceSessionKey(false);
        generator.addMethod(new BcPBEKeyEncryptionMethodGenerator(password.toCharArray()));
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        char format = plain.isBinary() ? PGPLiteralData.BINARY : PGPLiteralData.TEXT;
        try (OutputStream encrypted = generator.open(message, new byte[PACKET_BYTES]);
                OutputStream compressed =
                        options.compression() == CompressionAlgorithmTags.UNCOMPRESSED
                                ? null
                                : new PGPCompressedDataGenerator(options.compression())
                                        .open(encrypted, new byte[PACKET_BYTES]);
                OutputStream literal =
                        new PGPLiteralDataGenerator()
                                .open(
                                        compressed == null ? encrypted : compressed,
                                        format,
                                        "",
                                        plain.bytes().length,
                                        new Date())) {
            literal.write(plain.bytes());
        } catch (IOException | PGPException e) {
            throw new IllegalStateException(e);
        }
        return Bytes.of(message.toByteArray());
    }

    private static Plain decrypt(Bytes message, String password, String options) {
        // The message names its own algorithms, so the options are only checked.
        var _ = Options.parse(options);
        try {
            var list =
                    (PGPEncryptedDataList) new BcPGPObjectFactory(message.toArray()).nextObject();
            var encrypted = (PGPPBEEncryptedData) list.get(0);
            Object content =
                    new BcPGPObjectFactory(encrypted.getDataStream(decryptor(password)))
                            .nextObject();
            if (content instanceof PGPCompressedData compressed) {
                content = new BcPGPObjectFactory(compressed.getDataStream()).nextObject();
            }
            var literal = (PGPLiteralData) content;
            byte[] bytes = literal.getInputStream().readNBytes(MAX_PLAIN_BYTES + 1);
            if (bytes.length > MAX_PLAIN_BYTES) {
                throw tooLong();
            }
            if (encrypted.isIntegrityProtected() && !encrypted.verify()) {
                throw corrupt();
            }
            return new Plain(bytes, literal.getFormat() == PGPLiteralData.BINARY);
        } catch (SqlError error) {
            throw error;
        } catch (IOException | PGPException | RuntimeException _) {
            // The library reports malformed packets in all these ways.
            throw corrupt();
        }
    }

    private static BcPBEDataDecryptorFactory decryptor(String password) {
        return new BcPBEDataDecryptorFactory(
                password.toCharArray(), new BcPGPDigestCalculatorProvider()) {
            // Argon2, which `pgcrypto` lacks too, would take as much memory as a message asks for.
            @Override
            public byte[] makeKeyFromPassPhrase(int algorithm, S2K derivation) throws PGPException {
                if (derivation.getType() > S2K.SALTED_AND_ITERATED) {
                    throw corrupt();
                }
                return super.makeKeyFromPassPhrase(algorithm, derivation);
            }
        };
    }

    private static SqlError tooLong() {
        return SqlError.of(
                SqlState.PROGRAM_LIMIT_EXCEEDED,
                "a PGP message may hold at most %d bytes",
                MAX_PLAIN_BYTES);
    }

    private static SqlError corrupt() {
        return failed("Wrong key or corrupt data");
    }

    private static SqlError failed(String message) {
        return SqlError.of(SqlState.EXTERNAL_ROUTINE_INVOCATION_EXCEPTION, "%s", message);
    }
}
