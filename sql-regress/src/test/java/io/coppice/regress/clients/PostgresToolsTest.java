package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The real psql and pg_dump, from the `PATH`, on twin databases: one on Coppice, and one on the
/// PostgreSQL at `postgres.url`.
class PostgresToolsTest {
    private static final String POSTGRES = System.getProperty("postgres.url", "");
    private static final String ROWS =
            """
        SET TIME ZONE 'UTC'; TABLE country ORDER BY 1; TABLE tenant ORDER BY 1; TABLE orders ORDER BY 1; TABLE event_rest;
        TABLE event_2025; TABLE spending ORDER BY 1; TABLE app.everyone ORDER BY 1; TABLE app."Odd ""name""; --";
        SELECT nextval('app.ticket'), nextval('orders_id_seq'), nextval('tenant_id_seq')""";

    @RegisterExtension final TestDatabase database = new TestDatabase();
    @TempDir Path folder;

    /// Of the role and the database on both servers.
    private final String name = "twin_" + UUID.randomUUID().toString().replace("-", "");

    private final Deque<List<String>> cleanUps = new ArrayDeque<>();
    private String postgres;
    private String coppice;

    @BeforeEach
    void makeTwins() throws IOException {
        Assumptions.assumeFalse(POSTGRES.isEmpty(), "needs -Dpostgres.url");
        Programs.assumeInstalled("psql", "--version", "psql (PostgreSQL) 18");
        postgres = makeTwin(POSTGRES);
        coppice = makeTwin(database.libpqUrl("coppice"));
    }

    @AfterEach
    void dropTwins() throws IOException {
        for (List<String> command : cleanUps) {
            Programs.run(command);
        }
    }

    @Test
    void psqlDescribesAsItDoesOnPostgres() throws IOException {
        fill(postgres);
        fill(coppice);
        run(coppice, "-f", resource("distribute.sql"));

        String describe =
                Files.writeString(
                                folder.resolve("describe.sql"),
                                descriptions()
                                        + "\\dn+ (app|public)\n\\du "
                                        + name
                                        + "\n\\l "
                                        + name
                                        + "\n")
                        .toString();
        assertThat(run(coppice, "-f", describe))
                .contains("Partition key: RANGE (day)")
                .isEqualTo(run(postgres, "-f", describe));
    }

    @Test
    void aDumpOfCoppiceRestoresIntoPostgres() throws IOException {
        fill(coppice);
        run(coppice, "-f", resource("distribute.sql"));
        run(
                coppice,
                "-c",
                "ALTER TABLE orders SET (sort_by = 'due')",
                "-c",
                "CREATE TABLE app.log (at date, line text) WITH (sort_by = 'at')",
                "-c",
                "CREATE INDEX lines ON app.log USING bloom (line)",
                "-c",
                "CREATE PROJECTION by_line ON app.log (at, line) ORDER BY (line)");
        restore(coppice, postgres);
        run(coppice, "-c", "DROP INDEX app.lines", "-c", "DROP PROJECTION app.by_line");
        assertTwinsAgree();
    }

    @Test
    void aDumpOfPostgresLoadsIntoCoppice() throws IOException {
        fill(postgres);
        restore(postgres, coppice);
        assertTwinsAgree();
    }

    @Test
    void theToolsOfAnAdministratorCopyADatabase() throws IOException {
        fill(coppice);
        run(
                coppice,
                "-f",
                resource("distribute.sql"),
                "-c",
                "ALTER DATABASE " + name + " SET lock_timeout = '7s'");
        String copy = name + "_copy";
        String dump = folder.resolve("dump").toString();

        tool("createuser", "--createdb", copy);
        tool("createdb", "--owner", copy, copy);
        tool("pg_dump", "--format=custom", "--file", dump, name);
        tool("pg_restore", "--jobs=2", "--dbname", copy, dump);
        tool("vacuumdb", "--analyze", copy);
        assertThat(run(coppice + "_copy", "-c", ROWS)).isEqualTo(run(coppice, "-c", ROWS));
        assertThat(tool("psql", "--list")).contains(copy, "postgres", "template1");
        assertThat(tool("pg_dumpall", "--exclude-database=test_*"))
                .contains(
                        "CREATE ROLE " + copy,
                        "CREATE DATABASE " + copy,
                        "SET lock_timeout TO '7s'")
                .doesNotContain("SCHEMA coppice");
        tool("dropdb", copy);
        tool("dropuser", copy);
    }

    private String tool(String program, String... arguments) throws IOException {
        List<String> connection =
                List.of(
                        program,
                        "--host=127.0.0.1",
                        "--port=" + database.port(),
                        "--username=coppice");
        return Programs.run(Lists.concat(connection, List.of(arguments)));
    }

    private void restore(String from, String to) throws IOException {
        String dump = folder.resolve("dump.sql").toString();
        assertThat(Programs.run(List.of("pg_dump", "-f", dump, from))).isEmpty();
        run(to, "-f", dump);
    }

    private void assertTwinsAgree() throws IOException {

        assertThat(run(coppice, "-c", ROWS))
                .contains("it's paid")
                .isEqualTo(run(postgres, "-c", ROWS));
        // PostgreSQL itself spells this check another way once it has restored it.
        String describe =
                Files.writeString(
                                folder.resolve("describe.sql"),
                                "ALTER TABLE orders DROP CONSTRAINT orders_kind_check;\n"
                                        + descriptions())
                        .toString();
        assertThat(run(coppice, "-f", describe)).isEqualTo(run(postgres, "-f", describe));
    }

    private static String descriptions() {
        return "\\dt\n\\di\n\\dn (app|public)\n\\dv\n\\ds\n\\d\n\\dT+ app.*\n\\dp\n\\dd\n\\d app.*\n\\d spending\n"
                + Stream.of(
                                "tenant",
                                "orders",
                                "country",
                                "event",
                                "event_2025",
                                "event_rest",
                                "orders_id_seq",
                                "open_orders",
                                "by_note")
                        .map(relation -> "\\d " + relation + "\n\\d+ " + relation + "\n")
                        .collect(Collectors.joining());
    }

    private String makeTwin(String server) throws IOException {
        run(
                server,
                "-c",
                "CREATE ROLE " + name + " SUPERUSER LOGIN",
                "-c",
                "CREATE DATABASE "
                        + name
                        + " OWNER "
                        + name
                        + " TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'");
        cleanUps.add(
                psql(
                        server,
                        "-c",
                        "DROP DATABASE " + name + " WITH (FORCE)",
                        "-c",
                        "DROP ROLE " + name));
        return server.replaceFirst("//(?:[^/]*@)?([^/]*).*", "//" + name + "@$1/" + name);
    }

    private void fill(String url) throws IOException {
        run(url, "-c", "SET TIME ZONE 'UTC'", "-f", resource("schema.sql"));
    }

    private String resource(String file) throws IOException {
        try (InputStream text = getClass().getResourceAsStream(file)) {
            return Files.write(folder.resolve(file), text.readAllBytes()).toString();
        }
    }

    private static String run(String url, String... arguments) throws IOException {
        return Programs.run(psql(url, arguments));
    }

    private static List<String> psql(String url, String... arguments) {
        return Stream.concat(
                        Stream.of(
                                "psql",
                                "-Xq",
                                "-vON_ERROR_STOP=1",
                                "-d",
                                url + "?client_encoding=UTF8"),
                        Stream.of(arguments))
                .toList();
    }
}
