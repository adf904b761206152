package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Utf8;
import java.nio.charset.StandardCharsets;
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

    private final long quotes;
    private final long escapes;

    private @Nullable LineEnd style;
    private long number;

    LineReader(InputBuffer input, CopyOptions options) {
        this.input = input;
        this.options = options;
        quotes = ByteWords.repeat(options.isCsv() ? options.quote() : '\\');
        escapes = ByteWords.repeat(options.isCsv() ? options.escape() : '\\');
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
            length = skipPlain(length, ascii);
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

    /// Runs past bytes that cannot end a line, escape, quote or need decoding, but not past the last
    /// byte available.
    ///
    /// @param ascii whether the line has been so far; if not, it is decoded whatever follows
    private int skipPlain(int offset, boolean ascii) {
        long highBits = ascii ? ByteWords.ALL_MARKS : 0;
        byte[] data = input.data;
        int index = input.start + offset;
        for (int last = input.end - Long.BYTES; index < last; index += Long.BYTES) {
            long word = ByteWords.at(data, index);
            long marks =
                    (word & highBits)
                            | ByteWords.zeros(word)
                            | ByteWords.zeros(word ^ ByteWords.repeat('\n'))
                            | ByteWords.zeros(word ^ ByteWords.repeat('\r'))
                            | ByteWords.zeros(word ^ quotes)
                            | ByteWords.zeros(word ^ escapes);
            if (marks != 0) {
                return index + ByteWords.first(marks) - input.start;
            }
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
