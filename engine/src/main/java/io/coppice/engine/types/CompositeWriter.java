package io.coppice.engine.types;

import java.time.ZoneId;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Writes arrays as `{1,2}` and rows as `(1,"a b")`.
final class CompositeWriter {
    private static final Pattern ELEMENT_NEEDS_QUOTES =
            Pattern.compile("\\A\\z|\\A(?i:null)\\z|[{},\"\\\\\\s]");
    private static final Pattern FIELD_NEEDS_QUOTES = Pattern.compile("\\A\\z|[(),\"\\\\\\s]");

    private CompositeWriter() {}

    static String array(SqlArray array, ZoneId zone) {
        if (array.elements().isEmpty()) {
            return "{}";
        }
        String bounds =
                array.dimensions().stream().allMatch(dimension -> dimension.lowerBound() == 1)
                        ? ""
                        : array.bounds() + "=";
        return bounds
                + array.fold(
                        element -> element(array.elementType(), element, zone),
                        parts -> "{" + String.join(",", parts) + "}");
    }

    static String row(SqlRow row, ZoneId zone) {
        var fields = new StringJoiner(",", "(", ")");
        for (int i = 0; i < row.values().size(); i++) {
            Object value = row.values().get(i);
            fields.add(
                    value == null
                            ? ""
                            : quote(
                                    row.types().get(i).toText(value, zone),
                                    FIELD_NEEDS_QUOTES,
                                    "\"\""));
        }
        return fields.toString();
    }

    private static String element(SqlType type, @Nullable Object value, ZoneId zone) {
        return value == null
                ? "NULL"
                : quote(type.toText(value, zone), ELEMENT_NEEDS_QUOTES, "\\\"");
    }

    private static String quote(String text, Pattern needsQuotes, String escapedQuote) {
        return needsQuotes.matcher(text).find()
                ? '"' + text.replace("\\", "\\\\").replace("\"", escapedQuote) + '"'
                : text;
    }
}
