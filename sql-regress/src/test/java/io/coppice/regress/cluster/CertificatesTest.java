package io.coppice.regress.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.catalog.model.Topology;
import io.coppice.cli.Main;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.replica.ReplicaMessages;
import io.coppice.regress.transactions.Client;
import io.coppice.transport.Address;
import io.coppice.transport.Certificates;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Only those with a certificate of the cluster's authority can talk to its nodes.
@Timeout(300)
@Tag("cluster")
class CertificatesTest {
    @TempDir Path folder;

    private Certificates certify(String authority, String host) {
        assertThat(Main.run(Main.class, "certificates", folder.resolve(authority).toString(), host))
                .isZero();
        return Certificates.in(folder.resolve(authority).resolve(host));
    }

    record OnOwnThread() implements Request<Boolean> {}

    /// A call that finds no dedicated connection takes the shared one, so only its thread shows that TLS lets one open.
    @Test
    @Timeout(30)
    void callsTakeADedicatedConnectionUnderTls() throws IOException {
        Certificates ours = certify("ours", "127.0.0.1");
        try (Transport caller = Transport.listen(Address.loopback(0), Transport.Mode.TCP, ours);
                Transport server =
                        Transport.listen(Address.loopback(0), Transport.Mode.TCP, ours)) {
            server.handle(OnOwnThread.class, _ -> !Thread.currentThread().isVirtual());
            assertThat(caller.call(server.address(), new OnOwnThread())).isFalse();
            while (!caller.call(server.address(), new OnOwnThread())) {
                Thread.onSpinWait();
            }
            assertThat(caller.call(server.address(), new OnOwnThread())).isTrue();
        }
    }

    @Test
    void strangersCanNeitherJoinNorSendRequests() throws Exception {
        Certificates misnamed = certify("ours", "elsewhere.test");
        Certificates ours = certify("ours", "127.0.0.1");
        Certificates theirs = certify("theirs", "127.0.0.1");
        assertThat(Files.getPosixFilePermissions(ours.key()))
                .allMatch(permission -> permission.name().startsWith("OWNER"));
        try (Nodes nodes = new Nodes(folder)) {
            nodes.certificates = ours;
            nodes.start(3, 3);
            try (Client client = nodes.connect()) {
                assertThat(
                                client.insist(
                                        "CREATE TABLE t AS SELECT generate_series(1, 9000) i",
                                        "SELECT count(*) FROM t"))
                        .isEqualTo("9000");
                Address coordinator = nodes.address("coordinator");
                Address datanode = nodes.address("datanode-1");
                for (Certificates stranger :
                        Arrays.asList(
                                null,
                                theirs,
                                new Certificates(
                                        ours.authority(), theirs.certificate(), theirs.key()))) {
                    try (Transport transport =
                            Transport.listen(Address.loopback(0), Transport.Mode.TCP, stranger)) {
                        CatalogMessages.Enrol join =
                                new CatalogMessages.Enrol(
                                        null,
                                        new TopologyChange.Register(
                                                java.util.UUID.randomUUID(),
                                                Topology.Role.DATANODE,
                                                transport.address(),
                                                false,
                                                List.of(),
                                                false,
                                                false));
                        assertThatThrownBy(() -> transport.call(coordinator, join))
                                .hasMessageContaining("could not connect");
                        assertThatThrownBy(
                                        () ->
                                                transport.call(
                                                        datanode,
                                                        new ReplicaMessages.ListReplicas()))
                                .hasMessageContaining("could not connect");
                    }
                }
                try (Transport member =
                                Transport.listen(Address.loopback(0), Transport.Mode.TCP, ours);
                        Transport impostor =
                                Transport.listen(
                                        Address.loopback(0), Transport.Mode.TCP, misnamed)) {
                    assertThat(member.call(datanode, new ReplicaMessages.ListReplicas()).replicas())
                            .hasSize(3);
                    assertThatThrownBy(
                                    () ->
                                            member.call(
                                                    impostor.address(),
                                                    new ReplicaMessages.ListReplicas()))
                            .hasMessageContaining("could not connect");
                }
                assertThatThrownBy(
                                () ->
                                        greetWithoutCertificate(
                                                datanode.port() + 1, ours.authority()))
                        .isInstanceOf(IOException.class);
                assertThat(client.run("SELECT count(*) FROM coppice.nodes")).isEqualTo("4");
            }
        }
    }

    /// The replication port answers any call from a caller that it accepts, even an empty one.
    private static void greetWithoutCertificate(int port, Path authority) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(authority)) {
            trusted.setCertificateEntry(
                    "authority", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket("127.0.0.1", port)) {
            socket.getOutputStream().write("Coppice Raft 1\n\0\0\0\0\0".getBytes(UTF_8));
            new DataInputStream(socket.getInputStream()).readByte();
        }
    }
}
