package io.coppice.cli.importer;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.Keywords;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.PGCopyOutputStream;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// One `\import`.
public final class Import {
    private static final Pattern COPY_PLACE =
            Pattern.compile("(?s)COPY .*?, line (\\d+)(, column [^:]*)?.*");
    private static final String COLUMNS =
            """
        SELECT attrelid::regclass::text, attname, format_type(atttypid, NULL) FROM pg_attribute
        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum""";

    private final BaseConnection connection;
    private final ImportOptions options;
    private final Progress progress;
    private final List<String> report = new ArrayList<>();

    /// The table as SQL writes it, and the types of its columns by name.
    private String table;

    private final Map<String, String> existing = new LinkedHashMap<>();

    private Import(BaseConnection connection, ImportOptions options, Progress progress) {
        this.connection = connection;
        this.options = options;
        this.progress = progress;
        table = Objects.requireNonNullElseGet(options.table, () -> defaultTableName(options));
    }

    /// Returns the lines to show the user.
    ///
    /// @param connection in auto-commit mode, though a transaction may be open
    /// @throws IOException with a message that names the place and the cause
    public static List<String> run(Connection connection, List<String> arguments, Progress progress)
            throws IOException, SQLException {
        return new Import(
                        connection.unwrap(BaseConnection.class),
                        ImportOptions.parse(arguments),
                        progress)
                .run();
    }

    private List<String> run() throws IOException, SQLException {
        lookUpTable();
        Source source = open();
        List<@Nullable String> targets = targets(source.names());
        List<@Nullable String> declared = new ArrayList<>();
        targets.forEach(target -> declared.add(target == null ? "text" : existing.get(target)));
        List<String> types = source.survey(declared, share -> progress.at(share / 2));
        int[] kept =
                IntStream.range(0, targets.size()).filter(i -> targets.get(i) != null).toArray();
        List<String> columns =
                IntStream.of(kept)
                        .mapToObj(i -> Keywords.quoteIfNeeded(requireNonNull(targets.get(i))))
                        .toList();
        report.addAll(source.remarks());

        boolean own = connection.getTransactionState() == TransactionState.IDLE;
        execute(own ? "BEGIN" : "SAVEPOINT import");
        try {
            if (existing.isEmpty()) {
                create(columns, IntStream.of(kept).mapToObj(types::get).toList());
            }
            report.add("IMPORT " + copy(source, columns, kept));
        } catch (IOException | SQLException | RuntimeException e) {
            if (!connection.isClosed()) {
                execute(own ? "ROLLBACK" : "ROLLBACK TO import; RELEASE import");
            }
            if (e instanceof PSQLException refusal) {
                throwWithPlace(refusal, source);
            }
            throw e;
        }
        execute(own ? "COMMIT" : "RELEASE import");
        return report;
    }

