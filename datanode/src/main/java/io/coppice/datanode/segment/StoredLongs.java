package io.coppice.datanode.segment;

import io.coppice.engine.types.ByteWords;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// Reads what [LongEncoder] wrote.
sealed interface StoredLongs {
    static StoredLongs at(MemorySegment block, long offset, int count) {
        if (block.get(ByteLayouts.I8, offset) == LongEncoder.LINE) {
            return Line.at(block, offset, count);
        }
        if (block.get(ByteLayouts.I8, offset) == LongEncoder.BITS) {
            return new Bits(block, offset + 2, count, block.get(ByteLayouts.I8, offset + 1));
        }
        int runs = block.get(ByteLayouts.I32, offset + 1);
        long ends = offset + 1 + Integer.BYTES;
        return new Runs(
                block, ends, runs, Line.at(block, ends + (long) runs * Character.BYTES, runs));
    }

    long get(int row);

    /// The offset of whatever follows these values.
    long end();

    default void read(Selection selection, long[] out, ReadBuffers scratch) {
        for (int i = 0; i < selection.count(); i++) {
            out[i] = get(selection.row(i));
        }
    }

    record Bits(MemorySegment block, long data, int count, int width) implements StoredLongs {
        @Override
        public long get(int row) {
            int bit = row * width;
            return (block.get(ByteLayouts.I64, data + (bit >>> 3)) >>> (bit & 7))
                    & ((1L << width) - 1);
        }

        @Override
        public long end() {
            return data + (long) LongEncoder.bitWords(count, width) * Long.BYTES;
        }

        @Override
        public void read(Selection selection, long[] out, ReadBuffers scratch) {
            if (selection.isSparse()) {
                StoredLongs.super.read(selection, out, scratch);
                return;
            }
            int first = (selection.first() * width) >>> 3;
            int last = (selection.row(selection.count() - 1) * width) >>> 3;
            byte[] bytes = scratch.bytes(block, data + first, last - first + Long.BYTES);
            long mask = (1L << width) - 1;
            for (int i = 0; i < selection.count(); i++) {
                int bit = selection.row(i) * width;
                out[i] = (ByteWords.at(bytes, (bit >>> 3) - first) >>> (bit & 7)) & mask;
            }
        }
    }

    record Runs(MemorySegment block, long ends, int runs, Line values) implements StoredLongs {
        @Override
        public long get(int row) {
            return values.get(runOf(row));
        }

        @Override
        public long end() {
            return values.end();
        }

        @Override
        public void read(Selection selection, long[] out, ReadBuffers scratch) {
            int i = 0;
            for (int run = runOf(selection.first()); i < selection.count(); run++) {
                long value = values.get(run);
                int end = endOf(run);
                while (i < selection.count() && selection.row(i) < end) {
                    out[i++] = value;
                }
            }
        }

        private int endOf(int run) {
            return block.get(ByteLayouts.U16, ends + (long) run * Character.BYTES);
        }

        private int runOf(int row) {
            int low = 0;
            int high = runs - 1;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (endOf(middle) > row) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            return low;
        }
    }

