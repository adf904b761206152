package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
@Tag("cluster")
class SpaceTest {
    private static final String LOAD = " SELECT i, md5(i::text) FROM generate_series(1, 60000) i";

    @Test
    void abortedLoadsDroppedTablesAndDeletedRowsGiveTheirSpaceBackUnasked(@TempDir Path folder)
            throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client client = new Client(cluster.port())) {
            client.run(
                    "CREATE TABLE dropped (id int PRIMARY KEY, note text)",
                    "CREATE TABLE emptied (id int PRIMARY KEY, note text)",
                    "SELECT create_distributed_table('emptied', 'id')");
            client.run("BEGIN", "INSERT INTO dropped" + LOAD);
            assertThat(segmentFiles(folder)).isNotEmpty();
            client.run("ROLLBACK");
            assertThat(segmentFiles(folder)).isEmpty();

            client.run(
                    "INSERT INTO dropped" + LOAD,
                    "INSERT INTO emptied" + LOAD,
                    "UPDATE emptied SET note = 'old'");
            client.run("DROP TABLE dropped", "DELETE FROM emptied");

            while (!segmentFiles(folder).isEmpty()) {
                Thread.sleep(100);
            }
        }
    }

    /// Unlike `Files.walk`, this does not mind that files vanish meanwhile.
    private static List<File> segmentFiles(Path folder) {
        return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
                .flatMap(
                        file ->
                                file.getName().matches(".*\\.(seg|key)")
                                        ? Stream.of(file)
                                        : segmentFiles(file.toPath()).stream())
                .toList();
    }
}
