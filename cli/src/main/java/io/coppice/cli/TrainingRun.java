package io.coppice.cli;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import picocli.CommandLine.Command;

/// Does a little of a server's everyday work on clusters that are thrown away. `bin/coppice` has the JVM
/// record the classes and profiles of this run, so that later servers start and reach full speed sooner.
@Command(
        name = "rehearse",
        description =
                "Prepares the JVM's ahead-of-time cache, with which servers start and warm up sooner.")
final class TrainingRun implements Callable<Integer> {
    private static final int ROUNDS = 20;
    private static final int ROUNDS_OVER_TCP = 2;
    private static final Duration SESSIONS_IN_ONE_JVM = Duration.ofSeconds(8);
    private static final Duration SESSIONS_OVER_TCP = Duration.ofSeconds(15);

    @Override
    public Integer call()
            throws IOException, SQLException, InterruptedException, ExecutionException {
        try (ScratchFolder folder = ScratchFolder.create()) {
            Path embedded = folder.path().resolve("embedded");
            try (EmbeddedCluster cluster = EmbeddedCluster.start(embedded)) {
                load(cluster.url());
                query(cluster.url(), ROUNDS);
            }
            // Recovery runs code that a new cluster never does.
            try (EmbeddedCluster cluster = EmbeddedCluster.start(embedded)) {
                query(cluster.url(), 1);
                TrainingSessions.run(List.of(cluster.url()), SESSIONS_IN_ONE_JVM);
            }
            try (TrainingCluster cluster = new TrainingCluster(folder.path())) {
                load(cluster.urls().getFirst());
                query(cluster.urls().getFirst(), ROUNDS_OVER_TCP);
                TrainingSessions.run(cluster.urls(), SESSIONS_OVER_TCP);
            }
        }
        return 0;
    }

    private static void load(String url) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(script("tables"));
            copyOutAndIn(connection.unwrap(PGConnection.class).getCopyAPI());
            statement.execute("VACUUM ANALYZE");
        }
    }

    private static void query(String url, int rounds) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            String queries = script("queries");
            for (int round = 1; round <= rounds; round++) {
                statement.execute(queries.replace("#", Integer.toString(round)));
            }
        }
    }

    private static void copyOutAndIn(CopyManager copier) throws SQLException, IOException {
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        copier.copyOut("COPY items TO STDOUT (FORMAT csv)", rows);
        copier.copyIn(
                "COPY items FROM STDIN (FORMAT csv)", new ByteArrayInputStream(rows.toByteArray()));
    }

    private static String script(String name) throws IOException {
        try (InputStream text =
                requireNonNull(
                        TrainingRun.class.getResourceAsStream("rehearsal-" + name + ".sql"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
