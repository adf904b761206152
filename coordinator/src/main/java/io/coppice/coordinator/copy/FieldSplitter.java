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
    private static final int NOT_PLAIN = -1;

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
        int count = splitPlain(range.start(), range.end(), row);
        return count != NOT_PLAIN ? count : splitEscaped(range.start(), range.end(), row);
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

    private int splitPlain(int start, int end, int row) {
        long delimiters = ByteWords.repeat(options.delimiter());
        long specials = ByteWords.repeat(special);
        int count = 0;
        int from = start;
        for (int index = start; index < end; index += Long.BYTES) {
            long word = ByteWords.at(text, index);
            long inLine = ByteWords.prefix(ByteWords.ALL_MARKS, end - index);
            if ((ByteWords.zeros(word ^ specials) & inLine) != 0) {
                return NOT_PLAIN;
            }
            for (long marks = ByteWords.zeros(word ^ delimiters) & inLine;
                    marks != 0;
                    marks &= marks - 1) {
                int to = index + ByteWords.first(marks);
                keep(count++, row, from, to, to);
                from = to + 1;
            }
        }
        keep(count, row, from, end, end);
        return count + 1;
    }

    private int splitEscaped(int start, int end, int row) {
        if (!copied) {
            values = text.clone();
            copied = true;
        }
        byte delimiter = options.delimiter();
        int count = 0;
        for (int index = start; index <= end; index++) {
            int from = index;
            while (index < end && text[index] != delimiter && text[index] != special) {
                index++;
            }
            written = index;
            if (index < end && text[index] == special) {
                index = options.isCsv() ? unquote(index, end) : unescape(from, index, end);
            }
            keep(count++, row, from, index, written);
        }
        return count;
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
