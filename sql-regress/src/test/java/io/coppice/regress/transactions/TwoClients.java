package io.coppice.regress.transactions;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A cluster, two connections, and before each test a new table `account` with the rows (1, 10) and
/// (2, 20).
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
abstract class TwoClients {
    static final String ALL = "SELECT id, balance FROM account ORDER BY id";

    EmbeddedCluster cluster;
    Client one;
    Client two;

    /// Whether the two rows lie in different replica groups.
    abstract boolean acrossGroups();

    @BeforeAll
    void startCluster(@TempDir Path folder) throws IOException {
        cluster =
                EmbeddedCluster.start(
                        folder, 0, 2, acrossGroups() ? Transport.Mode.TCP : Transport.Mode.DIRECT);
    }

    @AfterAll
    void stopCluster() throws IOException {
        cluster.close();
    }

    @BeforeEach
    void connect() {
        one = new Client(cluster.port());
        two = new Client(cluster.port());
        one.run(
                "DROP TABLE IF EXISTS account, entry CASCADE",
                "CREATE TABLE account (id int PRIMARY KEY, balance int)");
        spread("account", "id");
        one.run("INSERT INTO account VALUES (1, 10), (2, 20)");
    }

    void spread(String table, String column) {
        if (acrossGroups()) {
            one.run(
                    "SELECT create_distributed_table('"
                            + table
                            + "', '"
                            + column
                            + "', hash_function => 'modulo')");
        }
    }

    @AfterEach
    void disconnect() throws SQLException {
        one.close();
        two.close();
    }

    static String set(int id, int balance) {
        return "UPDATE account SET balance = " + balance + " WHERE id = " + id;
    }

    static String get(int id) {
        return "SELECT balance FROM account WHERE id = " + id;
    }
}
