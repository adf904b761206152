package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows what an index costs once it has outgrown memory. Each size has a server of its own, and they take turns.
@Command(
        name = "keys",
        description =
                "Looks up and inserts random UUID keys in a large table and a small one, each under a 2 GB heap.")
final class RandomKeys implements Callable<Integer> {
    private static final int LOAD_STEP_ROWS = 4_000_000;

    @Option(names = "--rows", paramLabel = "N", description = "Rows in the large table.")
    long rows = 100_000_000;

    @Option(names = "--base-rows", paramLabel = "N", description = "Rows in the small table.")
    long baseRows = 1_000_000;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description =
                    "Keeps the databases here. A later run loads only the rows that are missing.")
    @Nullable Path data;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long to warm up, and then to time, each of lookups and inserts.")
    int seconds = 40;

    @Override
    public Integer call() throws IOException, SQLException {
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Path folder = Objects.requireNonNullElse(data, scratch.path());
            Path small = folder.resolve("keys-small");
            Path large = folder.resolve("keys-large");
            grow(small, baseRows);
            grow(large, rows);
            try (Server smallServer = start(small);
                    Client few = new Client(smallServer, baseRows);
                    Server largeServer = start(large);
                    Client many = new Client(largeServer, rows)) {
                compare("Lookup", few, many, client -> client::lookUp);
                compare("Insert", few, many, client -> client::insert);
                few.checkInserts();
                many.checkInserts();
            }
        }
        Benchmark.print("%nEvery answer was right.%n");
        return 0;
    }

    private static Server start(Path folder) throws IOException, SQLException {
        return Server.withHeap(folder, "2g");
    }

    /// Row `n` has the MD5 of `n` for its key. The rows that are inserted later have `n` zero.
    private static void grow(Path folder, long wanted) throws IOException, SQLException {
        try (Server server = start(folder);
                BenchDatabase coppice = server.connect()) {
            if (coppice.number("SELECT count(*) FROM pg_class WHERE relname = 'keyed'") == 0) {
                coppice.execute("CREATE TABLE keyed (id uuid PRIMARY KEY, n bigint NOT NULL)");
                coppice.execute("SELECT create_distributed_table('keyed', 'id')");
            }
            long loaded = coppice.number("SELECT coalesce(max(n), 0) FROM keyed");
            while (loaded < wanted) {
                long next = Math.min(wanted, loaded + LOAD_STEP_ROWS);
                long start = System.nanoTime();
                coppice.execute(
                        "INSERT INTO keyed SELECT md5(n::text)::uuid, n FROM generate_series(%d, %d) n"
                                .formatted(loaded + 1, next));
                Benchmark.print(
                        "%d rows, at %.0f a second%n",
                        next, (next - loaded) * 1e9 / (System.nanoTime() - start));
                loaded = next;
            }
            coppice.settle();
            coppice.expect("SELECT count(*) FROM keyed WHERE n > 0", wanted);
        }
    }

    private void compare(
            String work, Client few, Client many, Function<Client, Latencies.Operation> operation)
            throws SQLException {
        Duration length = Duration.ofSeconds(seconds);
        List<Latencies> times =
                Latencies.inTurns(
                        List.of(operation.apply(few), operation.apply(many)), length, length);
        Latencies.compare(
                work, baseRows + " rows", times.getFirst(), rows + " rows", times.getLast());
    }

    /// The first client of a server that has just restarted.
    private static final class Client implements AutoCloseable {
        private static final String COUNT_INSERTED = "SELECT count(*) FROM keyed WHERE n = 0";

        private final BenchDatabase coppice;
        private final long rows;
        private final PreparedStatement lookup;
        private final PreparedStatement insert;
        private final SplittableRandom random = new SplittableRandom();
        private final MessageDigest md5;
        private long inserted;

        Client(Server server, long rows) throws SQLException {
            this.rows = rows;
            try {
                md5 = MessageDigest.getInstance("MD5");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
            coppice = server.connect();
            lookup = coppice.connection().prepareStatement("SELECT n FROM keyed WHERE id = ?");
            insert = coppice.connection().prepareStatement("INSERT INTO keyed VALUES (?, 0)");
            Latencies first = new Latencies();
            first.time(this::lookUp);
            Benchmark.print(
                    "With %d rows, a restart takes %.1f s and the first lookup %.0f ms.%n",
                    rows, server.untilFirstAnswer().toMillis() / 1e3, first.mean());
            inserted = coppice.number(COUNT_INSERTED);
        }

        void lookUp() throws SQLException {
            long wanted = random.nextLong(rows) + 1;
            ByteBuffer key =
                    ByteBuffer.wrap(
                            md5.digest(Long.toString(wanted).getBytes(StandardCharsets.UTF_8)));
            lookup.setObject(1, new UUID(key.getLong(), key.getLong()));
            try (ResultSet found = lookup.executeQuery()) {
                if (!found.next() || found.getLong(1) != wanted || found.next()) {
                    throw new SQLException(
                            "the key of row " + wanted + " does not find just that row");
                }
            }
        }

        void insert() throws SQLException {
            insert.setObject(1, UUID.randomUUID());
            insert.executeUpdate();
            inserted++;
        }

        void checkInserts() throws SQLException {
            coppice.expect(COUNT_INSERTED, inserted);
        }

        @Override
        public void close() throws SQLException {
            coppice.close();
        }
    }
}
