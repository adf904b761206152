package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.consensus.Durable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// What the operating system sees of `coppice start`.
@EnabledOnOs(OS.LINUX)
@Timeout(180)
class ServerLifeTest {
    @TempDir Path data;

    @Test
    void itOpensOnePortAndStopsCleanlyOnSigterm() throws Exception {
        try (ServerProcess server = new ServerProcess(data);
                Client client = new Client(server.port)) {
            client.run("CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
            assertThat(server.listeningPorts()).containsExactly(server.port);

            server.signal("TERM");
            assertThat(server.awaitExitCode()).isZero();
            assertThat(server.errors()).isEmpty();
        }
    }

    @Test
    @Tag("cluster")
    void aPauseThatOutlastsEveryLeaseCostsNoTransactionOrLock() throws Exception {
        try (ServerProcess server = new ServerProcess(data);
                Client client = new Client(server.port);
                Client rival = new Client(server.port)) {
            client.run("CREATE TABLE t (id int)", "SELECT create_distributed_table('t', 'id')");
            client.run("BEGIN", "LOCK t", "INSERT INTO t SELECT generate_series(1, 100)");

            server.signal("STOP");
            Thread.sleep(CoordinatorLease.LENGTH.plusSeconds(3));
            server.signal("CONT");
            assertThat(rival.attempt("BEGIN; LOCK t NOWAIT")).isEqualTo("ERROR 55P03");
            assertThat(client.run("COMMIT", "SELECT count(*) FROM t")).isEqualTo("100");
        }
    }

    @Test
    void itExitsWithTheReasonWhenItCannotWriteItsLog() throws Exception {
        try (ServerProcess server = new ServerProcess(data);
                Client client = new Client(server.port)) {
            try (Stream<Path> paths = Files.walk(data)) {
                for (Path log : paths.filter(path -> path.endsWith("current")).toList()) {
                    if (log.getParent().getParent().endsWith("log")) {
                        Files.createFile(log.resolveSibling("local"));
                    }
                }
            }

            assertThatThrownBy(() -> client.execute("CREATE TABLE t (id int)"))
                    .isInstanceOf(SQLException.class);
            assertThat(server.awaitExitCode()).isOne();
            assertThat(server.errors().lines().toList().getLast())
                    .containsPattern("the only copy of .* cannot go on: .+");
        }
    }

    @Test
    void itDoesNotWaitForALeaderThatCannotCome() throws Exception {
        Path cluster = data.resolve("cluster");
        EmbeddedCluster.start(cluster).close();

        Durable.deleteTree(cluster.resolve("datanode-2/log"));
        assertThatThrownBy(() -> EmbeddedCluster.start(cluster))
                .hasMessageContaining("its log is missing");
        Durable.deleteTree(cluster.resolve("coordinator/catalog"));
        assertThatThrownBy(() -> EmbeddedCluster.start(cluster))
                .hasMessageContaining("the catalog's log");
    }
}
