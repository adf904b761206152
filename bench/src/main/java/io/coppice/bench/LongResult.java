package io.coppice.bench;

import io.coppice.cli.Main;
import io.coppice.cli.console.Messages;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows that a result of any length passes through a small client. Each client is a JVM of its own.
@Command(
        name = "stream",
        description =
                "Reads one long result through JDBC and through the console, each within a 256 MB heap.")
final class LongResult implements Callable<Integer> {
    private static final int STORED_ROWS = 1_000_000;

    /// The heading, its rule, the count and an empty line.
    private static final int CONSOLE_EXTRA_LINES = 4;

    @Option(names = "--millions", paramLabel = "N", description = "Rows in the result.")
    int millions = 50;

    /// Takes a URL and a query, and prints a line for each row.
    static final class JdbcClient {
        private JdbcClient() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection(arguments[0]);
                    Statement statement = connection.createStatement();
                    PrintWriter out = Messages.standardOutput()) {
                connection.setAutoCommit(false);
                statement.setFetchSize(10_000);
                for (ResultSet rows = statement.executeQuery(arguments[1]); rows.next(); ) {
                    out.println(rows.getLong(1) + " " + rows.getString(2));
                }
            }
        }
    }

    @Override
    public Integer call() throws IOException, SQLException {
        try (Accounts accounts = new Accounts(STORED_ROWS, "NOT NULL")) {
            String query =
                    "SELECT id + n, owner FROM accounts, generate_series(1, " + millions + ") n";
            boolean jdbc = read("JDBC", 0, JdbcClient.class.getName(), accounts.url(), query);
            boolean console =
                    read(
                            "The console",
                            CONSOLE_EXTRA_LINES,
                            Main.class.getName(),
                            "sql",
                            accounts.url(),
                            "-c",
                            query);
            return jdbc && console ? 0 : 1;
        }
    }

    private boolean read(String client, int extraLines, String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xmx256m",
                                "-XX:+UseSerialGC",
                                "-cp",
                                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        long start = System.nanoTime();
        Process process =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        long rows = process.inputReader().lines().count() - extraLines;
        boolean whole =
                process.onExit().join().exitValue() == 0 && rows == (long) millions * STORED_ROWS;
        Benchmark.print(
                "%s read %d rows in %.1f s%s.%n",
                client, rows, (System.nanoTime() - start) / 1e9, whole ? "" : ", and FAILED");
        return whole;
    }
}
