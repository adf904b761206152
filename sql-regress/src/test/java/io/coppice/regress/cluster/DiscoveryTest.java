package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.jdbc.CoppiceDataSource;
import io.coppice.regress.transactions.Client;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What clients gain from there being several coordinators.
@Timeout(300)
class DiscoveryTest {
    @TempDir Path folder;

    @Test
    void aUrlThatNamesOneCoordinatorUsesAllAndOutlivesIt() throws Exception {
        try (Nodes nodes = new Nodes(folder)) {
            nodes.start(1, 1);
            nodes.startCoordinator("second", "coordinator", "second");
            nodes.startCoordinator("third", "coordinator", "second", "third");
            int seed = nodes.port("third");
            String url = "jdbc:coppice://127.0.0.1:" + seed;
            CoppiceDataSource source = new CoppiceDataSource();
            source.setUrl(url);

            Set<Integer> reached = new HashSet<>();
            while (reached.size() < 3) {
                reached.add(portReachedBy(url));
                Thread.sleep(20);
            }
            assertThat(reached)
                    .containsExactlyInAnyOrder(
                            seed, nodes.port("coordinator"), nodes.port("second"));
            for (int i = 0; i < 10; i++) {
                assertThat(portReachedBy(url + "?discoverCoordinators=false")).isEqualTo(seed);
            }

            try (Client watcher = nodes.connect();
                    Client watched = new Client(seed)) {
                String id = watched.run("SELECT pg_backend_pid()");
                assertThat(
                                watcher.run(
                                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = "
                                                + id))
                        .isEqualTo("t");
                Nodes.await(
                        watcher, "SELECT count(*) FROM pg_stat_activity WHERE pid = " + id, "0");
            }

            nodes.stop("third");
            assertThat(portReachedBy(url)).isNotEqualTo(seed);
            try (Connection connection = source.getConnection()) {
                assertThat(connection.isValid(0)).isTrue();
            }
        }
    }

    private static int portReachedBy(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet port =
                        connection.createStatement().executeQuery("SELECT inet_server_port()")) {
            port.next();
            return port.getInt(1);
        }
    }
}
