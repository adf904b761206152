package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.Main;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// One `coppice start`, set up by a configuration file as an operator would: with a password, TLS,
/// limits, metrics and a slow-query log.
class OperationsTest {
    private static final String PASSWORD = "correct hørse";

    @TempDir static Path folder;

    private static Process server;
    private static int port;
    private static String metrics;

    @BeforeAll
    static void startServer() throws Exception {
        writeCertificate();
        Files.writeString(folder.resolve("password"), "\uFEFF" + PASSWORD + "\r\n");
        Files.writeString(
                folder.resolve("coppice.conf"),
                """
            # Saved on Windows.
            data = cluster
            port = 0
            password-file = password
            tls_cert = 'server.crt'
            tls_key = server.key   # PKCS #8
            metrics = 127.0.0.1:0
            max_connections = 3
            authentication_timeout = 5s
            coppice.log_slower_than = 300ms
            statement_timeout = 1min
            """
                        .replace("\n", "\r\n"));
        server =
                new ProcessBuilder(
                                Programs.java(
                                        "-Xmx512m",
                                        Main.class.getName(),
                                        "start",
                                        "--config",
                                        "coppice.conf",
                                        "--set",
                                        "statement_timeout=2min"))
                        .directory(folder.toFile())
                        .redirectError(folder.resolve("log").toFile())
                        .start();
        Matcher ready =
                Pattern.compile("ready on 127.0.0.1:(\\d+).* metrics on (\\S+)")
                        .matcher(String.valueOf(server.inputReader().readLine()));
        assertThat(ready.find()).as(log()).isTrue();
        port = Integer.parseInt(ready.group(1));
        metrics = "http://" + ready.group(2);
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.destroy();
        server.onExit().join();
        assertThat(log().lines())
                .allMatch(line -> line.contains("slow-query") || line.contains("Refused"));
    }

    @Test
    void aLoginIsBoundToTheVerifiedCertificate() throws Exception {
        try (Connection connection =
                connect(
                        PASSWORD,
                        "sslmode=verify-full&channelBinding=require&sslrootcert="
                                + folder.resolve("server.crt"))) {
            assertThat(
                            TestDatabase.run(
                                    connection,
                                    "SELECT ssl, current_setting('statement_timeout') FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))
                    .isEqualTo("t|2min");
        }
    }

    @Test
    void aWrongPasswordAndAnUnknownRoleAreRefusedAlike() throws IOException {
        TestDatabase.assertFails("28P01", () -> connect("guess", ""));
        TestDatabase.assertFails("28P01", () -> connect("guess", "user=no%0Abody"));

        assertThat(log()).contains("failed for user \\\"no\\nbody\\\"").doesNotContain("guess");
    }

    @Test
    void aConnectionPastTheLimitIsToldOfIt() throws Exception {
        try (Connection first = connect(PASSWORD, "")) {
            while (!TestDatabase.run(first, "SELECT count(*) FROM pg_stat_activity").equals("1")) {
                Thread.sleep(10);
            }
            try (Connection _ = connect(PASSWORD, "");
                    Connection _ = connect(PASSWORD, "")) {
                assertThatThrownBy(() -> connect(PASSWORD, ""))
                        .hasMessageContaining("max_connections is 3");
            }
            while (!TestDatabase.run(first, "SELECT count(*) FROM pg_stat_activity").equals("1")) {
                Thread.sleep(10);
            }
        }
    }

    @Test
    void aClientThatNeverLogsInIsSentAway() throws IOException {
        try (RawClient silent = new RawClient(port);
                RawClient wordy = new RawClient(port)) {
            wordy.send('\0', 3 << 16, "user", "coppice", "").send('p', new byte[20_000]);
            assertThat(wordy.answers()).isEqualTo("R E(08P01)");
            assertThat(silent.answers()).isEqualTo("E(57014)");
        }
    }

    @Test
    void slowStatementsAreLoggedOnOneLineWithoutTheirValues() throws Exception {
        try (Connection connection = connect(PASSWORD, "")) {
            TestDatabase.run(connection, "SELECT pg_sleep(0.31),\n'top secret' AS \"a\nb\"");
        }

        assertThat(log())
                .contains(
                        "user=\"coppice\" database=\"coppice\" statement=\"SELECT pg_sleep(?),\\n? AS \\\"a\\nb\\\"\"")
                .doesNotContain("secret");
    }

    @Test
    void metricsCountWhatStatementsDidAndHoldNoUsersText() throws Exception {
        try (Connection connection = connect(PASSWORD, "")) {
            TestDatabase.run(
                    connection,
                    "CREATE TABLE classified AS SELECT n FROM generate_series(1, 100000) n; SELECT create_distributed_table('classified', 'n')");
            TestDatabase.run(connection, "VACUUM classified");
            TestDatabase.run(connection, "SELECT n FROM classified WHERE n < 9");
            TestDatabase.assertFails("22012", () -> TestDatabase.run(connection, "SELECT 1 / 0"));
        }

        assertThat(get("/health")).isEqualTo("200 ok\n");
        String scraped = get("/metrics");
        assertThat(scraped)
                .contains(
                        "coppice_errors_total{sqlstate=\"22012\"} 1.0",
                        "coppice_replication_lag_entries{",
                        "coppice_buffer_rows{",
                        "coppice_merge_backlog_segments{",
                        "coppice_query_memory_bytes ",
                        "coppice_spilled_bytes_total ")
                .doesNotContain("classified");
        for (String counted :
                List.of(
                        "coppice_statements_seconds_count{kind=\"select\"}",
                        "coppice_scan_chunks_total{outcome=\"skipped_by_min_max\"}",
                        "coppice_pruning_seconds_total",
                        "coppice_exchanged_bytes_total")) {
            assertThat(scraped)
                    .contains("\n" + counted + " ")
                    .doesNotContain("\n" + counted + " 0.0\n");
        }
    }

    @Test
    void dataFoldersArePrivate() throws IOException {
        try (Stream<Path> nodes = Files.list(folder.resolve("cluster"))) {
            for (Path node : nodes.toList()) {
                assertThat(
                                java.nio.file.attribute.PosixFilePermissions.toString(
                                        Files.getPosixFilePermissions(node)))
                        .isEqualTo("rwx------");
            }
        }
    }

    private static Connection connect(String password, String properties) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:coppice://127.0.0.1:" + port + "/?" + properties, "coppice", password);
    }

    private static String get(String path) throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newHttpClient()) {
            HttpResponse<String> response =
                    client.send(
                            HttpRequest.newBuilder(URI.create(metrics + path)).build(),
                            HttpResponse.BodyHandlers.ofString());
            return response.statusCode() + " " + response.body();
        }
    }

    private static String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }

    private static void writeCertificate() throws Exception {
        Path store = folder.resolve("keys.p12");
        Programs.run(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "server",
                        "-dname",
                        "CN=server",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        "unused"));
        KeyStore keys = KeyStore.getInstance(store.toFile(), "unused".toCharArray());
        writePem("server.crt", "CERTIFICATE", keys.getCertificate("server").getEncoded());
        writePem(
                "server.key",
                "PRIVATE KEY",
                keys.getKey("server", "unused".toCharArray()).getEncoded());
    }

    private static void writePem(String file, String label, byte[] content) throws IOException {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
    }
}
