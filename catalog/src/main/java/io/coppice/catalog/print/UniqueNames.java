package io.coppice.catalog.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Predicate;

/// Tells equal names apart as PostgreSQL's printer does: `t`, `t_1`, `t_2`.
public final class UniqueNames {
    private static final int MAX_NAME_BYTES = 63;

    private UniqueNames() {}

    public static String free(String wanted, Predicate<String> isTaken) {
        String name = wanted;
        for (int number = 1; isTaken.test(name); number++) {
            name = fitting(wanted, "_" + number);
        }
        return name;
    }

    /// `first_second` and the ending. The longer part gives way first, as drivers that guess a sequence's name expect.
    public static String fitting(String first, String second, String ending) {
        int room = MAX_NAME_BYTES - 1 - bytesOf(ending);
        int firstBytes =
                Math.min(bytesOf(first), Math.max(room - bytesOf(second), Math.ceilDiv(room, 2)));
        return clipped(first, firstBytes) + "_" + clipped(second, room - firstBytes) + ending;
    }

    /// As much of `stem` as leaves room for `ending` in a name, and the ending.
    public static String fitting(String stem, String ending) {
        return clipped(stem, MAX_NAME_BYTES - bytesOf(ending)) + ending;
    }

    private static String clipped(String text, int maxBytes) {
        String kept = text;
        while (bytesOf(kept) > maxBytes) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return kept;
    }

    private static int bytesOf(String text) {
        return text.getBytes(UTF_8).length;
    }
}
