package io.coppice.engine.like;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/// A compiled LIKE pattern: the parts between its percent signs, which match in turn on UTF-8 bytes.
/// Taking the leftmost place for each part is never wrong, so matching does not backtrack.
public final class LikePattern {
    /// Stands for `_` in a part. UTF-8 never uses this byte.
    private static final byte ANY_CHARACTER = (byte) 0xFF;

    private record Part(Bytes bytes, boolean literal) {}

    private final Part[] parts;

    public LikePattern(Bytes pattern) {
        List<Part> found = new ArrayList<>();
        var part = new ByteArrayOutputStream();
        boolean literal = true;
        boolean escaped = false;
        for (byte b : pattern.toArray()) {
            if (!escaped && b == '%') {
                found.add(new Part(Bytes.of(part.toByteArray()), literal));
                part.reset();
                literal = true;
            } else if (!escaped && b == '_') {
                part.write(ANY_CHARACTER);
                literal = false;
            } else if (escaped || b != '\\') {
                part.write(b);
            }
            escaped = !escaped && b == '\\';
        }
        if (escaped) {
            throw SqlError.of(
                    SqlState.INVALID_ESCAPE_SEQUENCE,
                    "LIKE pattern must not end with escape character");
        }
        found.add(new Part(Bytes.of(part.toByteArray()), literal));
        parts = found.toArray(Part[]::new);
    }

    /// The bytes that every match starts with.
    public Bytes prefix() {
        byte[] first = parts[0].bytes().array();
        int length = 0;
        while (length < first.length && first[length] != ANY_CHARACTER) {
            length++;
        }
        return new Bytes(first, 0, length);
    }

    /// Whether starting with [#prefix] is also enough to match.
    public boolean isPrefixOnly() {
        return parts.length == 2 && parts[0].literal() && parts[1].bytes().length() == 0;
    }

    /// The longest run of bytes that every match has.
    public Bytes longestLiteral() {
        Bytes longest = Bytes.EMPTY;
        for (Part part : parts) {
            byte[] bytes = part.bytes().array();
            for (int start = 0, end = 0; end <= bytes.length; end++) {
                if (end == bytes.length || bytes[end] == ANY_CHARACTER) {
                    longest =
                            end - start > longest.length() ? new Bytes(bytes, start, end) : longest;
                    start = end + 1;
                }
            }
        }
        return longest;
    }

    public boolean matches(byte[] array, int start, int end) {
        int position = matchAt(parts[0], array, start, end);
        if (parts.length == 1) {
            return position == end;
        }
        for (int i = 1; position >= 0 && i < parts.length - 1; i++) {
            position = find(parts[i], array, position, end);
        }
        return position >= 0 && endsWith(parts[parts.length - 1], array, position, end);
    }

    /// The end of the leftmost match from `from`, or -1.
    private static int find(Part part, byte[] array, int from, int end) {
        if (part.literal()) {
            int index = ByteSearch.indexOf(array, from, end, part.bytes());
            return index < 0 ? -1 : index + part.bytes().length();
        }
        for (int index = from; index < end; index = Utf8.advance(array, index, end, 1)) {
            int matchEnd = matchAt(part, array, index, end);
            if (matchEnd >= 0) {
                return matchEnd;
            }
        }
        return -1;
    }

    private static boolean endsWith(Part part, byte[] array, int from, int end) {
        if (part.literal()) {
            return end - from >= part.bytes().length()
                    && ByteSearch.liesAt(array, end - part.bytes().length(), part.bytes());
        }
        for (int index = from; index < end; index = Utf8.advance(array, index, end, 1)) {
            if (matchAt(part, array, index, end) == end) {
                return true;
            }
        }
        return false;
    }

    /// The end of a match that starts at `start`, or -1.
    private static int matchAt(Part part, byte[] array, int start, int end) {
        int position = start;
        for (byte expected : part.bytes().array()) {
            if (position == end || (expected != ANY_CHARACTER && expected != array[position])) {
                return -1;
            }
            position =
                    expected == ANY_CHARACTER
                            ? Utf8.advance(array, position, end, 1)
                            : position + 1;
        }
        return position;
    }
}
