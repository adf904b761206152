package io.coppice.cli.console;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.JsonWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/// Prints results a page at a time, so that one of any length fits in memory.
public final class Printer {
    public enum Format {
        ALIGNED,
        UNALIGNED,
        CSV,
        /// CSV in which no text can pass for a formula.
        SPREADSHEET,
        JSON
    }

    private static final String FORMULA_STARTS = "=+-@\t\r";

    private PrintWriter out;
    private Format format = Format.ALIGNED;
    private boolean expanded;
    private boolean tuplesOnly;
    private boolean quiet;
    private String nullText = "";
    private long rowCount;

    public Printer(PrintWriter out) {
        this.out = out;
    }

    public void setFormat(Format format) {
        this.format = format;
    }

    public void setExpanded(boolean expanded) {
        this.expanded = expanded;
    }

    public void setTuplesOnly(boolean tuplesOnly) {
        this.tuplesOnly = tuplesOnly;
    }

    public void setQuiet(boolean quiet) {
        this.quiet = quiet;
    }

    void setNullText(String nullText) {
        this.nullText = nullText;
    }

    boolean isExpanded() {
        return expanded;
    }

    boolean isTuplesOnly() {
        return tuplesOnly;
    }

    PrintWriter out() {
        return out;
    }

    void setOut(PrintWriter other) {
        out.flush();
        out = other;
    }

    /// Prints a command tag or the like, unless told to be quiet.
    void status(String text) {
        if (!quiet) {
            out.println(text);
        }
    }

    void print(ConsoleConnection.Page page) {
        print("", page, null);
    }

    /// @param title with the footer, shown only in the formats that are meant for people
    /// @param footer null for the count of rows
    void print(String title, ConsoleConnection.Page page, @Nullable List<String> footer) {
        boolean forPeople = format == Format.ALIGNED || format == Format.UNALIGNED;
        if (forPeople && !tuplesOnly && !title.isEmpty()) {
            int width = IntStream.of(widths(page)).map(each -> each + 3).sum() - 1;
            int margin =
                    format == Format.ALIGNED && !expanded
                            ? Math.max(0, width - width(title)) / 2
                            : 0;
            lines(" ".repeat(margin) + title).forEach(out::println);
        }
        rowCount = page.first() ? 0 : rowCount;
        switch (format) {
            case ALIGNED -> {
                if (expanded) {
                    printRecords(page);
                } else {
                    printTable(page);
                }
            }
            case UNALIGNED -> printSeparated(page, "|", (text, _) -> text);
            case CSV -> printSeparated(page, ",", (text, _) -> quoted(text));
            case SPREADSHEET ->
                    printSeparated(
                            page, ",", (text, numeric) -> quoted(numeric ? text : defused(text)));
            case JSON -> {
                for (List<@Nullable String> row : page.rows()) {
                    out.println(json(page.headings(), row));
                }
            }
        }
        rowCount += page.rows().size();
        if (page.last() && forPeople) {
            if (footer != null && !tuplesOnly) {
                footer.stream().flatMap(line -> lines(line).stream()).forEach(out::println);
            } else if (!tuplesOnly && (!expanded || rowCount == 0)) {
                out.println("(" + rowCount + (rowCount == 1 ? " row)" : " rows)"));
            }
            out.print(format == Format.ALIGNED ? System.lineSeparator() : "");
        }
    }

