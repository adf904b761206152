package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The console on a real terminal, which tmux provides, types on and reads back.
class TerminalTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();
    @TempDir Path folder;

    private boolean started;

    @BeforeEach
    void openConsole() throws Exception {
        Programs.assumeInstalled("tmux", "-V", "tmux");
        database.createDistributed("visitors", "id int, homepage text");
        List<String> command =
                new ArrayList<>(
                        List.of(
                                "new-session",
                                "-d",
                                "-x",
                                "100",
                                "-y",
                                "50",
                                "env",
                                "LC_ALL=C.UTF-8",
                                "PSQL_PAGER=more",
                                "PSQL_EDITOR=perl -pi -e s/6/7/",
                                "sh",
                                "-c",
                                "trap : INT; \"$@\"; echo exit code $?; read _",
                                "sh"));
        command.addAll(
                Programs.java(
                        "-Duser.home=" + folder, Main.class.getName(), "sql", database.url()));

        tmux(command.toArray(String[]::new));
        started = true;
        awaitScreen(database.name() + "=>");
    }

    @AfterEach
    void closeTerminal() throws IOException {
        if (started) {
            tmux("kill-server");
        }
    }

    @Test
    void statementsAreEditedCompletedColouredAndRemembered() throws Exception {
        type("INSERT INTO visi", "Tab", "VALUES (1, 'Ada')", "Enter");
        awaitScreen("INSERT INTO visitors VALUES (1, 'Ada')\n");
        assertThat(tmux("capture-pane", "-pe")).contains("\033[1mINSERT", "\033[32m'Ada'");
        type("RETURNING homep", "Tab", "\\;", "Enter");
        awaitScreen(" homepage\n----------\n Ada\n(1 row)");

        type("Up", "Enter");
        database.await("SELECT count(*) FROM visitors", "2");
        type("BEGIN; SELECT nothing\\;", "Enter");
        awaitScreen("LINE 1: SELECT nothing;\n               ^\n" + database.name() + "=!>");
        type("ROLLBACK; SELECT 'password' AS hidden\\;", "Enter");
        awaitScreen(" password\n(1 row)\n\n" + database.name() + "=>");
        type("C-d");

        awaitScreen("exit code 0");
        assertThat(folder.resolve(".coppice_history"))
                .content()
                .contains("RETURNING homepage")
                .doesNotContain("hidden");
    }

    @Test
    void controlCCancelsAndALongResultGoesToThePager() throws Exception {
        type("SELECT pg_sleep(600)\\;", "Enter");
        database.await(
                "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT pg_sleep(600)%'",
                "1");
        type("C-c");
        awaitScreen("canceling statement due to user request\n" + database.name() + "=>");

        type("SELECT generate_series(1, 1000000000)\\;", "Enter");
        awaitScreen("--More--");
        type("q");
        awaitScreen(database.name() + "=>");
        type("SELECT 6 * 7 AS answer\\;", "Enter");
        awaitScreen("42\n(1 row)");
    }

    @Test
    void theLastStatementIsEditedAndWatchedUntilControlC() throws Exception {
        type("SELECT 6 * 100 AS answer\\;", "Enter");
        awaitScreen("600\n(1 row)");
        type("\\e", "Enter");
        awaitScreen("700\n(1 row)");
        type("SELECT 800 + 8 \\watch 600", "Enter");
        awaitScreen("808\n(1 row)");
        type("C-c");
        type("SELECT 900 + 9\\;", "Enter");
        awaitScreen("909\n(1 row)");
    }

    @Test
    void anImportAndAPlanAreDrawnAsBars() throws Exception {
        Path file =
                Files.write(
                        folder.resolve("visitors.csv"),
                        IntStream.range(0, 100_000)
                                .mapToObj(n -> n == 0 ? "ID;Homepage" : n + ";page " + n)
                                .toList());
        tmux("pipe-pane", "cat > " + folder.resolve("raw"));
        type("\\import ~/visi", "Tab", "Enter");
        awaitScreen("IMPORT 99999");
        type("VACUUM; EXPLAIN ANALYZE SELECT * FROM visitors WHERE id = 5\\;", "Enter");
        awaitScreen("░ read 1 of 4 chunks");

        assertThat(file.resolveSibling("raw")).content().containsPattern("█░+ \\d+%");
    }

    /// Each is a key's name or else text, in which a last `;` needs a backslash.
    private void type(String... keys) throws IOException {
        tmux(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
    }

    private void awaitScreen(String text) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!tmux("capture-pane", "-p").contains(text) && System.nanoTime() < deadline) {
            Thread.sleep(50);
        }
        assertThat(tmux("capture-pane", "-p")).contains(text);
    }

    private String tmux(String... arguments) throws IOException {
        return Programs.run(
                Stream.concat(
                                Stream.of(
                                        "tmux",
                                        "-u",
                                        "-f",
                                        "/dev/null",
                                        "-S",
                                        folder.resolve("tmux").toString()),
                                Stream.of(arguments))
                        .toList());
    }
}
