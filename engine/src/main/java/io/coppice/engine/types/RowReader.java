package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Splits a row literal such as `(1,"a b",)` into the texts of its fields. One with no text at all is null.
final class RowReader {
    private final String text;
    private int position;

    private RowReader(String text) {
        this.text = text;
    }

    static List<@Nullable String> read(String text, int fieldCount) {
        return new RowReader(text).fields(fieldCount);
    }

    private List<@Nullable String> fields(int count) {
        skipSpaces();
        if (!accept('(')) {
            throw malformed("Missing left parenthesis.");
        }
        List<@Nullable String> fields = new ArrayList<>();
        while (fields.size() < count) {
            if (!fields.isEmpty() && !accept(',')) {
                throw malformed("Too few columns.");
            }
            fields.add(endsField() ? null : field());
        }
        if (!accept(')')) {
            throw malformed("Too many columns.");
        }
        skipSpaces();
        if (position < text.length()) {
            throw malformed("Junk after right parenthesis.");
        }
        return fields;
    }

    private String field() {
        StringBuilder value = new StringBuilder();
        boolean quoted = false;
        while (quoted || !endsField()) {
            char next = take();
            if (next == '\\') {
                value.append(take());
            } else if (next != '"' || (quoted && accept('"'))) {
                value.append(next);
            } else {
                quoted = !quoted;
            }
        }
        return value.toString();
    }

    private boolean endsField() {
        return text.startsWith(",", position) || text.startsWith(")", position);
    }

    private char take() {
        if (position >= text.length()) {
            throw malformed("Unexpected end of input.");
        }
        return text.charAt(position++);
    }

    private boolean accept(char expected) {
        boolean found = position < text.length() && text.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    private void skipSpaces() {
        while (position < text.length() && ArrayReader.isSpace(text.charAt(position))) {
            position++;
        }
    }

    private SqlError malformed(String detail) {
        return SqlError.of(
                        SqlState.INVALID_TEXT_REPRESENTATION,
                        "malformed record literal: \"%s\"",
                        text)
                .detail("%s", detail);
    }
}
