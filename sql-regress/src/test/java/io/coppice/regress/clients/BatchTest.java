package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// A driver's batch of inserts runs as a few statements, and acts as if it ran row by row.
class BatchTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Test
    void rowsAreRoutedTogetherAndCountedOneByOne() throws SQLException {
        database.createDistributed(
                "t",
                "id bigint PRIMARY KEY, ticket serial, name varchar(9), doc jsonb, day date, price numeric(8, 2), made timestamptz");
        try (PreparedStatement insert =
                database.connection()
                        .prepareStatement(
                                "INSERT INTO t (id, name, doc, day, price, made) VALUES (?, ?, cast(? AS jsonb), '2026-03-04', ?, now())")) {
            for (int id = 1; id <= 2000; id++) {
                insert.setInt(1, id);
                insert.setString(2, id % 2 == 0 ? null : "n" + id);
                insert.setString(3, "[" + id + "]");
                insert.setBigDecimal(4, BigDecimal.valueOf(id, id % 4));
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(2000).containsOnly(1);
        }

        assertThat(
                        database.run(
                                """
            SELECT count(*), count(name), bool_and(ticket = id AND doc ->> 0 = id::text AND name = 'n' || id
                AND price = round(id / 10::numeric ^ (id % 4), 2)), max(day) FROM t"""))
                .isEqualTo("2000|1000|t|2026-03-04");
        assertThat(
                        database.run(
                                "SELECT sum(rows), sum(calls) < 50 FROM coppice.stat_statements WHERE database_name = current_database() AND query LIKE '%INSERT%'"))
                .isEqualTo("2000|t");
    }

    @Test
    void anErrorNamesItsOwnRowAndNothingStays() throws SQLException {
        database.createDistributed("t", "id int PRIMARY KEY, parent int");
        database.run("CREATE TABLE tree (id int PRIMARY KEY, parent int REFERENCES tree)");

        assertThatThrownBy(() -> insert("t", 1, 1, 2, 1, 1, 1, 3, 1))
                .hasMessageStartingWith("Batch entry 2 ")
                .hasMessageContaining("t_pkey");
        assertThatThrownBy(() -> insert("tree", 1, 2, 2, 2))
                .hasMessageStartingWith("Batch entry 0 ")
                .hasMessageContaining("tree_parent_fkey");
        assertThat(database.run("SELECT count(*) FROM (TABLE t UNION ALL TABLE tree) kept"))
                .isEqualTo("0");
    }

    @Test
    void answersKeepTheirOrderAroundAnErrorAndAQuery() throws Exception {
        database.createDistributed("t", "id int");
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send('P', "s", "INSERT INTO t VALUES ($1)", (short) 0);
            assertThat(
                            bindAndRun(client, "12")
                                    .execute("SELECT 1 / (count(*) - 2) FROM t", 0)
                                    .send('S')
                                    .answers())
                    .isEqualTo("1 2 n C(INSERT 0 1) 2 n C(INSERT 0 1) 1 2 E(22012) Z(I)");
            assertThat(bindAndRun(client, "12x3").send('S').answers())
                    .isEqualTo("2 n C(INSERT 0 1) 2 n C(INSERT 0 1) E(22P02) Z(I)");
            assertThat(bindAndRun(client, "45").send('E', "", 0).send('S').answers())
                    .endsWith("C(INSERT 0 1) E(55000) Z(I)");
            assertThat(bindAndRun(client, "67").send('S').answers()).endsWith("C(INSERT 0 1) Z(I)");
        }
        assertThat(database.run("SELECT id FROM t ORDER BY 1")).isEqualTo("6 / 7");
    }

    private static RawClient bindAndRun(RawClient client, String digits) throws IOException {
        for (int i = 0; i < digits.length(); i++) {
            client.send('B', "", "s", (short) 0, (short) 1, 1, digits.charAt(i), (short) 0)
                    .send('D', 'P', "")
                    .send('E', "", 0);
        }
        return client;
    }

    private void insert(String table, int... pairs) throws SQLException {
        try (PreparedStatement insert =
                database.connection().prepareStatement("INSERT INTO " + table + " VALUES (?, ?)")) {
            for (int i = 0; i < pairs.length; i += 2) {
                insert.setInt(1, pairs[i]);
                insert.setInt(2, pairs[i + 1]);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }
}
