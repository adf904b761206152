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
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import picocli.CommandLine.Command;

/// Does a little of a server's everyday work on a cluster that is thrown away. `bin/coppice` has the JVM
/// record the classes and profiles of this run, so that later servers start and reach full speed sooner.
@Command(
        name = "rehearse",
        description =
                "Prepares the JVM's ahead-of-time cache, with which servers start and warm up sooner.")
final class TrainingRun implements Callable<Integer> {
    private static final int ROUNDS = 20;
    private static final int READS_PER_ROUND = 400;
    private static final int WRITES_PER_ROUND = 40;

    @Override
    public Integer call() throws IOException, SQLException {
        try (ScratchFolder folder = ScratchFolder.create()) {
            loadAndWork(folder.path());
            restartAndRead(folder.path());
        }
        return 0;
    }

    private static void loadAndWork(Path folder) throws IOException, SQLException {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Connection connection = DriverManager.getConnection(cluster.url());
                Statement statement = connection.createStatement()) {
            statement.execute(script("tables"));
            copyOutAndIn(connection.unwrap(PGConnection.class).getCopyAPI());
            statement.execute("VACUUM ANALYZE");
            String queries = script("queries");
            for (int round = 1; round <= ROUNDS; round++) {
                statement.execute(queries.replace("#", Integer.toString(round)));
                readPoints(connection, round);
                writePoints(connection, round);
            }
        }
    }

    /// Recovery runs code that a new cluster never does.
    private static void restartAndRead(Path folder) throws IOException, SQLException {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Connection connection = DriverManager.getConnection(cluster.url());
                Statement statement = connection.createStatement()) {
            statement.execute(script("queries").replace("#", "1"));
            readPoints(connection, 1);
        }
    }

    private static void copyOutAndIn(CopyManager copier) throws SQLException, IOException {
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        copier.copyOut("COPY items TO STDOUT (FORMAT csv)", rows);
        copier.copyIn(
                "COPY items FROM STDIN (FORMAT csv)", new ByteArrayInputStream(rows.toByteArray()));
    }

    private static void readPoints(Connection connection, int round) throws SQLException {
        try (PreparedStatement read =
                connection.prepareStatement("SELECT name, credit FROM people WHERE id = ?")) {
            for (int i = 0; i < READS_PER_ROUND; i++) {
                read.setInt(1, i * 97 + round);
                read.execute();
            }
        }
    }

    private static void writePoints(Connection connection, int round) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement update =
                        connection.prepareStatement(
                                "UPDATE people SET visits = visits + 1 WHERE id = ?");
                PreparedStatement insert =
                        connection.prepareStatement(
                                "INSERT INTO visits VALUES (?, now(), 'home')")) {
            for (int i = 0; i < WRITES_PER_ROUND; i++) {
                int person = i * 971 + round;
                update.setInt(1, person);
                update.execute();
                insert.setInt(1, person + i % 2); // Some commits span groups.
                insert.execute();
                connection.commit();
            }
        }
        connection.setAutoCommit(true);
    }

    private static String script(String name) throws IOException {
        try (InputStream text =
                requireNonNull(
                        TrainingRun.class.getResourceAsStream("rehearsal-" + name + ".sql"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
