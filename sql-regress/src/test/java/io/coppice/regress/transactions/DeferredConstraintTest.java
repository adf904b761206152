package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// What two sessions see of checks that wait for the commit.
class DeferredConstraintTest extends TwoClients {
    @Override
    boolean acrossGroups() {
        return true;
    }

    private void createEntries() {
        one.run(
                "CREATE TABLE entry (id int PRIMARY KEY INITIALLY DEFERRED, account int REFERENCES account INITIALLY DEFERRED)");
        spread("entry", "id");
    }

    @Test
    void aParentIsNotLockedBeforeTheCommit() {
        createEntries();
        one.run("BEGIN", "INSERT INTO entry VALUES (2, 1)");
        assertThat(two.attempt("DELETE FROM account WHERE id = 1")).isEqualTo("1");
        assertThat(one.attempt("COMMIT")).isEqualTo("ERROR 23503");
        assertThat(one.run("SELECT count(*) FROM entry")).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource({"COMMIT, ERROR 23503", "ROLLBACK, 0"})
    void aCommitWaitsForWhoeverIsDeletingTheParent(String end, String outcome) {
        createEntries();
        two.run("BEGIN", "DELETE FROM account WHERE id = 1", "SET CONSTRAINTS ALL IMMEDIATE");
        one.run("BEGIN", "INSERT INTO entry VALUES (2, 1)");
        CompletableFuture<String> commit = one.blockOn("COMMIT");
        two.run(end);
        assertThat(commit.join()).isEqualTo(outcome);
    }

    @Test
    void aDeleteSeesTheChildrenThatWereCommittedSince() {
        createEntries();
        two.run("BEGIN", "INSERT INTO entry VALUES (2, 1)", "SET CONSTRAINTS ALL IMMEDIATE");
        one.run("BEGIN ISOLATION LEVEL REPEATABLE READ");
        CompletableFuture<String> delete = one.blockOn("DELETE FROM account WHERE id = 1");
        two.run("COMMIT");
        assertThat(delete.join()).isEqualTo("1");
        assertThat(one.attempt("COMMIT")).isEqualTo("ERROR 23503");
    }

    @ParameterizedTest
    @CsvSource({"COMMIT, ERROR 23505", "ROLLBACK, 0"})
    void onlyTheSecondOfTwoEqualKeysWaits(String end, String outcome) {
        createEntries();
        one.run("BEGIN", "INSERT INTO entry VALUES (5, 1)");
        two.run("BEGIN", "INSERT INTO entry VALUES (5, 2)");
        CompletableFuture<String> commit = two.blockOn("COMMIT");
        one.run(end);
        assertThat(commit.join()).isEqualTo(outcome);
        assertThat(one.run("SELECT count(*) FROM entry")).isEqualTo("1");
    }

    @Test
    void theLockTimeoutEndsTheWaitOfACommit() {
        createEntries();
        two.run("BEGIN", "SELECT FROM account WHERE id = 1 FOR UPDATE");
        one.run("SET lock_timeout = 50", "BEGIN", "INSERT INTO entry VALUES (2, 1)");
        assertThat(one.attempt("COMMIT")).isEqualTo("ERROR 55P03");
    }

    @Test
    void aTableIsNotRedistributedWhileItsRowsAwaitACheck() {
        createEntries();
        one.run("BEGIN", "INSERT INTO entry VALUES (2, 9)");
        assertThat(one.attempt("SELECT undistribute_table('entry')")).isEqualTo("ERROR 55006");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            textBlock =
                    """
            INSERT INTO account VALUES (1, 0) # public.account.account_pkey
            INSERT INTO entry VALUES (1, 9) # public.entry.entry_account_fkey
            INSERT INTO entry VALUES (1, 1), (1, 2) # public.entry.entry_pkey
            ALTER TABLE account ADD CONSTRAINT rich CHECK (balance > 99) # public.account.rich
            """)
    void aViolationNamesItsSchemaTableAndConstraint(String statement, String names) {
        createEntries();
        ServerErrorMessage error =
                catchThrowableOfType(PSQLException.class, () -> one.execute(statement))
                        .getServerErrorMessage();
        assertThat(error.getSchema() + "." + error.getTable() + "." + error.getConstraint())
                .isEqualTo(names);
    }

    @Test
    void onlyASuperuserMakesASessionStartAsAReplica() throws SQLException {
        createEntries();
        one.run("CREATE ROLE loader LOGIN", "GRANT ALL ON entry TO loader");
        String url = "jdbc:postgresql://127.0.0.1:" + cluster.port() + "/coppice?user=loader";
        String asking = url + "&options=-c%20session_replication_role=replica";
        assertThat(
                        catchThrowableOfType(
                                        SQLException.class,
                                        () -> DriverManager.getConnection(asking).close())
                                .getSQLState())
                .isEqualTo("42501");
        one.run("ALTER ROLE loader SET session_replication_role = replica");
        try (Connection loader = DriverManager.getConnection(url);
                Statement statement = loader.createStatement()) {
            assertThat(statement.executeUpdate("INSERT INTO entry VALUES (1, 99)")).isOne();
        }
    }
}
