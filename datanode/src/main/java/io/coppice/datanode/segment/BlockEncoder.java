package io.coppice.datanode.segment;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Encodes one column of a segment, chunk by chunk.
///
///     block   = [null bitmap] (0 scale:u16 longs | 1 count:i32 strings codes:longs | strings)
///     strings = 2 offsets:longs bytes | 3 symbols offsets:longs codes
///
/// Objects, and decimals that are no scaled longs, are stored as strings in their binary form.
final class BlockEncoder {
    static final byte LONGS = 0;
    static final byte DICTIONARY = 1;
    static final byte PLAIN = 2;
    static final byte COMPRESSED = 3;

    private static final int MIN_COMPRESSED_BYTES = 1 << 14;
    private static final int CHUNKS_PER_SYMBOL_TABLE = 32;

    private @Nullable TextCompressor compressor;
    private int compressedChunks;

    /// @param stored longs or strings
    /// @param dictionary of the strings, if they are to be coded
    ByteBuffer encode(
            Vector stored, int count, int nullCount, @Nullable ChunkDictionary dictionary) {
        long textBytes =
                dictionary != null
                        ? totalBytes(dictionary.entries(), dictionary.size())
                        : stored instanceof BytesVector strings ? totalBytes(strings, count) : 0;
        ByteBuffer out =
                ByteLayouts.allocate(
                        count / Byte.SIZE
                                + 16L
                                + SymbolTable.MAX_BYTES
                                + (dictionary == null
                                        ? 0
                                        : LongEncoder.maxBytes(dictionary.size() + 1))
                                + LongEncoder.maxBytes(count + 1)
                                + textBytes);
        if (nullCount > 0) {
            BatchCodec.writeBitmap(requireNonNull(stored.nulls()), count, out);
        }
        if (stored instanceof LongVector longs) {
            out.put(LONGS).putChar((char) longs.scale());
            LongEncoder.write(
                    nullCount == 0 ? longs.values() : withNullsFilled(longs, count), count, out);
        } else if (dictionary != null) {
            writePlain(
                    dictionary.entries(),
                    dictionary.size(),
                    out.put(DICTIONARY).putInt(dictionary.size()));
            LongEncoder.write(dictionary.codes(), count, out);
        } else {
            writeStrings((BytesVector) stored, count, textBytes, out);
        }
        return out.flip();
    }

    /// Nulls repeat a neighbour, so that they widen no range and break no run.
    private static long[] withNullsFilled(LongVector vector, int count) {
        long[] values = Arrays.copyOf(vector.values(), count);
        long filler =
                IntStream.range(0, count)
                        .filter(row -> !vector.isNull(row))
                        .mapToLong(row -> values[row])
                        .findFirst()
                        .orElse(0);
        for (int row = 0; row < count; row++) {
            filler = vector.isNull(row) ? filler : values[row];
            values[row] = filler;
        }
        return values;
    }

    private void writeStrings(BytesVector strings, int count, long textBytes, ByteBuffer out) {
        if (textBytes < MIN_COMPRESSED_BYTES || !writeCompressed(strings, count, textBytes, out)) {
            writePlain(strings, count, out);
        }
    }

    /// Writes nothing and returns false if less than a quarter would be saved.
    private boolean writeCompressed(
            BytesVector strings, int count, long textBytes, ByteBuffer out) {
        if (compressedChunks++ % CHUNKS_PER_SYMBOL_TABLE == 0 || compressor == null) {
            compressor = TextCompressor.learn(strings, count, textBytes);
        }
        byte[] codes = new byte[Math.toIntExact(textBytes * 2)];
        long[] offsets = new long[count + 1];
        for (int row = 0; row < count; row++) {
            offsets[row + 1] = compressor.compress(strings.bytes(row), codes, (int) offsets[row]);
        }
        if (offsets[count] * 4 > textBytes * 3) {
            return false;
        }
        compressor.table().write(out.put(COMPRESSED));
        LongEncoder.write(offsets, count + 1, out);
        out.put(codes, 0, (int) offsets[count]);
        return true;
    }

    private static void writePlain(BytesVector strings, int count, ByteBuffer out) {
        long[] offsets = new long[count + 1];
        for (int row = 0; row < count; row++) {
            offsets[row + 1] = offsets[row] + strings.bytes(row).length();
        }
        LongEncoder.write(offsets, count + 1, out.put(PLAIN));
        for (int row = 0; row < count; row++) {
            out.put(strings.data(), strings.starts()[row], strings.bytes(row).length());
        }
    }

    private static long totalBytes(BytesVector strings, int count) {
        long total = 0;
        for (int row = 0; row < count; row++) {
            total += strings.ends()[row] - strings.starts()[row];
        }
        return total;
    }
}
