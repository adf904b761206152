package io.coppice.bench;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// A benchmark that loads the same data into each contender, then times the same queries on each in turn.
abstract class Race implements Callable<Integer> {
    /// @param sql its text for each run
    /// @param orderColumn see [Answer#difference]
    record Query(String name, IntFunction<String> sql, OptionalInt orderColumn) {}

    private static final Pattern CHUNKS = Pattern.compile("Total Chunks: total=(\\d+) read=(\\d+)");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keeps the databases here, and loads them only once.")
    @Nullable Path data;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "The JDBC URL of a running Coppice, in place of one in this JVM. Its tables of the same names are replaced.")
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
            description = "Runs of each query that are checked but not timed.")
    int warmups = 3;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed runs of each query; the median counts.")
    int runs = 5;

    @Option(names = "--explain", description = "Prints Coppice's EXPLAIN ANALYZE of each query.")
    boolean explains;

    /// Tells one set of data from another in the data folder.
    abstract String dataName();

    abstract void load(Contender contender, Path folder) throws SQLException, IOException;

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
            Path folder =
                    Files.createDirectories(
                            Objects.requireNonNullElse(data, scratch.path()).resolve(dataName()));
            try (EmbeddedCluster cluster =
                            url == null ? EmbeddedCluster.start(folder.resolve("coppice")) : null;
                    Contender coppice =
                            Contender.connect(
                                    Contender.Kind.COPPICE,
                                    cluster != null ? cluster.url() : requireNonNull(url));
                    Contender duck =
                            Contender.connect(
                                    Contender.Kind.DUCKDB,
                                    "jdbc:duckdb:" + folder.resolve("duck.db"));
                    Contender other =
                            postgres == null
                                    ? null
                                    : Contender.connect(Contender.Kind.POSTGRES, postgres)) {
                List<Contender> contenders =
                        other == null ? List.of(coppice, duck) : List.of(coppice, duck, other);
                print(
                        "%s, %d cores, %d MB of heap at most%n",
                        dataName(),
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.getRuntime().maxMemory() >> 20);
                for (Contender contender : contenders) {
                    loadOnce(contender, folder);
                }
                return race(contenders) ? 0 : 1;
            }
        }
    }

    private void loadOnce(Contender contender, Path folder) throws IOException, SQLException {
        String elsewhere =
                switch (contender.kind()) {
                    case COPPICE -> url;
                    case POSTGRES -> postgres;
                    case DUCKDB -> null;
                };
        Path mark =
                folder.resolve(
                        "loaded-"
                                + contender.kind().title
                                + "-"
                                + Integer.toHexString(Objects.hashCode(elsewhere)));
        if (!Files.exists(mark)) {
            prepare(folder);
            long start = System.nanoTime();
            load(contender, folder);
            contender.settle();
            print(
                    "%s loaded in %.1f s%n",
                    contender.kind().title, (System.nanoTime() - start) / 1e9);
            Files.createFile(mark);
        }
    }

    /// Makes the files that [#load] reads, outside its time.
    void prepare(Path folder) throws IOException {}

    /// Returns whether every answer agreed.
    private boolean race(List<Contender> contenders) throws IOException, SQLException {
        print("%n%-14s", "query");
        contenders.forEach(contender -> print("%15s", contender.kind().title + " ms"));
        contenders.stream().skip(1).forEach(peer -> print("%15s", "/ " + peer.kind().title));
        print("%15s%n", "chunks read");
        List<double[]> all = new ArrayList<>();
        int wrong = 0;
        for (Query query : queries()) {
            if (chosen.isEmpty() || chosen.contains(query.name())) {
                try {
                    all.add(time(query, contenders));
                    String plan =
                            contenders
                                    .getFirst()
                                    .query("EXPLAIN ANALYZE " + query.sql().apply(0))
                                    .text();
                    printRow(query.name(), all.getLast(), chunksRead(plan));
                    print("%s", explains ? plan + "\n\n" : "");
                } catch (SQLException e) {
                    wrong++;
                    print("%-14s FAILED: %s%n", query.name(), e.getMessage());
                }
            }
        }
        printRow(
                "geometric mean",
                IntStream.range(0, contenders.size())
                        .mapToDouble(
                                i ->
                                        Math.exp(
                                                all.stream()
                                                        .mapToDouble(times -> Math.log(times[i]))
                                                        .average()
                                                        .orElse(Double.NaN)))
                        .toArray(),
                "");
        print(
                "%s%n",
                wrong == 0
                        ? "Every answer agreed."
                        : wrong + " of the queries failed or disagreed, and are not in the mean.");
        return wrong == 0;
    }

    /// The median milliseconds of each contender. They take turns, so that all meet the same noise.
    private double[] time(Query query, List<Contender> contenders) throws SQLException {
        double[][] millis = new double[contenders.size()][warmups + runs];
        for (int run = 0; run < warmups + runs; run++) {
            String sql = query.sql().apply(run);
            List<Answer> answers = new ArrayList<>();
            for (int i = 0; i < contenders.size(); i++) {
                long start = System.nanoTime();
                answers.add(contenders.get(i).query(sql));
                millis[i][run] = (System.nanoTime() - start) / 1e6;
                Optional<String> difference =
                        answers.getFirst().difference(answers.getLast(), query.orderColumn());
                if (difference.isPresent()) {
                    throw new SQLException(
                            "the answer is not "
                                    + contenders.get(i).kind().title
                                    + "'s: "
                                    + difference.get());
                }
            }
        }
        return Stream.of(millis)
                .mapToDouble(
                        times -> DoubleStream.of(times).skip(warmups).sorted().toArray()[runs / 2])
                .toArray();
    }

    private static String chunksRead(String plan) {
        return CHUNKS.matcher(plan)
                .results()
                .map(chunks -> chunks.group(2) + " of " + chunks.group(1))
                .findFirst()
                .orElse("");
    }

    private static void printRow(String name, double[] millis, String note) {
        print("%-14s", name);
        DoubleStream.of(millis).forEach(time -> print("%15.1f", time));
        DoubleStream.of(millis).skip(1).forEach(time -> print("%15.2f", millis[0] / time));
        print("%15s%n", note);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Every caller passes a literal.
    static void print(String format, @Nullable Object... arguments) {
        System.out.printf(Locale.ROOT, format, arguments);
    }
}
