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

    /// As much of `stem` as leaves room for `ending` in a name, and the ending.
    public static String fitting(String stem, String ending) {
        String kept = stem;
        while ((kept + ending).getBytes(UTF_8).length > MAX_NAME_BYTES) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return kept + ending;
    }
}
