package io.coppice.engine.types;

import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Writes arrays as `{1,2}` and rows as `(1,"a b")`.
final class CompositeWriter {
    private static final Pattern ELEMENT_NEEDS_QUOTES =
            Pattern.compile("\\A\\z|\\A(?i:null)\\z|[{},\"\\\\\\s]");
    private static final Pattern FIELD_NEEDS_QUOTES = Pattern.compile("\\A\\z|[(),\"\\\\\\s]");

    private CompositeWriter() {}

    static String array(SqlArray array, TextContext context) {
        if (array.elements().isEmpty()) {
            return "{}";
        }
        String bounds =
                array.dimensions().stream().allMatch(dimension -> dimension.lowerBound() == 1)
                        ? ""
                        : array.bounds() + "=";
        return bounds
                + array.fold(
                        element -> element(array.elementType(), element, context),
                        parts -> "{" + String.join(",", parts) + "}");
    }

    static String row(SqlRow row, TextContext context) {
        var fields = new StringJoiner(",", "(", ")");
        for (int i = 0; i < row.values().size(); i++) {
            Object value = row.values().get(i);
            fields.add(
                    value == null
                            ? ""
                            : quote(
                                    row.types().get(i).toText(value, context),
                                    FIELD_NEEDS_QUOTES,
                                    "\"\""));
        }
        return fields.toString();
    }

    private static String element(SqlType type, @Nullable Object value, TextContext context) {
        return value == null
                ? "NULL"
                : quote(type.toText(value, context), ELEMENT_NEEDS_QUOTES, "\\\"");
    }

    private static String quote(String text, Pattern needsQuotes, String escapedQuote) {
        return needsQuotes.matcher(text).find()
                ? '"' + text.replace("\\", "\\\\").replace("\"", escapedQuote) + '"'
                : text;
    }
}
