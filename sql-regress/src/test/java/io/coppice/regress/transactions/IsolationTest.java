package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The anomalies that each isolation level rules out, named as Adya names them.
class IsolationTest {
    private static final String READ_COMMITTED = "BEGIN ISOLATION LEVEL READ COMMITTED";
    private static final String REPEATABLE_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ";

    @Nested
    class OnOneShard extends Anomalies {
        @Override
        boolean acrossGroups() {
            return false;
        }
    }

    @Nested
    class AcrossGroups extends Anomalies {
        @Override
        boolean acrossGroups() {
            return true;
        }
    }

    abstract static class Anomalies extends TwoClients {
        @Test
        void noWriteCycle() {
            one.run(READ_COMMITTED, set(1, 11));
            two.run(READ_COMMITTED);
            CompletableFuture<String> second = two.blockOn(set(1, 12));
            one.run(set(2, 21), "COMMIT");
            assertThat(second.join()).isEqualTo("1");

            assertThat(one.run(ALL)).isEqualTo("1|11 / 2|21");
            two.run(set(2, 22), "COMMIT");
            assertThat(one.run(ALL)).isEqualTo("1|12 / 2|22");
        }

        @ParameterizedTest
        @ValueSource(strings = {READ_COMMITTED, REPEATABLE_READ})
        void noAbortedOrIntermediateRead(String begin) {
            one.run(begin, set(1, 101), set(2, 102));
            assertThat(two.run(begin, ALL)).isEqualTo("1|10 / 2|20");
            one.run("ROLLBACK", begin, set(1, 103));
            assertThat(two.run(ALL)).isEqualTo("1|10 / 2|20");
            one.run(set(1, 11), "COMMIT");

            assertThat(two.run(get(1))).isEqualTo(begin.equals(READ_COMMITTED) ? "11" : "10");
        }

        @ParameterizedTest
        @ValueSource(strings = {READ_COMMITTED, REPEATABLE_READ})
        void noCircularInformationFlow(String begin) {
            one.run(begin, set(1, 11));
            two.run(begin, set(2, 22));

            assertThat(one.run(get(2))).isEqualTo("20");
            assertThat(two.run(get(1))).isEqualTo("10");
            one.run("COMMIT");
            assertThat(two.run("COMMIT", ALL)).isEqualTo("1|11 / 2|22");
        }

        @Test
        void noObservedTransactionVanishes() {
            one.run(READ_COMMITTED, set(1, 11), set(2, 19));
            two.run(READ_COMMITTED);
            CompletableFuture<String> second = two.blockOn(set(1, 12));
            one.run("COMMIT");
            second.join();
            two.run(set(2, 18));

            assertThat(one.run(READ_COMMITTED, ALL)).isEqualTo("1|11 / 2|19");
            two.run("COMMIT");
            assertThat(one.run(ALL)).isEqualTo("1|12 / 2|18");
        }

        @Test
        void aReadCommittedWriterWaitsAndThenUsesTheNewRow() {
            one.run(READ_COMMITTED, "UPDATE account SET balance = balance + 1");
            CompletableFuture<String> second =
                    two.blockOn("UPDATE account SET balance = balance * 2 WHERE balance < 21");
            one.run("COMMIT");

            assertThat(second.join()).isEqualTo("1");
            assertThat(one.run(ALL)).isEqualTo("1|22 / 2|21");
        }

        @Test
        void aReadCommittedWriterFollowsARowToItsNewShard() {
            one.run(READ_COMMITTED, "UPDATE account SET id = 4 WHERE id = 1");
            CompletableFuture<String> second =
                    two.blockOn("UPDATE account SET balance = 0 WHERE balance = 10");
            one.run("COMMIT");

            assertThat(second.join()).isEqualTo("1");
            assertThat(one.run(ALL)).isEqualTo("2|20 / 4|0");
        }

        @Test
        void noPhantomUnderRepeatableRead() {
            assertThat(one.run(REPEATABLE_READ, "SELECT count(*) FROM account")).isEqualTo("2");
            two.run("INSERT INTO account VALUES (3, 30), (4, 40)");

            assertThat(one.run("SELECT count(*) FROM account")).isEqualTo("2");
            assertThat(one.attempt("INSERT INTO account VALUES (3, 0) ON CONFLICT DO NOTHING"))
                    .isEqualTo("ERROR 40001");
        }

        @Test
        void noLostUpdateUnderRepeatableRead() {
            one.run(REPEATABLE_READ, get(1), set(1, 11));
            two.run(REPEATABLE_READ, get(1));
            CompletableFuture<String> second = two.blockOn(set(1, 12));
            one.run("COMMIT");

            assertThat(second.join()).isEqualTo("ERROR 40001");
        }

        @Test
        void aRepeatableReadWriterGoesOnWhenItsRivalRollsBack() {
            one.run(REPEATABLE_READ, set(1, 11));
            two.run(REPEATABLE_READ);
            CompletableFuture<String> second = two.blockOn(set(1, 12));
            one.run("ROLLBACK");

            assertThat(second.join()).isEqualTo("1");
        }

        @Test
        void noReadSkewUnderRepeatableReadEvenAfterAVacuum() {
            assertThat(one.run(REPEATABLE_READ, get(1))).isEqualTo("10");
            two.run("BEGIN", set(1, 12), set(2, 18), "COMMIT", "VACUUM account");

            assertThat(one.run(get(2))).isEqualTo("20");
            assertThat(one.attempt("DELETE FROM account WHERE balance = 20"))
                    .isEqualTo("ERROR 40001");
        }

        @Test
        void anOldSnapshotIsRefusedARewrittenTableAndNeverShownAnEmptyOne() {
            one.run(REPEATABLE_READ, "SELECT 1");
            two.run("ALTER TABLE account ALTER balance TYPE bigint");

            assertThat(one.attempt(ALL)).isEqualTo("ERROR 40001");
        }

        @ParameterizedTest
        @CsvSource({"1, 1", "2, ERROR 40001", "3, ERROR 23503"})
        void aParentMustBeInTheSnapshotAndStillThere(int parent, String result) {
            one.run("CREATE TABLE entry (account int REFERENCES account)", REPEATABLE_READ, ALL);
            two.run(
                    set(1, 0),
                    "DELETE FROM account WHERE id = 2",
                    "INSERT INTO account VALUES (3, 0)");

            assertThat(one.attempt("INSERT INTO entry VALUES (" + parent + ")")).isEqualTo(result);
        }
    }
}
