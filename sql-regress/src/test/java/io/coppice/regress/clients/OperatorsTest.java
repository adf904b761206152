package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Users' operators and casts, where they differ from PostgreSQL's or need a second database.
class OperatorsTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @BeforeEach
    void define() throws SQLException {
        database.run(
                """
                CREATE TYPE tone AS ENUM ('soft', 'loud');
                CREATE TABLE note AS SELECT 'loud'::tone AS tone;
                CREATE FUNCTION named(tone, text) RETURNS bool IMMUTABLE RETURN concat($1) = $2;
                CREATE FUNCTION alike(tone, tone) RETURNS bool RETURN true;
                CREATE FUNCTION shouted(tone) RETURNS text IMMUTABLE RETURN upper(concat($1));
                CREATE FUNCTION quoted(tone) RETURNS json RETURN '1'::json;
                CREATE OPERATOR = (leftarg = tone, rightarg = text, function = named);
                CREATE CAST (tone AS text) WITH FUNCTION shouted;
                CREATE CAST (date AS uuid) WITH INOUT;
                CREATE VIEW shout AS SELECT tone::text FROM note WHERE tone = 'loud'::text""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OPERATOR = (leftarg = tone, rightarg = tone, function = alike)",
                "CREATE OPERATOR ## (rightarg = text, function = length)",
                "ALTER OPERATOR = (tone, text) SET (restrict = eqsel)",
                "CREATE OPERATOR CLASS tones FOR TYPE tone USING btree AS OPERATOR 3 =",
                "SELECT nullif(tone, 'loud'::text) FROM note",
                "SELECT tone IS DISTINCT FROM 'loud'::text FROM note",
                "CREATE VIEW listed AS SELECT tone IN ('soft'::text, 'loud'::text) FROM note",
                "CREATE CAST (tone AS int) WITHOUT FUNCTION",
                "CREATE CAST (tone AS json) WITH FUNCTION quoted",
                "CREATE CAST (tone[] AS int[]) WITH INOUT",
                "DROP CAST (int AS bigint)",
                "SELECT array_agg(tone)::text[] FROM note"
            })
    void whatCouldGiveAnotherAnswerIsRefused(String sql) {
        assertFails("0A000", sql);
    }

    @Test
    void aViewKeepsItsCastFromBeingDropped() throws SQLException {
        assertFails("2BP01", "DROP CAST (tone AS text)");
        database.run("DROP CAST (tone AS text) CASCADE");
        assertFails("42P01", "TABLE shout");
        assertThat(database.run("SELECT tone::text FROM note")).isEqualTo("loud");
    }

    @Test
    void aCheckKeepsItsConversionWhenItIsBoundAgain() throws SQLException {
        database.run(
                """
                DROP CAST (tone AS text) CASCADE;
                CREATE TABLE chord (n int, tone tone, CHECK (n > 0 AND tone::text = 'soft'));
                CREATE CAST (tone AS text) WITH FUNCTION shouted;
                ALTER TABLE chord ALTER n TYPE bigint;
                ALTER TABLE chord ALTER n TYPE numeric""");
        assertThat(database.run("INSERT INTO chord VALUES (1, 'soft') RETURNING tone::text"))
                .isEqualTo("SOFT");
    }

    @Test
    void aCopyOfTheDatabaseHasItsOwn() throws SQLException {
        String copy = "copy_of_" + database.name();
        Connection admin = database.connectTo("postgres", "coppice");
        TestDatabase.run(admin, "CREATE DATABASE " + copy + " TEMPLATE " + database.name());
        database.run("DROP TYPE tone CASCADE");
        Connection copied = database.connectTo(copy, "coppice");
        String counts = "SELECT (SELECT count(*) FROM pg_operator), count(*) FROM pg_cast";
        assertThat(database.run(counts)).isEqualTo("0|1");
        assertThat(TestDatabase.run(copied, counts)).isEqualTo("1|2");
        assertThat(TestDatabase.run(copied, "SELECT tone, 'soft'::tone = 'x'::text FROM shout"))
                .isEqualTo("LOUD|f");
        TestDatabase.run(admin, "DROP DATABASE " + copy + " WITH (FORCE)");
    }

    private void assertFails(String state, String sql) {
        assertThatThrownBy(() -> database.run(sql))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getSQLState()).isEqualTo(state));
    }
}
