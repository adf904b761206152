package io.coppice.cli;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.console.ConnectionTarget;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.console.ProgressBar;
import io.coppice.cli.secure.PrivateFiles;
import io.coppice.consensus.Durable;
import io.coppice.coordinator.backup.Archive;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.apache.commons.io.input.TeeInputStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyInputStream;
import org.postgresql.copy.PGCopyOutputStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The commands that copy a cluster into a file and back.
final class BackupCommands {
    private BackupCommands() {}

    /// What both commands take.
    @SuppressWarnings("NullAway.Init") // picocli fills in the required parameter.
    static final class BackupOptions {
        @CommandLine.Parameters(index = "0", paramLabel = "FILE", description = "The backup.")
        Path file;

        @CommandLine.Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "URL",
                description =
                        "Any coordinator, as for \"coppice sql\". The role must be a superuser.")
        String target = "";

        ConsoleConnection connect() throws SQLException {
            ConsoleConnection link =
                    ConsoleConnection.open(
                            ConnectionTarget.url(target, System.getenv()),
                            ConnectionTarget.login(System.getenv()));
            link.execute("SET statement_timeout = 0");
            return link;
        }

        void requireNoFolder() throws IOException {
            if (Files.isDirectory(file)) {
                throw new IOException(file + " is a folder, and a backup is one file");
            }
        }
    }

    @Command(
            name = "backup",
            description = "Copies all databases and roles, as of one moment, into a file.")
    static final class Backup implements Callable<Integer> {
        @CommandLine.Mixin BackupOptions ends = new BackupOptions();

        @Override
        public Integer call() throws IOException, SQLException {
            ends.requireNoFolder();
            Path draft =
                    PrivateFiles.create(
                            ends.file.resolveSibling(ends.file.getFileName() + ".partial"));
            try (ConsoleConnection server = ends.connect();
                    OutputStream copy = new BufferedOutputStream(Files.newOutputStream(draft))) {
                String summary =
                        readThrough(
                                new PGCopyInputStream(
                                        server.connection().unwrap(PGConnection.class),
                                        "BACKUP TO STDOUT"),
                                copy);
                copy.flush();
                Durable.sync(draft);
                Files.move(draft, ends.file, StandardCopyOption.ATOMIC_MOVE);
                Durable.sync(requireNonNull(ends.file.toAbsolutePath().getParent()));
                System.out.println("Saved " + summary + " in " + ends.file + ".");
                return 0;
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    @Command(name = "restore", description = "Fills a new cluster, of any size, from a backup.")
    static final class Restore implements Callable<Integer> {
        @CommandLine.Mixin BackupOptions ends = new BackupOptions();

        @Option(
                names = "--check",
                description = "Only reads the file and compares its checksums. It needs no server.")
        boolean checksOnly;

        @Override
        public Integer call() throws IOException, SQLException {
            ends.requireNoFolder();
            try (InputStream file = new BufferedInputStream(Files.newInputStream(ends.file))) {
                System.out.println(
                        checksOnly
                                ? ends.file
                                        + " is sound, and holds "
                                        + readThrough(file, OutputStream.nullOutputStream())
                                        + "."
                                : "Restored " + restore(file) + ".");
            }
            return 0;
        }

        /// A stream that is not ended is rolled back when the connection closes.
        private String restore(InputStream file) throws IOException, SQLException {
            try (ConsoleConnection server = ends.connect()) {
                PGCopyOutputStream copy =
                        new PGCopyOutputStream(
                                server.connection().unwrap(PGConnection.class),
                                "RESTORE FROM STDIN");
                String summary = readThrough(file, copy);
                copy.endCopy();
                return summary;
            }
        }
    }

    /// Checks a backup while it passes to `copy`, and says what it held.
    private static String readThrough(InputStream source, OutputStream copy)
            throws IOException, SQLException {
        try (ProgressBar bar = new ProgressBar()) {
            Archive.Reader archive = new Archive.Reader(new TeeInputStream(source, copy));
            while (archive.next() != null) {
                bar.show((double) archive.rows() / Math.max(1, archive.header().expectedRows()));
            }
            return archive.header().tables() + " tables with " + archive.rows() + " rows";
        } catch (IOException e) {
            if (e.getCause() instanceof SQLException fromServer) {
                throw fromServer;
            }
            throw e;
        }
    }
}
