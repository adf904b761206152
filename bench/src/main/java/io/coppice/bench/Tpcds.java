package io.coppice.bench;

import static io.trino.tpcds.Results.constructResults;

import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// TPC-DS, with the data of the `io.trino.tpcds` library. That has no query texts, so they come from a folder.
@Command(name = "tpcds", description = "Loads TPC-DS through COPY, and runs its queries.")
final class Tpcds extends Benchmark {
    private static final List<Table> TABLES =
            Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();

    @Option(
            names = "--texts",
            required = true,
            paramLabel = "DIR",
            description = "Has a .sql file for each query, as DuckDB's tpcds_queries() gives them.")
    Path texts = Path.of("");

    @Option(
            names = "--scale",
            paramLabel = "SF",
            description = "The scale factor; 1 is about a gigabyte.")
    double scale = 1;

    Tpcds() {
        super(3, 5);
    }

    Tpcds(Path texts, Path data) {
        this();
        this.texts = texts;
        this.data = data;
    }

    @Override
    String title() {
        return "TPC-DS SF" + scaleText(scale);
    }

    @Override
    String dataName() {
        return "tpcds-" + scaleText(scale);
    }

    @Override
    void prepare(Path folder) throws IOException {
        if (!(scale >= 0.01 && scale <= 300)) {
            throw new IOException("--scale must be between 0.01 and 300");
        }
        for (Table table : TABLES) {
            if (!Files.exists(file(folder, table))) {
                Files.move(generate(table, folder.resolve("unfinished.tbl")), file(folder, table));
            }
        }
    }

    @Override
    void load(BenchDatabase database, Path folder) throws SQLException, IOException {
        for (Table table : TABLES) {
            String columns =
                    Stream.of(table.getColumns())
                            .map(column -> name(column) + " " + type(column.getType()))
                            .collect(Collectors.joining(", "));
            database.create(table.getName(), columns, distribution(table));
            database.load(table.getName(), file(folder, table));
        }
    }

    @Override
    List<Query> queries() throws IOException {
        List<Query> queries = new ArrayList<>();
        try (Stream<Path> files = Files.list(texts)) {
            for (Path file : files.filter(f -> f.toString().endsWith(".sql")).sorted().toList()) {
                String sql = Files.readString(file);
                String name = file.getFileName().toString().replaceAll("^\\D*0*|\\.sql$", "");
                // Q77 orders by its first two columns, in which a channel's total ties with its
                // rows that have no id. Q78 has ratios such as 0.575.
                queries.add(
                        new Query(
                                name,
                                _ -> sql,
                                _ -> sql,
                                name.equals("77") ? OptionalInt.of(0) : OptionalInt.empty(),
                                name.equals("78")));
            }
        }
        if (queries.isEmpty()) {
            throw new IOException(texts + " has no .sql file");
        }
        return queries;
    }

    /// The facts are distributed by item.
    private static @Nullable String distribution(Table table) {
        boolean isFact = table.getName().matches(".*_(sales|returns)|inventory");
        return Stream.of(table.getColumns())
                .map(Column::getName)
                .filter(name -> isFact && name.endsWith("_item_sk"))
                .findFirst()
                .orElse(null);
    }

    /// The library misspells one.
    private static String name(Column column) {
        return column.getName().replace("p_response_targe", "p_response_target");
    }

    /// DuckDB has no padded strings, so neither side gets them.
    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case INTEGER -> "int";
            case IDENTIFIER -> "bigint";
            case DATE -> "date";
            case TIME -> "time";
            case CHAR, VARCHAR -> "varchar(" + type.getPrecision().orElseThrow() + ")";
            case DECIMAL ->
                    "decimal(%d,%d)"
                            .formatted(
                                    type.getPrecision().orElseThrow(),
                                    type.getScale().orElseThrow());
        };
    }

    private Path generate(Table table, Path file) throws IOException {
        Session session = Session.getDefaultSession().withScale(scale).withTable(table);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (List<List<String>> rowAndChildren : constructResults(table, session)) {
                out.append(
                        rowAndChildren.getFirst().stream()
                                .map(value -> Objects.requireNonNullElse(value, "\\N"))
                                .collect(Collectors.joining("|", "", "\n")));
            }
        }
        return file;
    }

    private static Path file(Path folder, Table table) {
        return folder.resolve(table.getName() + ".tbl");
    }
}
