package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/// Which rows a statement locks, and what it makes of one that it had to wait for.
class RowLockTest {
    private static final String FREE = "SELECT id FROM entry ORDER BY id FOR UPDATE SKIP LOCKED";

    @Nested
    class OnOneShard extends Cases {
        @Override
        boolean acrossGroups() {
            return false;
        }
    }

    @Nested
    class AcrossGroups extends Cases {
        @Override
        boolean acrossGroups() {
            return true;
        }
    }

    abstract static class Cases extends TwoClients {
        private void createEntries(int count) {
            one.run("CREATE TABLE entry (id int PRIMARY KEY, account int)");
            spread("entry", "id");
            one.run(
                    "INSERT INTO entry SELECT i, 1 + i / 4 FROM generate_series(1, "
                            + count
                            + ") i");
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = ';',
                value = {
                    "ORDER BY id LIMIT 2 FOR UPDATE; 3 / 4 / 5 / 6",
                    "ORDER BY -id LIMIT 2 OFFSET 1 FOR SHARE NOWAIT; 1 / 2 / 3",
                    "ORDER BY id LIMIT (SELECT count(*) FROM account) FOR UPDATE SKIP LOCKED; 3 / 4 / 5 / 6",
                    "ORDER BY account FETCH FIRST ROW WITH TIES FOR UPDATE; 4 / 5 / 6",
                    "JOIN account a ON a.id = account ORDER BY e.id LIMIT 1 FOR UPDATE; 2 / 3 / 4 / 5 / 6"
                })
        void aLimitLeavesTheOtherRowsFree(String clauses, String free) {
            createEntries(6);
            one.run("BEGIN", "SELECT e.id FROM entry e " + clauses);

            assertThat(two.run(FREE)).isEqualTo(free);
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = ';',
                value = {
                    "listed WHERE id > 1 ORDER BY id LIMIT 2 FOR UPDATE; 1 / 4 / 5 / 6",
                    "(SELECT id FROM listed) l JOIN entry e ON e.id = l.id + 1 WHERE e.id = 4 FOR UPDATE OF l; 1 / 2 / 4 / 5 / 6",
                    "(SELECT id FROM entry ORDER BY id LIMIT 2) l WHERE id = 1 FOR UPDATE; 3 / 4 / 5 / 6",
                    "listed, account a WHERE a.id = 1 FOR UPDATE OF a; 1 / 2 / 3 / 4 / 5 / 6"
                })
        void aClauseReachesIntoViewsAndSubqueries(String from, String free) {
            createEntries(6);
            one.run("CREATE VIEW listed AS SELECT id FROM entry", "BEGIN", "SELECT * FROM " + from);
            assertThat(two.run(FREE)).isEqualTo(free);
        }

        @Test
        void skippedRowsDoNotCountHoweverManyTheyAre() {
            createEntries(500);
            one.run("BEGIN", "SELECT id FROM entry WHERE id <= 400 OR id = 402 FOR UPDATE");

            assertThat(two.run(FREE + " LIMIT 2")).isEqualTo("401 / 403");
        }

        @Test
        void workersTakeEachJobOnce() {
            createEntries(300);
            List<CompletableFuture<List<String>>> workers =
                    IntStream.range(0, 4)
                            .mapToObj(
                                    _ ->
                                            CompletableFuture.supplyAsync(
                                                    this::work, Thread::startVirtualThread))
                            .toList();

            assertThat(workers.stream().flatMap(worker -> worker.join().stream()))
                    .hasSize(300)
                    .doesNotHaveDuplicates();
        }

