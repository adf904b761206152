package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.Main;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.transactions.Client;
import io.coppice.transport.Transport;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A backup holds one moment of everything, and is restored whole or not at all.
@Timeout(300)
@Tag("cluster")
class BackupTest {
    private static final String SHOP =
            """
    CREATE ROLE clerk LOGIN PASSWORD 'secret';
    CREATE TYPE mood AS ENUM ('sad', 'glad');
    CREATE SCHEMA "Odd one";
    CREATE TABLE country (id int PRIMARY KEY, name text);
    CREATE TABLE account (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, gone int,
        country int REFERENCES country, balance numeric CHECK (balance > -1e30), mood mood);
    CREATE TABLE event (account int, day date, body jsonb, tags text[]) PARTITION BY RANGE (day);
    CREATE TABLE early PARTITION OF event FOR VALUES FROM (MINVALUE) TO ('2026-01-01');
    CREATE TABLE late PARTITION OF event DEFAULT;
    CREATE TABLE "Odd one"."no ""columns" ();
    CREATE TABLE unused (n serial);
    CREATE TABLE square (side int, area int GENERATED ALWAYS AS (side * side) STORED);
    INSERT INTO square VALUES (3);
    SELECT create_reference_table('country');
    SELECT create_distributed_table('account', 'id', shard_count => 5);
    SELECT create_distributed_table('event', 'account', colocate_with => 'account');
    CREATE INDEX ON event USING bloom (day);
    CREATE UNIQUE INDEX ON event (tags);
    CREATE PROJECTION moods ON account (sum(country), max(mood)) GROUP BY (mood);
    CREATE VIEW total AS SELECT count(*), sum(balance) FROM account;
    COMMENT ON TABLE account IS 'money';
    GRANT SELECT ON total TO clerk;
    INSERT INTO "Odd one"."no ""columns" SELECT FROM generate_series(1, 3);
    INSERT INTO country VALUES (1, 'Österreich'), (2, NULL);
    INSERT INTO account (country, balance, mood) SELECT 1 + i % 2, 100, 'glad' FROM generate_series(1, 90000) i;
    INSERT INTO event SELECT i, date '2025-12-01' + i % 60, jsonb_build_object('n', i), ARRAY[i::text, NULL] FROM generate_series(1, 5000) i;
    UPDATE account SET balance = balance + 1e25 * (3 - 2 * id) WHERE id <= 2;
    ALTER TABLE account DROP gone, ADD since int DEFAULT 7;
                CREATE DOMAIN grade AS int DEFAULT 2;
            CREATE TYPE review AS (grade grade, mood mood);
            CREATE TABLE opinion (grade grade, reviews review[], square square);
            INSERT INTO opinion SELECT 9, '{"(1,sad)"}', square FROM square;
            ALTER DOMAIN grade ADD CHECK (VALUE < 6) NOT VALID;
            CREATE FUNCTION half(n int, parts int = 2) RETURNS int IMMUTABLE RETURN n / parts;
            CREATE FUNCTION areas() RETURNS bigint SECURITY DEFINER RETURN (SELECT sum(half(area)) FROM square);
            CREATE INDEX ON square (half(side));
            CREATE FUNCTION cheer(n int) RETURNS mood IMMUTABLE LANGUAGE plpgsql AS 'BEGIN IF half(n) > 0 THEN RETURN ''glad''; END IF; RETURN ''sad''; END';
            CREATE INDEX ON square (cheer(side));
            CREATE OPERATOR /// (leftarg = int, rightarg = int, function = half);
            CREATE FUNCTION score(mood) RETURNS int RETURN length(concat($1));
            CREATE CAST (mood AS int) WITH FUNCTION score;
            REVOKE EXECUTE ON FUNCTION areas FROM PUBLIC;
            CREATE FUNCTION pg_temp.passing() RETURNS int RETURN 1;
            CREATE TEMPORARY TABLE passing AS SELECT 1 AS n""";

    private static final List<String> QUESTIONS =
            List.of(
                    "TABLE total",
                    "TABLE square",
                    "SELECT mood, avg(country), max(mood) FROM account GROUP BY mood",
                    "TABLE opinion",
                    "SELECT count(*) FROM square WHERE cheer(side) = 'glad'",
                    "SELECT 9 /// 2, 'glad'::mood::int",
                    "SELECT areas(), side FROM square WHERE half(side) = 1",
                    "SELECT pg_get_functiondef(oid), proacl FROM pg_proc WHERE proname = 'areas'",
                    "SELECT typname, typdefault, pg_get_constraintdef(c.oid) FROM pg_type t JOIN pg_constraint c ON contypid = t.oid",
                    "TABLE country ORDER BY name",
                    "SELECT * FROM account WHERE id = 2",
                    "SELECT count(*) FROM \"Odd one\".\"no \"\"columns\"",
                    "SELECT count(*), sum((body->>'n')::int), max(tags[1]), min(mood) FROM late JOIN account ON id = account",
                    "SELECT table_name, table_type, colocation_id, shard_count FROM coppice.tables WHERE table_name <> 'passing' ORDER BY 1",
                    "SELECT indexdef FROM pg_indexes ORDER BY 1",
                    "SELECT obj_description('account'::regclass), has_table_privilege('clerk', 'total', 'SELECT')",
                    "SELECT rolpassword FROM pg_authid WHERE rolname = 'clerk'");

