package io.coppice.datanode.segment;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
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

    private static final int MIN_ROWS_PER_ENTRY = 4;
    private static final int MIN_COMPRESSED_BYTES = 1 << 14;
    private static final int CHUNKS_PER_SYMBOL_TABLE = 32;

    private @Nullable TextCompressor compressor;
    private int compressedChunks;

    /// @param hashes of the rows' values
    ByteBuffer encode(Vector vector, int count, int nullCount, long[] hashes) {
        Vector stored =
                vector instanceof ObjectVector ? BatchCodec.toBinary(vector, count) : vector;
        long textBytes = stored instanceof BytesVector strings ? totalBytes(strings, count) : 0;
        ByteBuffer out =
                Layouts.allocate(
                        count / Byte.SIZE
                                + 16L
                                + SymbolTable.MAX_BYTES
                                + 2L * LongEncoder.maxBytes(count + 1)
                                + textBytes);
        if (nullCount > 0) {
            BatchCodec.writeBitmap(requireNonNull(vector.nulls()), count, out);
        }
        if (stored instanceof LongVector longs) {
            out.put(LONGS).putChar((char) longs.scale());
            LongEncoder.write(
                    nullCount == 0 ? longs.values() : withNullsFilled(longs, count), count, out);
        } else if (!writeDictionary((BytesVector) stored, count, hashes, out)) {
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

    /// Writes nothing and returns false if too many values differ.
    private static boolean writeDictionary(
            BytesVector strings, int count, long[] hashes, ByteBuffer out) {
        int maxEntries = count / MIN_ROWS_PER_ENTRY;
        int[] slots = new int[Integer.highestOneBit(count) * 2];
        BytesBuilder entries = new BytesBuilder(strings.type());
        long[] codes = new long[count];
        for (int row = 0; row < count; row++) {
            Bytes value = strings.bytes(row);
            int slot = (int) hashes[row] & (slots.length - 1);
            while (slots[slot] != 0 && !entries.bytes(slots[slot] - 1).equals(value)) {
                slot = (slot + 1) & (slots.length - 1);
            }
            if (slots[slot] == 0) {
                if (entries.size() == maxEntries) {
                    return false;
                }
                entries.appendBytes(value);
                slots[slot] = entries.size();
            }
            codes[row] = slots[slot] - 1L;
        }
        out.put(DICTIONARY).putInt(entries.size());
        writePlain((BytesVector) entries.build(), entries.size(), out);
        LongEncoder.write(codes, count, out);
        return true;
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
