package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

class LockTest extends TwoClients {
    @Override
    boolean acrossGroups() {
        return true;
    }

    @ParameterizedTest
    @CsvSource({
        "KEY SHARE, NO KEY UPDATE, 10",
        "KEY SHARE, UPDATE, ERROR 55P03",
        "SHARE, SHARE, 10",
        "SHARE, NO KEY UPDATE, ERROR 55P03",
        "NO KEY UPDATE, KEY SHARE, 10",
        "NO KEY UPDATE, SHARE, ERROR 55P03",
        "UPDATE, KEY SHARE, ERROR 55P03"
    })
    void rowLocksConflictAsInPostgreSql(String held, String wanted, String result) {
        one.run("BEGIN", get(1) + " FOR " + held);

        assertThat(two.attempt(get(1) + " FOR " + wanted + " NOWAIT")).isEqualTo(result);
    }

    @Test
    void workersThatSkipLockedRowsTakeDifferentJobs() {
        String next = "SELECT id FROM entry ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED";
        one.run("CREATE TABLE entry AS SELECT generate_series(1, 3) AS id");

        assertThat(one.run("BEGIN", next)).isEqualTo("1");
        assertThat(two.run("BEGIN", next)).isEqualTo("2");
    }

    @Test
    void aDeadlockAcrossNodesFailsOneSideAndLetsTheOtherFinish() {
        one.run("BEGIN", set(1, 0));
        two.run("BEGIN", set(2, 0));
        CompletableFuture<String> first = one.blockOn(set(2, 1));
        CompletableFuture<String> second = two.blockOn(set(1, 1));

        assertThat(List.of(first.join(), second.join())).containsExactly("ERROR 40P01", "1");
    }

    @Test
    void theSecondToStrengthenASharedTableLockFails() {
        one.run("BEGIN", ALL);
        two.run("BEGIN", ALL);
        CompletableFuture<String> first = one.blockOn("LOCK account");

        assertThat(two.attempt("LOCK account")).isEqualTo("ERROR 40P01");
        assertThat(first.join()).isEqualTo("0");
    }

    @Test
    void aReaderGoesAheadOfAQueueThatWaitsForIt() throws SQLException {
        one.run("CREATE TABLE entry (id int)", "BEGIN", "LOCK entry");
        two.run("BEGIN", ALL);
        try (Client three = new Client(cluster.port())) {
            CompletableFuture<String> change = three.blockOn("ALTER TABLE account ADD note text");
            CompletableFuture<String> reader = one.blockOn(get(1));
            CompletableFuture<String> holder = two.blockOn("SELECT count(*) FROM entry");

            assertThat(reader.join()).isEqualTo("10");
            one.run("COMMIT");
            assertThat(holder.join()).isEqualTo("0");
            two.run("COMMIT");
            assertThat(change.join()).isEqualTo("0");
        }
    }

    @Test
    void aDeadlockThroughARowLockAndAnAdvisoryLockIsFound() {
        one.run("BEGIN", set(1, 0));
        two.run("BEGIN", "SELECT pg_advisory_xact_lock(7)");
        CompletableFuture<String> first = one.blockOn("SELECT pg_advisory_xact_lock(7)");
        CompletableFuture<String> second = two.blockOn(set(1, 1));

        assertThat(List.of(first.join(), second.join())).containsOnlyOnce("ERROR 40P01");
    }

    @Test
    void aWaitEndsWithATimeoutOrACancelRequest() throws SQLException {
        one.run("BEGIN", set(1, 0));

        CompletableFuture<String> waiting = two.blockOn(set(1, 1));
        two.connection.unwrap(PGConnection.class).cancelQuery();
        assertThat(waiting.join()).isEqualTo("ERROR 57014");
        two.run("SET lock_timeout = '30ms'");
        assertThat(two.attempt(set(1, 1))).isEqualTo("ERROR 55P03");
        assertThat(two.attempt("TRUNCATE account")).isEqualTo("ERROR 55P03");
    }