    /// The columns that text takes on a terminal.
    static int width(String text) {
        return isPlain(text)
                ? text.length()
                : text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private void printSeparated(
            ConsoleConnection.Page page,
            String separator,
            BiFunction<String, Boolean, String> spell) {
        List<String> names =
                page.headings().stream()
                        .map(heading -> spell.apply(heading.name(), false))
                        .toList();
        if (page.first() && !tuplesOnly && !expanded) {
            out.println(String.join(separator, names));
        }
        StringBuilder text = new StringBuilder();
        for (List<@Nullable String> row : page.rows()) {
            for (int i = 0; i < row.size(); i++) {
                if (expanded) {
                    text.append(names.get(i)).append(separator);
                }
                text.append(spell.apply(cell(row, i), page.headings().get(i).numeric()))
                        .append(
                                expanded || i == row.size() - 1
                                        ? System.lineSeparator()
                                        : separator);
            }
        }
        out.append(text);
    }

    private static String quoted(String text) {
        boolean plain =
                text.indexOf('"') < 0
                        && text.indexOf(',') < 0
                        && text.indexOf('\n') < 0
                        && text.indexOf('\r') < 0;
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    private static String defused(String text) {
        return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
    }

    private int[] widths(ConsoleConnection.Page page) {
        return IntStream.range(0, page.headings().size())
                .map(i -> Math.max(width(page.headings().get(i).name()), widest(page, i)))
                .toArray();
    }

    private void printTable(ConsoleConnection.Page page) {
        List<ConsoleConnection.Heading> headings = page.headings();
        int[] widths = widths(page);
        if (page.first() && !tuplesOnly) {
            out.println(
                    IntStream.range(0, widths.length)
                            .mapToObj(i -> centredHeading(i, headings, widths))
                            .collect(Collectors.joining("|")));
            out.println(
                    IntStream.of(widths)
                            .mapToObj(width -> "-".repeat(width + 2))
                            .collect(Collectors.joining("+")));
        }
        for (List<@Nullable String> row : page.rows()) {
            printRow(
                    headings,
                    widths,
                    IntStream.range(0, widths.length).mapToObj(i -> lines(cell(row, i))).toList());
        }
    }

    private static String centredHeading(
            int i, List<ConsoleConnection.Heading> headings, int[] widths) {
        String name = headings.get(i).name();
        return " " + padded(" ".repeat((widths[i] - width(name)) / 2) + name, widths[i]) + " ";
    }

    /// A `+` after a cell's line says that the cell goes on below.
    private void printRow(
            List<ConsoleConnection.Heading> headings, int[] widths, List<List<String>> cells) {
        int height = cells.stream().mapToInt(List::size).max().orElse(0);
        for (int level = 0; level < height; level++) {
            StringJoiner line = new StringJoiner("|");
            for (int i = 0; i < widths.length; i++) {
                String text = level < cells.get(i).size() ? cells.get(i).get(level) : "";
                boolean goesOn = level + 1 < cells.get(i).size();
                boolean open = i == widths.length - 1 && !goesOn;
                String aligned =
                        headings.get(i).numeric()
                                ? " ".repeat(widths[i] - width(text)) + text
                                : open ? text : padded(text, widths[i]);
                line.add(" " + aligned + (goesOn ? "+" : open ? "" : " "));
            }
            out.println(line);
        }
    }

    private void printRecords(ConsoleConnection.Page page) {
        int nameWidth = widest(page.headings().stream().map(ConsoleConnection.Heading::name));
        int valueWidth =
                IntStream.range(0, page.headings().size())
                        .map(i -> widest(page, i))
                        .max()
                        .orElse(0);
        String rule = "-".repeat(nameWidth + 1) + "+" + "-".repeat(valueWidth + 1);
        long number = rowCount;
        for (List<@Nullable String> row : page.rows()) {
            String label = tuplesOnly ? "" : "-[ RECORD " + ++number + " ]";
            out.println(label + rule.substring(Math.min(label.length(), rule.length())));
            for (int i = 0; i < row.size(); i++) {
                out.println(
                        padded(page.headings().get(i).name(), nameWidth)
                                + " | "
                                + String.join(
                                        "+\n" + " ".repeat(nameWidth) + " | ",
                                        lines(cell(row, i))));
            }
        }
    }

    private static String json(
            List<ConsoleConnection.Heading> headings, List<@Nullable String> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> jsonField(i, headings, row))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String jsonField(
            int i, List<ConsoleConnection.Heading> headings, List<@Nullable String> row) {
        String text = row.get(i);
        boolean bare =
                text == null
                        || (headings.get(i).numeric()
                                && Character.isDigit(text.charAt(text.length() - 1)));
        return JsonWriter.quote(headings.get(i).name())
                + ": "
                + (bare ? text : JsonWriter.quote(requireNonNull(text)));
    }

    private String cell(List<@Nullable String> row, int column) {
        return Objects.requireNonNullElse(row.get(column), nullText);
    }

    /// Control characters are spelt out, so that stored text cannot drive the terminal.
    private static List<String> lines(String cell) {
        if (isPlain(cell)) {
            return List.of(cell);
        }
        return Stream.of(cell.split("\n", -1)).map(Printer::printable).toList();
    }

    static String printable(String line) {
        return line.codePoints().mapToObj(Printer::visible).collect(Collectors.joining());
    }

    private static String visible(int character) {
        return switch (character) {
            case '\t' -> " ";
            case '\r' -> "\\r";
            default ->
                    Character.isISOControl(character)
                            ? "\\x%02X".formatted(character)
                            : Character.toString(character);
        };
    }

    private int widest(ConsoleConnection.Page page, int column) {
        return widest(
                IntStream.range(0, page.rows().size())
                        .mapToObj(row -> cell(page.rows().get(row), column)));
    }

    private static int widest(Stream<String> cells) {
        return cells.flatMap(cell -> lines(cell).stream()).mapToInt(Printer::width).max().orElse(0);
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(width - width(text));
    }
}
