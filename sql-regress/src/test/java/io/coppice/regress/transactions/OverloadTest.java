package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Writers that together bring many times the heap are slowed, and none fails.
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@Tag("cluster")
class OverloadTest {
    private static final int WRITERS = 4;
    private static final int ROWS = 120_000;

    @Test
    void openTransactionsOverManyShardsDoNotFillASmallHeap(@TempDir Path data) throws Exception {
        try (ServerProcess server = new ServerProcess(data, "-Xmx256m");
                Client client = new Client(server.port)) {
            client.run(
                    "CREATE TABLE wide (id int, a int, b int, c int, d text)",
                    "SELECT create_distributed_table('wide', 'id', shard_count => 32)");
            List<CompletableFuture<Void>> writers =
                    IntStream.range(0, WRITERS)
                            .mapToObj(
                                    _ ->
                                            CompletableFuture.runAsync(
                                                    () -> write(server.port),
                                                    Thread::startVirtualThread))
                            .toList();
            writers.forEach(CompletableFuture::join);
            assertThat(client.run("SELECT count(*), sum(length(d)) FROM wide"))
                    .isEqualTo(2 * WRITERS * ROWS + "|" + 2 * WRITERS * ROWS * 32);
        }
    }

    /// Each statement gives each shard too few rows for a segment of their own.
    private static void write(int port) {
        String insert =
                "INSERT INTO wide SELECT i, i, i, i, md5(i::text) FROM generate_series(1, "
                        + ROWS
                        + ") i";
        try (Client client = new Client(port)) {
            client.run("BEGIN", insert, insert, "COMMIT");
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
