package io.coppice.regress;

import io.coppice.cli.console.ConsoleConnection;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A `.sql` file, and the `.out` file beside it that says what it must print.
public record Suite(Path file) {
    private static final int MAX_LINES_SHOWN = 30;

    /// The suite in a file, or all those under a folder.
    public static List<Suite> under(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            List<Suite> suites =
                    files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".sql"))
                            .sorted()
                            .map(Suite::new)
                            .toList();
            if (suites.isEmpty()) {
                throw new IOException(path + " holds no .sql file");
            }
            return suites;
        }
    }

    /// Writes the `.out` file from what PostgreSQL prints.
    public void record(ConsoleConnection postgres) throws SQLException, IOException {
        Files.writeString(expectedFile(), Transcript.of(file, postgres, null));
    }

    /// One report for each statement that printed something else.
    ///
    /// @param layout null for a server that is not Coppice
    public List<String> differences(ConsoleConnection server, @Nullable Layout layout)
            throws SQLException, IOException {
        return differences(Transcript.of(file, server, layout));
    }

    /// The same, in a database that has been filled already.
    List<String> differencesIn(ConsoleConnection database) throws SQLException, IOException {
        return differences(Transcript.in(database, file, null));
    }

    private List<String> differences(String transcript) throws IOException {
        if (!Files.exists(expectedFile())) {
            throw new IOException(
                    expectedFile() + " is missing; record it from PostgreSQL with --record");
        }
        List<String> expected =
                blocks(
                        new String(Files.readAllBytes(expectedFile()), StandardCharsets.UTF_8)
                                .replaceFirst("\\A\uFEFF", ""));
        List<String> actual = blocks(transcript);
        List<String> reports = new ArrayList<>();
        for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
            String wanted = i < expected.size() ? expected.get(i) : "";
            String got = i < actual.size() ? actual.get(i) : "";
            if (!wanted.equals(got)) {
                reports.add(report(wanted.lines().toList(), got.lines().toList()));
            }
        }
        return reports;
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }

    private Path expectedFile() {
        return file.resolveSibling(toString().replaceFirst("\\.\\w+$", ".out"));
    }

    /// Cuts before each statement: a paragraph with a line that ends in a semicolon. An empty value is an empty line too.
    private static List<String> blocks(String transcript) {
        List<String> blocks = new ArrayList<>();
        for (String paragraph :
                transcript.replaceAll("\r\n?", "\n").stripTrailing().split("\n\n(?!\n)", -1)) {
            boolean continues =
                    !blocks.isEmpty() && paragraph.lines().noneMatch(line -> line.endsWith(";"));
            blocks.add(continues ? blocks.removeLast() + "\n\n" + paragraph : paragraph);
        }
        return blocks;
    }

    /// The statement, then the lines from the first that differs to the last.
    private static String report(List<String> wanted, List<String> got) {
        int same = 0;
        while (same < Math.min(wanted.size(), got.size())
                && wanted.get(same).equals(got.get(same))) {
            same++;
        }
        int tail = 0;
        while (same + tail < Math.min(wanted.size(), got.size())
                && wanted.reversed().get(tail).equals(got.reversed().get(tail))) {
            tail++;
        }
        return Stream.of(
                        marked("  ", wanted.subList(0, same)),
                        marked("- ", wanted.subList(same, wanted.size() - tail)),
                        marked("+ ", got.subList(same, got.size() - tail)))
                .flatMap(lines -> lines)
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> marked(String mark, List<String> lines) {
        return lines.stream().limit(MAX_LINES_SHOWN).map(line -> mark + line);
    }
}
