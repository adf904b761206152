package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A serializable writer fails if, and only if, another commit has changed what it read.
class SerializableTest {
    private static final String BEGIN = "BEGIN ISOLATION LEVEL SERIALIZABLE";
    private static final String FAILS = "ERROR 40001";
    private static final String COMMITS = "0";

    @Nested
    class OnOneShard extends Histories {
        @Override
        boolean acrossGroups() {
            return false;
        }
    }

    @Nested
    @Tag("cluster")
    class AcrossGroups extends Histories {
        @Override
        boolean acrossGroups() {
            return true;
        }

        @ParameterizedTest
        @ValueSource(strings = {"(1)", "(1), (2)"})
        void aReadOfAShardThatHasMovedFails(String written) {
            one.run("CREATE TABLE entry (id int)");
            one.run(
                    "SELECT create_distributed_table('entry', 'id', shard_count => 6, hash_function => 'modulo')");
            one.run(BEGIN, ALL);
            String move =
                    two.run(
                            "SELECT shard_id || ', ' || 3 - replica_group FROM coppice.shards WHERE table_name = 'account' LIMIT 1");
            two.run("SELECT coppice.move_shard(" + move + ")", "UPDATE account SET balance = 0");
            assertThat(commitWith("INSERT INTO entry VALUES " + written)).isEqualTo(FAILS);
        }
    }

    abstract static class Histories extends TwoClients {
        /// Rows 1 to 1000 with `kind = id % 10`, and an index on `rank = 2 * id`.
        private void createEntries() {
            one.run("CREATE TABLE entry (id int PRIMARY KEY, rank int, kind int, note text)");
            spread("entry", "id");
            one.run(
                    "CREATE INDEX ON entry (rank)",
                    "INSERT INTO entry SELECT i, 2 * i, i % 10, 'n' || i FROM generate_series(1, 1000) i",
                    "ANALYZE entry");
        }

        /// Commits the first session's open transaction with a write, after the second has run some statements.
        private String commitAfter(String... others) {
            two.run(others);
            return commitWith("INSERT INTO account SELECT 99, 0");
        }

        String commitWith(String write) {
            if (one.attempt(write).equals(FAILS)) {
                one.run("ROLLBACK");
                return FAILS;
            }
            return one.attempt("COMMIT");
        }

        @Test
        void whatDdlReadsCountsToo() {
            one.run(
                    "CREATE TABLE report AS SELECT 1 AS id",
                    "CREATE FUNCTION total() RETURNS numeric LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT sum(balance) FROM account); END'");
            one.run(BEGIN, "ALTER TABLE report ADD total numeric DEFAULT total()");
            assertThat(commitAfter(set(1, 7))).isEqualTo(FAILS);

            one.run(BEGIN, "ALTER TABLE report ADD total numeric DEFAULT total()");
            assertThat(commitAfter()).isEqualTo(COMMITS);
        }

        @ParameterizedTest
        @ValueSource(strings = {"ADD CHECK (kind > 0)", "ADD UNIQUE (id, kind), ADD UNIQUE (kind)"})
        void soDoesWhatItHasFoundBeforeItFailed(String action) {
            createEntries();
            one.run(BEGIN, "SAVEPOINT s");
            assertThat(one.attempt("ALTER TABLE entry " + action)).startsWith("ERROR 23");
            one.run("ROLLBACK TO s");
            assertThat(commitAfter("DELETE FROM entry")).isEqualTo(FAILS);
        }

        @Test
        void ofTwoInAWriteSkewTheFirstCommitsAndTheOtherCanRunAgain() {
            one.run(BEGIN, ALL, set(1, 0));
            two.run(BEGIN, ALL, set(2, 0));
            one.run("COMMIT");
            assertThat(two.attempt("COMMIT")).isEqualTo(FAILS);
            assertThat(two.run(BEGIN, ALL)).isEqualTo("1|0 / 2|20");
            two.run(set(2, 1), "COMMIT");
        }