    record Line(MemorySegment block, long data, int count, long base, long step, int width)
            implements StoredLongs {
        static Line at(MemorySegment block, long offset, int count) {
            return new Line(
                    block,
                    offset + LongEncoder.LINE_HEADER_BYTES,
                    count,
                    block.get(ByteLayouts.I64, offset + 1),
                    block.get(ByteLayouts.I64, offset + 9),
                    block.get(ByteLayouts.I8, offset + 17));
        }

        @Override
        public long get(int row) {
            long offset = data + (long) row * width;
            return base
                    + row * step
                    + switch (width) {
                        case 0 -> 0;
                        case 1 -> Byte.toUnsignedLong(block.get(ByteLayouts.I8, offset));
                        case 2 -> block.get(ByteLayouts.U16, offset);
                        case 4 -> Integer.toUnsignedLong(block.get(ByteLayouts.I32, offset));
                        default -> block.get(ByteLayouts.I64, offset);
                    };
        }

        @Override
        public long end() {
            return data + (long) count * width;
        }

        @Override
        public void read(Selection selection, long[] out, ReadBuffers scratch) {
            if (selection.isSparse() || (width == Long.BYTES && !selection.isContiguous())) {
                readSingly(selection, out);
                return;
            }
            long start = data + (long) selection.first() * width;
            int span = selection.span();
            long mask = (1L << (width * Byte.SIZE)) - 1;
            switch (width) {
                case 0 -> Arrays.fill(out, 0, selection.count(), base);
                case 1 ->
                        PackedLoops.widen(
                                scratch.bytes(block, start, span), selection, mask, base, out);
                case 2 ->
                        PackedLoops.widen(
                                scratch.shorts(block, start, span), selection, mask, base, out);
                case 4 -> PackedLoops.widen(scratch.ints(block, start, span), selection, base, out);
                default -> {
                    MemorySegment.copy(block, ByteLayouts.I64, start, out, 0, span);
                    PackedLoops.add(out, span, base);
                }
            }
            if (step != 0) {
                PackedLoops.addSlope(out, selection, step);
            }
        }

        /// A tight loop for each width, so that the cache misses overlap.
        private void readSingly(Selection selection, long[] out) {
            int[] rows = selection.rows();
            int from = selection.from();
            int wanted = selection.count();
            switch (width) {
                case 0 -> Arrays.fill(out, 0, wanted, base);
                case 1 -> {
                    for (int i = 0; i < wanted; i++) {
                        out[i] = base + (block.get(ByteLayouts.I8, data + rows[from + i]) & 0xFF);
                    }
                }
                case 2 -> {
                    for (int i = 0; i < wanted; i++) {
                        out[i] = base + block.get(ByteLayouts.U16, data + 2L * rows[from + i]);
                    }
                }
                case 4 -> {
                    for (int i = 0; i < wanted; i++) {
                        out[i] =
                                base
                                        + (block.get(ByteLayouts.I32, data + 4L * rows[from + i])
                                                & 0xFFFFFFFFL);
                    }
                }
                default -> {
                    for (int i = 0; i < wanted; i++) {
                        out[i] = base + block.get(ByteLayouts.I64, data + 8L * rows[from + i]);
                    }
                }
            }
            if (step != 0) {
                PackedLoops.addSlope(out, selection, step);
            }
        }

        /// Whether [#selectRange] can work on the packed distances.
        boolean comparesPacked() {
            return step == 0 && width >= 1 && width <= Integer.BYTES;
        }

        /// Writes the rows whose value lies from `low` to `high` into `out`, and counts them.
        int selectRange(long low, long high, Selection selection, int[] out, ReadBuffers scratch) {
            long largest = (1L << (width * Byte.SIZE)) - 1;
            if (high < base
                    || low > high
                    || (low > base && Long.compareUnsigned(low - base, largest) > 0)) {
                return 0;
            }
            long from = low <= base ? 0 : low - base;
            long to = Long.compareUnsigned(high - base, largest) > 0 ? largest : high - base;
            long start = data + (long) selection.first() * width;
            int span = selection.span();
            if (selection.isContiguous()) {
                return new PackedRange(width, from, to)
                        .select(
                                scratch.words(block, start, span * width),
                                selection.first(),
                                span,
                                out);
            }
            return switch (width) {
                case 1 ->
                        PackedLoops.select(
                                scratch.bytes(block, start, span),
                                selection,
                                (int) from,
                                (int) to,
                                out);
                case 2 ->
                        PackedLoops.select(
                                scratch.shorts(block, start, span),
                                selection,
                                (int) from,
                                (int) to,
                                out);
                default ->
                        PackedLoops.select(
                                scratch.ints(block, start, span), selection, from, to, out);
            };
        }
    }
}
