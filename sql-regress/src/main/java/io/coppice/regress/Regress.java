package io.coppice.regress;

import io.coppice.cli.Main;
import io.coppice.cli.console.ConnectionTarget;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.regress.cluster.ProcessCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The entry point of `bin/regress`.
@Command(
        name = "regress",
        mixinStandardHelpOptions = true,
        description =
                "Runs SQL suites, and compares what they print with the .out files beside them.")
public final class Regress implements Callable<Integer> {
    @CommandLine.Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description = "Suites, or folders of them.")
    List<Path> paths = List.of();

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "A running Coppice or PostgreSQL. Without it, each layout gets a throw-away cluster.")
    @Nullable String url;

    @Option(names = "--record", description = "Writes the .out files from the PostgreSQL at --url.")
    boolean records;

    @Option(
            names = "--layout",
            split = ",",
            paramLabel = "LAYOUT",
            description = "Some of ${COMPLETION-CANDIDATES}; all if not given.")
    List<Layout> layouts = List.of(Layout.values());

    @Option(
            names = "--processes",
            description =
                    "Uses one throw-away cluster of six processes, with three replicas, for every layout.")
    boolean separate;

    private final List<Suite> suites = new ArrayList<>();
    private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    private int passed;
    private int failed;

    public static void main(String[] arguments) {
        System.exit(Main.run(new Regress(), arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        for (Path path : paths) {
            suites.addAll(Suite.under(path));
        }
        if (url != null) {
            useServer(ConnectionTarget.url(url, System.getenv()));
        } else if (records) {
            throw new IOException("--record needs the --url of a PostgreSQL");
        } else if (separate) {
            useProcesses();
        } else {
            useOwnClusters();
        }
        out.println(
                records ? suites.size() + " recorded" : passed + " passed, " + failed + " failed");
        return failed == 0 ? 0 : 1;
    }

    private void useOwnClusters() throws IOException, SQLException {
        for (Layout layout : layouts) {
            try (ScratchFolder folder = ScratchFolder.create();
                    EmbeddedCluster cluster = layout.start(folder.path());
                    ConsoleConnection server =
                            ConsoleConnection.open(cluster.url(), new Properties())) {
                check(server, layout);
            }
        }
    }

    private void useProcesses() throws IOException, SQLException {
        try (ScratchFolder folder = ScratchFolder.create();
                ProcessCluster cluster =
                        new ProcessCluster(
                                folder.path(), 3, false, _ -> ProcessCluster.FRUGAL_JVM);
                ConsoleConnection server =
                        ConsoleConnection.open(cluster.url(), new Properties())) {
            for (Layout layout : layouts) {
                check(server, layout);
            }
        }
    }

    private void useServer(String jdbcUrl) throws IOException, SQLException {
        try (ConsoleConnection server =
                        ConsoleConnection.open(jdbcUrl, ConnectionTarget.login(System.getenv()));
                java.sql.Statement statement = server.connection().createStatement();
                ResultSet version = statement.executeQuery("SELECT version()")) {
            boolean coppice = version.next() && version.getString(1).contains("Coppice");
            if (records && coppice) {
                throw new IOException(
                        "expected answers come from PostgreSQL, and this server is Coppice");
            } else if (records) {
                for (Suite suite : suites) {
                    suite.record(server);
                }
            } else if (coppice) {
                for (Layout layout : layouts) {
                    check(server, layout);
                }
            } else {
                check(server, null);
            }
        }
    }

    private void check(ConsoleConnection server, @Nullable Layout layout)
            throws IOException, SQLException {
        for (Suite suite : suites) {
            List<String> differences = suite.differences(server, layout);
            out.println(
                    (differences.isEmpty() ? "ok      " : "FAILED  ")
                            + suite.file()
                            + (layout == null
                                    ? ""
                                    : " (" + layout.name().toLowerCase(Locale.ROOT) + ")"));
            differences.forEach(report -> out.println(report + "\n"));
            passed += differences.isEmpty() ? 1 : 0;
            failed += differences.isEmpty() ? 0 : 1;
        }
    }
}
