package io.coppice.datanode.segment;

import io.coppice.engine.types.ByteWords;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/// Compresses strings one by one, by replacing frequent pieces of up to eight bytes with one-byte
/// codes, after the idea of FSST (Boncz, Neumann and Leis). Any string can be expanded alone.
///
///     table = count:u8 length:u8* symbol:i64*
///
/// @param symbols each piece as a little-endian number
record SymbolTable(long[] symbols, byte[] lengths) {
    /// The code that says the next byte stands for itself.
    static final int ESCAPE = 255;

    static final int MAX_BYTES = 1 + ESCAPE * (1 + Long.BYTES);

    static SymbolTable at(MemorySegment block, long offset) {
        int count = Byte.toUnsignedInt(block.get(ByteLayouts.I8, offset));
        byte[] lengths = block.asSlice(offset + 1, count).toArray(ByteLayouts.I8);
        long[] symbols = new long[count];
        MemorySegment.copy(block, ByteLayouts.I64, offset + 1 + count, symbols, 0, count);
        return new SymbolTable(symbols, lengths);
    }

    int storedBytes() {
        return 1 + lengths.length * (1 + Long.BYTES);
    }

    void write(ByteBuffer out) {
        out.put((byte) lengths.length).put(lengths);
        for (long symbol : symbols) {
            out.putLong(symbol);
        }
    }

    /// As [#expand(byte[], int, int, byte[], int)] for many strings at once, which spares a mispredicted branch for each.
    ///
    /// @param places takes the position that each code expands to, counted from `from`, and then the last position
    void expand(byte[] codes, int from, int to, byte[] out, int position, int[] places) {
        long[] words = symbols;
        byte[] sizes = lengths;
        int end = position;
        for (int next = from; next < to; next++) {
            places[next - from] = end;
            int code = codes[next] & 0xFF;
            if (code == ESCAPE) {
                out[end++] = codes[++next];
            } else {
                ByteWords.put(out, end, words[code]);
                end += sizes[code];
            }
        }
        places[to - from] = end;
    }

    /// Expands `codes[from..to)` into `out`, which has room for eight bytes a code.
    ///
    /// @return the position after the last byte
    int expand(byte[] codes, int from, int to, byte[] out, int position) {
        int next = from;
        int end = position;
        while (next < to) {
            int code = codes[next++] & 0xFF;
            if (code == ESCAPE) {
                out[end++] = codes[next++];
            } else {
                ByteWords.put(out, end, symbols[code]);
                end += lengths[code];
            }
        }
        return end;
    }
}
