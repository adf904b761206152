package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Utf8;

/// Splits one line at a time into values. A plain value stays where it is in the line; one with
/// quotes or escapes is rewritten into a scratch array.
final class Fields {
    private static final String ESCAPE_LETTERS = "bfnrtv";
    private static final String ESCAPED_BYTES = "\b\f\n\r\t\013";

    private final CopyOptions options;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] rewritten;
    private final boolean[] nulls;
    private byte[] line = {};
    private byte[] scratch = {};
    private int used;

    /// Keeps `limit` values of a line, and only counts any more.
    Fields(CopyOptions options, int limit) {
        this.options = options;
        starts = new int[limit + 1];
        ends = new int[limit + 1];
        rewritten = new boolean[limit + 1];
        nulls = new boolean[limit + 1];
    }

    /// Returns the number of values.
    int split(Bytes text) {
        line = text.array();
        used = 0;
        if (scratch.length < text.length()) {
            scratch = new byte[2 * text.length()];
        }
        byte[] data = line;
        byte delimiter = options.delimiter();
        byte special = options.isCsv() ? options.quote() : (byte) '\\';
        int end = text.end();
        int count = 0;
        for (int index = text.start(); index <= end; index++) {
            int field = Math.min(count++, starts.length - 1);
            int start = index;
            while (index < end && data[index] != delimiter && data[index] != special) {
                index++;
            }
            rewritten[field] = index < end && data[index] == special;
            starts[field] = rewritten[field] ? used : start;
            if (rewritten[field]) {
                index = options.isCsv() ? unquote(start, end) : unescape(start, end);
            }
            ends[field] = rewritten[field] ? used : index;
            Bytes marker = options.nullText();
            nulls[field] =
                    index - start == marker.length()
                            && marker.equals(new Bytes(data, start, index));
        }
        return count;
    }

    boolean isNull(int field) {
        return nulls[field];
    }

    /// Valid until the next line is read.
    Bytes value(int field) {
        return new Bytes(rewritten[field] ? scratch : line, starts[field], ends[field]);
    }

    /// Copies a CSV value to the scratch array, and returns where it ends in the line.
    private int unquote(int start, int end) {
        byte quote = options.quote();
        byte escape = options.escape();
        boolean quoted = false;
        int index = start;
        for (; index < end && (quoted || line[index] != options.delimiter()); index++) {
            byte b = line[index];
            if (quoted
                    && b == escape
                    && index + 1 < end
                    && (line[index + 1] == quote || line[index + 1] == escape)) {
                scratch[used++] = line[++index];
            } else if (b == quote) {
                quoted = !quoted;
            } else {
                scratch[used++] = b;
            }
        }
        if (quoted) {
            throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "unterminated CSV quoted field");
        }
        return index;
    }

    /// Copies a text value to the scratch array, and returns where it ends in the line.
    private int unescape(int start, int end) {
        int first = used;
        int index = start;
        while (index < end && line[index] != options.delimiter()) {
            byte b = line[index++];
            if (b != '\\') {
                scratch[used++] = b;
            } else if (index < end) {
                index = copyEscaped(index, end);
            }
        }
        Utf8.validate(new Bytes(scratch, first, used));
        return index;
    }

    private int copyEscaped(int index, int end) {
        byte b = line[index];
        if (b == '.') {
            throw SqlError.of(
                    SqlState.BAD_COPY_FILE_FORMAT, "end-of-copy marker is not alone on its line");
        }
        if (Character.digit(b, 8) >= 0) {
            return copyCode(index, Math.min(end, index + 3), 8);
        }
        if (b == 'x' && index + 1 < end && Character.digit(line[index + 1], 16) >= 0) {
            return copyCode(index + 1, Math.min(end, index + 3), 16);
        }
        int letter = ESCAPE_LETTERS.indexOf(b);
        scratch[used++] = letter < 0 ? b : (byte) ESCAPED_BYTES.charAt(letter);
        return index + 1;
    }

    private int copyCode(int start, int end, int radix) {
        int code = 0;
        int index = start;
        while (index < end && Character.digit(line[index], radix) >= 0) {
            code = code * radix + Character.digit(line[index++], radix);
        }
        scratch[used++] = (byte) code;
        return index;
    }
}
