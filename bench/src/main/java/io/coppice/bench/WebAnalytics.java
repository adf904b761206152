package io.coppice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// An analyst's queries over [PageViews]. Their texts are in `web.sql`.
@Command(name = "web", description = "Loads skewed page views, and runs an analyst's queries.")
final class WebAnalytics extends Benchmark {
    /// How the names of the queries begin that divide decimals for each row.
    static final String DIVISION = "divide";

    @Option(names = "--rows", paramLabel = "N", description = "Page views.")
    int rows = 5_000_000;

    WebAnalytics() {
        super(3, 5);
    }

    WebAnalytics(Path data) {
        this();
        this.data = data;
    }

    @Override
    String title() {
        return "Web analytics";
    }

    @Override
    String dataName() {
        return "web-" + rows;
    }

    @Override
    void prepare(Path folder) throws IOException {
        if (rows < 10_000) {
            throw new IOException("--rows must be at least 10000");
        }
        if (!Files.exists(folder.resolve("views.tbl"))) {
            PageViews generator = new PageViews(rows);
            Path unfinished = folder.resolve("unfinished.tbl");
            try (Writer pages = Files.newBufferedWriter(folder.resolve("pages.tbl"));
                    Writer views = Files.newBufferedWriter(unfinished)) {
                generator.writePages(pages);
                generator.writeViews(views);
            }
            Files.move(unfinished, folder.resolve("views.tbl"));
        }
    }

    @Override
    void load(BenchDatabase database, Path folder) throws SQLException, IOException {
        String json = database.kind() == BenchDatabase.Kind.DUCKDB ? "json" : "jsonb";
        database.create("views", PageViews.VIEW_COLUMNS.replace("jsonb", json), "visitor");
        database.create("pages", PageViews.PAGE_COLUMNS, null);
        database.load("views", folder.resolve("views.tbl"));
        database.load("pages", folder.resolve("pages.tbl"));
    }

    @Override
    List<Query> queries() throws IOException {
        List<Query> queries = new ArrayList<>();
        try (InputStream file = requireNonNull(getClass().getResourceAsStream("web.sql"))) {
            List<String> entries = List.of(new String(file.readAllBytes(), UTF_8).split("\n\n-- "));
            for (String entry : entries.subList(1, entries.size())) {
                String[] nameAndRest = entry.split("\n", 2);
                String[] spellings = nameAndRest[1].split("-- DuckDB\n", 2);
                queries.add(
                        new Query(
                                nameAndRest[0],
                                _ -> spellings[0],
                                _ -> spellings[spellings.length - 1],
                                OptionalInt.empty(),
                                false));
            }
        }
        return queries;
    }
}
