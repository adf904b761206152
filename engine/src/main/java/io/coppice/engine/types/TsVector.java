package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/// Reads the bytes of a `tsvector` in place: its distinct lexemes in order, each with its positions.
///
/// The bytes are a stored format, laid out so that their order is PostgreSQL's order of vectors:
///
///     the size that the value has in PostgreSQL, and the number of lexemes
///     for each: 1 if it has no positions, the text, 0, and the count and positions with their bits inverted
///     for each: its offset
public record TsVector(Bytes bytes) {
    public static final int MAX_LEXEME_BYTES = 2046;
    public static final int MAX_POSITION = 16_383;
    public static final int MAX_POSITIONS = 256;
    private static final int MAX_BYTES = (1 << 20) - 1;
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /// The letter of each weight.
    public static final String WEIGHTS = "DCBA";

    /// @param marks each a position with its weight; see [#mark]
    public record Entry(Bytes lexeme, int... marks) {}

    /// A position and a weight as one number, in the order of the positions.
    public static int mark(int position, int weight) {
        return Math.min(position, MAX_POSITION) << 2 | weight;
    }

    public static int position(int mark) {
        return mark >> 2;
    }

    public static int weight(int mark) {
        return mark & 3;
    }

    public static TsVector of(List<Entry> entries) {
        return of(entries, MAX_POSITIONS);
    }

    /// Sorts the entries and merges those of one lexeme, which keeps its first `maxPositions`.
    public static TsVector of(List<Entry> entries, int maxPositions) {
        List<Entry> sorted = new ArrayList<>(entries);
        sorted.sort(Comparator.comparing(Entry::lexeme));
        List<Entry> merged = new ArrayList<>();
        int from = 0;
        for (int i = 1; i <= sorted.size(); i++) {
            if (i == sorted.size() || !sorted.get(i).lexeme().equals(sorted.get(from).lexeme())) {
                merged.add(merge(sorted.subList(from, i), maxPositions));
                from = i;
            }
        }
        return pack(merged);
    }

    /// A position that is given twice has the higher weight.
    private static Entry merge(List<Entry> same, int maxPositions) {
        int total = 0;
        for (Entry entry : same) {
            total += entry.marks().length;
        }
        int[] marks = new int[total];
        for (Entry entry : same) {
            total -= entry.marks().length;
            System.arraycopy(entry.marks(), 0, marks, total, entry.marks().length);
        }
        Arrays.sort(marks);
        int kept = 0;
        for (int i = 0; i < marks.length && kept < maxPositions; i++) {
            if (i + 1 == marks.length || position(marks[i + 1]) != position(marks[i])) {
                marks[kept++] = marks[i];
            }
        }
        return new Entry(same.getFirst().lexeme(), Arrays.copyOf(marks, kept));
    }

    private static TsVector pack(List<Entry> entries) {
        long nominal = 0;
        int length = HEADER_BYTES;
        for (Entry entry : entries) {
            checkLength(entry.lexeme());
            int marks = entry.marks().length == 0 ? 0 : Short.BYTES * (entry.marks().length + 1);
            nominal += entry.lexeme().length();
            nominal += marks == 0 ? 0 : nominal % 2 + marks;
            length += 2 + entry.lexeme().length() + marks + Integer.BYTES;
        }
        if (nominal > MAX_BYTES) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "string is too long for tsvector (%d bytes, max %d bytes)",
                    nominal,
                    MAX_BYTES);
        }
        ByteBuffer out = ByteBuffer.allocate(length);
        out.putInt((int) nominal + Integer.BYTES * entries.size()).putInt(entries.size());
        int offsets = length - Integer.BYTES * entries.size();
        for (Entry entry : entries) {
            out.putInt(offsets, out.position());
            offsets += Integer.BYTES;
            Bytes lexeme = entry.lexeme();
            out.put((byte) (entry.marks().length == 0 ? 1 : 0));
            out.put(lexeme.array(), lexeme.start(), lexeme.length()).put((byte) 0);
            if (entry.marks().length > 0) {
                out.putShort((short) ~entry.marks().length);
                for (int mark : entry.marks()) {
                    out.putShort((short) ~mark);
                }
            }
        }
        return new TsVector(Bytes.of(out.array()));
    }

    private static void checkLength(Bytes lexeme) {
        if (lexeme.length() > MAX_LEXEME_BYTES) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "word is too long (%d bytes, max %d bytes)",
                    lexeme.length(),
                    MAX_LEXEME_BYTES);
        }
    }

    /// The number of lexemes.
    public int size() {
        return intAt(bytes.start() + Integer.BYTES);
    }

    /// It shares the vector's bytes.
    public Bytes lexeme(int index) {
        int start = offset(index) + 1;
        int end = start;
        while (bytes.array()[end] != 0) {
            end++;
        }
        return new Bytes(bytes.array(), start, end);
    }

    /// All the lexemes, in the order of their bytes.
    public List<Bytes> lexemes() {
        List<Bytes> lexemes = new ArrayList<>(size());
        for (int i = 0; i < size(); i++) {
            lexemes.add(lexeme(i));
        }
        return lexemes;
    }

    public int[] marks(int index) {
        if (bytes.array()[offset(index)] != 0) {
            return new int[0];
        }
        int at = lexeme(index).end() + 1;
        int[] marks = new int[shortAt(at) ^ 0xFFFF];
        for (int i = 0; i < marks.length; i++) {
            marks[i] = shortAt(at + Short.BYTES * (i + 1)) ^ 0xFFFF;
        }
        return marks;
    }

    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>(size());
        for (int i = 0; i < size(); i++) {
            entries.add(new Entry(lexeme(i), marks(i)));
        }
        return entries;
    }

    /// The index of the first lexeme that is not less than `text`, or [#size].
    public int seek(Bytes text) {
        int low = 0;
        int high = size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (lexeme(middle).compareTo(text) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int offset(int index) {
        return bytes.start() + intAt(bytes.end() - Integer.BYTES * (size() - index));
    }

    private int intAt(int at) {
        return shortAt(at) << Short.SIZE | shortAt(at + Short.BYTES);
    }

    private int shortAt(int at) {
        return (bytes.array()[at] & 0xFF) << Byte.SIZE | (bytes.array()[at + 1] & 0xFF);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Entry entry : entries()) {
            text.append(text.isEmpty() ? "" : " ").append(LexemeReader.quote(entry.lexeme()));
            char separator = ':';
            for (int mark : entry.marks()) {
                text.append(separator).append(position(mark));
                if (weight(mark) > 0) {
                    text.append(WEIGHTS.charAt(weight(mark)));
                }
                separator = ',';
            }
        }
        return text.toString();
    }
}
