package io.coppice.engine.types;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A `jsonb` value that is still in its binary form: a version byte, then the text as [JsonWriter] prints it.
/// Vectors carry these, so that a document that is only moved, or asked for a field, is never parsed.
public final class JsonbText {
    public static final int ABSENT = -1;

    static final byte VERSION = 1;

    /// Where the whole value starts.
    public static final int ROOT = 1;

    /// The length of `: ` and of `, `.
    private static final int SEPARATOR = 2;

    private static final long QUOTES = ByteWords.repeat('"');
    private static final long BACKSLASHES = ByteWords.repeat('\\');

    private final byte[] bytes;

    /// Threads may race to fill it.
    private @Nullable Jsonb parsed;

    /// @param binary as this program has encoded it, never as a client has
    public JsonbText(byte[] binary) {
        bytes = binary;
    }

    /// A key as the text spells it, for [#member].
    public static byte[] quoted(String key) {
        return Bytes.of(JsonWriter.quote(key)).array();
    }

    public byte[] binary() {
        return bytes;
    }

    public Jsonb parsed() {
        Jsonb known = parsed;
        if (known == null) {
            known = JsonReader.parse(new Bytes(bytes, ROOT, bytes.length));
            parsed = known;
        }
        return known;
    }

    /// Where the value under a key starts, if the one at `start` is an object that has it; else [#ABSENT].
    public int member(int start, byte[] quotedKey) {
        if (start == ABSENT || bytes[start] != '{') {
            return ABSENT;
        }
        for (int key = start + 1; bytes[key] == '"'; ) {
            int keyEnd = stringEnd(key);
            if (spells(key, keyEnd, quotedKey)) {
                return keyEnd + SEPARATOR;
            }
            int end = valueEnd(keyEnd + SEPARATOR);
            if (bytes[end] != ',') {
                break;
            }
            key = end + SEPARATOR;
        }
        return ABSENT;
    }

    /// [#member] for several keys in one pass.
    ///
    /// @param found takes the place of each key's value
    public void members(int start, byte[][] quotedKeys, int[] found) {
        Arrays.fill(found, ABSENT);
        if (start == ABSENT || bytes[start] != '{') {
            return;
        }
        int next = 0;
        for (int key = start + 1; bytes[key] == '"'; ) {
            int keyEnd = stringEnd(key);
            // Keys mostly come in the order that they are asked for.
            for (int tried = 0; tried < quotedKeys.length; tried++) {
                int candidate =
                        next + tried < quotedKeys.length
                                ? next + tried
                                : next + tried - quotedKeys.length;
                if (spells(key, keyEnd, quotedKeys[candidate])) {
                    found[candidate] = keyEnd + SEPARATOR;
                    next = candidate + 1;
                    break;
                }
            }
            int end = valueEnd(keyEnd + SEPARATOR);
            if (bytes[end] != ',') {
                break;
            }
            key = end + SEPARATOR;
        }
    }

    private boolean spells(int from, int to, byte[] quotedKey) {
        return to - from == quotedKey.length
                && Arrays.equals(bytes, from, to, quotedKey, 0, quotedKey.length);
    }

    /// The value at `start` as `->` gives it.
    public JsonbText valueAt(int start) {
        byte[] part = Arrays.copyOfRange(bytes, start - ROOT, valueEnd(start));
        part[0] = VERSION;
        return new JsonbText(part);
    }

    /// The value at `start` as `->>` gives it.
    public @Nullable Bytes textAt(int start) {
        if (start == ABSENT || bytes[start] == 'n') {
            return null;
        }
        if (bytes[start] != '"') {
            return new Bytes(bytes, start, valueEnd(start));
        }
        int stop = quoteOrBackslash(start + 1);
        return bytes[stop] == '"'
                ? new Bytes(bytes, start + 1, stop)
                : valueAt(start).parsed().asText();
    }

    /// The value at `start`, if it is a number.
    public @Nullable Numeric numberAt(int start) {
        return start != ABSENT
                        && (bytes[start] == '-' || (bytes[start] >= '0' && bytes[start] <= '9'))
                ? NumberText.parseNumeric(new Bytes(bytes, start, valueEnd(start)))
                : null;
    }

    private int valueEnd(int start) {
        int at = start;
        if (bytes[at] == '"') {
            return stringEnd(at);
        }
        for (int depth = 0; at < bytes.length; ) {
            byte next = bytes[at];
            if (next == '"') {
                at = stringEnd(at);
                continue;
            }
            boolean closes = next == '}' || next == ']';
            if (depth == 0 && (closes || next == ',')) {
                break;
            }
            depth += next == '{' || next == '[' ? 1 : closes ? -1 : 0;
            at++;
        }
        return at;
    }

    private int stringEnd(int start) {
        int at = quoteOrBackslash(start + 1);
        while (bytes[at] != '"') {
            at = quoteOrBackslash(at + 2);
        }
        return at + 1;
    }

    private int quoteOrBackslash(int from) {
        int at = from;
        for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
            long word = ByteWords.at(bytes, at);
            long marks = ByteWords.zeros(word ^ QUOTES) | ByteWords.zeros(word ^ BACKSLASHES);
            if (marks != 0) {
                return at + ByteWords.first(marks);
            }
        }
        while (bytes[at] != '"' && bytes[at] != '\\') {
            at++;
        }
        return at;
    }
}
