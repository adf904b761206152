package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.login.ScramVerifier;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.coordinator.wire.ClientAccess;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A change of password takes effect or is refused, and a restart undoes neither.
@Timeout(120)
class PasswordTest {
    @TempDir Path folder;

    private EmbeddedCluster start(@Nullable String passwordInFile) throws IOException {
        ScramVerifier verifier = passwordInFile == null ? null : ScramVerifier.of(passwordInFile);
        Coordinator.Service service =
                new Coordinator.Service(
                        new ClientAccess(Address.loopback(0), null, verifier),
                        ServerSettings.DEFAULTS,
                        new CompositeMeterRegistry());
        return EmbeddedCluster.start(folder, service, 1, Transport.Mode.DIRECT);
    }

    /// Returns the SQLSTATE of the login or the statement, or `ok`.
    private static String attempt(
            EmbeddedCluster cluster, String user, String password, String sql) {
        try (Connection connection = DriverManager.getConnection(cluster.url(), user, password)) {
            TestDatabase.run(connection, sql);
            return "ok";
        } catch (SQLException e) {
            return e.getSQLState();
        }
    }

    private static List<String> admitted(
            EmbeddedCluster cluster, String user, String... passwords) {
        return Stream.of(passwords)
                .filter(password -> attempt(cluster, user, password, "SELECT 1").equals("ok"))
                .toList();
    }

    @Test
    void theFileAloneDecidesTheFirstRolesPassword() throws IOException {
        try (EmbeddedCluster cluster = start(null)) {
            assertThat(attempt(cluster, "coppice", "", "ALTER ROLE coppice PASSWORD 'stored'"))
                    .isEqualTo("ok");
            assertThat(admitted(cluster, "coppice", "stored", "other")).containsExactly("stored");
        }
        try (EmbeddedCluster cluster = start("filed")) {
            for (String change :
                    List.of(
                            "coppice PASSWORD 'new'",
                            "CURRENT_USER PASSWORD NULL",
                            "coppice LOGIN PASSWORD ''")) {
                assertThat(attempt(cluster, "coppice", "filed", "ALTER ROLE " + change))
                        .isEqualTo("55000");
            }
            assertThat(admitted(cluster, "coppice", "stored", "filed", "new"))
                    .containsExactly("filed");
        }
        try (EmbeddedCluster cluster = start("rotated")) {
            assertThat(admitted(cluster, "coppice", "stored", "filed", "rotated"))
                    .containsExactly("rotated");
        }
    }

    @Test
    void theFileFollowsTheRoleAndNotItsName() throws IOException {
        try (EmbeddedCluster cluster = start("filed")) {
            attempt(cluster, "coppice", "filed", "CREATE USER boss SUPERUSER PASSWORD 'one'");
            String changes =
                    "ALTER ROLE coppice RENAME TO founder; CREATE USER coppice PASSWORD 'own'; ALTER ROLE boss PASSWORD 'two'";
            assertThat(attempt(cluster, "boss", "one", changes)).isEqualTo("ok");
        }
        try (EmbeddedCluster cluster = start("filed")) {
            assertThat(admitted(cluster, "boss", "one", "two")).containsExactly("two");
            assertThat(admitted(cluster, "coppice", "filed", "own")).containsExactly("own");
            assertThat(admitted(cluster, "founder", "filed", "own")).containsExactly("filed");
            attempt(
                    cluster,
                    "boss",
                    "two",
                    "ALTER ROLE founder VALID UNTIL '2001-01-01'; ALTER ROLE coppice PASSWORD NULL");
            assertThat(admitted(cluster, "founder", "filed")).isEmpty();
            assertThat(admitted(cluster, "coppice", "filed", "own", "")).isEmpty();
        }
    }
}
