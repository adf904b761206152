package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.console.Script;
import io.coppice.regress.Suite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The suites' statements, damaged at random, are run or refused in SQL's terms.
/// `-Dmutants=N` and `-Dseed=N` search further.
@Tag("cluster")
class MalformedSqlTest {
    private static final int MUTANTS = Integer.getInteger("mutants", 1);
    private static final Pattern TOKEN =
            Pattern.compile("E?'(?:[^']|'')*+'|\"[^\"]*\"|[\\w$.]+|::|:=|[-+*/<>=~!@#%^&|?]+|\\S");
    private static final Pattern STAYS_IN_ITS_TRANSACTION =
            Pattern.compile(
                    "(?is)(select|with|insert|update|delete|merge|create|alter|drop|do|\\().*");
    private static final List<String> AWKWARD =
            List.of(
                    "NULL",
                    "0",
                    "-1",
                    "2147483648",
                    "1e400",
                    "''",
                    "'NaN'",
                    "'{}'",
                    "*",
                    "DEFAULT",
                    "ROW()",
                    "(SELECT 1)",
                    "count(*)",
                    "random()",
                    "generate_series(1, 2)",
                    "rank() OVER ()",
                    "ARRAY[NULL]");

    @RegisterExtension final TestDatabase database = new TestDatabase();

    static Stream<Suite> suites() throws IOException {
        return Suite.under(Path.of("suites")).stream()
                .filter(
                        suite ->
                                suite.file()
                                        .getParent()
                                        .toString()
                                        .matches(".*(queries|functions|writes|plpgsql)"));
    }

    @ParameterizedTest
    @MethodSource("suites")
    void noStatementEndsInAnInternalError(Suite suite) throws IOException, SQLException {
        Random random = new Random(Long.getLong("seed", 1));
        List<String> statements = statementsOf(suite);
        List<String> vocabulary = tokens(String.join(" ", statements));
        List<String> faults = new ArrayList<>();
        database.run("SET statement_timeout = '5s'");
        for (String statement : statements) {
            for (int i = 0; i < MUTANTS; i++) {
                database.run("BEGIN");
                attempt(mutant(statement, vocabulary, random)).ifPresent(faults::add);
                database.run("ROLLBACK");
            }
            attempt(statement).ifPresent(faults::add);
        }
        assertThat(String.join("\n", faults)).isEmpty();
    }

    private static List<String> statementsOf(Suite suite) throws IOException {
        try (InputStream file = Files.newInputStream(suite.file())) {
            Script script = new Script(suite.toString(), file);
            List<String> statements = new ArrayList<>();
            for (Script.Item item = script.next(); item != null; item = script.next()) {
                if (item.isCopyIn()) {
                    script.copyData().close();
                } else if (STAYS_IN_ITS_TRANSACTION.matcher(item.text()).matches()) {
                    statements.add(item.text().replaceFirst(";$", ""));
                }
            }
            return statements;
        }
    }

    private static List<String> tokens(String sql) {
        return TOKEN.matcher(sql).results().map(java.util.regex.MatchResult::group).toList();
    }

    /// Most changes keep the grammar, so that they reach the binder, the planner and the engine.
    private static String mutant(String statement, List<String> vocabulary, Random random) {
        List<String> tokens = new ArrayList<>(tokens(statement));
        int place = random.nextInt(tokens.size());
        switch (random.nextInt(10)) {
            case 0 -> tokens.remove(place);
            case 1 -> tokens.add(place, pick(vocabulary, random));
            case 2 -> tokens.subList(place + 1, tokens.size()).clear();
            default -> {
                for (int step = 0; step < tokens.size() && !isOperand(tokens.get(place)); step++) {
                    place = random.nextInt(tokens.size());
                }
                tokens.set(
                        place,
                        pick(
                                random.nextBoolean()
                                        ? AWKWARD
                                        : vocabulary.stream()
                                                .filter(MalformedSqlTest::isOperand)
                                                .toList(),
                                random));
            }
        }
        return String.join(" ", tokens);
    }

    private static boolean isOperand(String token) {
        return Character.isLowerCase(token.charAt(0))
                || Character.isDigit(token.charAt(0))
                || token.charAt(0) == '\'';
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /// An error that the driver raises itself has no state.
    private Optional<String> attempt(String sql) {
        try (java.sql.Statement statement = database.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setMaxRows(1000);
            statement.execute(sql);
            return Optional.empty();
        } catch (SQLException error) {
            // Endless recursion ends at a stated limit, with the message of a real overflow.
            boolean overflowed =
                    error.getMessage().contains("stack depth")
                            && !error.getMessage().contains("Functions may call each other");
            boolean fault = "XX000".equals(error.getSQLState()) || overflowed;
            return fault ? Optional.of(sql + "\n    " + error.getMessage()) : Optional.empty();
        }
    }
}
