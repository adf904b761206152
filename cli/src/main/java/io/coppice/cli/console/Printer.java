package io.coppice.cli.console;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.JsonWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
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
        JSON
    }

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

    void print(Link.Page page) {
        rowCount = page.first() ? 0 : rowCount;
        switch (format) {
            case ALIGNED -> {
                if (expanded) {
                    printRecords(page);
                } else {
                    printTable(page);
                }
            }
            case UNALIGNED -> printSeparated(page, "|", text -> text);
            case CSV ->
                    printSeparated(
                            page,
                            ",",
                            text ->
                                    text.matches("(?s).*[\",\r\n].*")
                                            ? '"' + text.replace("\"", "\"\"") + '"'
                                            : text);
            case JSON -> {
                for (List<@Nullable String> row : page.rows()) {
                    out.println(json(page.headings(), row));
                }
            }
        }
        rowCount += page.rows().size();
        if (page.last() && (format == Format.ALIGNED || format == Format.UNALIGNED)) {
            if (!tuplesOnly && (!expanded || rowCount == 0)) {
                out.println("(" + rowCount + (rowCount == 1 ? " row)" : " rows)"));
            }
            out.print(format == Format.ALIGNED ? System.lineSeparator() : "");
        }
    }

    /// The columns that text takes on a terminal.
    static int width(String text) {
        return text.codePoints().map(c -> c < 0x7F ? 1 : Math.max(0, WCWidth.wcwidth(c))).sum();
    }

    private void printSeparated(Link.Page page, String separator, UnaryOperator<String> quote) {
        if (page.first() && !tuplesOnly && !expanded) {
            out.println(
                    page.headings().stream()
                            .map(Link.Heading::name)
                            .map(quote)
                            .collect(Collectors.joining(separator)));
        }
        for (List<@Nullable String> row : page.rows()) {
            out.println(
                    IntStream.range(0, row.size())
                            .mapToObj(
                                    i ->
                                            (expanded
                                                            ? quote.apply(
                                                                            page.headings()
                                                                                    .get(i)
                                                                                    .name())
                                                                    + separator
                                                            : "")
                                                    + quote.apply(cell(row, i)))
                            .collect(
                                    Collectors.joining(
                                            expanded ? System.lineSeparator() : separator)));
        }
    }

    private void printTable(Link.Page page) {
        List<Link.Heading> headings = page.headings();
        int[] widths =
                IntStream.range(0, headings.size())
                        .map(i -> Math.max(width(headings.get(i).name()), widest(page, i)))
                        .toArray();
        if (page.first() && !tuplesOnly) {
            out.println(
                    IntStream.range(0, widths.length)
                            .mapToObj(
                                    i -> {
                                        String name = headings.get(i).name();
                                        return " "
                                                + padded(
                                                        " ".repeat((widths[i] - width(name)) / 2)
                                                                + name,
                                                        widths[i])
                                                + " ";
                                    })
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

    /// A `+` after a cell's line says that the cell goes on below.
    private void printRow(List<Link.Heading> headings, int[] widths, List<List<String>> cells) {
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

    private void printRecords(Link.Page page) {
        int nameWidth = widest(page.headings().stream().map(Link.Heading::name));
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

    private static String json(List<Link.Heading> headings, List<@Nullable String> row) {
        return IntStream.range(0, row.size())
                .mapToObj(
                        i -> {
                            String text = row.get(i);
                            boolean bare =
                                    text == null
                                            || (headings.get(i).numeric()
                                                    && Character.isDigit(
                                                            text.charAt(text.length() - 1)));
                            return JsonWriter.quote(headings.get(i).name())
                                    + ": "
                                    + (bare ? text : JsonWriter.quote(requireNonNull(text)));
                        })
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private String cell(List<@Nullable String> row, int column) {
        return Objects.requireNonNullElse(row.get(column), nullText);
    }

    /// Control characters are spelt out, so that stored text cannot drive the terminal.
    private static List<String> lines(String cell) {
        if (cell.chars().noneMatch(Character::isISOControl)) {
            return List.of(cell);
        }
        return Stream.of(cell.split("\n", -1))
                .map(
                        line ->
                                line.codePoints()
                                        .mapToObj(
                                                c ->
                                                        c == '\t'
                                                                ? " "
                                                                : c == '\r'
                                                                        ? "\\r"
                                                                        : Character.isISOControl(c)
                                                                                ? "\\x%02X"
                                                                                        .formatted(
                                                                                                c)
                                                                                : Character
                                                                                        .toString(
                                                                                                c))
                                        .collect(Collectors.joining()))
                .toList();
    }

    private int widest(Link.Page page, int column) {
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
