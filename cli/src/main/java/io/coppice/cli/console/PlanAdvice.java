package io.coppice.cli.console;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What the console adds under EXPLAIN ANALYZE on a terminal: a bar of the chunks read, and a word on heavy traffic.
final class PlanAdvice {
    private static final int BAR_WIDTH = 40;
    private static final Pattern CHUNKS =
            Pattern.compile("Total Chunks: total=([1-9]\\d*) read=(\\d+)");
    private static final Pattern LARGE_TRANSFER =
            Pattern.compile("Intermediate Data Size: (\\d+ [MGT]B)");

    private PlanAdvice() {}

    static List<String> on(ConsoleConnection.Page page) {
        if (!page.headings().equals(List.of(new ConsoleConnection.Heading("QUERY PLAN", false)))) {
            return List.of();
        }
        String plan = page.rows().toString();
        Stream<String> bars = CHUNKS.matcher(plan).results().map(PlanAdvice::chunkBar);
        Stream<String> warnings =
                LARGE_TRANSFER.matcher(plan).results().map(PlanAdvice::transferWarning);
        return Stream.concat(bars, warnings).toList();
    }

    private static String chunkBar(MatchResult chunks) {
        return bar(Long.parseLong(chunks.group(2)), Long.parseLong(chunks.group(1)));
    }

    private static String transferWarning(MatchResult size) {
        return size.group(1)
                + " moved between nodes. Joining on the distribution column, or to a reference table, moves nothing.";
    }

    static String bar(double share) {
        int filled = (int) Math.ceil(share * BAR_WIDTH);
        return "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
    }

    private static String bar(long read, long total) {
        return bar((double) read / total) + " read " + read + " of " + total + " chunks";
    }
}