    @TempDir Path folder;

    private static int coppice(String command, Path file, String... more) {
        return Main.run(
                Main.class,
                Stream.concat(Stream.of(command, file.toString()), Stream.of(more))
                        .toArray(String[]::new));
    }

    @Test
    void aBackupTakenDuringTransfersIsRestoredOntoMoreNodes() throws Exception {
        Path file = folder.resolve("shop.backup");
        List<String> answers;
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder.resolve("old"));
                Client client = new Client(cluster.port())) {
            client.run(SHOP, "CREATE DATABASE second");
            try (ConsoleConnection first = ConsoleConnection.open(cluster.url(), new Properties());
                    ConsoleConnection second = first.to("second")) {
                second.execute("CREATE TABLE country AS SELECT 42 AS n");
            }
            answers = QUESTIONS.stream().map(client::run).toList();
            CompletableFuture<Integer> backup =
                    CompletableFuture.supplyAsync(
                            () -> coppice("backup", file, cluster.url()),
                            Thread::startVirtualThread);
            for (int id = 3; !backup.isDone(); id += 2) {
                client.run(
                        "UPDATE account SET balance = balance + 1 - 2 * (id %% 2) WHERE id IN (%d, %d)"
                                .formatted(id, id + 1));
            }
            assertThat(backup.join()).isZero();
            assertThat(coppice("restore", file, cluster.url()))
                    .as("into a cluster with tables")
                    .isOne();
            client.run("SET ROLE clerk");
            assertThat(client.attempt("BACKUP TO STDOUT")).isEqualTo("ERROR 42501");
            assertThat(client.attempt("RESTORE FROM STDIN")).isEqualTo("ERROR 42501");
        }
        assertThat(coppice("restore", file, "--check")).isZero();
        try (EmbeddedCluster cluster =
                        EmbeddedCluster.start(folder.resolve("new"), 0, 3, Transport.Mode.DIRECT);
                Client client = new Client(cluster.port())) {
            refusesDamage(Files.readAllBytes(file), cluster);
            assertThat(client.run("SELECT count(*) FROM coppice.tables")).isEqualTo("0");
            assertThat(coppice("restore", file, cluster.url())).isZero();
        }
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder.resolve("new"));
                Client client = new Client(cluster.port())) {
            assertThat(QUESTIONS.stream().map(client::run).toList()).isEqualTo(answers);
            assertThat(
                            client.run(
                                    "SELECT count(DISTINCT replica_group) FROM coppice.shards WHERE table_name IN ('account', 'country') GROUP BY table_name"))
                    .isEqualTo("3 / 3");
            assertThat(client.run("INSERT INTO account (country) VALUES (1) RETURNING id, since"))
                    .isEqualTo("90001|7");
            assertThat(client.attempt("INSERT INTO event (account, tags) VALUES (2, '{1,NULL}')"))
                    .isEqualTo("ERROR 23505");
            assertThat(client.run("SELECT coppice.verify_segments()")).isEqualTo("ok");
            assertThat(
                            client.run(
                                    "VACUUM account",
                                    "EXPLAIN ANALYZE SELECT avg(country) FROM account"))
                    .contains("Projection: moods", "read=0");
            assertThat(client.run("INSERT INTO unused DEFAULT VALUES RETURNING n")).isEqualTo("1");
            assertThat(client.attempt("INSERT INTO account OVERRIDING SYSTEM VALUE VALUES (5)"))
                    .isEqualTo("ERROR 23505");
            assertThat(client.attempt("DELETE FROM country")).isEqualTo("ERROR 23503");
            assertThat(
                            client.run(
                                    "CREATE TABLE newer ()",
                                    "SELECT relname FROM pg_class WHERE relkind = 'r' ORDER BY oid DESC LIMIT 1"))
                    .isEqualTo("newer");
            try (ConsoleConnection first = ConsoleConnection.open(cluster.url(), new Properties());
                    ConsoleConnection second = first.to("second")) {
                StringWriter rows = new StringWriter();
                second.copyOut("COPY country TO STDOUT", rows);
                assertThat(rows).hasToString("42\n");
            }
        }
    }

    /// The server checks the stream itself, whatever the client has checked.
    private void refusesDamage(byte[] sound, EmbeddedCluster cluster) throws Exception {
        byte[] flipped = sound.clone();
        flipped[sound.length / 2] ^= 1;
        for (byte[] bytes :
                List.of(
                        flipped,
                        Arrays.copyOf(sound, sound.length - 1),
                        Arrays.copyOf(sound, sound.length + 1),
                        "CREATE TABLE t ();".getBytes(StandardCharsets.UTF_8))) {
            assertThat(coppice("restore", Files.write(folder.resolve("damaged"), bytes), "--check"))
                    .isOne();
            try (ConsoleConnection server =
                    ConsoleConnection.open(cluster.url(), new Properties())) {
                assertThatThrownBy(
                                () ->
                                        server.copyIn(
                                                "RESTORE FROM STDIN",
                                                new ByteArrayInputStream(bytes)))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                refusal -> assertThat(refusal.getSQLState()).isEqualTo("XX001"));
            }
        }
    }
}
