package io.coppice.cli.importer;

import io.coppice.engine.types.Keywords;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// Goes from the names in a file to those of a table.
final class Names {
    private static final Pattern GAPS = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");

    private Names() {}

    /// The same for `Order ID`, `orderId` and `order_id`.
    static String key(String name) {
        return identifier(name).replace("_", "");
    }

    /// A name for a new table or column: `order_id`.
    static String identifier(String name) {
        String words =
                GAPS.matcher(
                                HUMP.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                                        .replaceAll(" "))
                        .replaceAll(" ");
        String identifier = words.strip().replace(' ', '_').toLowerCase(Locale.ROOT);
        return Keywords.SYSTEM_COLUMNS.contains(identifier) ? identifier + "_" : identifier;
    }

    /// The column of this very name, or else the only one with the same key.
    static Optional<String> match(String name, List<String> columns) {
        List<String> alike =
                columns.stream().filter(column -> key(column).equals(key(name))).toList();
        return columns.contains(name)
                ? Optional.of(name)
                : alike.size() == 1 ? Optional.of(alike.getFirst()) : Optional.empty();
    }
}