    private void lookUpTable() throws IOException, SQLException {
        String part = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"(?:[^\"]|\"\")++\")";
        if (!table.matches(part + "(?:\\." + part + ")?")) {
            throw new IOException(table + " is not a table's name");
        }
        try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
            query.setString(1, table);
            for (ResultSet column = query.executeQuery(); column.next(); ) {
                table = column.getString(1);
                existing.put(column.getString(2), column.getString(3));
            }
        }
        if (existing.isEmpty() != options.create) {
            throw new IOException(
                    "table "
                            + table
                            + (options.create
                                    ? " already exists; leave out --create to add to it"
                                    : " does not exist; add --create to make it"));
        }
    }

    private Source open() throws IOException {
        if (!Files.readAttributes(options.file, java.nio.file.attribute.BasicFileAttributes.class)
                .isRegularFile()) {
            throw new IOException(options.file + " is not a regular file");
        }
        return switch (FileSignature.of(options.file)) {
            case PARQUET -> new ParquetFile(options.file);
            case ZIP, OLD_WORKBOOK ->
                    throw new IOException(
                            options.file
                                    + " is a workbook or a zip archive; save the sheet as CSV, or unpack it");
            case GZIP, TEXT -> new TextFile(options, List.copyOf(existing.keySet()));
        };
    }

    /// For each column of the file, the table's, or null if it is left out.
    private List<@Nullable String> targets(List<String> names) throws IOException {
        List<String> known = List.copyOf(existing.keySet());
        List<@Nullable String> targets = new ArrayList<>();
        for (String name : names) {
            String target = null;
            if (Names.match(name, options.ignored).isEmpty()) {
                target =
                        options.create
                                ? newColumn(name, targets.size())
                                : Names.match(name, known).orElseThrow(() -> noSuchColumn(name));
                if (targets.contains(target)) {
                    throw new IOException(
                            options.file + ": two columns are named " + target + "; rename one");
                }
            }
            targets.add(target);
        }
        List<String> absent = known.stream().filter(column -> !targets.contains(column)).toList();
        if (!absent.isEmpty()) {
            report.add(
                    "Not in the file, so given their defaults: " + String.join(", ", absent) + ".");
        }
        return targets;
    }

    private IOException noSuchColumn(String name) {
        return new IOException(
                options.file
                        + ": table "
                        + table
                        + " has no column \""
                        + name
                        + "\"; rename it, or give --ignore '"
                        + name
                        + "'");
    }

    private static String newColumn(String name, int index) {
        return Names.identifier(name).isEmpty() ? "column" + (index + 1) : Names.identifier(name);
    }

    private void create(List<String> columns, List<String> types) throws SQLException {
        String sql =
                "CREATE TABLE "
                        + table
                        + IntStream.range(0, columns.size())
                                .mapToObj(i -> columns.get(i) + " " + types.get(i))
                                .collect(Collectors.joining(", ", " (", ")"));
        execute(sql);
        report.add(sql);
        if (options.distributeBy != null) {
            try (PreparedStatement distribute =
                    connection.prepareStatement(
                            "SELECT create_distributed_table(?::text::regclass, ?)")) {
                distribute.setString(1, table);
                distribute.setString(2, Names.identifier(options.distributeBy));
                distribute.execute();
            }
        }
    }

    private long copy(Source source, List<String> columns, int[] kept)
            throws IOException, SQLException {
        org.postgresql.copy.CopyIn copy =
                connection
                        .getCopyAPI()
                        .copyIn(
                                "COPY "
                                        + table
                                        + " ("
                                        + String.join(", ", columns)
                                        + ") FROM STDIN");
        try {
            PGCopyOutputStream bytes = new PGCopyOutputStream(copy);
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
            source.read(
                    row -> {
                        for (int i = 0; i < kept.length; i++) {
                            out.append(escaped(row.values()[kept[i]]))
                                    .append(i == kept.length - 1 ? '\n' : '\t');
                        }
                    },
                    share -> progress.at((1 + share) / 2));
            out.flush();
            return bytes.endCopy();
        } finally {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        }
    }

    private static String escaped(@Nullable String value) {
        return value == null
                ? "\\N"
                : value.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
    }

    /// The server counts the rows that it was sent, so the file is read again to find the line.
    private void throwWithPlace(PSQLException refusal, Source source)
            throws IOException, SQLException {
        ServerErrorMessage message = refusal.getServerErrorMessage();
        Matcher place =
                COPY_PLACE.matcher(message == null ? "" : String.valueOf(message.getWhere()));
        if (message != null && place.matches()) {
            AtomicLong left = new AtomicLong(Long.parseLong(place.group(1)));
            source.read(
                    row -> {
                        if (left.decrementAndGet() == 0) {
                            String where =
                                    options.file + ", " + source.placeName() + " " + row.place();
                            String column = Objects.requireNonNullElse(place.group(2), "");
                            String text = where + column + ": " + message.getMessage();
                            throw new IOException(text, refusal);
                        }
                    },
                    _ -> {});
        }
    }

    private void execute(String sql) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String defaultTableName(ImportOptions options) {
        return Keywords.quoteIfNeeded(
                Names.identifier(
                        String.valueOf(options.file.getFileName())
                                .replaceFirst("(?i)\\.\\w+(\\.gz)?$", "")));
    }
}
