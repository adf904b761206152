package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads an array literal such as `{{1,2},{3,NULL}}` or `[0:1]={"a b",c}`.
final class ArrayReader {
    private static final Pattern BOUNDS =
            Pattern.compile("\\[(?:([+-]?\\d{1,18}):)?([+-]?\\d{1,18})]");

    private final SqlType elementType;
    private final String text;
    private final TextContext context;
    private final List<@Nullable Object> elements = new ArrayList<>();
    private final Map<Integer, Integer> lengthAtDepth = new TreeMap<>();
    private int elementDepth = -1;
    private int position;

    private ArrayReader(SqlType elementType, String text, TextContext context) {
        this.elementType = elementType;
        this.text = text;
        this.context = context;
    }

    static SqlArray read(SqlType elementType, String text, TextContext context) {
        return new ArrayReader(elementType, text, context).array();
    }

    private SqlArray array() {
        List<SqlArray.Dimension> declared = declaredBounds();
        if (!accept('{')) {
            throw malformed("Array value must start with \"{\" or dimension information.");
        }
        members(0);
        skipSpaces();
        if (position < text.length()) {
            throw malformed("Junk after closing right brace.");
        }
        List<Integer> lengths = List.copyOf(lengthAtDepth.values());
        if (declared.isEmpty()) {
            return new SqlArray(
                    elementType,
                    elements,
                    lengths.stream().map(length -> new SqlArray.Dimension(length, 1)).toList());
        }
        if (!declared.stream().map(SqlArray.Dimension::length).toList().equals(lengths)) {
            throw malformed("Specified array dimensions do not match array contents.");
        }
        return new SqlArray(elementType, elements, declared);
    }

    private List<SqlArray.Dimension> declaredBounds() {
        List<SqlArray.Dimension> declared = new ArrayList<>();
        skipSpaces();
        for (Matcher bounds = BOUNDS.matcher(text);
                bounds.region(position, text.length()).lookingAt();
                position = bounds.end()) {
            long lower = bounds.group(1) == null ? 1 : Long.parseLong(bounds.group(1));
            declared.add(SqlArray.Dimension.between(lower, Long.parseLong(bounds.group(2))));
        }
        if (!declared.isEmpty() && !accept('=')) {
            throw malformed("Missing \"=\" after array dimensions.");
        }
        return declared;
    }

    /// Reads from after an opening brace to after its closing one.
    private void members(int depth) {
        if (depth == SqlArray.MAX_DIMENSIONS) {
            throw SqlArray.tooManyDimensions();
        }
        int length = 0;
        while (!accept('}')) {
            if (length++ > 0 && !accept(',')) {
                throw unexpected();
            }
            if (accept('{')) {
                members(depth + 1);
            } else {
                elements.add(element());
                requireRectangular(elementDepth < 0 || elementDepth == depth);
                elementDepth = depth;
            }
        }
        requireRectangular(
                Objects.requireNonNullElse(lengthAtDepth.put(depth, length), length) == length);
        requireRectangular(elementDepth < 0 || depth <= elementDepth);
    }

    private @Nullable Object element() {
        var value = new StringBuilder();
        boolean quoted = accept('"');
        boolean escaped = false;
        int significant = 0;
        while (quoted ? peek() != '"' : "{},\"".indexOf(peek()) < 0) {
            boolean literal = peek() == '\\';
            position += literal ? 1 : 0;
            escaped |= literal;
            significant = quoted || literal || !isSpace(peek()) ? value.length() + 1 : significant;
            value.append(peek());
            position++;
        }
        if (!quoted && significant == 0) {
            throw unexpected();
        }
        position += quoted ? 1 : 0;
        String trimmed = value.substring(0, significant);
        return !quoted && !escaped && trimmed.equalsIgnoreCase("null")
                ? null
                : elementType.parse(trimmed, context);
    }

    /// Only ASCII's: the writer leaves other blanks and control characters unquoted.
    static boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    private char peek() {
        if (position >= text.length()) {
            throw malformed("Unexpected end of input.");
        }
        return text.charAt(position);
    }

    private boolean accept(char expected) {
        skipSpaces();
        boolean found = position < text.length() && text.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    private void skipSpaces() {
        while (position < text.length() && isSpace(text.charAt(position))) {
            position++;
        }
    }

    private void requireRectangular(boolean condition) {
        if (!condition) {
            throw malformed(
                    "Multidimensional arrays must have sub-arrays with matching dimensions.");
        }
    }

    private SqlError unexpected() {
        return malformed("Unexpected \"" + peek() + "\" character.");
    }

    private SqlError malformed(String detail) {
        return SqlError.of(
                        SqlState.INVALID_TEXT_REPRESENTATION,
                        "malformed array literal: \"%s\"",
                        text)
                .detail("%s", detail);
    }
}
