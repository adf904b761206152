package io.coppice.datanode.segment;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.VectorBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reads the plain or compressed strings that [BlockEncoder] wrote.
record StoredStrings(
        MemorySegment block, int count, @Nullable SymbolTable symbols, StoredLongs offsets) {
    private static final int STRINGS_AT_ONCE = 64;
    private static final int CODES_AT_ONCE = 1 << 13;

    /// The arrays that one reader's strings are decoded into.
    static final class Output {
        private final VectorBuffer ranges = new VectorBuffer();
        private int[] places = {};
        private byte[] data = {};

        void start(int count) {
            ranges.starts(count);
            ranges.ends(count);
        }

        BytesVector strings(SqlType type, boolean @Nullable [] nulls) {
            return new BytesVector(type, data, ranges.starts(0), ranges.ends(0), nulls);
        }

        private byte[] room(long bytes) {
            if (data.length < bytes) {
                data = Arrays.copyOf(data, Math.toIntExact(bytes + bytes / 4));
            }
            return data;
        }
    }

    /// The strings of several blocks, end to end. What it has given out stays as it is.
    static final class Appender {
        private static final int GROWTH = 2;

        private byte[] data = {};
        private int[] starts = {};
        private int[] ends = {};
        private int size;

        /// With the hash that each string may get.
        long retainedBytes() {
            return data.length + (2L * Integer.BYTES + Long.BYTES) * starts.length;
        }

        BytesVector strings() {
            return new BytesVector(SqlType.BYTEA, data, starts, ends, null);
        }

        /// Gives up the room for more.
        void trim() {
            if (starts.length > size) {
                data = Arrays.copyOf(data, ends[size - 1] + Long.BYTES);
                starts = Arrays.copyOf(starts, size);
                ends = Arrays.copyOf(ends, size);
            }
        }

        void append(StoredStrings stored, ReadBuffers scratch) {
            int count = stored.count();
            if (count == 0) {
                return;
            }
            BytesVector more =
                    stored.read(
                            SqlType.BYTEA, Selection.all(count), null, scratch.strings(), scratch);
            int used = size == 0 ? 0 : ends[size - 1];
            int length = more.ends()[count - 1];
            if (data.length - used < length) {
                data = Arrays.copyOf(data, used * GROWTH + length + Long.BYTES);
            }
            if (starts.length - size < count) {
                starts = Arrays.copyOf(starts, size * GROWTH + count);
                ends = Arrays.copyOf(ends, starts.length);
            }
            System.arraycopy(more.data(), 0, data, used, length);
            for (int i = 0; i < count; i++) {
                starts[size + i] = used + more.starts()[i];
                ends[size + i] = used + more.ends()[i];
            }
            size += count;
        }
    }

    static StoredStrings at(MemorySegment block, long offset, int count) {
        SymbolTable symbols =
                block.get(ByteLayouts.I8, offset) == BlockEncoder.COMPRESSED
                        ? SymbolTable.at(block, offset + 1)
                        : null;
        long offsetsAt = offset + 1 + (symbols == null ? 0 : symbols.storedBytes());
        return new StoredStrings(
                block, count, symbols, StoredLongs.at(block, offsetsAt, count + 1));
    }

    /// The offset of whatever follows these strings.
    long end() {
        return offsets.end() + offsets.get(count);
    }

    BytesVector read(
            SqlType type,
            Selection selection,
            boolean @Nullable [] nulls,
            Output out,
            ReadBuffers scratch) {
        int[] starts = out.ranges.starts(selection.count());
        int[] ends = out.ranges.ends(selection.count());
        if (selection.isSparse()) {
            for (int i = 0; i < selection.count(); i++) {
                readOne(selection.row(i), out, i, scratch);
            }
        } else {
            readSpan(selection, starts, ends, out, scratch);
        }
        return new BytesVector(type, out.data, starts, ends, nulls);
    }

    /// Makes one string the `index`th of `out`, which has those before it.
    void readOne(int row, Output out, int index, ReadBuffers scratch) {
        int[] ends = out.ranges.ends(0);
        int position = index == 0 ? 0 : ends[index - 1];
        long from = offsets.get(row);
        int length = (int) (offsets.get(row + 1) - from);
        out.ranges.starts(0)[index] = position;
        if (symbols == null) {
            MemorySegment.copy(
                    block,
                    ByteLayouts.I8,
                    offsets.end() + from,
                    out.room((long) position + length),
                    position,
                    length);
            ends[index] = position + length;
        } else {
            byte[] codes = scratch.bytes(block, offsets.end() + from, length);
            ends[index] =
                    symbols.expand(
                            codes,
                            0,
                            length,
                            out.room(position + (long) length * Long.BYTES),
                            position);
        }
    }

    private void readSpan(
            Selection selection, int[] starts, int[] ends, Output out, ReadBuffers scratch) {
        int first = selection.first();
        int span = selection.span();
        long[] bounds = out.ranges.longs(span + 1);
        offsets.read(new Selection(Rows.all(count), first, span), bounds, scratch);
        bounds[span] = offsets.get(first + span);
        for (int i = 0; i < selection.count(); i++) {
            int index = selection.row(i) - first;
            starts[i] = (int) (bounds[index] - bounds[0]);
            ends[i] = (int) (bounds[index + 1] - bounds[0]);
        }
        int length = (int) (bounds[span] - bounds[0]);
        if (symbols == null) {
            MemorySegment.copy(
                    block, ByteLayouts.I8, offsets.end() + bounds[0], out.room(length), 0, length);
            return;
        }
        byte[] codes = scratch.bytes(block, offsets.end() + bounds[0], length);
        int position = 0;
        for (int i = 0; i < selection.count(); i++) {
            int last = Math.min(selection.count(), i + STRINGS_AT_ONCE) - 1;
            if (selection.isContiguous() && ends[last] - starts[i] <= CODES_AT_ONCE) {
                position = expandTogether(symbols, codes, i, last, out, position);
                i = last;
                continue;
            }
            int from = starts[i];
            starts[i] = position;
            position =
                    symbols.expand(
                            codes,
                            from,
                            ends[i],
                            out.room(position + (long) (ends[i] - from) * Long.BYTES),
                            position);
            ends[i] = position;
        }
    }

    /// Turns the ranges of codes that neighbouring strings have in `out` into those of their bytes.
    private static int expandTogether(
            SymbolTable symbols, byte[] codes, int first, int last, Output out, int position) {
        int[] starts = out.ranges.starts(0);
        int[] ends = out.ranges.ends(0);
        int from = starts[first];
        int to = ends[last];
        out.places = Rows.room(out.places, to - from + 1);
        symbols.expand(
                codes,
                from,
                to,
                out.room(position + (long) (to - from) * Long.BYTES),
                position,
                out.places);
        for (int i = first; i <= last; i++) {
            starts[i] = out.places[starts[i] - from];
            ends[i] = out.places[ends[i] - from];
        }
        return ends[last];
    }
}
