package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Domains and composite types as a driver meets them.
class UserTypesTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @BeforeEach
    void createTable() throws SQLException {
        database.run(
                "CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE DOMAIN code AS varchar(3); CREATE TYPE part AS (n positive, code code)");
        database.createDistributed("t", "id positive PRIMARY KEY, code code, part part");
    }

    @Test
    void aResultHasTheBaseTypeAndAParameterTheDomain() throws SQLException {
        try (PreparedStatement insert =
                database.connection()
                        .prepareStatement("INSERT INTO t VALUES (?, ?, ?) RETURNING *")) {
            ParameterMetaData parameters = insert.getParameterMetaData();
            assertThat(parameters.getParameterTypeName(1)).isEqualTo("positive");
            assertThat(parameters.getParameterTypeName(3)).isEqualTo("part");
            ResultSetMetaData result = insert.getMetaData();
            assertThat(result.getColumnTypeName(1)).isEqualTo("int4");
            assertThat(result.getColumnTypeName(2)).isEqualTo("varchar");
            assertThat(result.getPrecision(2)).isEqualTo(3);
            assertThat(result.getColumnTypeName(3)).isEqualTo("part");
        }
    }

    @Test
    void aBatchIsCheckedAgainstTheDomainAsItIsNow() throws SQLException {
        try (PreparedStatement insert =
                database.connection().prepareStatement("INSERT INTO t (id) VALUES (?)")) {
            insertAll(insert, 1, 2, 3, 4, 5, 6);
            assertThatThrownBy(() -> insertAll(insert, 7, 0, 8))
                    .hasMessageStartingWith("Batch entry 1 ")
                    .hasMessageContaining("positive_check");
            database.run("ALTER DOMAIN positive ADD CONSTRAINT low CHECK (VALUE < 9) NOT VALID");
            assertThatThrownBy(() -> insertAll(insert, 7, 8, 9))
                    .hasMessageStartingWith("Batch entry 2 ")
                    .hasMessageContaining("low");
        }
        assertThat(database.run("SELECT count(*) FROM t")).isEqualTo("6");
    }

    @Test
    void aParameterIsCheckedInAllItsFields() throws SQLException {
        try (PreparedStatement insert =
                database.connection().prepareStatement("INSERT INTO t VALUES (1, NULL, ?)")) {
            insert.setObject(1, "(0,a)", Types.OTHER);
            assertThatThrownBy(insert::execute).hasMessageContaining("positive_check");
            insert.setObject(1, "(1,long)", Types.OTHER);
            assertThatThrownBy(insert::execute).hasMessageContaining("too long");
            insert.setObject(1, "(1,a)", Types.OTHER);
            insert.execute();
        }
        assertThat(database.run("SELECT part FROM t")).isEqualTo("(1,a)");
    }

    private static void insertAll(PreparedStatement insert, int... ids) throws SQLException {
        for (int id : ids) {
            insert.setObject(1, Integer.toString(id), Types.OTHER);
            insert.addBatch();
        }
        insert.executeBatch();
    }
}
