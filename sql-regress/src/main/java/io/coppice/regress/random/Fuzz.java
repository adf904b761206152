package io.coppice.regress.random;

import io.coppice.cli.Main;
import io.coppice.cli.console.ConnectionTarget;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.engine.collect.Lists;
import io.coppice.regress.ScratchDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The entry point of `bin/fuzz`. A query's number decides its text and its tables, so it can be run again alone.
@Command(
        name = "fuzz",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description =
                "Runs seeded random queries on Coppice and on PostgreSQL, and reports where they disagree.")
public final class Fuzz implements Callable<Integer> {
    private static final int QUERIES_PER_SET_OF_TABLES = 200;
    private static final int ROWS_SHOWN = 12;

    @Option(
            names = "--postgres",
            paramLabel = "URL",
            required = true,
            description = "A PostgreSQL 18 on which a database may be made.")
    String postgresUrl = "";

    @Option(names = "--first", paramLabel = "N", description = "The number of the first query.")
    int first;

    @Option(names = "--queries", paramLabel = "N", description = "How many to run.")
    int queries = 1000;

    @Option(
            names = "--show",
            paramLabel = "N",
            description = "How many disagreements to print, shortest query first.")
    int shown = 10;

    @Option(
            names = "--tables",
            description = "Prints the statements that make the tables, and the queries.")
    boolean verbose;

    /// @param error the SQLSTATE and message, if it failed
    private record Outcome(List<String> rows, @Nullable String error) {
        @Override
        public String toString() {
            return error != null ? error : rows.size() + " rows";
        }
    }

    private record Disagreement(int number, String sql, Outcome expected, Outcome actual) {
        private int equalLeadingRows() {
            int common = Math.min(expected.rows().size(), actual.rows().size());
            int same = 0;
            while (same < common && expected.rows().get(same).equals(actual.rows().get(same))) {
                same++;
            }
            return same;
        }

        @Override
        public String toString() {
            int same = equalLeadingRows();
            Function<Outcome, String> shown = outcome -> rowsFrom(outcome, same);
            return "-- query "
                    + number
                    + "\n"
                    + sql
                    + ";\n-- PostgreSQL: "
                    + shown.apply(expected)
                    + "\n-- Coppice:    "
                    + shown.apply(actual)
                    + "\n";
        }

        private static String rowsFrom(Outcome outcome, int same) {
            if (outcome.error() != null) {
                return outcome.toString();
            }
            List<?> shown = outcome.rows().stream().skip(same).limit(ROWS_SHOWN).toList();
            return outcome + ", from row " + (same + 1) + ": " + shown;
        }
    }

    private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    private final List<Disagreement> disagreements = new ArrayList<>();
    private int withRows;
    private int withLookups;
    private int refused;

    public static void main(String[] arguments) {
        System.exit(Main.run(new Fuzz(), arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        try (ConsoleConnection server =
                        ConsoleConnection.open(
                                ConnectionTarget.url(postgresUrl, System.getenv()),
                                ConnectionTarget.login(System.getenv()));
                ScratchDatabase postgres = ScratchDatabase.onPostgres(server);
                ScratchFolder folder = ScratchFolder.create();
                EmbeddedCluster cluster = EmbeddedCluster.start(folder.path());
                ConsoleConnection coppice =
                        ConsoleConnection.open(cluster.url(), new Properties())) {
            postgres.link()
                    .execute(
                            "SET jit = off; SET synchronous_commit = off; SET statement_timeout = '2s'");
            coppice.execute("SET statement_timeout = '60s'");
            for (int number = first; number < first + queries; number++) {
                if (number == first || number % QUERIES_PER_SET_OF_TABLES == 0) {
                    int set = number / QUERIES_PER_SET_OF_TABLES;
                    makeTables(set, postgres.link(), coppice);
                    // Tables this small would never have a recursion spread over their shards.
                    coppice.execute("SET coppice.single_task_recursion_kb = " + set % 2 * 4096);
                }
                compare(number, postgres.link(), coppice);
            }
        }
        disagreements.stream()
                .sorted(Comparator.comparingInt(each -> each.sql().length()))
                .limit(shown)
                .forEach(out::println);
        out.printf(
                Locale.ROOT,
                "%d queries, %d with rows, %d with lookup joins, %d that PostgreSQL could not run, %d disagreements%n",
                queries,
                withRows,
                withLookups,
                refused,
                disagreements.size());
        return disagreements.isEmpty() ? 0 : 1;
    }

    private void makeTables(int set, ConsoleConnection postgres, ConsoleConnection coppice)
            throws SQLException {
        for (Tables.Step step : Tables.steps(new SeededRandom(-1 - set))) {
            if (verbose) {
                out.println(step.sql() + ";");
            }
            coppice.execute(step.sql());
            if (step.everywhere()) {
                postgres.execute(step.sql());
            }
        }
    }

    private void compare(int number, ConsoleConnection postgres, ConsoleConnection coppice)
            throws SQLException {
        String sql = new QueryGenerator(new SeededRandom(number)).statement();
        if (verbose) {
            out.println(sql + ";");
        }
        Outcome expected = run(postgres, sql);
        if (expected.error() != null) {
            refused++;
            return;
        }
        withRows += expected.rows().isEmpty() ? 0 : 1;
        coppice.execute("SET coppice.enable_lookup_joins = off");
        check(number, sql, expected, run(coppice, sql));
        // Tables this small are looked up only if that is next to free. At some cost, joins give up
        // midway.
        String cheapLookups =
                "SET coppice.enable_lookup_joins = on; SET coppice.lookup_cost_ns = "
                        + number % 3 * 2;
        coppice.execute(cheapLookups);
        if (Lists.any(read(coppice, "EXPLAIN " + sql).rows(), line -> line.contains("Join Cond"))) {
            withLookups++;
            check(number, cheapLookups + ";\n" + sql, expected, run(coppice, sql));
        }
    }

    private void check(int number, String sql, Outcome expected, Outcome actual) {
        if (!expected.equals(actual)) {
            disagreements.add(new Disagreement(number, sql, expected, actual));
        }
    }

    /// Whatever it changes is undone.
    private static Outcome run(ConsoleConnection link, String sql) throws SQLException {
        if (!sql.contains(" RETURNING ")) {
            return read(link, sql);
        }
        link.execute("BEGIN");
        Outcome outcome = read(link, sql);
        link.execute("ROLLBACK");
        return outcome;
    }

    private static Outcome read(ConsoleConnection link, String sql) {
        try (Statement statement = link.connection().createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= width; column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
            return new Outcome(rows, null);
        } catch (SQLException e) {
            return new Outcome(List.of(), e.getSQLState() + " " + e.getMessage());
        }
    }
}
