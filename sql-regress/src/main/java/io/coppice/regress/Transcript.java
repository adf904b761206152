package io.coppice.regress;

import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.console.Messages;
import io.coppice.cli.console.Script;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.TransactionState;

/// What a suite prints: each statement, then its rows, its count of changed rows, or its error.
///
/// Rows are sorted unless the statement has an ORDER BY. Calls of the distribution functions print
/// nothing, and are left out where they do not apply, as on PostgreSQL.
final class Transcript implements ConsoleConnection.Listener {
    private static final Pattern DISTRIBUTES =
            Pattern.compile(
                    "(?i)select\\s+(?:create_distributed|create_reference|alter_distributed|undistribute)_table\\b");
    private static final Pattern WRITES =
            Pattern.compile(
                    "(?i)(?:insert|update|delete|merge|copy|commit|end|with|create\\s+table)\\b");
    private static final Pattern ORDERED =
            Pattern.compile("(?i)\\border\\s+by\\b|\\A(?:fetch|explain|execute)\\b");

    private final ConsoleConnection link;
    private final boolean distributes;
    private final boolean flushes;
    private final StringWriter text = new StringWriter();
    private boolean ordered;

    private Transcript(ConsoleConnection link, boolean distributes, boolean flushes) {
        this.link = link;
        this.distributes = distributes;
        this.flushes = flushes;
    }

    /// Runs a suite in a new database, which is dropped afterwards.
    ///
    /// @param layout null for a server that is not Coppice
    static String of(Path suite, ConsoleConnection server, @Nullable Layout layout)
            throws SQLException, IOException {
        try (ScratchDatabase database =
                layout == null
                        ? ScratchDatabase.onPostgres(server)
                        : ScratchDatabase.onCoppice(server)) {
            return in(database.link(), suite, layout);
        }
    }

    static String in(ConsoleConnection database, Path suite, @Nullable Layout layout)
            throws SQLException, IOException {
        try (InputStream file = Files.newInputStream(suite)) {
            return new Transcript(
                            database,
                            layout != null && layout.distributes,
                            layout != null && layout.flushes)
                    .run(new Script(suite.toString(), file));
        }
    }

    private String run(Script script) throws SQLException, IOException {
        for (Script.Item item = script.next(); item != null; item = script.next()) {
            if (item.isBackslashCommand()) {
                throw new IOException(
                        script.name()
                                + ":"
                                + item.line()
                                + ": a suite holds only SQL, and this is a backslash command");
            }
            boolean distribution = DISTRIBUTES.matcher(item.text()).lookingAt();
            try {
                if (!distribution) {
                    runStatement(item, script);
                } else if (distributes) {
                    link.execute(item.text());
                }
            } catch (SQLException e) {
                print(
                        "ERROR "
                                + e.getSQLState()
                                + ": "
                                + Messages.fromServer(e).orElseThrow(() -> e).getMessage());
            }
            if (flushes
                    && link.state() == TransactionState.IDLE
                    && WRITES.matcher(item.text()).lookingAt()) {
                link.execute("VACUUM");
            }
        }
        return text.toString().stripLeading();
    }

    private void runStatement(Script.Item item, Script script) throws SQLException, IOException {
        print("\n" + item.text().replaceAll("(?m)[ \t]+$", ""));
        ordered = ORDERED.matcher(item.text()).find();
        if (item.isCopyIn()) {
            try (InputStream data = script.copyData()) {
                tag("COPY " + link.copyIn(item.text(), data));
            }
        } else if (item.isCopyOut()) {
            link.copyOut(item.text(), text);
        } else {
            link.run(item.text(), this);
        }
    }

    @Override
    public void page(ConsoleConnection.Page page) {
        print(
                page.headings().stream()
                        .map(ConsoleConnection.Heading::name)
                        .collect(Collectors.joining("|")));
        Stream<String> rows = page.rows().stream().map(Transcript::lineOf);
        (ordered ? rows : rows.sorted()).forEach(this::print);
    }

    private static String lineOf(List<String> row) {
        return row.stream()
                .map(value -> value == null ? "NULL" : value)
                .collect(Collectors.joining("|"));
    }

    @Override
    public void tag(String tag) {
        if (Character.isDigit(tag.charAt(tag.length() - 1)) || tag.equals("ROLLBACK")) {
            print(tag);
        }
    }

    /// Notices are advice, and no part of an answer.
    @Override
    public void notice(SQLWarning notice) {}

    private void print(String line) {
        text.append(line).append('\n');
    }
}
