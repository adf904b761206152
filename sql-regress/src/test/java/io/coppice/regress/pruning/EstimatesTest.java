package io.coppice.regress.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.transport.Transport;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Estimates follow a table's rows without ANALYZE, which shows in the choice of an index.
class EstimatesTest {
    private static final String EXPLAIN = "EXPLAIN SELECT id FROM part WHERE weight > 100000";

    private PrunedTables tables;

    @BeforeEach
    void load() throws Exception {
        tables =
                new PrunedTables(
                        Transport.Mode.DIRECT,
                        "CREATE TABLE part (id int, weight int)",
                        "CREATE INDEX ON part (weight)",
                        "INSERT INTO part SELECT n, n FROM generate_series(1, 20000) n");
        assertThat(plan()).contains("Index Scan");
    }

    @AfterEach
    void stop() throws Exception {
        tables.close();
    }

    private String plan() throws SQLException {
        return String.join("\n", tables.run(EXPLAIN));
    }

    @Test
    void theNextPlanSeesABulkUpdate() throws SQLException {
        tables.run("UPDATE part SET weight = weight * 100");
        assertThat(tables.run(EXPLAIN + " AND id > 0"))
                .noneMatch(line -> line.contains("Index Scan"));
    }

    @Test
    @Timeout(60)
    void aCachedPlanFollowsSmallerUpdatesSoon() throws Exception {
        tables.run("UPDATE part SET weight = weight * 100 WHERE id % 4 = 0");
        while (plan().contains("Index Scan")) {
            Thread.sleep(50);
        }
        assertThat(plan()).contains("Seq Scan");
    }
}
