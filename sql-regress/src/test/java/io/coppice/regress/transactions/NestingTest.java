package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A function that changes a table runs as a statement inside the one that calls it.
@Timeout(60)
class NestingTest {
    @Test
    void theOuterStatementStillKeepsItsForeignKeys(@TempDir Path folder) throws Exception {
        String insert =
                "INSERT INTO child SELECT %d FROM (SELECT create_distributed_table('%s', 'n')) done";
        String kind = "SELECT table_type FROM coppice.tables WHERE table_name = 'other'";
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client client = new Client(cluster.port())) {
            client.run(
                    "CREATE TABLE parent (n int PRIMARY KEY)",
                    "CREATE TABLE child (n int REFERENCES parent ON DELETE CASCADE)",
                    "CREATE TABLE other AS SELECT generate_series(1, 9) AS n",
                    "INSERT INTO parent VALUES (1)");
            assertThat(client.attempt(insert.formatted(2, "other"))).isEqualTo("ERROR 23503");
            assertThat(client.run(kind)).isEqualTo("undistributed");
            assertThat(client.attempt(insert.formatted(1, "child"))).isEqualTo("ERROR 55006");
            assertThat(client.run(insert.formatted(1, "other"), kind)).isEqualTo("distributed");

            client.run(
                    "DELETE FROM parent WHERE n = (SELECT 1 FROM (SELECT undistribute_table('other')) done)");
            assertThat(client.run("SELECT (SELECT count(*) FROM child), count(*) FROM other"))
                    .isEqualTo("0|9");
            assertThat(client.run(kind)).isEqualTo("undistributed");
        }
    }
}
