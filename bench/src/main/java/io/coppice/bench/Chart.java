package io.coppice.bench;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// Draws each query's time as a share of DuckDB's, as SVG: one panel for each race, one bar for each query.
final class Chart {
    private static final int PANEL_WIDTH = 310;
    private static final int LABEL_WIDTH = 95;
    private static final int ROW_HEIGHT = 17;
    private static final int TOP = 62;
    private static final int PIXELS_FOR_ONE = 80;
    private static final double LONGEST_BAR = 2.2;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String of(List<QueryTimes> benchmarks) {
        int rows =
                benchmarks.stream()
                        .mapToInt(benchmark -> benchmark.rows().size() + 1)
                        .max()
                        .orElse(0);
        Chart chart = new Chart();
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                benchmarks.size() * PANEL_WIDTH, TOP + rows * ROW_HEIGHT + 10);
        chart.add("<rect width='100%%' height='100%%' fill='white'/>");
        chart.add(
                "<text x='10' y='20' font-size='14'>Coppice's time over DuckDB's. Left of the line is faster.</text>");
        for (int i = 0; i < benchmarks.size(); i++) {
            chart.panel(benchmarks.get(i), i * PANEL_WIDTH + LABEL_WIDTH);
        }
        chart.add("</svg>");
        return chart.svg.toString();
    }

    private void panel(QueryTimes benchmark, int left) {
        add("<text x='%d' y='%d' font-weight='bold'>%s</text>", left, TOP - 12, benchmark.title());
        int y = TOP;
        for (QueryTimes.Row row :
                Stream.concat(benchmark.rows().stream(), Stream.of(benchmark.geometricMean()))
                        .toList()) {
            int width = (int) (Math.min(row.ratio(), LONGEST_BAR) * PIXELS_FOR_ONE);
            add("<text x='%d' y='%d' text-anchor='end'>%s</text>", left - 5, y + 11, row.query());
            add(
                    "<rect x='%d' y='%d' width='%d' height='13' fill='%s'/>",
                    left, y, width, row.ratio() <= 1 ? "#3a7d44" : "#c8702a");
            add(
                    "<text x='%d' y='%d'>%.2f</text>",
                    left + Math.max(width, PIXELS_FOR_ONE) + 4, y + 11, row.ratio());
            y += ROW_HEIGHT;
        }
        add("<path d='M%d %dV%d' stroke='black'/>", left + PIXELS_FOR_ONE, TOP - 4, y);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Every caller passes a literal.
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
