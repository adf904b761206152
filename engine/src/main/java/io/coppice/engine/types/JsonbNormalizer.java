package io.coppice.engine.types;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Rewrites everyday JSON as [JsonbText] without building its values. Whatever is unusual or wrong, it leaves to
/// [JsonReader]. It belongs to one thread.
public final class JsonbNormalizer {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_TEXT_BYTES = 1 << 20;
    private static final int MAX_NUMBER_BYTES = 100;
    private static final int MAX_OPEN_MEMBERS = 256;
    private static final int END = -1;

    /// The members of the objects that are open, as places in `out`.
    private final int[] starts = new int[MAX_OPEN_MEMBERS];

    private final int[] keyEnds = new int[MAX_OPEN_MEMBERS];
    private final int[] ends = new int[MAX_OPEN_MEMBERS];
    private int members;
    private byte[] in = {};
    private int at;
    private int limit;
    private byte[] out = {};
    private byte[] spare = {};
    private int written;

    /// @param text valid UTF-8
    public @Nullable JsonbText normalize(Bytes text) {
        if (text.length() > MAX_TEXT_BYTES) {
            return null;
        }
        in = text.array();
        at = text.start();
        limit = text.end();
        // Only a space after each separator is added.
        if (out.length < 2 * text.length() + 1) {
            out = new byte[3 * text.length() + 1];
            spare = new byte[out.length];
        }
        out[0] = JsonbText.VERSION;
        written = 1;
        members = 0;
        return value(0) && next() == END ? new JsonbText(Arrays.copyOf(out, written)) : null;
    }

    private boolean value(int depth) {
        return switch (next()) {
            case '{' -> depth < MAX_DEPTH && object(depth + 1);
            case '[' -> depth < MAX_DEPTH && array(depth + 1);
            case '"' -> string(true);
            case 't' -> word("true");
            case 'f' -> word("false");
            case 'n' -> word("null");
            default -> number();
        };
    }

    private boolean array(int depth) {
        out[written++] = in[at++];
        if (copy(']')) {
            return true;
        }
        do {
            if (!value(depth)) {
                return false;
            }
        } while (separator(','));
        return copy(']');
    }

    private boolean object(int depth) {
        out[written++] = in[at++];
        if (copy('}')) {
            return true;
        }
        int first = members;
        do {
            if (members == MAX_OPEN_MEMBERS || next() != '"') {
                return false;
            }
            int member = members++;
            starts[member] = written;
            if (!string(false)) {
                return false;
            }
            keyEnds[member] = written;
            if (!separator(':') || !value(depth)) {
                return false;
            }
            ends[member] = written;
        } while (separator(','));
        boolean sorted = sortMembers(first);
        members = first;
        return sorted && copy('}');
    }

    /// @return false if a key repeats
    private boolean sortMembers(int first) {
        int begin = starts[first];
        boolean moved = false;
        for (int i = first + 1; i < members; i++) {
            for (int j = i; j > first; j--) {
                int order = compareKeys(j - 1, j);
                if (order == 0) {
                    return false;
                }
                if (order < 0) {
                    break;
                }
                swap(starts, j);
                swap(keyEnds, j);
                swap(ends, j);
                moved = true;
            }
        }
        if (moved) {
            System.arraycopy(out, begin, spare, begin, written - begin);
            written = begin;
            for (int i = first; i < members; i++) {
                if (i > first) {
                    out[written++] = ',';
                    out[written++] = ' ';
                }
                System.arraycopy(spare, starts[i], out, written, ends[i] - starts[i]);
                written += ends[i] - starts[i];
            }
        }
        return true;
    }

    private int compareKeys(int left, int right) {
        int longer = (keyEnds[left] - starts[left]) - (keyEnds[right] - starts[right]);
        return longer != 0
                ? longer
                : Arrays.compareUnsigned(
                        out, starts[left], keyEnds[left], out, starts[right], keyEnds[right]);
    }

    private static void swap(int[] places, int second) {
        int held = places[second];
        places[second] = places[second - 1];
        places[second - 1] = held;
    }

    /// @param escapes whether it may have those escapes that are printed as they are read
    private boolean string(boolean escapes) {
        byte[] from = in;
        byte[] to = out;
        int shift = written - at;
        to[written] = '"';
        for (int i = at + 1; i < limit; i++) {
            byte next = from[i];
            to[i + shift] = next;
            if (next == '"') {
                at = i + 1;
                written = at + shift;
                return true;
            }
            if (next == '\\') {
                if (!escapes || ++i == limit || "\"\\bfnrt".indexOf(from[i]) < 0) {
                    return false;
                }
                to[i + shift] = from[i];
            } else if ((next & 0xFF) < ' ') {
                return false;
            }
        }
        return false;
    }

    /// An exponent is left unread, and so fails the caller.
    private boolean number() {
        int start = at;
        boolean negative = take('-');
        int whole = at;
        boolean nonzero = digits();
        if (at == whole || (in[whole] == '0' && at > whole + 1)) {
            return false;
        }
        if (take('.')) {
            int fraction = at;
            nonzero |= digits();
            if (at == fraction) {
                return false;
            }
        }
        return (nonzero || !negative) && at - start <= MAX_NUMBER_BYTES;
    }

    /// Copies digits, and says whether one was not zero.
    private boolean digits() {
        int bits = 0;
        while (at < limit && in[at] >= '0' && in[at] <= '9') {
            bits |= in[at];
            out[written++] = in[at++];
        }
        return (bits & 0xF) != 0;
    }

    private boolean word(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!take(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean separator(char expected) {
        if (!copy(expected)) {
            return false;
        }
        out[written++] = ' ';
        return true;
    }

    /// As [#take], after any white space.
    private boolean copy(char expected) {
        return next() == expected && take(expected);
    }

    private boolean take(char expected) {
        if (at == limit || in[at] != expected) {
            return false;
        }
        out[written++] = in[at++];
        return true;
    }

    /// Skips white space, and looks at what follows.
    private int next() {
        for (; at < limit; at++) {
            int next = in[at] & 0xFF;
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\t' && next != '\r')) {
                return next;
            }
        }
        return END;
    }
}
