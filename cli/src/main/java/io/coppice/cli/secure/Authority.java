package io.coppice.cli.secure;

import io.coppice.transport.Certificates;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/// A cluster's certificate authority, kept in a folder as `ca.crt` and `ca.key`.
public final class Authority {
    private static final Duration LIFETIME = Duration.ofDays(30 * 365);

    /// A new certificate works at once on a machine whose clock is behind.
    private static final Duration BACKDATING = Duration.ofDays(1);

    private static final Pattern HOST_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,252}");

    private final Path folder;
    private final X509CertificateHolder certificate;
    private final PrivateKey key;

    private Authority(Path folder, X509CertificateHolder certificate, PrivateKey key) {
        this.folder = folder;
        this.certificate = certificate;
        this.key = key;
    }

    /// Reads the folder's authority, after making one if it has none.
    public static Authority in(Path folder) throws IOException {
        Path certificateFile = Certificates.in(folder).authority();
        Path keyFile = folder.resolve("ca.key");
        if (!Files.exists(certificateFile)) {
            PrivateFiles.createFolder(folder);
            KeyPair keys = newKeys();
            X500Name name = named("Coppice cluster " + UUID.randomUUID());
            write(keyFile, new JcaPKCS8Generator(keys.getPrivate(), null));
            X509v3CertificateBuilder draft =
                    draft(name, name, keys.getPublic(), LIFETIME)
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                            .addExtension(
                                    Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
            write(certificateFile, sign(draft, keys.getPrivate()));
        }
        return new Authority(
                folder,
                read(certificateFile, X509CertificateHolder.class),
                new JcaPEMKeyConverter().getPrivateKey(read(keyFile, PrivateKeyInfo.class)));
    }

    public static void requireHost(String host) throws IOException {
        if (!IPAddress.isValid(host)
                && (!HOST_NAME.matcher(host).matches()
                        || host.startsWith("ca.key")
                        || host.startsWith("ca.crt"))) {
            throw new IOException("\"" + host + "\" is neither a host name nor an IP address");
        }
    }

    /// Makes the files for the nodes on a host, and returns their folder.
    public Path certify(String host, Duration lifetime) throws IOException {
        requireHost(host);
        Path own = PrivateFiles.createFolder(folder.resolve(host));
        Certificates files = Certificates.in(own);
        KeyPair keys = newKeys();
        KeyPurposeId[] purposes =
                new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
        GeneralName alternativeName =
                new GeneralName(
                        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName,
                        host);
        X509v3CertificateBuilder draft =
                draft(certificate.getSubject(), named("Coppice node"), keys.getPublic(), lifetime)
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                        .addExtension(
                                Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                        .addExtension(
                                Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
                        .addExtension(
                                Extension.subjectAlternativeName,
                                false,
                                new GeneralNames(alternativeName));
        write(files.authority(), certificate);
        write(files.key(), new JcaPKCS8Generator(keys.getPrivate(), null));
        write(files.certificate(), sign(draft, key));
        return own;
    }

    private static X500Name named(String name) {
        return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    }

    private static X509v3CertificateBuilder draft(
            X500Name issuer, X500Name subject, PublicKey key, Duration lifetime) {
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                issuer,
                new BigInteger(127, new SecureRandom()),
                Date.from(now.minus(BACKDATING)),
                Date.from(now.plus(lifetime)),
                subject,
                key);
    }

    private static X509CertificateHolder sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws IOException {
        try {
            return draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key));
        } catch (OperatorCreationException e) {
            throw new IOException("the authority's key cannot sign: " + e.getMessage(), e);
        }
    }

    private static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void write(Path file, Object content) throws IOException {
        try (JcaPEMWriter out =
                new JcaPEMWriter(Files.newBufferedWriter(PrivateFiles.create(file)))) {
            out.writeObject(content);
        }
    }

    private static <T> T read(Path file, Class<T> type) throws IOException {
        String text =
                new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
        String complaint = file + " is not a PEM file that \"coppice certificates\" made";
        Object content;
        try (PEMParser in = new PEMParser(new StringReader(text))) {
            content = in.readObject();
        } catch (IOException | RuntimeException e) {
            throw new IOException(complaint, e);
        }
        if (!type.isInstance(content)) {
            throw new IOException(complaint);
        }
        return type.cast(content);
    }
}
