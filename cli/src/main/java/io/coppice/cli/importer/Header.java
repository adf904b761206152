package io.coppice.cli.importer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The delimiter of a text file and its line of column names, as its first rows show them.
///
/// @param line zero if there are no names
/// @param below the first rows of data
/// @param skipped how many rows stand above it
record Header(
        char delimiter,
        long line,
        List<@Nullable String> cells,
        List<Records.Line> below,
        int skipped) {
    private static final String DELIMITERS = ",;\t|";
    private static final int SAMPLE_ROWS = 100;
    private static final int SAMPLE_CHARACTERS = 4 << 20;

    /// @param known the columns of the table; none if it is to be created
    static Header find(ImportOptions options, List<String> known) throws IOException {
        List<Header> found = new ArrayList<>();
        List<IOException> faults = new ArrayList<>();
        for (char delimiter : delimiters(options).toCharArray()) {
            List<Records.Line> sample = sample(options, delimiter, faults);
            among(sample, delimiter, options.headerLine, known).ifPresent(found::add);
        }
        Comparator<Header> likelihood =
                Comparator.<Header>comparingLong(header -> matches(header.cells, known))
                        .thenComparing(header -> header.cells.size() > 1 && header.fitsItsRows())
                        .thenComparingInt(header -> header.cells.size());
        Header best = found.stream().max(likelihood).orElseThrow(() -> noHeader(options, faults));
        if (best.cells.size() > 1
                && found.stream().filter(other -> likelihood.compare(other, best) == 0).count()
                        > 1) {
            throw options.fault(
                    Math.max(1, best.line), "more than one delimiter fits; give --delimiter");
        }
        if (options.headerLine == null && options.firstLine == null) {
            best.checkIsHeader(options, known);
        }
        if (options.firstLine == null && best.line > 0 && best.isFollowedByLabels()) {
            long next = best.below.getFirst().number();
            throw options.fault(
                    next,
                    "this looks like units or more headings; give --first-line "
                            + (next + 1)
                            + " to leave it out, or --first-line "
                            + next
                            + " to load it");
        }
        return best;
    }

    private static IOException noHeader(ImportOptions options, List<IOException> faults) {
        return faults.isEmpty()
                ? new IOException(
                        options.file
                                + (options.headerLine == null
                                        ? " is empty"
                                        : " has no row on that line"))
                : faults.getFirst();
    }

    List<String> names() {
        return cells.stream().map(cell -> Objects.requireNonNullElse(cell, "").strip()).toList();
    }

    /// Whether blanks stand around its names, as in `id, name, total`.
    boolean isPadded(ImportOptions options) throws IOException {
        try (Records records = new Records(options, delimiter, false)) {
            Records.Line row = records.next();
            while (row != null && row.number() < line) {
                row = records.next();
            }
            return row != null
                    && row.cells().size() > 1
                    && row.cells().stream()
                            .skip(1)
                            .allMatch(cell -> cell != null && !cell.equals(cell.strip()));
        }
    }

    /// Whether the first row has no number or date, but text where all the other rows have one.
    private boolean isFollowedByLabels() {
        if (below.size() < 3) {
            return false;
        }
        Records.Line first = below.getFirst();
        return IntStream.range(0, cells.size()).noneMatch(column -> isValue(first.text(column)))
                && IntStream.range(0, cells.size()).anyMatch(column -> headsValues(column, first));
    }

    private boolean headsValues(int column, Records.Line first) {
        return !TextColumn.MISSING.contains(first.text(column))
                && below.stream().skip(1).allMatch(row -> isValue(row.text(column)));
    }

    private boolean fitsItsRows() {
        return below.stream().allMatch(row -> row.cells().size() == cells.size());
    }

    private void checkIsHeader(ImportOptions options, List<String> known) throws IOException {
        String advice =
                "; give the line of the column names with --header LINE, or --header 0 if there is none";
        if (!known.isEmpty() && matches(cells, known) == 0) {
            throw options.fault(
                    line,
                    "no line names the table's columns ("
                            + String.join(", ", known)
                            + ")"
                            + advice);
        }

        for (String name : known.isEmpty() ? names() : List.<String>of()) {
            if (isValue(name)) {
                throw options.fault(
                        line, "\"" + name + "\" does not look like a column's name" + advice);
            }
        }
        if (known.isEmpty()
                && below.size() > 1
                && looksLikeNames(below.getFirst())
                && below.stream().skip(1).noneMatch(Header::looksLikeNames)) {
            throw options.fault(
                    below.getFirst().number(),
                    "this line and line " + line + " both look like column names" + advice);
        }
    }

    private static boolean looksLikeNames(Records.Line row) {
        return row.filled() == row.cells().size()
                && IntStream.range(0, row.cells().size())
                        .noneMatch(column -> isValue(row.text(column)));
    }

    private static boolean isValue(String text) {
        return Stream.of(Numbers.Mark.values()).anyMatch(mark -> Numbers.read(text, mark) != null)
                || Stream.of(Dates.Order.values())
                        .anyMatch(order -> Dates.read(text, order) != null);
    }

    /// The line that names most of the table's columns or, for a new table, the first full one.
    private static Optional<Header> among(
            List<Records.Line> sample,
            char delimiter,
            @Nullable Integer given,
            List<String> known) {
        if (given != null && given == 0) {
            return sample.stream().findFirst().map(first -> unnamed(first, sample, delimiter));
        }
        // A single row that is wider than all others is a fault in the data, not the header.
        int usual =
                sample.stream()
                        .collect(
                                Collectors.groupingBy(
                                        row -> row.cells().size(), Collectors.counting()))
                        .entrySet()
                        .stream()
                        .filter(width -> width.getValue() > 1)
                        .mapToInt(Map.Entry::getKey)
                        .max()
                        .orElse(Integer.MAX_VALUE);
        return sample.stream()
                .filter(row -> given == null || row.number() == given)
                .max(
                        Comparator.<Records.Line>comparingLong(row -> matches(row.cells(), known))
                                .thenComparingInt(row -> Math.min(usual, namedWidth(row)))
                                .thenComparingLong(row -> -row.number()))
                .map(
                        row ->
                                new Header(
                                        delimiter,
                                        row.number(),
                                        row.cells(),
                                        sample.subList(sample.indexOf(row) + 1, sample.size()),
                                        sample.indexOf(row)));
    }

    private static Header unnamed(Records.Line first, List<Records.Line> sample, char delimiter) {
        return new Header(delimiter, 0, Collections.nCopies(first.cells().size(), null), sample, 0);
    }

    /// A first column of row numbers often has no name.
    private static int namedWidth(Records.Line row) {
        return row.filled() + (row.text(0).isEmpty() && row.filled() > 1 ? 1 : 0);
    }

    private static long matches(List<@Nullable String> cells, List<String> known) {
        Set<String> keys = known.stream().map(Names::key).collect(Collectors.toSet());
        return cells.stream()
                .map(cell -> Names.key(Objects.requireNonNullElse(cell, "")))
                .filter(keys::contains)
                .distinct()
                .count();
    }

    /// A wrong delimiter can make a row unreadable, so a fault only ends the sample.
    private static List<Records.Line> sample(
            ImportOptions options, char delimiter, List<IOException> faults) {
        List<Records.Line> sample = new ArrayList<>();
        long rows = (long) SAMPLE_ROWS + Objects.requireNonNullElse(options.headerLine, 0);
        long characters = 0;
        try (Records records = new Records(options, delimiter, true)) {
            for (Records.Line row = records.next();
                    row != null;
                    row =
                            sample.size() < rows && characters < SAMPLE_CHARACTERS
                                    ? records.next()
                                    : null) {
                if (row.number() > 1 || !row.text(0).startsWith("sep=")) {
                    sample.add(row);
                }
                characters += row.cells().toString().length();
            }
        } catch (IOException e) {
            faults.add(e);
        }
        return sample;
    }

    private static String delimiters(ImportOptions options) throws IOException {
        String given = options.delimiter;
        if (given == null) {
            return DELIMITERS;
        }
        String delimiter = given.equalsIgnoreCase("tab") || given.equals("\\t") ? "\t" : given;
        if (!delimiter.matches("[^\"\r\n]") || delimiter.length() != 1) {
            throw new IOException("--delimiter takes one character, or tab");
        }
        return delimiter;
    }
}
