package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Utf8;
import io.coppice.engine.vector.BytesVector;
import org.jspecify.annotations.Nullable;

/// Splits [LineBlock] into values, and keeps their places column by column. A value with quotes or
/// escapes only shrinks, so it is rewritten where it stands, in a copy of the lines.
final class FieldSplitter {
    private static final String ESCAPE_LETTERS = "bfnrtv";
    private static final String ESCAPED_BYTES = "\b\f\n\r\t\013";

    private final CopyOptions options;
    private final LineBlock lines;
    private final byte special;
    private final byte[] text;
    private final int[][] starts;
    private final int[][] ends;
    private final boolean[] @Nullable [] nulls;
    private byte[] values;
    private boolean copied;
    private int written;

    /// Keeps `width` values of a line, and only counts any more.
    FieldSplitter(CopyOptions options, LineBlock lines, int width) {
        this.options = options;
        this.lines = lines;
        special = options.isCsv() ? options.quote() : (byte) '\\';
        text = lines.data();
        values = text;
        starts = new int[width][lines.count()];
        ends = new int[width][lines.count()];
        nulls = new boolean[width][];
    }

    /// Makes a line's values those of `row`, and returns their number.
    int split(int line, int row) {
        Bytes range = lines.line(line);
        int end = range.end();
        long delimiters = ByteWords.repeat(options.delimiter());
        long specials = ByteWords.repeat(special);
        int count = 0;
        int from = range.start();
        for (int index = from; index < end; index = Math.max(from, index + Long.BYTES)) {
            long word = ByteWords.at(text, index);
            long marks =
                    (ByteWords.zeros(word ^ delimiters) | ByteWords.zeros(word ^ specials))
                            & ByteWords.prefix(ByteWords.ALL_MARKS, end - index);
            for (; marks != 0; marks &= marks - 1) {
                int to = index + ByteWords.first(marks);
                if (to < from) {
                    continue;
                }
                written = to;
                to = text[to] == special ? rewrite(from, to, end) : to;
                keep(count++, row, from, to, written);
                from = to + 1;
            }
        }
        if (from <= end) {
            keep(count++, row, from, end, end);
        }
        return count;
    }

    /// A column's values as they were written, with those that spell null marked. Its ranges are these
    /// fields' own.
    BytesVector column(int column, SqlType type) {
        return new BytesVector(type, values, starts[column], ends[column], nulls[column]);
    }

    Bytes value(int column, int row) {
        return new Bytes(values, starts[column][row], ends[column][row]);
    }

    boolean isNull(int column, int row) {
        boolean[] marks = nulls[column];
        return marks != null && marks[row];
    }

    void setNull(int column, int row, boolean isNull) {
        boolean[] marks = nulls[column];
        if (marks == null && isNull) {
            marks = new boolean[lines.count()];
            nulls[column] = marks;
        }
        if (marks != null) {
            marks[row] = isNull;
        }
    }

    /// Rewrites a value from its first special byte on, and returns where it ends in the line.
    private int rewrite(int field, int start, int end) {
        if (!copied) {
            values = text.clone();
            copied = true;
        }
        return options.isCsv() ? unquote(start, end) : unescape(field, start, end);
    }

    private void keep(int column, int row, int start, int endInLine, int end) {
        if (column < starts.length) {
            Bytes marker = options.nullText();
            starts[column][row] = start;
            ends[column][row] = end;
            setNull(
                    column,
                    row,
                    endInLine - start == marker.length()
                            && (marker.length() == 0
                                    || text[start] == marker.array()[marker.start()])
                            && marker.equals(new Bytes(text, start, endInLine)));
        }
    }

    /// Rewrites the rest of a CSV value, and returns where it ends in the line.
    private int unquote(int start, int end) {
        byte quote = options.quote();
        byte escape = options.escape();
        boolean quoted = false;
        int index = start;
        for (; index < end && (quoted || text[index] != options.delimiter()); index++) {
            byte b = text[index];
            if (quoted
                    && b == escape
                    && index + 1 < end
                    && (text[index + 1] == quote || text[index + 1] == escape)) {
                values[written++] = text[++index];
            } else if (b == quote) {
                quoted = !quoted;
            } else {
                values[written++] = b;
            }
        }
        if (quoted) {
            throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "unterminated CSV quoted field");
        }
        return index;
    }

    /// Rewrites the rest of a text value, and returns where it ends in the line. The marker of null need not be valid text.
    private int unescape(int field, int start, int end) {
        int index = start;
        while (index < end && text[index] != options.delimiter()) {
            byte b = text[index++];
            if (b != '\\') {
                values[written++] = b;
            } else if (index < end) {
                index = copyEscaped(index, end);
            }
        }
        if (!options.nullText().equals(new Bytes(text, field, index))) {
            Utf8.validate(new Bytes(values, start, written));
        }
        return index;
    }

    private int copyEscaped(int index, int end) {
        byte b = text[index];
        if (b == '.') {
            throw SqlError.of(
                    SqlState.BAD_COPY_FILE_FORMAT, "end-of-copy marker is not alone on its line");
        }
        if (Character.digit(b, 8) >= 0) {
            return copyCode(index, Math.min(end, index + 3), 8);
        }
        if (b == 'x' && index + 1 < end && Character.digit(text[index + 1], 16) >= 0) {
            return copyCode(index + 1, Math.min(end, index + 3), 16);
        }
        int letter = ESCAPE_LETTERS.indexOf(b);
        values[written++] = letter < 0 ? b : (byte) ESCAPED_BYTES.charAt(letter);
        return index + 1;
    }

    private int copyCode(int start, int end, int radix) {
        int code = 0;
        int index = start;
        while (index < end && Character.digit(text[index], radix) >= 0) {
            code = code * radix + Character.digit(text[index++], radix);
        }
        values[written++] = (byte) code;
        return index;
    }
}
