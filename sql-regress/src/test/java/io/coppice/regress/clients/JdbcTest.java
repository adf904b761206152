package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.rows;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.jdbc.CoppiceDataSource;
import io.coppice.transport.Transport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.PSQLException;

/// What applications do through the driver, on distributed tables.
class JdbcTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @ParameterizedTest
    @ValueSource(strings = {"prepareThreshold=0", "prepareThreshold=-1", "preferQueryMode=simple"})
    void valuesComeBackAsTheyWentInTextAndInBinary(String mode) throws SQLException {
        database.createDistributed(
                "t",
                "a int, b bigint, c bool, d real, e float8, f numeric, g text, h date, i timestamp, j timestamptz, k uuid, l time");
        List<Object> values =
                List.of(
                        -7,
                        Long.MIN_VALUE,
                        true,
                        0.1f,
                        -1e-300,
                        new BigDecimal("-12345678901234567890.00100"),
                        "it's 😀\\",
                        LocalDate.of(1, 2, 3),
                        LocalDateTime.of(2024, 2, 29, 1, 2, 3, 456_789_000),
                        OffsetDateTime.of(1969, 12, 31, 23, 59, 59, 0, ZoneOffset.UTC),
                        new UUID(1, -2),
                        LocalTime.of(23, 59, 1));
        Connection connection = database.connect(mode);
        try (PreparedStatement insert =
                        connection.prepareStatement(
                                "INSERT INTO t VALUES (?" + ", ?".repeat(values.size() - 1) + ")");
                PreparedStatement select =
                        connection.prepareStatement("SELECT * FROM t WHERE a = ?")) {
            for (int i = 0; i < values.size(); i++) {
                insert.setObject(i + 1, values.get(i));
            }
            assertThat(insert.executeUpdate()).isEqualTo(1);
            select.setInt(1, -7);
            ResultSet row = select.executeQuery();
            assertThat(row.next()).isTrue();
            for (int i = 0; i < values.size(); i++) {
                assertThat((Object) row.getObject(i + 1, values.get(i).getClass()))
                        .isEqualTo(values.get(i));
            }
        }
    }

    @Test
    void arraysBytesAndJsonAreParametersToo() throws SQLException {
        Connection connection = database.connect("prepareThreshold=-1");
        try (PreparedStatement select =
                connection.prepareStatement(
                        "SELECT 2 = ANY (?), ?::bytea, ?::jsonb -> 'a', ARRAY['x', NULL], ?::regclass::text")) {
            select.setArray(1, connection.createArrayOf("int4", new Integer[] {1, 2}));
            select.setBytes(2, new byte[] {0, -1});
            select.setObject(3, "{\"a\": [1]}", Types.OTHER);
            select.setObject(4, "pg_class", Types.OTHER);
            ResultSet row = select.executeQuery();
            assertThat(row.next()).isTrue();
            assertThat(
                            new Object[] {
                                row.getBoolean(1),
                                row.getBytes(2),
                                row.getString(3),
                                row.getArray(4).getArray(),
                                row.getString(5)
                            })
                    .isEqualTo(
                            new Object[] {
                                true,
                                new byte[] {0, -1},
                                "[1]",
                                new String[] {"x", null},
                                "pg_class"
                            });
        }
    }

    @Test
    void aBatchCountsEachRowGivesItsKeysAndFailsAsAWhole() throws SQLException {
        database.createDistributed("t", "id int PRIMARY KEY, ticket serial");
        try (PreparedStatement insert =
                        database.connection()
                                .prepareStatement(
                                        "INSERT INTO t VALUES (?) ON CONFLICT DO NOTHING",
                                        new String[] {"ticket"});
                PreparedStatement strict =
                        database.connection().prepareStatement("INSERT INTO t VALUES (?)")) {
            for (int id : new int[] {1, 2, 1}) {
                insert.setInt(1, id);
                insert.addBatch();
                strict.setInt(1, id + 10);
                strict.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1, 0);
            assertThat(rows(insert.getGeneratedKeys())).isEqualTo("1 / 2");
            assertThatThrownBy(strict::executeBatch)
                    .isInstanceOfSatisfying(
                            BatchUpdateException.class,
                            error ->
                                    assertThat(
                                                    ((PSQLException) error.getNextException())
                                                            .getServerErrorMessage()
                                                            .getConstraint())
                                            .isEqualTo("t_pkey"));
        }
        assertThat(database.run("SELECT count(*) FROM t")).isEqualTo("2");
    }

    @Test
    void aFetchSizeReadsOnlyAsFarAsTheClientDoes() throws SQLException {
        database.connection().setAutoCommit(false);
        try (Statement endless = database.connection().createStatement()) {
            endless.setFetchSize(1000);
            ResultSet numbers =
                    endless.executeQuery("SELECT n FROM generate_series(1, 1000000000000) n");
            for (long expected = 1; expected <= 5000; expected++) {
                assertThat(numbers.next() ? numbers.getLong(1) : -1).isEqualTo(expected);
            }
            assertThat(database.run("SELECT 'meanwhile'")).isEqualTo("meanwhile");
        }
        database.connection().commit();
    }

    @Test
    void aPreparedQueryOutlivesAChangeOfItsColumns() throws SQLException {
        database.createDistributed("t", "id int");
        database.run("INSERT INTO t VALUES (1)");
        try (PreparedStatement select =
                database.connect("prepareThreshold=1").prepareStatement("SELECT * FROM t")) {
            assertThat(rows(select.executeQuery())).isEqualTo("1");
            database.run("ALTER TABLE t ADD COLUMN name text DEFAULT 'new'");
            assertThat(rows(select.executeQuery())).isEqualTo("1|new");
        }
    }

    @Test
    void cancelAndTimeoutsEndAStatementAndALockWait() throws SQLException {
        database.createDistributed("t", "id int PRIMARY KEY, n int");
        database.run("INSERT INTO t VALUES (1, 0); SELECT pg_advisory_lock(5)");
        database.run("BEGIN; UPDATE t SET n = 1");
        Connection other = database.connect("");
        try (Statement statement = other.createStatement()) {
            ((org.postgresql.jdbc.PgStatement) statement).setQueryTimeoutMs(200);
            assertFails(
                    "57014",
                    () ->
                            statement.execute(
                                    "SELECT count(*) FROM generate_series(1, 1000000000000)"));
            assertFails("57014", () -> statement.execute("UPDATE t SET n = 2"));
        }
        run(other, "SET lock_timeout = 50");
        assertFails("55P03", () -> run(other, "DELETE FROM t"));
        assertFails("55P03", () -> run(other, "SELECT pg_advisory_xact_lock(5)"));
        assertThat(
                        run(
                                other,
                                "SELECT pg_try_advisory_lock(5), pg_try_advisory_lock(0, 5), n FROM t"))
                .isEqualTo("f|t|0");
    }

    @Test
    void aTransactionThatIdlesTooLongLosesItsSessionAndItsLocks() throws SQLException {
        Connection idler = database.connect("");
        run(
                idler,
                "SET idle_in_transaction_session_timeout = 100; BEGIN; SELECT pg_advisory_lock(1)");
        assertThat(database.run("SELECT pg_advisory_lock(1)")).isEmpty();
        assertThat(idler.isValid(5)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "csv", "binary"})
    void copyOutThenInKeepsEveryValue(String format) throws Exception {
        database.createDistributed("source", "id int, note text, amount numeric, tags text[]");
        database.createDistributed("target", "id int, note text, amount numeric, tags text[]");
        database.run(
                "INSERT INTO source SELECT n, nullif(chr(1 + n % 300) || '\\.', 'a\\.'), n / 7.0, ARRAY[chr(1 + n % 9000), NULL, ''] FROM generate_series(1, 20000) n");
        CopyManager copy = database.connection().unwrap(PGConnection.class).getCopyAPI();
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        assertThat(copy.copyOut("COPY source TO STDOUT (FORMAT " + format + ")", data))
                .isEqualTo(20_000);
        assertThat(
                        copy.copyIn(
                                "COPY target FROM STDIN (FORMAT " + format + ")",
                                new ByteArrayInputStream(data.toByteArray()),
                                1009))
                .isEqualTo(20_000);
        assertThat(database.run("SELECT count(*) FROM (TABLE source INTERSECT TABLE target) alike"))
                .isEqualTo("20000");
    }

    @Test
    void aBadLineLateInACopyIsNamedAndUndoesTheRest() throws Exception {
        database.createDistributed("t", "id int, day date");
        String data =
                "1\t2024-01-01\n".repeat(50_000)
                        + "2\tyesteryear\n"
                        + "3\t2024-01-01\n".repeat(50_000);
        assertThatThrownBy(
                        () ->
                                database.connection()
                                        .unwrap(PGConnection.class)
                                        .getCopyAPI()
                                        .copyIn("COPY t FROM STDIN", new StringReader(data)))
                .hasMessageContaining("COPY t, line 50001, column day: \"yesteryear\"");
        assertThat(database.run("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aLongResultOfAWriteWaitsOnDiskAndArrivesWhole() throws SQLException {
        database.createDistributed("t", "id int");
        try (Statement statement = database.connection().createStatement()) {
            ResultSet result =
                    statement.executeQuery(
                            "INSERT INTO t SELECT generate_series(1, 20000) RETURNING id, lpad(id::text, 1000)");
            long sum = 0;
            while (result.next()) {
                sum += result.getLong(1) + Long.parseLong(result.getString(2).strip());
            }
            assertThat(sum).isEqualTo(20_000L * 20_001);
        }
    }

    @Test
    void metadataDescribesTablesKeysAndIndexesButNoShards() throws SQLException {
        database.createDistributed(
                "shop", "id int PRIMARY KEY, name varchar(20) NOT NULL DEFAULT 'x', tags text[]");
        database.createDistributed(
                "sale",
                "shop int REFERENCES shop ON DELETE CASCADE, id bigserial, total numeric(8, 2), PRIMARY KEY (shop, id)");
        database.run("CREATE INDEX by_total ON sale (total DESC); COMMENT ON TABLE sale IS 'sold'");
        DatabaseMetaData meta = database.connection().getMetaData();

        assertThat(
                        rows(
                                meta.getTables(null, "public", "%", new String[] {"TABLE"}),
                                "TABLE_NAME",
                                "REMARKS"))
                .isEqualTo("sale|sold / shop|null");
        assertThat(
                        rows(
                                meta.getColumns(null, "public", "s%", "%"),
                                "COLUMN_NAME",
                                "TYPE_NAME",
                                "COLUMN_SIZE",
                                "IS_NULLABLE",
                                "IS_AUTOINCREMENT"))
                .isEqualTo(
                        "shop|int4|10|NO|NO / id|bigserial|19|NO|YES / total|numeric|8|YES|NO / id|int4|10|NO|NO / name|varchar|20|NO|NO / tags|_text|2147483647|YES|NO");
        assertThat(
                        rows(
                                meta.getPrimaryKeys(null, "public", "sale"),
                                "COLUMN_NAME",
                                "KEY_SEQ",
                                "PK_NAME"))
                .isEqualTo("shop|1|sale_pkey / id|2|sale_pkey");
        assertThat(
                        rows(
                                meta.getImportedKeys(null, "public", "sale"),
                                "FKCOLUMN_NAME",
                                "PKTABLE_NAME",
                                "PKCOLUMN_NAME",
                                "DELETE_RULE"))
                .isEqualTo("shop|shop|id|0");
        assertThat(
                        rows(
                                meta.getIndexInfo(null, "public", "sale", false, true),
                                "INDEX_NAME",
                                "COLUMN_NAME",
                                "ASC_OR_DESC"))
                .isEqualTo("sale_pkey|shop|A / sale_pkey|id|A / by_total|total|D");
        assertThat(rows(meta.getBestRowIdentifier(null, "public", "shop", 0, false), "COLUMN_NAME"))
                .isEqualTo("id");
        assertThat(rows(meta.getSchemas(), "TABLE_SCHEM"))
                .isEqualTo("coppice / information_schema / pg_catalog / public");
        assertThat(rows(meta.getCatalogs())).contains(database.name());
        assertThat(rows(meta.getTypeInfo(), "TYPE_NAME")).contains("jsonb", "_int4");
        assertThat(rows(meta.getFunctions(null, null, "md5"), "FUNCTION_NAME"))
                .isEqualTo("md5 / md5");
        assertThat(meta.getSQLKeywords()).contains("ilike");
        assertThat(meta.getDefaultTransactionIsolation())
                .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        assertThat(meta.getMaxColumnNameLength()).isEqualTo(63);
        try (PreparedStatement select =
                database.connection()
                        .prepareStatement("SELECT id AS ticket FROM sale WHERE total > ?")) {
            assertThat(select.getMetaData().getTableName(1)).isEqualTo("sale");
            assertThat(select.getMetaData().isAutoIncrement(1)).isTrue();
            assertThat(select.getParameterMetaData().getParameterTypeName(1)).isEqualTo("numeric");
        }
    }

    @Test
    void hikariPoolsConnectionsAndPassesOverACoordinatorThatIsDown() throws Exception {
        database.createDistributed("t", "id int");
        try (HikariDataSource pool = new HikariDataSource();
                ExecutorService threads = Executors.newFixedThreadPool(6);
                java.net.Socket notListening = new java.net.Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            pool.setJdbcUrl(
                    database.url()
                            .replace("//", "//127.0.0.1:" + notListening.getLocalPort() + ","));
            pool.setMaximumPoolSize(3);
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
            for (Future<?> done :
                    threads.invokeAll(
                            IntStream.rangeClosed(1, 30)
                                    .<Callable<Integer>>mapToObj(
                                            id ->
                                                    () -> {
                                                        try (Connection connection =
                                                                pool.getConnection()) {
                                                            run(
                                                                    connection,
                                                                    "INSERT INTO t VALUES ("
                                                                            + id
                                                                            + ")");
                                                            if (id % 2 == 0) {
                                                                connection.commit();
                                                            }
                                                            return id;
                                                        }
                                                    })
                                    .toList())) {
                done.get();
            }
        }
        assertThat(database.run("SELECT count(*), sum(id) FROM t")).isEqualTo("15|240");
    }

    @Test
    void anEmbeddedUrlStartsOneClusterForItsFolder() throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target"), "embedded");
        CoppiceDataSource source = new CoppiceDataSource();
        source.setUrl("jdbc:coppice:embedded:" + folder.toAbsolutePath());
        try (Connection first = DriverManager.getConnection("jdbc:coppice:embedded:" + folder);
                Connection second = source.getConnection()) {
            run(first, "CREATE TABLE t AS SELECT 42 AS answer");
            assertThat(run(second, "SELECT answer FROM t")).isEqualTo("42");
        }
        assertFails("08001", () -> DriverManager.getConnection("jdbc:coppice:nonsense"));
    }

    @Test
    void aPortOrAFolderInUseIsOneClearLine(@TempDir Path folder) throws IOException {
        assertThatThrownBy(
                        () ->
                                EmbeddedCluster.start(
                                        folder, database.port(), 2, Transport.Mode.DIRECT))
                .hasMessage(
                        "cannot listen on 127.0.0.1:"
                                + database.port()
                                + ": Address already in use");
        try (EmbeddedCluster _ = EmbeddedCluster.start(folder)) {
            assertThatThrownBy(() -> EmbeddedCluster.start(folder))
                    .hasMessageEndingWith("is in use by another server");
        }
    }
}
