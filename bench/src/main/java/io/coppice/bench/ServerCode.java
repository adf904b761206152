package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Times PL/pgSQL, beside PostgreSQL.
@Command(
        name = "plpgsql",
        description = "Runs a loop, and a large UPDATE with an audit trigger, under a 1 GB heap.")
final class ServerCode implements Callable<Integer> {
    private interface Work {
        /// Returns the seconds that its timed part took.
        double run(BenchDatabase database) throws SQLException;
    }

    @Option(
            names = "--postgres",
            required = true,
            paramLabel = "URL",
            description =
                    "The JDBC URL of a PostgreSQL. Its tables `audited` and `audit` are replaced.")
    String postgres = "";

    @Option(names = "--steps", paramLabel = "N", description = "Of the loop.")
    long steps = 10_000_000;

    @Option(names = "--rows", paramLabel = "N", description = "That the UPDATE changes.")
    long rows = 1_000_000;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed runs, after an untimed one; the median counts.")
    int runs = 3;

    @Override
    public Integer call() throws IOException, SQLException {
        try (ScratchFolder scratch = ScratchFolder.create();
                Server server = Server.withHeap(scratch.path(), "1g");
                BenchDatabase coppice = server.connect();
                BenchDatabase peer = BenchDatabase.connect(BenchDatabase.Kind.POSTGRES, postgres)) {
            Benchmark.print("%-10s%15s%15s%15s%n", "work", "Coppice s", "PostgreSQL s", "ratio");
            compare("loop", this::loop, coppice, peer);
            compare("audit", this::audit, coppice, peer);
        }
        Benchmark.print("Every answer was right.%n");
        return 0;
    }

    private void compare(String name, Work work, BenchDatabase coppice, BenchDatabase peer)
            throws SQLException {
        DoubleStream.Builder ours = DoubleStream.builder();
        DoubleStream.Builder theirs = DoubleStream.builder();
        for (int run = 0; run <= runs; run++) {
            ours.add(work.run(coppice));
            theirs.add(work.run(peer));
        }
        double seconds = Quantiles.of(ours.build().skip(1)).median();
        double peerSeconds = Quantiles.of(theirs.build().skip(1)).median();
        Benchmark.print(
                "%-10s%15.2f%15.2f%14.2fx%n", name, seconds, peerSeconds, seconds / peerSeconds);
    }

    private double loop(BenchDatabase database) throws SQLException {
        database.execute(
                """
                CREATE OR REPLACE FUNCTION sum_of_evens(last bigint) RETURNS bigint LANGUAGE plpgsql AS $$
                DECLARE total bigint := 0;
                BEGIN
                  FOR n IN 1 .. last LOOP
                    IF n % 2 = 0 THEN total := total + n; END IF;
                  END LOOP;
                  RETURN total;
                END $$""");
        long start = System.nanoTime();
        database.expect("SELECT sum_of_evens(" + steps + ")", steps / 2 * (steps / 2 + 1));
        return (System.nanoTime() - start) / 1e9;
    }

    private double audit(BenchDatabase database) throws SQLException {
        database.create("audited", "id int PRIMARY KEY, balance bigint NOT NULL", "id");
        database.create("audit", "id int, was bigint, became bigint, at timestamptz", "id");
        database.execute("INSERT INTO audited SELECT n, n FROM generate_series(1, " + rows + ") n");
        database.execute(
                """
                CREATE OR REPLACE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN INSERT INTO audit VALUES (NEW.id, OLD.balance, NEW.balance, now()); RETURN NULL; END $$;
                CREATE TRIGGER note_change AFTER UPDATE ON audited FOR EACH ROW EXECUTE FUNCTION note_change()""");
        long start = System.nanoTime();
        database.execute("UPDATE audited SET balance = balance + 1");
        double seconds = (System.nanoTime() - start) / 1e9;
        database.expect("SELECT count(*) FROM audit WHERE was = id AND became = id + 1", rows);
        database.execute("DROP TABLE audited, audit");
        return seconds;
    }
}
