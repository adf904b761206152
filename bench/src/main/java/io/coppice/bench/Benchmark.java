package io.coppice.bench;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.consensus.Durable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// A benchmark that loads the same data into each contender, then times the same queries on each in turn.
abstract class Benchmark implements Callable<Integer> {
    /// @param sql its text for each run
    /// @param duckSql the same as DuckDB spells it
    /// @param orderColumn see [Answer#difference]
    /// @param roundsHalves whether it rounds quotients that are exact halves, which DuckDB's floats fall just short of
    record Query(
            String name,
            IntFunction<String> sql,
            IntFunction<String> duckSql,
            OptionalInt orderColumn,
            boolean roundsHalves) {
        Query(String name, IntFunction<String> sql, OptionalInt orderColumn) {
            this(name, sql, sql, orderColumn, false);
        }

        String text(BenchDatabase.Kind kind, int run) {
            return (kind == BenchDatabase.Kind.DUCKDB ? duckSql : sql).apply(run);
        }
    }

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keeps the databases here, and loads them only once.")
    @Nullable Path data;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "The JDBC URL of a running Coppice, in place of a new one. Its tables of the same names are replaced.")
    @Nullable String url;

    @Option(
            names = "--postgres",
            paramLabel = "URL",
            description =
                    "The JDBC URL of a PostgreSQL to run too. Its tables of the same names are replaced.")
    @Nullable String postgres;

    @Option(names = "--queries", split = ",", paramLabel = "NAME", description = "Runs only these.")
    List<String> chosen = List.of();

    @Option(
            names = "--warmups",
            paramLabel = "N",
            description = "Rounds of all queries that are checked but not timed.")
    int warmups;

    @Option(names = "--runs", paramLabel = "N", description = "Timed rounds; the median counts.")
    int runs;

    @Option(names = "--explain", description = "Prints Coppice's EXPLAIN ANALYZE of each query.")
    boolean explains;

    private final Map<BenchDatabase.Kind, Double> loadSeconds =
            new EnumMap<>(BenchDatabase.Kind.class);

    Benchmark(int warmups, int runs) {
        this.warmups = warmups;
        this.runs = runs;
    }

    abstract String title();

    /// Tells one set of data from another in the data folder.
    abstract String dataName();

    abstract void load(BenchDatabase database, Path folder) throws SQLException, IOException;

    abstract List<Query> queries() throws IOException;

    @Override
    public Integer call() throws IOException, SQLException {
        List<String> names = queries().stream().map(Query::name).toList();
        if (runs < 1 || warmups < 0 || !names.containsAll(chosen)) {
            throw new IOException(
                    "--runs must be at least 1, --warmups at least 0, and --queries among "
                            + String.join(",", names));
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            data = Objects.requireNonNullElse(data, scratch.path());
            return againstPeers().failures().isEmpty() ? 0 : 1;
        }
    }

    QueryTimes againstPeers() throws IOException, SQLException {
        print("%s, %d cores%n", title(), Runtime.getRuntime().availableProcessors());
        Files.createDirectories(folder());
        try (Server server = url == null ? new Server(coppiceFolder(), List.of()) : null;
                BenchDatabase coppice =
                        BenchDatabase.connect(
                                BenchDatabase.Kind.COPPICE,
                                server != null ? server.url() : requireNonNull(url));
                BenchDatabase duck =
                        BenchDatabase.connect(
                                BenchDatabase.Kind.DUCKDB, "jdbc:duckdb:" + duckFile());
                BenchDatabase other =
                        postgres == null
                                ? null
                                : BenchDatabase.connect(BenchDatabase.Kind.POSTGRES, postgres)) {
            List<BenchDatabase> databases =
                    other == null ? List.of(coppice, duck) : List.of(coppice, duck, other);
            for (BenchDatabase database : databases) {
                loadOnce(database, folder());
            }
            if (server != null) {
                print("Coppice takes %.2f of DuckDB's space%n", spaceRatio());
            }
            return benchmark(databases, warmups, runs);
        }
    }

    /// Times a Coppice that holds the data already.
    QueryTimes alone(Server server, int untimed, int timed) throws IOException, SQLException {
        try (BenchDatabase coppice = server.connect()) {
            return benchmark(List.of(coppice), untimed, timed);
        }
    }

    /// Loads and times a new cluster of six processes.
    QueryTimes onCluster() throws IOException, SQLException {
        try (ScratchFolder scratch = ScratchFolder.create();
                NodeServers cluster = new NodeServers(scratch.path(), 3);
                BenchDatabase coppice =
                        BenchDatabase.connect(BenchDatabase.Kind.COPPICE, cluster.url());
                BenchDatabase duck =
                        BenchDatabase.connect(
                                BenchDatabase.Kind.DUCKDB, "jdbc:duckdb:" + duckFile())) {
            load(coppice, folder());
            coppice.settle();
            return benchmark(List.of(coppice, duck), 2 * warmups, runs);
        }
    }

    void loadPostgres(String address) throws IOException, SQLException {
        postgres = address;
        try (BenchDatabase peer = BenchDatabase.connect(BenchDatabase.Kind.POSTGRES, address)) {
            loadOnce(peer, folder());
        }
    }

    /// Deletes the databases of Coppice and DuckDB, so that they are loaded again.
    void forget() throws IOException {
        Durable.deleteTree(coppiceFolder());
        for (Path file :
                List.of(
                        duckFile(),
                        mark(BenchDatabase.Kind.COPPICE),
                        mark(BenchDatabase.Kind.DUCKDB))) {
            Files.deleteIfExists(file);
        }
    }

    double loadSeconds(BenchDatabase.Kind kind) {
        return loadSeconds.getOrDefault(kind, Double.NaN);
    }

    double spaceRatio() throws IOException {
        return (double) Folders.bytesIn(coppiceFolder()) / Files.size(duckFile());
    }

    static String scaleText(double scale) {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }

    Path coppiceFolder() {
        return folder().resolve("coppice");
    }

    Path duckFile() {
        return folder().resolve("duck.db");
    }

    private Path folder() {
        return requireNonNull(data).resolve(dataName());
    }

    private QueryTimes benchmark(List<BenchDatabase> databases, int untimed, int timed)
            throws IOException, SQLException {
        List<Query> wanted =
                queries().stream()
                        .filter(query -> chosen.isEmpty() || chosen.contains(query.name()))
                        .toList();
        QueryTimes results = new Rounds(databases, wanted, untimed, timed).run(title(), explains);
        results.print();
        return results;
    }

    /// The file whose being there says that a database is loaded.
    private Path mark(BenchDatabase.Kind kind) {
        String elsewhere =
                switch (kind) {
                    case COPPICE -> url;
                    case POSTGRES -> postgres;
                    case DUCKDB -> null;
                };
        return folder().resolve(
                        "loaded-"
                                + kind.title
                                + "-"
                                + Integer.toHexString(Objects.hashCode(elsewhere)));
    }

    private void loadOnce(BenchDatabase database, Path folder) throws IOException, SQLException {
        BenchDatabase.Kind kind = database.kind();
        if (!Files.exists(mark(kind))) {
            prepare(folder);
            long start = System.nanoTime();
            load(database, folder);
            database.settle();
            loadSeconds.put(kind, (System.nanoTime() - start) / 1e9);
            print("%s loaded in %.1f s%n", kind.title, loadSeconds(kind));
            Files.createFile(mark(kind));
        }
    }

    /// Makes the files that [#load] reads, outside its time.
    void prepare(Path folder) throws IOException {}

    @SuppressWarnings("AnnotateFormatMethod") // Every caller passes a literal.
    static void print(String format, @Nullable Object... arguments) {
        System.out.printf(Locale.ROOT, format, arguments);
    }
}
