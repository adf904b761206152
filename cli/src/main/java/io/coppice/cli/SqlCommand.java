package io.coppice.cli;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.console.ConnectionTarget;
import io.coppice.cli.console.Console;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.console.Messages;
import io.coppice.cli.console.Printer;
import io.coppice.cli.console.Prompt;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLState;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The console. Its exit codes are psql's: 1 for a failed `-c` or a missing file, 2 for a bad
/// connection, 3 for a script that ON_ERROR_STOP ended.
@Command(name = "sql", description = "Opens the console, or runs commands and files.")
final class SqlCommand implements Callable<Integer> {
    @CommandLine.Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description =
                    "A JDBC or postgresql:// URL, or a database's name. PGHOST, PGPORT, PGDATABASE and PGUSER give the defaults.")
    String target = "";

    @Option(
            names = {"-h", "--host"},
            paramLabel = "HOST",
            description = "In place of PGHOST.")
    @Nullable String host;

    @Option(
            names = {"-p", "--port"},
            paramLabel = "N",
            description = "In place of PGPORT.")
    @Nullable String port;

    @Option(
            names = {"-U", "--username"},
            paramLabel = "ROLE",
            description = "In place of PGUSER.")
    @Nullable String user;

    @Option(
            names = {"-d", "--dbname"},
            paramLabel = "NAME",
            description = "In place of PGDATABASE.")
    @Nullable String database;

    @CommandLine.ArgGroup(multiplicity = "0..*")
    List<Action> actions = new ArrayList<>();

    @Option(
            names = {"-v", "--set"},
            paramLabel = "ON_ERROR_STOP=1",
            description = "Stops a script at its first error.")
    Map<String, String> variables = new HashMap<>();

    @Option(names = "--format", description = "One of ${COMPLETION-CANDIDATES}.")
    Printer.Format format = Printer.Format.ALIGNED;

    @Option(
            names = {"-A", "--no-align"},
            description = "The same as --format unaligned.")
    boolean unaligned;

    @Option(names = "--csv", description = "The same as --format csv.")
    boolean csv;

    @Option(
            names = {"-t", "--tuples-only"},
            description = "Prints rows without headers and counts.")
    boolean tuplesOnly;

    @Option(
            names = {"-x", "--expanded"},
            description = "Prints a line for each column.")
    boolean expanded;

    @Option(
            names = {"-q", "--quiet"},
            description = "Leaves out command tags.")
    boolean quiet;

    @Option(
            names = {"-1", "--single-transaction"},
            description = "Runs every -c and -f in one transaction.")
    boolean singleTransaction;

    /// One `-c` or `-f`. They run in the order given.
    static final class Action {
        @Option(
                names = {"-c", "--command"},
                paramLabel = "SQL",
                required = true,
                description = "Runs statements, or one backslash command.")
        @Nullable String command;

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                required = true,
                description = "Runs a UTF-8 script; - is standard input.")
        @Nullable String file;
    }

    @Override
    public Integer call() throws IOException {
        Printer printer = new Printer(Messages.standardOutput());
        printer.setFormat(csv ? Printer.Format.CSV : unaligned ? Printer.Format.UNALIGNED : format);
        printer.setTuplesOnly(tuplesOnly);
        printer.setExpanded(expanded);
        printer.setQuiet(quiet);
        try (Console console = new Console(connect(), printer, Messages.standardError())) {
            for (Map.Entry<String, String> variable : variables.entrySet()) {
                console.setVariable(variable.getKey(), variable.getValue());
            }
            return singleTransaction ? console.inTransaction(() -> run(console)) : run(console);
        } catch (SQLException e) {
            System.err.println("coppice: " + e.getMessage());
            return Console.BAD_CONNECTION;
        }
    }

    /// Asks for a password if the server wants one and there is a terminal.
    private ConsoleConnection connect() throws SQLException {
        Map<String, String> environment = new HashMap<>(System.getenv());
        BiConsumer<String, @Nullable String> override =
                (name, value) -> environment.compute(name, (_, old) -> value == null ? old : value);
        override.accept("PGHOST", host);
        override.accept("PGPORT", port);
        override.accept("PGUSER", user);
        override.accept("PGDATABASE", database);
        String url = ConnectionTarget.url(target, environment);
        Properties login = ConnectionTarget.login(environment);
        try {
            return ConsoleConnection.open(url, login);
        } catch (SQLException e) {
            if (!PSQLState.CONNECTION_REJECTED.getState().equals(e.getSQLState())
                    || login.containsKey("password")
                    || !Prompt.isTerminal()) {
                throw e;
            }
            login.setProperty("password", Prompt.askPassword());
            return ConsoleConnection.open(url, login);
        }
    }

    private int run(Console console) throws IOException {
        if (actions.isEmpty()) {
            return Prompt.isTerminal() ? new Prompt(console).run() : console.runFile("-");
        }
        int code = 0;
        for (Action action : actions) {
            code =
                    action.command != null
                            ? console.runCommand(action.command)
                            : console.runFile(requireNonNull(action.file));
            if (console.hasEnded()) {
                break;
            }
        }
        return code;
    }
}
