package io.coppice.regress.logic;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.console.ConnectionTarget;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.ScratchDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs files of SQLite's sqllogictest, which the `sqllogictest` profile puts on the class path, with
/// each table distributed on its first column. Where Coppice does not give the recorded answer, it
/// must give the answer, or the error, of the PostgreSQL at `postgres.url`.
@EnabledIfSystemProperty(named = "sqllogictest.files", matches = "(?s).+")
class SqlLogicTest {
    private static final Pattern CREATE_TABLE =
            Pattern.compile("(?is)CREATE TABLE (\\w+)\\s*\\(\\s*(\\w+).*");
    private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\w+");

    @TempDir Path folder;

    static Stream<String> files() {
        return Stream.of(System.getProperty("sqllogictest.files").strip().split("[,\\s]+"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void passesWherePostgresDoes(String file) throws Exception {
        List<String> failures = new ArrayList<>();
        int queries = 0;
        try (ConsoleConnection server =
                        ConsoleConnection.open(
                                ConnectionTarget.url(
                                        System.getProperty(
                                                "postgres.url",
                                                "postgresql://postgres@127.0.0.1:5432/postgres"),
                                        System.getenv()),
                                ConnectionTarget.login(System.getenv()));
                ScratchDatabase postgres = ScratchDatabase.onPostgres(server);
                EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                ConsoleConnection coppice =
                        ConsoleConnection.open(cluster.url(), new Properties())) {
            postgres.link().execute("SET jit = off; SET synchronous_commit = off");
            for (List<String> record : records(file)) {
                String[] head = record.getFirst().split(" ", -1);
                int rule = record.contains("----") ? record.indexOf("----") : record.size();
                String sql = String.join("\n", record.subList(1, rule));
                if (head[0].equals("statement")) {
                    change(sql, coppice, postgres.link()).ifPresent(failures::add);
                } else if (head[0].equals("query")) {
                    queries++;
                    List<String> actual = answer(coppice, sql, head);
                    if (!matches(
                                    actual,
                                    record.subList(
                                            Math.min(rule + 1, record.size()), record.size()))
                            && !agree(actual, answer(postgres.link(), sql, head))) {
                        failures.add(sql + "\n  gave " + actual.stream().limit(10).toList());
                    }
                }
            }
        }
        assertThat(queries).isPositive();
        assertThat(failures.stream().sorted(Comparator.comparingInt(String::length)).limit(8))
                .as("%s: %d failures in %d queries", file, failures.size(), queries)
                .isEmpty();
    }

    /// The records that apply to PostgreSQL, without their conditions and comments.
    private static List<List<String>> records(String file) throws IOException {
        try (InputStream in = SqlLogicTest.class.getResourceAsStream("/test/" + file + ".test")) {
            return Stream.of(
                            new String(in.readAllBytes(), StandardCharsets.UTF_8)
                                    .split("(\r?\n){2,}"))
                    .filter(
                            text ->
                                    text.lines()
                                            .noneMatch(
                                                    line ->
                                                            line.startsWith("skipif postgresql")
                                                                    || (line.startsWith("onlyif")
                                                                            && !line.startsWith(
                                                                                    "onlyif postgresql"))))
                    .map(
                            text ->
                                    text.lines()
                                            .dropWhile(line -> line.matches("(skipif|onlyif|#).*|"))
                                            .toList())
                    .filter(lines -> !lines.isEmpty())
                    .takeWhile(lines -> !lines.getFirst().equals("halt"))
                    .toList();
        }
    }

    /// A unique index off the distribution column is made a plain one.
    private static Optional<String> change(
            String sql, ConsoleConnection coppice, ConsoleConnection postgres) throws SQLException {
        String error = errorOf(coppice, sql.replace("CREATE UNIQUE INDEX", "CREATE INDEX"));
        if (error.isEmpty() != errorOf(postgres, sql).isEmpty()) {
            return Optional.of(sql + "\n  " + (error.isEmpty() ? "should have failed" : error));
        }
        Matcher table = CREATE_TABLE.matcher(sql);
        if (error.isEmpty() && table.matches()) {
            coppice.execute(
                    "SELECT create_distributed_table('"
                            + table.group(1)
                            + "', '"
                            + table.group(2)
                            + "')");
        }
        return Optional.empty();
    }

    private static String errorOf(ConsoleConnection link, String sql) {
        try {
            link.execute(sql);
            return "";
        } catch (SQLException e) {
            return "ERROR " + e.getSQLState() + " " + e.getMessage();
        }
    }

    /// @param head `query`, a letter for each column's type, and how to sort
    private static List<String> answer(ConsoleConnection link, String sql, String[] head) {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = link.connection().createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 0; i < head[1].length(); i++) {
                    row.add(format(result.getString(i + 1), head[1].charAt(i)));
                }
                rows.add(row);
            }
        } catch (SQLException e) {
            return List.of("ERROR", e.getSQLState() + " " + e.getMessage());
        }
        String order = head.length > 2 ? head[2] : "nosort";
        if (order.equals("rowsort")) {
            rows.sort(
                    (left, right) ->
                            Arrays.compare(
                                    left.toArray(String[]::new), right.toArray(String[]::new)));
        }
        Stream<String> values = rows.stream().flatMap(List::stream);
        return (order.equals("valuesort") ? values.sorted() : values).toList();
    }

    private static String format(String value, char type) {
        if (value == null || value.isEmpty()) {
            return value == null ? "NULL" : "(empty)";
        }
        return type == 'T' || !value.matches("-?\\d[\\d.e+-]*")
                ? value
                : type == 'I'
                        ? new BigDecimal(value).toBigInteger().toString()
                        : new BigDecimal(value).setScale(3, RoundingMode.HALF_EVEN).toString();
    }

    private static boolean matches(List<String> actual, List<String> expected) throws Exception {
        if (expected.size() != 1 || !HASHED.matcher(expected.getFirst()).matches()) {
            return actual.equals(expected);
        }
        byte[] hash =
                MessageDigest.getInstance("MD5")
                        .digest(
                                (String.join("\n", actual) + "\n")
                                        .getBytes(StandardCharsets.UTF_8));
        return expected.getFirst()
                .equals(actual.size() + " values hashing to " + HexFormat.of().formatHex(hash));
    }

    /// Where PostgreSQL fails, any error but an internal one will do.
    private static boolean agree(List<String> actual, List<String> postgres) {
        return actual.equals(postgres)
                || (actual.contains("ERROR")
                        && postgres.contains("ERROR")
                        && !actual.getLast().startsWith("XX"));
    }
}
