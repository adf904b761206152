package io.coppice.cli.importer;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A file of delimited text. It is read twice: first to learn how it spells numbers and dates, then to load it.
final class TextFile implements Source {
    private static final int PROGRESS_ROWS = 4096;

    private final ImportOptions options;
    private final Header header;
    private final boolean padded;

    /// Where each of [#names] stands in a row.
    private final int[] positions;

    private final List<String> names = new ArrayList<>();
    private List<TextColumn> columns = List.of();

    /// Whether some missing value is written as nothing, so that `""` must mean empty text.
    private boolean hasBareEmpties;

    /// @param known the columns of the table; none if it is to be created
    TextFile(ImportOptions options, List<String> known) throws IOException {
        this.options = options;
        header = Header.find(options, known);
        padded = header.isPadded(options);
        List<String> written = header.names();
        positions =
                IntStream.range(0, written.size())
                        .filter(i -> isColumn(i, known, written))
                        .toArray();
        for (int position : positions) {
            boolean byPlace = header.line() == 0 && position < known.size();
            names.add(
                    byPlace
                            ? known.get(position)
                            : written.get(position).isEmpty()
                                    ? "column" + (position + 1)
                                    : written.get(position));
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public String placeName() {
        return "line";
    }

    @Override
    public List<String> remarks() {
        return header.skipped() == 0
                ? List.of()
                : List.of(
                        "Took line "
                                + header.line()
                                + " as the header, and left out what is above it.");
    }

    @Override
    public List<String> survey(List<@Nullable String> declared, Progress progress)
            throws IOException, SQLException {
        columns =
                IntStream.range(0, names.size())
                        .mapToObj(i -> new TextColumn(names.get(i), declared.get(i), options))
                        .toList();
        scan(
                row -> {
                    for (int i = 0; i < positions.length; i++) {
                        hasBareEmpties |= row.values()[i] == null;
                        columns.get(i).survey(row.place(), row.values()[i]);
                    }
                },
                progress);
        List<TextColumn> numeric = columns.stream().filter(TextColumn::holdsNumbers).toList();
        agree(numeric, column -> column.numbers);
        if (header.delimiter() != ';') {
            // Outside the files of decimal-comma spreadsheets, 1.234 means what it does in SQL.
            numeric.stream()
                    .map(column -> column.numbers)
                    .filter(TextFile::hasDoubtfulPoint)
                    .forEach(numbers -> numbers.prefer(Set.of(Numbers.Mark.POINT)));
        }
        List<TextColumn> dated = columns.stream().filter(TextColumn::holdsDates).toList();
        agree(dated, column -> column.dates);
        for (TextColumn column : numeric) {
            requireSettled(column, column.numbers, "--decimal");
        }
        for (TextColumn column : dated) {
            requireSettled(column, column.dates, "--dates");
        }
        return columns.stream().map(TextColumn::type).toList();
    }

    private static boolean hasDoubtfulPoint(CandidateFormats<Numbers.Mark> numbers) {
        return numbers.doubtful().filter(sample -> sample.text().contains(".")).isPresent();
    }

    @Override
    public void read(RowSink sink, Progress progress) throws IOException, SQLException {
        scan(
                row -> {
                    @Nullable String[] values = row.values();
                    for (int i = 0; i < values.length; i++) {
                        String text = !hasBareEmpties && "".equals(values[i]) ? null : values[i];
                        values[i] = columns.get(i).read(text);
                    }
                    sink.accept(row);
                },
                progress);
    }

    /// Lets the columns that leave no doubt settle those that do, if they agree with each other.
    private static <C extends Enum<C>> void agree(
            List<TextColumn> alike, Function<TextColumn, CandidateFormats<C>> readings) {
        alike.stream()
                .map(column -> Set.copyOf(readings.apply(column).possible()))
                .reduce(
                        (left, right) ->
                                left.stream().filter(right::contains).collect(Collectors.toSet()))
                .ifPresent(
                        shared -> alike.forEach(column -> readings.apply(column).prefer(shared)));
    }

    private void requireSettled(TextColumn column, CandidateFormats<?> readings, String option)
            throws IOException {
        Optional<CandidateFormats.Sample> contrary = readings.contrary();
        CandidateFormats.Sample sample = contrary.or(readings::doubtful).orElse(null);
        if (sample != null) {
            String problem =
                    contrary.isPresent()
                            ? " is written another way than the values above it"
                            : " can be read in more than one way; give "
                                    + choicesOf(readings, option);
            throw options.fault(
                    sample.line(), "\"" + sample.text() + "\" in column " + column.name + problem);
        }
    }

    private static String choicesOf(CandidateFormats<?> readings, String option) {
        return readings.possible().stream()
                .map(convention -> option + " " + convention.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" or "));
    }

    private void scan(RowSink sink, Progress progress) throws IOException, SQLException {
        try (Records records = new Records(options, header.delimiter(), padded)) {
            long count = 0;
            Records.Line last = null;
            for (Records.Line line = records.next(); line != null; line = records.next()) {
                if (line.number() > header.line()
                        && options.takes(line.number())
                        && !repeatsHeader(line)) {
                    sink.accept(new Row(line.number(), valuesOf(line)));
                }
                if (count++ % PROGRESS_ROWS == 0) {
                    progress.at(records.share());
                }
                last = line;
            }
            if (last != null
                    && last.number() > header.line() + 2
                    && options.lastLine == null
                    && last.holdsTotals()) {
                throw options.fault(
                        last.number(),
                        "this looks like a row of totals; give --last-line "
                                + (last.number() - 1)
                                + " to leave it out, or --last-line "
                                + last.number()
                                + " to load it");
            }
        }
    }

    /// As it does where files were joined end to end.
    private boolean repeatsHeader(Records.Line line) {
        return header.line() > 0 && positions.length > 1 && line.cells().equals(header.cells());
    }

    private @Nullable String[] valuesOf(Records.Line line) throws IOException {
        List<@Nullable String> cells = line.cells();
        boolean surplus =
                cells.size() > positions.length
                        && IntStream.range(0, cells.size()).anyMatch(i -> isSurplus(i, line));
        if (surplus || cells.size() <= positions[positions.length - 1]) {
            String advice =
                    surplus
                            ? "; a value with the delimiter in it needs quotes"
                            : "; if notes start here, give --last-line " + (line.number() - 1);
            throw options.fault(
                    line.number(),
                    "expected " + positions.length + " values but found " + cells.size() + advice);
        }
        @Nullable String[] values = new String[positions.length];
        Arrays.setAll(values, i -> cells.get(positions[i]));
        return values;
    }

    private boolean isSurplus(int i, Records.Line line) {
        return !line.text(i).isEmpty() && Arrays.binarySearch(positions, i) < 0;
    }

    private boolean hasValuesIn(int i) {
        return header.below().stream().anyMatch(row -> !row.text(i).isEmpty());
    }

    private boolean isColumn(int i, List<String> known, List<String> written) {
        return !written.get(i).isEmpty()
                || hasValuesIn(i)
                || (header.line() == 0 && (known.isEmpty() || i < known.size()));
    }
}
