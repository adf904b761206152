package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Whoever sees the rows of a transaction sees its DDL too.
class DefinitionsWithRowsTest extends TwoClients {
    private static final String UNTIL_ROW_CHANGES =
            "WHILE (SELECT balance FROM account WHERE id = 1) = 10 LOOP PERFORM pg_sleep(0.01); END LOOP";
    private static final String UNTIL_LOCK_IS_FREE = "PERFORM pg_advisory_xact_lock(1)";

    @Override
    boolean acrossGroups() {
        return true;
    }

    private void createSchema() {
        one.run(
                "DROP SCHEMA IF EXISTS app, early CASCADE",
                "REVOKE ALL ON account FROM PUBLIC",
                "DROP ROLE IF EXISTS clerk",
                "CREATE ROLE clerk",
                "CREATE SCHEMA app",
                "SET search_path = app, public",
                "CREATE FUNCTION rate() RETURNS int LANGUAGE sql STABLE RETURN 1");
        two.run("SET search_path = early, app, public");
    }

    @ParameterizedTest
    @ValueSource(strings = {"READ COMMITTED", "REPEATABLE READ"})
    void aReaderFindsATableForEachRowThatNamesOne(String isolation) {
        createSchema();
        one.run("CREATE TABLE entry (name text)");
        two.run("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + isolation);
        CompletableFuture<Void> tenants =
                CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 60; i++) {
                                one.run(
                                        "BEGIN",
                                        "CREATE TABLE t" + i + " (id int)",
                                        "INSERT INTO entry VALUES ('t" + i + "')",
                                        "COMMIT");
                            }
                        });
        Set<String> missing = new HashSet<>();
        do {
            missing.add(two.run("SELECT count(*) FROM entry WHERE to_regclass(name) IS NULL"));
        } while (!tenants.isDone());
        tenants.join();

        assertThat(missing).containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
    CREATE TABLE late AS SELECT 7 AS n | SELECT n INTO result FROM late | 7
    CREATE TABLE late AS SELECT 7 AS n | RETURN (SELECT n FROM late) | 7
    CREATE TABLE late AS SELECT 7 AS n | EXECUTE 'SELECT n FROM late' INTO result | 7
    CREATE TABLE late (n int) | INSERT INTO late VALUES (8) RETURNING n INTO result | 8
    CREATE TABLE late (n int) | RETURN to_regclass('late') | late
    CREATE TABLE late (n int) | RETURN (SELECT count(*) FROM pg_class WHERE relname = 'late') | 1
    CREATE TABLE late (n int) | ALTER TABLE late ADD m int DEFAULT 4; INSERT INTO late VALUES (1) RETURNING m INTO result | 4
    CREATE OR REPLACE FUNCTION rate() RETURNS int LANGUAGE sql STABLE RETURN 2 | RETURN (SELECT balance * rate() FROM account WHERE id = 1) | 22
    CREATE SCHEMA early; CREATE FUNCTION early.rate() RETURNS int LANGUAGE sql RETURN 3 | RETURN (SELECT balance * rate() FROM account WHERE id = 1) | 33
    GRANT SELECT ON account TO PUBLIC | RETURN (SELECT balance FROM account WHERE id = 1 AND has_table_privilege('clerk', 'account', 'SELECT')) | 11
    SELECT 1 | RETURN (SELECT n FROM late) | ERROR 42P01
    """)
    void aFunctionThatHasSeenACommitSeesItsDefinitions(String ddl, String body, String result) {
        for (String wait : List.of(UNTIL_ROW_CHANGES, UNTIL_LOCK_IS_FREE)) {
            createSchema();
            one.run(
                    set(1, 10),
                    "CREATE FUNCTION look() RETURNS text LANGUAGE plpgsql AS $$ DECLARE result text; BEGIN %s; %s; RETURN result; END $$"
                            .formatted(wait, body),
                    "BEGIN",
                    "SELECT pg_advisory_xact_lock(1)",
                    ddl,
                    set(1, 11));
            CompletableFuture<String> waiting = two.blockOn("SELECT look()");
            one.run("COMMIT");
            assertThat(waiting.join()).as(wait).isEqualTo(result);
        }
    }
}
