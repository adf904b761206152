package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Times loads that must keep an index, beside PostgreSQL.
@Command(
        name = "copy",
        description =
                "Loads a table that has a primary key: of rising numbers, then of random UUIDs.")
final class KeyedCopy implements Callable<Integer> {
    @Option(
            names = "--postgres",
            required = true,
            paramLabel = "URL",
            description = "The JDBC URL of a PostgreSQL. Its table `copied` is replaced.")
    String postgres = "";

    @Option(names = "--rows", paramLabel = "N", description = "Rows in each load.")
    int rows = 3_000_000;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed loads, after an untimed one; the median counts.")
    int runs = 3;

    @Override
    public Integer call() throws IOException, SQLException {
        try (ScratchFolder scratch = ScratchFolder.create();
                Server server = new Server(scratch.path().resolve("coppice"), List.of());
                BenchDatabase coppice = server.connect();
                BenchDatabase peer = BenchDatabase.connect(BenchDatabase.Kind.POSTGRES, postgres)) {
            Path file = scratch.path().resolve("rows");
            SplittableRandom random = new SplittableRandom(1);
            Benchmark.print("%-10s%15s%15s%15s%n", "key", "Coppice s", "PostgreSQL s", "ratio");
            write(file, row -> row);
            compare("bigint", file, coppice, peer);
            write(file, _ -> new UUID(random.nextLong(), random.nextLong()));
            compare("uuid", file, coppice, peer);
        }
        Benchmark.print("Every load was whole.%n");
        return 0;
    }

    private void write(Path file, IntFunction<Object> keyOfRow) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int row = 1; row <= rows; row++) {
                out.write(keyOfRow.apply(row) + "|" + row + "|owner-" + row % 1000 + "\n");
            }
        }
    }

    private void compare(String keyType, Path file, BenchDatabase coppice, BenchDatabase peer)
            throws IOException, SQLException {
        DoubleStream.Builder ours = DoubleStream.builder();
        DoubleStream.Builder theirs = DoubleStream.builder();
        for (int run = 0; run <= runs; run++) {
            ours.add(secondsToLoad(coppice, keyType, file));
            theirs.add(secondsToLoad(peer, keyType, file));
        }
        double seconds = Quantiles.of(ours.build().skip(1)).median();
        double peerSeconds = Quantiles.of(theirs.build().skip(1)).median();
        Benchmark.print(
                "%-10s%15.2f%15.2f%14.2fx%n", keyType, seconds, peerSeconds, seconds / peerSeconds);
    }

    /// The table is dropped at once, so that no work on it runs into the other database's turn.
    private double secondsToLoad(BenchDatabase database, String keyType, Path file)
            throws IOException, SQLException {
        database.execute("DROP TABLE IF EXISTS copied");
        database.execute("CREATE TABLE copied (id " + keyType + " PRIMARY KEY, n int, owner text)");
        database.executeIf(
                BenchDatabase.Kind.COPPICE, "SELECT create_distributed_table('copied', 'id')");
        long start = System.nanoTime();
        database.load("copied", file);
        double seconds = (System.nanoTime() - start) / 1e9;
        database.expect("SELECT sum(n) FROM copied", rows * (rows + 1L) / 2);
        String last = database.query("SELECT id FROM copied WHERE n = " + rows).text();
        database.expect("SELECT n FROM copied WHERE id = '" + last + "'", rows);
        database.execute("DROP TABLE copied");
        return seconds;
    }
}
