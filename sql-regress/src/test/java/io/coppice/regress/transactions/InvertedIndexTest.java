package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/// Random writes, rollbacks, merges and restarts, after which each kind of index must give the rows of a scan.
class InvertedIndexTest {
    private static final int STEPS = 30;
    private static final int KEYS = 12_000;
    private static final int WORDS = 40;

    /// Each `#` stands for a number below [#WORDS].
    private static final List<String> CONDITIONS =
            List.of(
                    "tags @> ARRAY[#, #]",
                    "tags && ARRAY[#] OR tags <@ ARRAY[#, #, #]",
                    "facts @> '{\"a\": {\"b\": [#]}}'",
                    "facts ? 'k#' AND facts @@ '$.a.b == #'",
                    "facts -> 'a' @> '{\"b\": [#]}' AND seed % 2 = 0",
                    "to_tsvector('simple', body) @@ 'oak# & !elm#'",
                    "to_tsvector('simple', body) @@ 'oak#:* <-> elm#:*'",
                    "body ILIKE '%K# e%#'",
                    "body ~ 'Oak(#|#) elm#'",
                    "body % 'oak# elm#'",
                    "owner = # AND tags @> ARRAY[#]");

    private Random random;
    private EmbeddedCluster cluster;
    private Client client;
    private boolean inTransaction;

    @Property(seed = "19", tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void anIndexFindsWhatAScanFinds(@ForAll long seed) throws IOException, SQLException {
        random = new Random(seed);
        try (ScratchFolder folder = ScratchFolder.create()) {
            start(folder.path());
            try {
                create();
                for (int step = 0; step < STEPS; step++) {
                    String last = step % 10 == 9 ? restart(folder.path()) : act();
                    CONDITIONS.forEach(condition -> compare(withNumbers(condition), last));
                }
                assertThat(client.run("SELECT coppice.verify_segments()")).isEqualTo("ok");
            } finally {
                stop();
            }
        }
    }

    private void create() {
        client.run(
                "CREATE EXTENSION pg_trgm",
                "CREATE EXTENSION btree_gin",
                """
                CREATE TABLE page (
                    id int, seed int,
                    owner int GENERATED ALWAYS AS (seed % 37) STORED,
                    tags int[] GENERATED ALWAYS AS ((ARRAY[seed % 40, seed % 7, seed % 11])[1:seed % 4]) STORED,
                    facts jsonb GENERATED ALWAYS AS (
                        ('{"a": {"b": [' || seed % 31 || ', 1.0]}, "k' || seed % 23 || '": null}')::jsonb) STORED,
                    body text GENERATED ALWAYS AS ('Oak' || nullif(seed % 39, 0) || ' elm' || seed % 17) STORED)""",
                "SELECT create_distributed_table('page', 'id', shard_count => 2)",
                "CREATE INDEX ON page USING gin (owner, tags, facts)",
                "CREATE INDEX ON page USING gin ((facts -> 'a') jsonb_path_ops) WHERE seed % 2 = 0",
                "INSERT INTO page (id, seed) SELECT i, i FROM generate_series(1, " + KEYS + ") i",
                "CREATE INDEX ON page USING gist (to_tsvector('simple', body))",
                "CREATE INDEX CONCURRENTLY ON page USING gin (body gin_trgm_ops)");
        for (String condition : CONDITIONS) {
            assertThat(client.run("EXPLAIN SELECT id FROM page WHERE " + withNumbers(condition)))
                    .contains("Index Scan using page_");
        }
    }

    private String act() {
        int from = random.nextInt(KEYS);
        int to = from + random.nextInt(random.nextInt(3) == 0 ? KEYS : 600);
        String range = " WHERE id BETWEEN " + from + " AND " + to;
        String sql =
                switch (random.nextInt(7)) {
                    case 0, 1 -> "UPDATE page SET seed = seed + " + random.nextInt(1000) + range;
                    case 2 -> "DELETE FROM page" + range + " AND id % 3 > 0";
                    case 3 ->
                            "INSERT INTO page (id, seed) SELECT i, i * 7 FROM generate_series(%d, %d) i"
                                    .formatted(from, to);
                    case 4 -> inTransaction ? "ROLLBACK TO mark" : "VACUUM page";
                    default -> beginOrEnd();
                };
        client.run(sql);
        return sql;
    }

    private String beginOrEnd() {
        inTransaction = !inTransaction;
        return inTransaction
                ? "BEGIN; SAVEPOINT mark"
                : random.nextBoolean() ? "COMMIT" : "ROLLBACK";
    }

    private String restart(Path folder) throws IOException, SQLException {
        stop();
        start(folder);
        client.run("VACUUM page");
        return "a restart";
    }

    private void compare(String condition, String last) {
        String totals =
                "SELECT count(*) FILTER (WHERE %1$s), sum(id + seed) FILTER (WHERE %1$s) FROM page"
                        .formatted(condition);
        assertThat(client.run("SELECT count(*), sum(id + seed) FROM page WHERE " + condition))
                .as("%s after %s", condition, last)
                .isEqualTo(client.run(totals));
    }

    private String withNumbers(String condition) {
        String filled = condition;
        while (filled.contains("#")) {
            filled = filled.replaceFirst("#", Integer.toString(random.nextInt(WORDS)));
        }
        return filled;
    }

    private void start(Path folder) throws IOException {
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
        inTransaction = false;
    }

    private void stop() throws IOException, SQLException {
        client.close();
        cluster.close();
    }
}
