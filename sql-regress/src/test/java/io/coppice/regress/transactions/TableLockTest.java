package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/// Whom DDL and upkeep wait for, and whom they let in.
class TableLockTest extends TwoClients {
    private static final String DETACH = "ALTER TABLE entry DETACH PARTITION entry_old ";
    private static final String ENTRIES = "SELECT id FROM entry ORDER BY id";

    @Override
    boolean acrossGroups() {
        return true;
    }

    @ParameterizedTest
    @ValueSource(strings = {"FOREIGN KEY (account) REFERENCES account", "CHECK (account < 3)"})
    void validatingLetsWritersInBeforeAndAfter(String rule) {
        one.run("CREATE TABLE entry (id int, account int)");
        spread("entry", "id");
        one.run("ALTER TABLE entry ADD CONSTRAINT rule " + rule + " NOT VALID");
        two.run("BEGIN", "INSERT INTO entry VALUES (1, 1)", set(2, 0));
        one.run("BEGIN", "ALTER TABLE entry VALIDATE CONSTRAINT rule");
        two.run("COMMIT", "BEGIN", "INSERT INTO entry VALUES (2, 2)");
        one.run("COMMIT");
        two.run("COMMIT");

        assertThat(one.run(ENTRIES)).isEqualTo("1 / 2");
        assertThat(two.run("SELECT convalidated FROM pg_constraint WHERE conname = 'rule'"))
                .isEqualTo("t");
    }

    @Test
    void upkeepWaitsForAShareLockUnlessItMaySkipTheTable() {
        one.run("CREATE TABLE entry (id int)", "BEGIN", "LOCK account IN SHARE MODE");
        two.run("VACUUM (SKIP_LOCKED) account");
        CompletableFuture<String> both = two.blockOn("ANALYZE account, entry");
        one.run("DROP TABLE entry", "COMMIT");

        assertThat(both.join()).isEqualTo("0");
    }

    @Test
    void nextvalWaitsForAChangeOfItsSequence() {
        one.run(
                "CREATE TABLE entry (id serial)",
                "BEGIN",
                "ALTER SEQUENCE entry_id_seq RESTART 50");
        CompletableFuture<String> next =
                two.blockOn("INSERT INTO entry DEFAULT VALUES RETURNING id");
        one.run("COMMIT");

        assertThat(next.join()).isEqualTo("50");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE entry_old", DETACH + "CONCURRENTLY"})
    void aSnapshotKeepsThePartitionsThatItHasNotReadYet(String removal) {
        createPartitions();
        one.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT id FROM entry WHERE id = 11");
        CompletableFuture<String> removed = two.blockOn(removal);

        assertThat(one.run(ENTRIES)).isEqualTo("1 / 11");
        one.run("COMMIT");
        assertThat(removed.join()).isEqualTo("0");
    }

    @Test
    void aConcurrentDetachHidesThePartitionAtOnceAndHoldsUpNobody() {
        createPartitions();
        one.run("BEGIN", ENTRIES);
        CompletableFuture<String> detach = two.blockOn(DETACH + "CONCURRENTLY");

        assertThat(one.run("INSERT INTO entry VALUES (12)", ENTRIES)).isEqualTo("11 / 12");
        one.run("COMMIT");
        assertThat(detach.join()).isEqualTo("0");
        assertThat(one.run("DELETE FROM entry_old RETURNING id")).isEqualTo("1");
    }

    @Test
    void anOlderSnapshotKeepsAPartitionThatIsBeingDetached() {
        createPartitions();
        one.run("BEGIN ISOLATION LEVEL REPEATABLE READ", ENTRIES);
        CompletableFuture<String> detach = two.blockOn(DETACH + "CONCURRENTLY");

        assertThat(one.run("INSERT INTO entry VALUES (2)", ENTRIES)).isEqualTo("1 / 2 / 11");
        one.run("COMMIT");
        assertThat(detach.join()).isEqualTo("0");
        assertThat(one.run("SELECT id FROM entry_old ORDER BY id")).isEqualTo("1 / 2");
    }

    @Test
    void aDetachThatWasCancelledStaysPendingUntilItIsFinalized() throws SQLException {
        createPartitions();
        one.run("BEGIN", ENTRIES);
        CompletableFuture<String> detach = two.blockOn(DETACH + "CONCURRENTLY");
        two.connection.unwrap(PGConnection.class).cancelQuery();
        assertThat(detach.join()).isEqualTo("ERROR 57014");
        one.run("COMMIT");

        assertThat(one.attempt("UPDATE entry SET id = 2")).isEqualTo("ERROR 23514");
        assertThat(one.attempt("ALTER TABLE entry_old ADD CHECK (id > 0)"))
                .isEqualTo("ERROR 55000");
        assertThat(one.run("SELECT count(*) FROM pg_inherits WHERE inhdetachpending"))
                .isEqualTo("1");
        assertThat(one.run("SELECT relid FROM pg_partition_tree('entry')"))
                .isEqualTo("entry / entry_new");
        assertThat(one.run("SELECT * FROM pg_partition_tree('entry_old')"))
                .isEqualTo("entry_old|null|t|0");
        assertThat(one.run("SELECT pg_partition_root('entry_old')")).isEqualTo("entry_old");
        one.run("TRUNCATE entry", DETACH + "FINALIZE");
        assertThat(one.run("SELECT id FROM entry_old")).isEqualTo("1");
    }

    @Test
    void systemCatalogsNeedNoUpkeepAndHaveNoRowLocks() {
        one.run("VACUUM (ANALYZE) pg_catalog.pg_class, account", "ANALYZE pg_attribute");
        String join =
                "SELECT id FROM account JOIN pg_class ON relname = 'account' WHERE id = 1 FOR UPDATE";
        assertThat(one.attempt(join)).isEqualTo("ERROR 0A000");
        assertThat(one.run(join + " OF account")).isEqualTo("1");
    }

    private void createPartitions() {
        one.run(
                "DROP TABLE IF EXISTS entry_old",
                "CREATE TABLE entry (id int) PARTITION BY RANGE (id)",
                "CREATE TABLE entry_old PARTITION OF entry FOR VALUES FROM (0) TO (10)",
                "CREATE TABLE entry_new PARTITION OF entry FOR VALUES FROM (10) TO (20)");
        spread("entry", "id");
        one.run("INSERT INTO entry VALUES (1), (11)");
    }
}
