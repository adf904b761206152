package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the text of one range or multirange.
final class RangeReader {
    private static final String EMPTY = "empty";
    private static final String BLANKS = " \t\n\r\f\013";

    private final String text;
    private final String noun;
    private int position;

    RangeReader(String text, String noun) {
        this.text = text;
        this.noun = noun;
    }

    SqlRange range(RangeType type, TextContext context) {
        if (acceptEmpty()) {
            expectEnd("Junk after \"empty\" key word.");
            return SqlRange.EMPTY;
        }
        boolean includesLower = accept('[');
        if (!includesLower && !accept('(')) {
            throw malformed("Missing left parenthesis or bracket.");
        }
        String lower = bound();
        if (next() != ',') {
            throw malformed("Missing comma after lower bound.");
        }
        String upper = bound();
        char closing = next();
        if (closing == ',') {
            throw malformed("Too many commas.");
        }
        expectEnd("Junk after right parenthesis or bracket.");
        return type.make(
                RangeBound.lower(
                        lower == null ? null : type.subtype().parse(lower, context), includesLower),
                RangeBound.upper(
                        upper == null ? null : type.subtype().parse(upper, context),
                        closing == ']'));
    }

    Multirange multirange(RangeType type, TextContext context) {
        if (!accept('{')) {
            throw malformed("Missing left brace.");
        }
        List<SqlRange> ranges = new ArrayList<>();
        if (!accept('}')) {
            do {
                if (!acceptEmpty()) {
                    ranges.add(new RangeReader(member(), "range").range(type, context));
                }
            } while (accept(','));
            if (!accept('}')) {
                next();
                throw malformed("Expected comma or end of multirange.");
            }
        }
        expectEnd("Junk after closing right brace.");
        return Multirange.of(ranges);
    }

    /// The text of the next range of a multirange.
    private String member() {
        int start = position;
        if ("[(".indexOf(next()) < 0) {
            throw malformed("Expected range start.");
        }
        until(")]");
        return text.substring(start, ++position);
    }

    /// Null for a bound that is left out.
    private @Nullable String bound() {
        int start = position;
        String value = until(",)]");
        return position == start ? null : value;
    }

    /// Stops at the first of `ends` that is neither quoted nor escaped.
    private String until(String ends) {
        var value = new StringBuilder();
        boolean quoted = false;
        for (char c = next(); quoted || ends.indexOf(c) < 0; c = next()) {
            if (c == '\\' || (c == '"' && quoted && text.startsWith("\"", position))) {
                value.append(next());
            } else if (c == '"') {
                quoted = !quoted;
            } else {
                value.append(c);
            }
        }
        position--;
        return value.toString();
    }

    private char next() {
        if (position == text.length()) {
            throw malformed("Unexpected end of input.");
        }
        return text.charAt(position++);
    }

    private boolean acceptEmpty() {
        skipBlanks();
        boolean found = text.regionMatches(true, position, EMPTY, 0, EMPTY.length());
        position += found ? EMPTY.length() : 0;
        return found;
    }

    private boolean accept(char wanted) {
        skipBlanks();
        boolean found = position < text.length() && text.charAt(position) == wanted;
        position += found ? 1 : 0;
        return found;
    }

    private void expectEnd(String complaint) {
        skipBlanks();
        if (position < text.length()) {
            throw malformed(complaint);
        }
    }

    private void skipBlanks() {
        while (position < text.length() && BLANKS.indexOf(text.charAt(position)) >= 0) {
            position++;
        }
    }

    private SqlError malformed(String detail) {
        return SqlError.of(
                        SqlState.INVALID_TEXT_REPRESENTATION,
                        "malformed %s literal: \"%s\"",
                        noun,
                        text)
                .detail("%s", detail);
    }
}