        @ParameterizedTest
        @ValueSource(booleans = {false, true})
        void ofTwoSkewedCommitsAtOnceExactlyOneSucceeds(boolean inTwoPhases) throws Exception {
            CyclicBarrier together = new CyclicBarrier(2);
            one.run("INSERT INTO account VALUES (3, 0), (4, 0)");
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int round = 100; round < 200; round++) {
                    one.run(BEGIN, get(2), set(1, round), inTwoPhases ? set(4, round) : get(1));
                    two.run(BEGIN, get(1), set(2, round), inTwoPhases ? set(3, round) : get(2));
                    Future<String> first = threads.submit(commit(one, together));
                    Future<String> second = threads.submit(commit(two, together));
                    assertThat(List.of(first.get(), second.get()))
                            .containsExactlyInAnyOrder(COMMITS, FAILS);
                }
            }
        }

        private static Callable<String> commit(Client client, CyclicBarrier together) {
            return () -> {
                together.await();
                return client.attempt("COMMIT");
            };
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = '|',
                quoteCharacter = '"',
                textBlock =
                        """
        SELECT note FROM entry WHERE id = 5 | UPDATE entry SET note = '' WHERE id = 5 | UPDATE entry SET note = '' WHERE id <> 5
        SELECT note FROM entry WHERE id = 5 | DELETE FROM entry WHERE id = 5 | UPDATE entry SET kind = 0 WHERE id = 5
        SELECT 1 FROM entry WHERE id = 2000 | INSERT INTO entry VALUES (2000) | INSERT INTO entry VALUES (2004)
        SELECT 1 FROM entry WHERE id = 2000 | UPDATE entry SET id = 2000 WHERE id = 1 | UPDATE entry SET id = 2002 WHERE id = 3
        SELECT id FROM entry WHERE rank BETWEEN 10 AND 14 | INSERT INTO entry VALUES (2000, 11) | INSERT INTO entry VALUES (2004, 15)
        SELECT id FROM entry WHERE rank = 10 AND kind = 1 | UPDATE entry SET kind = 1 WHERE id = 5 | UPDATE entry SET kind = 2 WHERE id = 5
        SELECT id FROM entry WHERE kind = 11 | UPDATE entry SET kind = 11 WHERE id = 7 | UPDATE entry SET kind = 12 WHERE id = 7
        SELECT id FROM entry WHERE kind = 7 | UPDATE entry SET kind = 8 WHERE id = 7 | DELETE FROM entry WHERE kind = 8
        SELECT id FROM entry WHERE 1 / (kind + 1) = 5 | UPDATE entry SET kind = -1 WHERE id = 7 | UPDATE entry SET kind = 3 WHERE id = 7
        SELECT id FROM entry WHERE kind = 3 AND random() < 0 | INSERT INTO entry VALUES (2000, 0, 3) | INSERT INTO entry VALUES (2004, 0, 4)
        SELECT count(*) FROM entry | INSERT INTO entry SELECT generate_series(2000, 30000) | UPDATE entry SET kind = 0
        SELECT max(kind) FROM entry | UPDATE entry SET kind = 50 WHERE id = 9 | UPDATE entry SET note = ''
        SELECT id FROM entry ORDER BY rank LIMIT 1 | INSERT INTO entry VALUES (2000, 1) | INSERT INTO entry VALUES (2004, 1901)
        SELECT id FROM entry WHERE rank < 1990 ORDER BY rank DESC LIMIT 1 | INSERT INTO entry VALUES (2000, 1989) | INSERT INTO entry VALUES (2004, 1995)
        SELECT note FROM account a JOIN entry e USING (id) | UPDATE entry SET note = '' WHERE id = 2 | UPDATE entry SET kind = 0 WHERE id = 4
        UPDATE entry SET note = '' WHERE kind = 11 | INSERT INTO entry VALUES (2000, 0, 11) | INSERT INTO entry VALUES (2004, 0, 12)
        INSERT INTO entry VALUES (5) ON CONFLICT DO NOTHING | DELETE FROM entry WHERE id = 5 | UPDATE entry SET note = '' WHERE id = 5
        """)
        void onlyAWriteThatChangesAResultFailsItsReader(
                String read, String changing, String harmless) {
            createEntries();
            one.run("VACUUM entry");
            for (String upkeep : List.of("SELECT 1", "VACUUM entry")) {
                one.run(BEGIN, read);
                assertThat(commitAfter(harmless, upkeep)).as(harmless).isEqualTo(COMMITS);
                one.run("DELETE FROM account WHERE id = 99", BEGIN, read);
                assertThat(commitAfter(changing, upkeep)).as(changing).isEqualTo(FAILS);
                one.run("DROP TABLE entry");
                createEntries();
            }
        }

        @Test
        void aLookupJoinReadsOnlyItsKeys() {
            createEntries();
            one.run("INSERT INTO entry SELECT generate_series(1001, 50000)", "ANALYZE");
            String join = "SELECT e.note FROM account a JOIN entry e ON e.id = a.balance";
            assertThat(one.run("EXPLAIN " + join)).contains("Index Cond: (id = a.balance)");
            one.run(BEGIN, join);
            assertThat(commitAfter("UPDATE entry SET note = '' WHERE id IN (12, 14, 16)"))
                    .isEqualTo(COMMITS);
            one.run("DELETE FROM account WHERE id = 99", BEGIN, join);
            assertThat(commitAfter("UPDATE entry SET note = '' WHERE id = 20")).isEqualTo(FAILS);
        }

        @ParameterizedTest
        @CsvSource({"7, ERROR 40001", "8, 0"})
        void aGlobalKeyThatWasFreeIsARead(int taken, String result) {
            one.run("CREATE TABLE entry (id int, code int UNIQUE)");
            spread("entry", "id");
            one.run(BEGIN, "SELECT id FROM entry WHERE code = 7");
            assertThat(commitAfter("INSERT INTO entry VALUES (1, " + taken + ")"))
                    .isEqualTo(result);
        }

        @Test
        void aReferenceTableIsReadInWhicheverCopy() {
            one.run(
                    "CREATE TABLE entry (id int, rate int)",
                    "SELECT create_reference_table('entry')",
                    "INSERT INTO entry VALUES (1, 1), (2, 2)");
            for (int id : List.of(1, 2)) {
                one.run(BEGIN, "SELECT rate FROM account JOIN entry USING (id) WHERE id = " + id);
                assertThat(commitAfter("UPDATE entry SET rate = rate + 1")).isEqualTo(FAILS);
            }
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = '|',
                textBlock =
                        """
        SELECT * FROM entry WHERE day = 5 | INSERT INTO entry VALUES (1, 15) | 0
        SELECT * FROM entry WHERE day = 5 | INSERT INTO entry VALUES (1, 5) | ERROR 40001
        SELECT * FROM entry WHERE day = 25 | CREATE TABLE entry_c PARTITION OF entry DEFAULT; INSERT INTO entry VALUES (1, 25) | ERROR 40001
        DELETE FROM entry WHERE day = 25 | CREATE TABLE entry_c PARTITION OF entry DEFAULT; INSERT INTO entry VALUES (1, 25) | ERROR 40001
        SELECT * FROM entry | TRUNCATE entry_a | ERROR 40001
        """)
        void partitionsThatComeAndGoArePhantoms(String read, String write, String result) {
            one.run(
                    "CREATE TABLE entry (id int, day int) PARTITION BY RANGE (day)",
                    "CREATE TABLE entry_a PARTITION OF entry FOR VALUES FROM (0) TO (10)",
                    "CREATE TABLE entry_b PARTITION OF entry FOR VALUES FROM (10) TO (20)");
            spread("entry", "id");
            one.run(BEGIN, "SAVEPOINT unlocked", read, "ROLLBACK TO unlocked");
            assertThat(commitAfter(write)).isEqualTo(result);
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = '|',
                textBlock =
                        """
        SELECT 1 / (balance - 10) FROM account WHERE id = 1 | UPDATE account SET balance = 0 WHERE id = 1 | ERROR 40001
        INSERT INTO account VALUES (1, 0) | DELETE FROM account WHERE id = 1 | ERROR 40001
        INSERT INTO account VALUES (1, 0) | UPDATE account SET balance = 0 | 0
        INSERT INTO account VALUES (3, 0) | INSERT INTO account VALUES (3, 0) | ERROR 40001
        INSERT INTO account VALUES (3, 0) | INSERT INTO account VALUES (7, 0) | 0
        INSERT INTO entry VALUES (3) | INSERT INTO account VALUES (3, 0) | ERROR 40001
        INSERT INTO entry VALUES (1) | DELETE FROM account WHERE id = 1 | ERROR 40001
        INSERT INTO entry VALUES (1) | UPDATE account SET balance = 0 | 0
        INSERT INTO account VALUES (1, 0) ON CONFLICT (id) DO UPDATE SET balance = account.balance RETURNING balance | UPDATE account SET balance = 0 | ERROR 40001
        """)
        void whatAStatementLearntCountsAfterItIsRolledBack(
                String statement, String write, String result) {
            one.run(
                    "CREATE TABLE entry (account int REFERENCES account)",
                    BEGIN,
                    "SAVEPOINT before");
            var _ = one.attempt(statement);
            one.run("ROLLBACK TO before");
            assertThat(commitAfter(write)).isEqualTo(result);
        }

        @Test
        void functionsAndTriggersReadTheSnapshotAndAreChecked() {
            one.run(
                    "CREATE TABLE entry (id int, seen int)",
                    "CREATE OR REPLACE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.seen := (SELECT balance FROM account WHERE id = 2); RETURN NEW; END $$",
                    "CREATE OR REPLACE FUNCTION peek() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT balance FROM account WHERE id = 2); END $$",
                    "CREATE TRIGGER look BEFORE INSERT ON entry FOR EACH ROW EXECUTE FUNCTION look()",
                    BEGIN,
                    get(1));
            two.run(set(2, 0));
            assertThat(one.run("SELECT peek()")).isEqualTo("20");
            one.run("ROLLBACK", BEGIN);
            assertThat(one.run("INSERT INTO entry VALUES (1) RETURNING seen")).isEqualTo("0");
            two.run(set(2, 5));
            assertThat(one.attempt("COMMIT")).isEqualTo(FAILS);
        }

        @Test
        void theStatementThatCompletesAWriteSkewFails() {
            one.run("INSERT INTO account VALUES (5, 50)", BEGIN, get(5));
            two.run(BEGIN, get(1), set(5, 0), "COMMIT");
            assertThat(one.attempt(set(1, 0))).isEqualTo(FAILS);

            one.run("ROLLBACK", BEGIN, set(1, 0));
            two.run(BEGIN, get(1), set(5, 1), "COMMIT");
            assertThat(one.attempt(get(5))).isEqualTo(FAILS);
        }

        @Test
        void aKeyThatWasNeverLookedForIsJustTaken() {
            one.run(BEGIN, "SELECT 1", "INSERT INTO account VALUES (7, 0)");
            two.run("INSERT INTO account VALUES (3, 0)");
            assertThat(one.attempt("INSERT INTO account VALUES (3, 1)")).isEqualTo("ERROR 23505");
        }

        @Test
        void aKeyTakenSinceTheSnapshotIsAReasonToRunAgain() {
            one.run(BEGIN, get(3));
            two.run("INSERT INTO account VALUES (3, 0)");
            assertThat(one.attempt("INSERT INTO account VALUES (3, 1)")).isEqualTo(FAILS);
            one.run("ROLLBACK", BEGIN);
            assertThat(one.attempt("INSERT INTO account VALUES (3, 1)")).isEqualTo("ERROR 23505");
        }

        @ParameterizedTest
        @ValueSource(strings = {"", " READ ONLY", " READ ONLY DEFERRABLE"})
        void aReaderKeepsItsSnapshotAndCommits(String modes) {
            one.run(BEGIN + modes, get(1));
            two.run(BEGIN, set(1, 0), set(2, 0), "COMMIT");
            assertThat(one.run(ALL)).isEqualTo("1|10 / 2|20");
            one.run("COMMIT");
        }

        @Test
        void aWriterThatTurnsReadOnlyIsStillChecked() {
            one.run(BEGIN, set(1, 0), "SET TRANSACTION READ ONLY", get(2));
            two.run(set(2, 0));
            assertThat(one.attempt("COMMIT")).isEqualTo(FAILS);
        }

        @Test
        void soIsOneThatWasReadOnlyForAWhile() {
            one.run(
                    BEGIN,
                    "SAVEPOINT writable",
                    "SET TRANSACTION READ ONLY",
                    get(2),
                    "ROLLBACK TO writable");
            assertThat(commitAfter(set(2, 0))).isEqualTo(FAILS);
        }

        @Test
        void soIsOneThatOnlyChangesDefinitions() {
            one.run(BEGIN, get(2), "CREATE TABLE entry (id int)");
            two.run(set(2, 0));
            assertThat(one.attempt("COMMIT")).isEqualTo(FAILS);
        }

        @Test
        void itsOwnDefinitionsAreNoConflict() {
            one.run(
                    BEGIN,
                    ALL,
                    "CREATE INDEX ON account (balance)",
                    "SELECT id FROM account WHERE balance = 10",
                    "ALTER TABLE account ALTER balance TYPE bigint",
                    ALL,
                    "CREATE TABLE entry AS SELECT * FROM account",
                    "SELECT * FROM entry",
                    "TRUNCATE account",
                    "COMMIT");
            assertThat(two.run("SELECT sum(balance) FROM entry")).isEqualTo("30");
        }

        @ParameterizedTest
        @CsvSource({"33333, ERROR 40001", "70000, 0"})
        void moreReadsThanFitInMemoryAreStillCovered(int added, String result) {
            createEntries();
            one.run(
                    BEGIN,
                    "DO $$ BEGIN FOR i IN 2000..40000 LOOP PERFORM FROM entry WHERE id = i; END LOOP; END $$");
            assertThat(commitAfter("INSERT INTO entry VALUES (" + added + ")")).isEqualTo(result);
        }
    }
}