    @Test
    void locksGoWithTheirSavepointAndWithTheirClient() throws SQLException {
        one.run("BEGIN", set(2, 0), "SAVEPOINT before", set(1, 0));
        CompletableFuture<String> first = two.blockOn(set(1, 1));
        one.run("ROLLBACK TO before");
        assertThat(first.join()).isEqualTo("1");

        CompletableFuture<String> second =
                two.blockOn("UPDATE account SET balance = balance + 1 WHERE id = 2");
        one.connection.abort(Runnable::run);
        second.join();
        assertThat(two.run(ALL)).isEqualTo("1|1 / 2|21");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "INSERT INTO account VALUES (3, 0); COMMIT; ERROR 23505",
                "INSERT INTO account VALUES (3, 0); ROLLBACK; 1",
                "INSERT INTO account SELECT i, 0 FROM generate_series(3, 30000) i; COMMIT; ERROR 23505",
                "UPDATE account SET id = 3 WHERE id = 2; COMMIT; ERROR 23505"
            })
    void anInsertWaitsForAnUncommittedKey(String first, String end, String result) {
        one.run("BEGIN", first);
        CompletableFuture<String> second = two.blockOn("INSERT INTO account VALUES (3, 1)");
        one.run(end);

        assertThat(second.join()).isEqualTo(result);
    }

    @Test
    void anUpsertWaitsAndThenUpdatesTheRowThatItCouldNotSee() {
        one.run("BEGIN", "INSERT INTO account VALUES (3, 30)");
        CompletableFuture<String> second =
                two.blockOn(
                        "INSERT INTO account VALUES (3, 1) ON CONFLICT (id) DO UPDATE SET balance = account.balance + 1 RETURNING balance");
        one.run("COMMIT");

        assertThat(second.join()).isEqualTo("31");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aParentAndItsNewChildWaitForEachOther(boolean referenceParent) throws SQLException {
        one.run("CREATE TABLE entry (id int, account int REFERENCES account)");
        spread("entry", "id");
        if (referenceParent) {
            one.run(
                    "SELECT undistribute_table('account')",
                    "SELECT create_reference_table('account')");
        }
        one.run("BEGIN", "INSERT INTO entry VALUES (1, 2)");
        assertThat(two.run(set(2, 21))).isEqualTo("1");
        CompletableFuture<String> deletion = two.blockOn("DELETE FROM account WHERE id = 2");
        one.run("COMMIT");
        assertThat(deletion.join()).isEqualTo("ERROR 23503");

        one.run("BEGIN", "DELETE FROM account WHERE id = 1");
        CompletableFuture<String> cancelled = two.blockOn("INSERT INTO entry VALUES (1, 1)");
        two.connection.unwrap(PGConnection.class).cancelQuery();
        assertThat(cancelled.join()).isEqualTo("ERROR 57014");
        CompletableFuture<String> insertion = two.blockOn("INSERT INTO entry VALUES (1, 1)");
        one.run("COMMIT");
        assertThat(insertion.join()).isEqualTo("ERROR 23503");
    }

    @Test
    void ddlWaitsOnlyForTransactionsThatUseItsTable() {
        one.run("BEGIN", "INSERT INTO account VALUES (3, 10)");
        two.run("CREATE TABLE entry (id int)", "ALTER TABLE entry ADD note text");
        CompletableFuture<String> check = two.blockOn("ALTER TABLE account ADD CHECK (id < 3)");
        one.run("COMMIT");

        assertThat(check.join()).isEqualTo("ERROR 23514");
    }

    @Test
    void aStatementThatWaitedForDdlSeesTheNewTable() {
        one.run("BEGIN", "ALTER TABLE account ADD note text DEFAULT 'new'");
        CompletableFuture<String> query = two.blockOn("SELECT * FROM account WHERE id = 1");
        one.run("COMMIT");

        assertThat(query.join()).isEqualTo("1|10|new");
    }

    @Test
    void twoWhoCreateOneTableTakeTurns() {
        one.run("BEGIN", "CREATE TABLE entry (id int)");
        CompletableFuture<String> second =
                two.blockOn("CREATE TABLE IF NOT EXISTS entry (other int)");
        one.run("COMMIT");

        assertThat(second.join()).isEqualTo("0");
        assertThat(two.run("SELECT count(id) FROM entry")).isEqualTo("0");
    }

    @Test
    void anAdvisoryLockIsHeldUntilEachHoldIsReleased() {
        one.run(
                "SELECT pg_advisory_lock(1)",
                "SELECT pg_advisory_lock(1)",
                "SELECT pg_advisory_unlock(1)");
        assertThat(two.run("SELECT pg_try_advisory_lock_shared(1), pg_try_advisory_lock(0, 1)"))
                .isEqualTo("f|t");

        one.run("SELECT pg_advisory_unlock(1)");
        assertThat(two.run("SELECT pg_try_advisory_lock(1)")).isEqualTo("t");
    }
}
