package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest extends TwoClients {
    @Override
    boolean acrossGroups() {
        return true;
    }

    private void fill() {
        one.run(
                "INSERT INTO account SELECT i, i::bigint * 7919 % 100003 FROM generate_series(3, 100000) i");
    }

    private int chunksRead(String query) {
        return Integer.parseInt(
                one.run("EXPLAIN ANALYZE " + query)
                        .replaceFirst("(?s).*Total Chunks: total=\\d+ read=(\\d+).*", "$1"));
    }

    @Test
    void aTableWithRowsIsSortedInTheBackgroundOnceItHasAnOrder() throws InterruptedException {
        String query = "SELECT count(*), sum(id) FROM account WHERE balance BETWEEN 500 AND 600";
        fill();
        String answer = one.run(query);
        assertThat(chunksRead(query)).isGreaterThan(12);

        one.run("ALTER TABLE account SET (sort_by = 'balance')");
        while (!one.run(
                        "SELECT sum(unsorted_rows) FROM coppice.sort_progress WHERE table_name = 'account'")
                .equals("2")) {
            Thread.sleep(50); // The two first rows stay in the buffer.
        }

        assertThat(chunksRead(query)).isEqualTo(4);
        assertThat(one.run(query)).isEqualTo(answer);
        assertThat(one.run(get(3))).isEqualTo("23757");
    }

    @Test
    void aProjectionShowsEachTransactionItsOwnRows() {
        String query = "SELECT id FROM account WHERE balance BETWEEN 23757 AND 23757 ORDER BY id";
        fill();
        one.run(
                "CREATE PROJECTION by_balance ON account (id, balance) ORDER BY (balance)",
                "VACUUM account");
        assertThat(one.run("EXPLAIN ANALYZE " + query)).contains("Projection: by_balance");
        two.run("BEGIN ISOLATION LEVEL REPEATABLE READ", query);

        assertThat(one.run("BEGIN", set(3, 0), set(4, 23757), query)).isEqualTo("4");
        assertThat(one.run("COMMIT", "VACUUM account", query)).isEqualTo("4");
        assertThat(two.run(query)).isEqualTo("3");
    }

    @Test
    void aPlanGivesItsNodeAPortEvenInProcess() {
        assertThat(one.run("EXPLAIN " + get(1))).containsPattern("host=\\S+ port=\\d+ dbname=");
    }

    private int bufferedRowsRead(String query) {
        return Integer.parseInt(
                one.run("EXPLAIN ANALYZE " + query).replaceFirst("(?s).* buffered=(\\d+).*", "$1"));
    }

    /// A transaction's own buffer is never flushed behind its back.
    @Test
    void theWriteBufferIsPrunedLikeASegment() {
        one.run("CREATE TABLE reading (taken int)", "BEGIN");
        for (int part = 0; part < 3; part++) {
            one.run(
                    "INSERT INTO reading SELECT %d + i FROM generate_series(1, 2048) i"
                            .formatted(2048 * part));
        }
        String range = "SELECT sum(taken) FROM reading WHERE taken BETWEEN 3000 AND 3001";
        String newest = "SELECT taken FROM reading ORDER BY taken DESC LIMIT 1";
        String ends = "SELECT min(taken) + max(taken) + count(*) FROM reading";

        assertThat(Stream.of(range, newest, ends).map(one::run))
                .containsExactly("6001", "6144", "12289");
        assertThat(Stream.of(range, newest, ends).map(this::bufferedRowsRead))
                .containsExactly(2048, 2048, 0);

        one.run("DELETE FROM reading WHERE taken IN (3000, 6144)");
        assertThat(Stream.of(range, newest, ends).map(one::run))
                .containsExactly("3001", "6143", "12286");
    }

    @Test
    void aLoadInNoOrderGivesEachPartitionOneSegment() {
        one.run(
                "CREATE TABLE visit (day int, id int, note text, tags int[], PRIMARY KEY (day, id)) PARTITION BY LIST (day)");
        for (int day = 0; day < 39; day++) {
            one.run("CREATE TABLE visit_%d PARTITION OF visit FOR VALUES IN (%<d)".formatted(day));
        }
        one.run(
                "CREATE TABLE visit_rest (tags int[], note text, id int NOT NULL, day int NOT NULL)",
                "ALTER TABLE visit ATTACH PARTITION visit_rest DEFAULT");
        String rows =
                "SELECT i % 40, i, nullif(md5((i % 7)::text), md5('0')), ARRAY[i] FROM generate_series(1, 120000) i";

        assertThat(one.attempt("INSERT INTO visit " + rows + " UNION ALL SELECT 39, 39, '', NULL"))
                .contains("23505");
        one.run("INSERT INTO visit " + rows);

        assertThat(one.run("SELECT count(*) FROM visit")).isEqualTo("120000");
        assertThat(one.run("SELECT count(*) FROM (" + rows + " EXCEPT TABLE visit) lost"))
                .isEqualTo("0");
        assertThat(
                        one.run(
                                "SELECT max(segments) = 1 AND sum(segments) >= 36 FROM coppice.shards WHERE table_name LIKE 'visit%'"))
                .isEqualTo("t");
    }

    @Test
    void aBloomIndexReachesRowsThatWereStoredBeforeIt() {
        fill();
        one.run(
                "CREATE INDEX ON account USING bloom (balance) WITH (fpp = 0.0001)",
                "VACUUM account");

        assertThat(chunksRead("SELECT id FROM account WHERE balance = 23757")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "ALTER TABLE account SET (sort_by = 'balance, nothing'); 42703",
                "ALTER TABLE account SET (sort_by = ''); 42703",
                "CREATE TABLE entry (id int) WITH (sorted_by = 'id'); 22023",
                "CREATE TABLE entry (body json) WITH (sort_by = 'body'); 42704",
                "CREATE INDEX ON account USING bloom (balance) WITH (fpp = 1); 22023",
                "CREATE INDEX ON account USING bloom (balance) WITH (fpp = 'low'); 22023",
                "CREATE INDEX ON account USING bloom (balance) WITH (max_bytes = 0); 22023",
                "CREATE UNIQUE INDEX ON account USING bloom (id); 0A000",
                "CREATE INDEX ON account USING gin (balance); 42704",
                "CREATE PROJECTION entry ON account (nothing) ORDER BY (nothing); 42703",
                "CREATE PROJECTION entry ON account (id) ORDER BY (balance); 42P10",
                "ALTER TABLE account DROP COLUMN id; 0A000",
                "SELECT create_distributed_table('account', 'id'); 42P16",
                "SELECT alter_distributed_table('account', shard_count => 0); 22023"
            })
    void aWrongLayoutIsRefusedAndChangesNothing(String statement, String state) {
        String relations =
                "SELECT relname, reloptions, sort_by FROM pg_class LEFT JOIN coppice.tables ON table_name = relname WHERE relnamespace = 'public'::regnamespace ORDER BY 1";
        String before = one.run(relations);

        assertThat(one.attempt(statement)).isEqualTo("ERROR " + state);
        assertThat(one.run(relations)).isEqualTo(before);
    }
}
