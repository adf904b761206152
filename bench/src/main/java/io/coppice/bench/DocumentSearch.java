package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Times the building and the use of GIN indexes, beside PostgreSQL.
@Command(
        name = "search",
        description =
                "Finds documents by a rare word, by a part of their title, and by a JSON field.")
final class DocumentSearch implements Callable<Integer> {
    private static final int VOCABULARY = 200_000;
    private static final int CHECKED_SEARCHES = 50;

    /// @param argument gives the condition's parameter
    private record Search(
            String name,
            String key,
            String condition,
            Function<SplittableRandom, String> argument) {}

    @Option(
            names = "--postgres",
            required = true,
            paramLabel = "URL",
            description = "The JDBC URL of a PostgreSQL. Its table `document` is replaced.")
    String postgres = "";

    @Option(names = "--rows", paramLabel = "N", description = "How many documents there are.")
    int rows = 1_000_000;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long to warm up, and then to time, each search.")
    int seconds = 20;

    private final String[] words = vocabulary();

    @Override
    public Integer call() throws IOException, SQLException {
        try (ScratchFolder scratch = ScratchFolder.create();
                Server server = new Server(scratch.path().resolve("coppice"), List.of());
                BenchDatabase coppice = server.connect();
                BenchDatabase peer = BenchDatabase.connect(BenchDatabase.Kind.POSTGRES, postgres)) {
            Path file = scratch.path().resolve("documents");
            write(file);
            for (BenchDatabase database : List.of(peer, coppice)) {
                database.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm");
                database.create("document", "id int, title text, body text, facts jsonb", "id");
                database.load("document", file);
                database.settle();
            }
            for (Search search : searches()) {
                compare(search, coppice, peer);
            }
            peer.execute("DROP TABLE document");
        }
        Benchmark.print("%nThe answers were the same.%n");
        return 0;
    }

    private List<Search> searches() {
        return List.of(
                new Search(
                        "A rare word",
                        "to_tsvector('english', body)",
                        "to_tsvector('english', body) @@ plainto_tsquery('english', ?)",
                        this::rareWord),
                new Search(
                        "A trigram ILIKE",
                        "title gin_trgm_ops",
                        "title ILIKE ?",
                        random -> "%" + rareWord(random) + "%"),
                new Search(
                        "A jsonb containment",
                        "facts jsonb_path_ops",
                        "facts @> ?::jsonb",
                        random ->
                                "{\"state\": \"s%d\", \"owner\": %d}"
                                        .formatted(random.nextInt(4), random.nextInt(rows / 100))));
    }

    private void compare(Search search, BenchDatabase coppice, BenchDatabase peer)
            throws SQLException {
        double theirs = secondsToBuild(search, peer);
        double ours = secondsToBuild(search, coppice);
        Benchmark.print(
                "%nThe index on %s takes %.1f s to build, and PostgreSQL's %.1f s: %.2fx%n",
                search.key(), ours, theirs, ours / theirs);
        String sql = "SELECT id, title FROM document WHERE " + search.condition() + " ORDER BY id";
        try (PreparedStatement own = coppice.connection().prepareStatement(sql);
                PreparedStatement other = peer.connection().prepareStatement(sql)) {
            SplittableRandom random = new SplittableRandom(2);
            for (int i = 0; i < CHECKED_SEARCHES; i++) {
                String argument = search.argument().apply(random);
                if (!answer(own, argument).equals(answer(other, argument))) {
                    throw new SQLException("the answers differ for " + argument + " in " + sql);
                }
            }
            Duration length = Duration.ofSeconds(seconds);
            List<Latencies> times =
                    Latencies.inTurns(
                            List.of(
                                    () -> answer(other, search.argument().apply(random)),
                                    () -> answer(own, search.argument().apply(random))),
                            length,
                            length);
            Latencies.compare(
                    search.name(), "PostgreSQL", times.getFirst(), "Coppice", times.getLast());
        }
    }

    private static double secondsToBuild(Search search, BenchDatabase database)
            throws SQLException {
        long start = System.nanoTime();
        database.execute("CREATE INDEX ON document USING gin (" + search.key() + ")");
        double taken = (System.nanoTime() - start) / 1e9;
        database.settle();
        return taken;
    }

    private static Answer answer(PreparedStatement query, String argument) throws SQLException {
        query.setString(1, argument);
        try (ResultSet found = query.executeQuery()) {
            return Answer.read(found);
        }
    }

    private void write(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int row = 1; row <= rows; row++) {
                out.write(
                        "%d|%s|%s|{\"state\": \"s%d\", \"owner\": %d, \"labels\": [\"%s\", \"%s\"]}\n"
                                .formatted(
                                        row,
                                        sentence(random, 5),
                                        sentence(random, 25),
                                        random.nextInt(4),
                                        random.nextInt(rows / 100),
                                        word(random),
                                        word(random)));
            }
        }
    }

    private String sentence(SplittableRandom random, int length) {
        StringJoiner text = new StringJoiner(" ");
        for (int i = 0; i < length; i++) {
            text.add(word(random));
        }
        return text.toString();
    }

    /// By Zipf's law, as in a language.
    private String word(SplittableRandom random) {
        return words[(int) Math.pow(VOCABULARY, random.nextDouble()) - 1];
    }

    private String rareWord(SplittableRandom random) {
        return words[random.nextInt(VOCABULARY / 2, VOCABULARY)];
    }

    /// Consonants and vowels by turns; the rarer words are the longer.
    private static String[] vocabulary() {
        SplittableRandom random = new SplittableRandom(0);
        String[] all = new String[VOCABULARY];
        for (int rank = 0; rank < all.length; rank++) {
            StringBuilder word = new StringBuilder();
            int length = 3 + (int) Math.log10(rank + 1) + random.nextInt(3);
            for (int i = 0; i < length; i++) {
                String letters = i % 2 == 0 ? "bcdfghklmnprstvw" : "aeiou";
                word.append(letters.charAt(random.nextInt(letters.length())));
            }
            all[rank] = word.toString();
        }
        return all;
    }
}
