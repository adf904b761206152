package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Cuts text or CSV input into lines of valid UTF-8. The first line end sets the style for all.
final class LineReader {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final Bytes END_MARKER = Bytes.of("\\.");

    private enum LineEnd {
        LF,
        CR,
        CRLF
    }

    private final InputBuffer input;
    private final CopyOptions options;

    /// The bytes that the search for a line's end must look at; it runs past all others.
    private final boolean[] notable = new boolean[256];

    private @Nullable LineEnd style;
    private long number;

    LineReader(InputBuffer input, CopyOptions options) {
        this.input = input;
        this.options = options;
        Arrays.fill(notable, 128, 256, true);
        notable[0] = true;
        notable['\n'] = true;
        notable['\r'] = true;
        notable[options.isCsv() ? options.quote() : '\\'] = true;
        notable[options.isCsv() ? options.escape() : '\\'] = true;
    }

    /// The number of the line last read, or being read.
    long number() {
        return number;
    }

    /// The next line without its end, valid until the next call; null after the last.
    @Nullable Bytes next() {
        if (number++ == 0 && options.encoding().equals(StandardCharsets.UTF_8)) {
            input.skip(BYTE_ORDER_MARK);
        }
        if (!input.has(1)) {
            return null;
        }
        boolean ascii = true;
        boolean quoted = false;
        int length = 0;
        for (; input.has(length + 1); length++) {
            length = skipPlain(length);
            byte b = byteAt(length);
            if (b <= 0) {
                ascii = false;
            } else if (b == '\n' || b == '\r') {
                if (!quoted) {
                    break;
                }
                number += b == (style == null || style != LineEnd.LF ? '\r' : '\n') ? 1 : 0;
            } else if (escapesNext(b, quoted, length)) {
                ascii &= byteAt(++length) > 0;
            } else if (options.isCsv() && b == options.quote()) {
                quoted = !quoted;
            }
        }
        int endLength = input.has(length + 1) ? lineEndLength(length) : 0;
        Bytes line = input.take(length);
        input.take(endLength);
        if (!options.isCsv() && line.equals(END_MARKER)) {
            input.discardRest();
            return null;
        }
        return ascii ? line : decode(line);
    }

    /// The offset of the next notable byte, or else of the last byte available.
    private int skipPlain(int offset) {
        byte[] data = input.data;
        boolean[] stops = notable;
        int last = input.end - 1;
        int index = input.start + offset;
        while (index < last && !stops[data[index] & 0xFF]) {
            index++;
        }
        return index - input.start;
    }

    private boolean escapesNext(byte b, boolean quoted, int offset) {
        if (!options.isCsv()) {
            return b == '\\' && input.has(offset + 2);
        }
        return quoted
                && b == options.escape()
                && b != options.quote()
                && input.has(offset + 2)
                && (byteAt(offset + 1) == options.quote() || byteAt(offset + 1) == b);
    }

    private int lineEndLength(int offset) {
        LineEnd found =
                byteAt(offset) == '\n'
                        ? LineEnd.LF
                        : style != LineEnd.CR
                                        && style != LineEnd.LF
                                        && input.has(offset + 2)
                                        && byteAt(offset + 1) == '\n'
                                ? LineEnd.CRLF
                                : LineEnd.CR;
        if (style != null && found != style) {
            String character = found == LineEnd.LF ? "newline" : "carriage return";
            throw SqlError.of(
                            SqlState.BAD_COPY_FILE_FORMAT,
                            "%s %s found in data",
                            options.isCsv() ? "unquoted" : "literal",
                            character)
                    .hint(
                            "Use %s to represent %s.",
                            options.isCsv()
                                    ? "quoted CSV field"
                                    : found == LineEnd.LF ? "\"\\n\"" : "\"\\r\"",
                            character);
        }
        style = found;
        return found == LineEnd.CRLF ? 2 : 1;
    }

    private Bytes decode(Bytes line) {
        return Utf8.validate(
                options.encoding().equals(StandardCharsets.UTF_8)
                        ? line
                        : Bytes.of(
                                new String(
                                        line.array(),
                                        line.start(),
                                        line.length(),
                                        options.encoding())));
    }

    private byte byteAt(int offset) {
        return input.data[input.start + offset];
    }
}