        private List<String> work() {
            String take =
                    "UPDATE entry SET account = 0 WHERE id IN (SELECT id FROM entry WHERE account > 0"
                            + " ORDER BY id LIMIT 3 FOR UPDATE SKIP LOCKED) RETURNING id";
            List<String> jobs = new ArrayList<>();
            try (Client worker = new Client(cluster.port())) {
                for (String ids = worker.run(take); !ids.isEmpty(); ids = worker.run(take)) {
                    jobs.addAll(List.of(ids.split(" / ")));
                }
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
            return jobs;
        }

        @Test
        void rowsAreLockedInTheOrderAskedFor() {
            one.run("BEGIN", get(1) + " FOR UPDATE");
            CompletableFuture<String> both = two.blockOn(ALL + " FOR UPDATE");

            assertThat(one.run(get(2) + " FOR UPDATE NOWAIT")).isEqualTo("20");
            one.run(set(1, 11), set(2, 21), "COMMIT");
            assertThat(both.join()).isEqualTo("1|11 / 2|21");
        }

        @Test
        void aWaitInTurnEndsWithACancelRequestOrATimeoutAndFreesItsPlace() throws SQLException {
            one.run("BEGIN", set(2, 21));
            CompletableFuture<String> both = two.blockOn(ALL + " FOR UPDATE");
            two.connection.unwrap(PGConnection.class).cancelQuery();
            assertThat(both.join()).isEqualTo("ERROR 57014");
            two.run("SET lock_timeout = '30ms'");
            assertThat(two.attempt(ALL + " FOR UPDATE")).isEqualTo("ERROR 55P03");
            two.run("RESET lock_timeout");

            CompletableFuture<String> again = two.blockOn(ALL + " FOR UPDATE");
            one.run("COMMIT");
            assertThat(again.join()).isEqualTo("1|10 / 2|21");
        }

        @Test
        void aLimitGoesOnToTheNextRowWhenTheFirstNoLongerQualifies() {
            one.run("BEGIN", set(1, 0));
            CompletableFuture<String> next =
                    two.blockOn(
                            "SELECT id FROM account WHERE balance > 0 ORDER BY id LIMIT 1 FOR UPDATE");
            one.run("COMMIT");

            assertThat(next.join()).isEqualTo("2");
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = ';',
                value = {
                    "UPDATE account SET balance = balance + 10; DELETE FROM account WHERE balance = 20; 1|20 / 2|30",
                    "WITH i AS (INSERT INTO account VALUES (3, 30)) UPDATE account SET balance = 1; UPDATE account SET balance = balance + 1; 1|2 / 2|2 / 3|30",
                    "WITH d AS (DELETE FROM account WHERE id = 1 RETURNING id) INSERT INTO account SELECT id, 5 FROM d; UPDATE account SET balance = 0; 1|5 / 2|0",
                    "UPDATE account SET balance = balance * 2; UPDATE account SET balance = balance + (SELECT sum(balance) FROM account) WHERE id = 1; 1|50 / 2|40",
                    "UPDATE account SET balance = balance * 2; UPDATE account a SET balance = a.balance + b.balance FROM account b WHERE a.id = 1 AND b.id = 2; 1|40 / 2|40",
                    "DELETE FROM account WHERE id = 1; MERGE INTO account USING (VALUES (1)) v (id) ON v.id = account.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (1, 7); 1|7 / 2|20"
                })
        void afterAWaitOnlyTheRowsWaitedForAreNew(String first, String second, String rows) {
            one.run("BEGIN", first);
            CompletableFuture<String> waiting = two.blockOn(second);
            one.run("COMMIT");

            assertThat(waiting.join()).doesNotStartWith("ERROR");
            assertThat(one.run(ALL)).isEqualTo(rows);
        }

        @Test
        void rowsInSegmentsAreRecheckedToo() {
            createEntries(30000);
            one.run("VACUUM entry", "BEGIN", "UPDATE entry SET account = -1 WHERE id % 3 > 0");
            CompletableFuture<String> waiting =
                    two.blockOn("UPDATE entry SET account = account * 2 WHERE id > 3");
            one.run("INSERT INTO entry VALUES (30001, -1)", "COMMIT");

            assertThat(waiting.join()).isEqualTo("29997");
            assertThat(
                            one.run(
                                    "SELECT account, count(*) FROM entry WHERE account < 0 GROUP BY 1 ORDER BY 1"))
                    .isEqualTo("-2|19998 / -1|3");
        }

        @ParameterizedTest
        @ValueSource(
                strings = {"WHERE a.id = 1", "FROM entry e WHERE a.id = e.account AND e.id < 4"})
        void aReferenceTableLosesNoUpdate(String choice) {
            one.run("DROP TABLE account", "CREATE TABLE account AS SELECT 1 AS id, 10 AS balance");
            one.run("SELECT create_reference_table('account')");
            createEntries(6);
            one.run("BEGIN", set(1, 100));
            CompletableFuture<String> waiting =
                    two.blockOn("UPDATE account a SET balance = balance + 1 " + choice);
            one.run("COMMIT");

            assertThat(waiting.join()).isEqualTo("1");
            assertThat(one.run(ALL)).isEqualTo("1|101");
        }

        @Test
        void anAdvisoryLockInTheStatementIsNoReasonToFail() {
            one.run("SELECT pg_advisory_lock(9)");
            CompletableFuture<String> waiting =
                    two.blockOn(
                            "UPDATE account SET balance = balance + 1 WHERE id = 1 AND pg_advisory_lock(9) IS NOT NULL");
            one.run(set(1, 100), "SELECT pg_advisory_unlock(9)");

            assertThat(waiting.join()).isEqualTo("1");
            assertThat(two.run(get(1))).isEqualTo("101");
        }

        @Test
        void anUpdateThatKeepsTheKeyGetsAlongWithKeyShare() {
            one.run("BEGIN ISOLATION LEVEL REPEATABLE READ", get(1) + " FOR KEY SHARE");
            assertThat(two.run("UPDATE account SET id = id, balance = 0")).isEqualTo("2");
            assertThat(one.run(get(2) + " FOR KEY SHARE")).isEqualTo("20");

            CompletableFuture<String> change =
                    two.blockOn("UPDATE account SET id = 5 WHERE id = 1");
            one.run("COMMIT");
            assertThat(change.join()).isEqualTo("1");
        }

        @ParameterizedTest
        @ValueSource(booleans = {true, false})
        void aCursorFollowsARowWithANewKeyOrRefuses(boolean ownChange) {
            String lock = ownChange ? " FOR UPDATE" : "";
            String positioned = "UPDATE account SET balance = 0 WHERE CURRENT OF c";
            one.run("BEGIN", "DECLARE c CURSOR FOR " + get(1) + lock, "FETCH c");
            (ownChange ? one : two).run("UPDATE account SET id = 4 WHERE id = 1");

            assertThat(one.attempt(positioned)).isEqualTo(acrossGroups() ? "ERROR 0A000" : "1");
        }

        @Test
        void aCursorFindsNothingWhereItsRowIsKnownToBeDeleted() {
            String positioned = "DELETE FROM account WHERE CURRENT OF ";
            one.run(
                    "BEGIN",
                    "DECLARE locking CURSOR FOR " + get(1) + " FOR UPDATE",
                    "FETCH locking");
            one.run("DELETE FROM account WHERE id = 1");
            assertThat(one.run(positioned + "locking")).isEqualTo("0");

            one.run("DECLARE plain CURSOR FOR " + get(2), "FETCH plain");
            assertThat(one.run(positioned + "plain")).isEqualTo("1");
            assertThat(one.run(positioned + "plain")).isEqualTo("0");
        }

        @Test
        void waitersGetARowInTheOrderOfTheirComing() throws SQLException {
            String append = "UPDATE account SET balance = balance * 10 + %d WHERE id = 1";
            one.run("BEGIN", set(1, 1));
            try (Client three = new Client(cluster.port());
                    Client four = new Client(cluster.port())) {
                List<CompletableFuture<String>> queue =
                        List.of(
                                two.blockOn(append.formatted(2)),
                                three.blockOn(append.formatted(3)),
                                four.blockOn(append.formatted(4)));
                one.run("COMMIT");
                queue.forEach(CompletableFuture::join);
            }

            assertThat(one.run(get(1))).isEqualTo("1234");
        }
    }
}
