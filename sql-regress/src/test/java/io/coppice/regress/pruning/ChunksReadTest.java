package io.coppice.regress.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.transport.Transport;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What each kind of pruning leaves unread, with the nodes talking over TCP. The table has four
/// shards of eight chunks; `at` and `name` rise with the rows, and `token` is scattered.
class ChunksReadTest {
    private static PrunedTables tables;

    @BeforeAll
    static void load() throws Exception {
        tables =
                new PrunedTables(
                        Transport.Mode.TCP,
                        "CREATE TABLE event (site int, at timestamp, token bigint, name text, body jsonb)",
                        "SELECT create_distributed_table('event', 'site')",
                        "CREATE INDEX ON event USING bloom (token)",
                        """
                        INSERT INTO event
                        SELECT n % 4000, timestamp '2030-01-01' + n * interval '1 minute',
                               n * 7919 % 1000003 * 2, 'e' || (1000000 + n), jsonb_build_object('n', n)
                        FROM generate_series(1::bigint, 245000) n""",
                        "CREATE TABLE outage (id int, at timestamp)",
                        "SELECT create_distributed_table('outage', 'id')",
                        "INSERT INTO outage VALUES (1, '2030-01-02'), (2, '2030-01-03')",
                        "VACUUM ANALYZE event, outage");
    }

    @AfterAll
    static void stop() throws Exception {
        tables.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            textBlock =
                    """
                    min/max # SELECT sum(token) FROM event WHERE at < '2030-01-03'
                    min/max # SELECT sum(token) FROM event WHERE NOT (at >= '2030-01-03' OR name IS NULL)
                    min/max # SELECT sum(token) FROM event WHERE date_trunc('day', at) = '2030-01-02'
                    min/max # SELECT sum(token) FROM event WHERE name LIKE 'e1000%'
                    min/max # SELECT sum(token) FROM event WHERE (body->>'n')::int < 100
                    bloom   # SELECT name FROM event WHERE token = 1000001
                    top-k   # SELECT name FROM event ORDER BY at DESC LIMIT 3
                    top-k   # SELECT name FROM event WHERE token > 9 ORDER BY (body->>'n')::int LIMIT 3
                    top-k   # SELECT at, count(*) FROM event GROUP BY at ORDER BY at LIMIT 3
                    top-k   # SELECT at, avg(token) FROM event GROUP BY at ORDER BY at LIMIT 3
                    join    # SELECT name FROM event JOIN outage USING (at)
                    """)
    void readsAboutOneChunkOfEachShard(String reason, String query) throws SQLException {
        Map<String, Integer> chunks = tables.chunks(query);

        assertThat(chunks.get("read")).isLessThanOrEqualTo(6);
        assertThat(chunks.get(reason)).isGreaterThanOrEqualTo(24);
    }

    /// These bounds are only as fine as the first character in which a chunk's strings differ.
    @Test
    void topKFiresUnderACollation() throws SQLException {
        assertThat(
                        tables.chunks(
                                        "SELECT at FROM event ORDER BY name COLLATE unicode DESC LIMIT 3")
                                .get("top-k"))
                .isGreaterThanOrEqualTo(24);
    }

    @Test
    void wholeChunksAreCountedFromTheirSummaries() throws SQLException {
        String query = "SELECT count(*), max(at) FROM event WHERE at > '2030-01-02'";

        assertThat(tables.chunks(query)).containsEntry("read", 4).containsEntry("skipped", 0);
        assertThat(tables.run(query)).containsExactly("243560|2030-06-20 03:20:00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT at, sum(token) FROM event GROUP BY at ORDER BY 2, 1 LIMIT 3",
                "SELECT name FROM event ORDER BY length(name), token LIMIT 3"
            })
    void topKDoesNotFireOnAnOrderThatSummariesDoNotKnow(String query) throws SQLException {
        assertThat(tables.chunks(query)).containsEntry("top-k", 0);
    }
}
