package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Each session keeps its own block of a sequence's values.
class SequenceCacheTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Test
    void aBlockOutlivesAnotherSessionsSetvalButNotItsAlter() throws SQLException {
        database.run("CREATE SEQUENCE s CACHE 10");
        Connection other = database.connect("");
        assertThat(database.run("SELECT nextval('s')")).isEqualTo("1");
        assertThat(TestDatabase.run(other, "SELECT nextval('s'), setval('s', 100), nextval('s')"))
                .isEqualTo("11|100|101");
        assertThat(database.run("SELECT nextval('s')")).isEqualTo("2");
        TestDatabase.run(other, "ALTER SEQUENCE s INCREMENT 5");
        assertThat(database.run("SELECT nextval('s')")).isEqualTo("115");
    }
}
