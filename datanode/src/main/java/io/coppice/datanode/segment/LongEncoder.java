package io.coppice.datanode.segment;

import io.coppice.engine.vector.PackedLongs;
import java.nio.ByteBuffer;

/// Writes longs in the smallest of three forms, each of which reads any one value directly.
///
///     line = 0 base:i64 step:i64 width:u8 distance*     value i is base + i * step + distance i
///     runs = 1 count:i32 end:u16* line                  one value for each run
///     bits = 2 width:u8 word:i64*                       dictionary codes, end to end
///
/// A line of step zero is a frame of reference; a sloping one does the work of delta coding.
final class LongEncoder {
    static final byte LINE = 0;
    static final byte RUNS = 1;
    static final byte BITS = 2;
    static final int LINE_HEADER_BYTES = 18;

    /// Runs read more slowly, so they must be this many times smaller.
    private static final int RUN_ADVANTAGE = 4;

    private LongEncoder() {}

    /// The most that `count` values take.
    static int maxBytes(int count) {
        return LINE_HEADER_BYTES + count * Long.BYTES;
    }

    static void write(long[] values, int count, ByteBuffer out) {
        Line line = Line.through(values, count);
        int runs = countRuns(values, count);
        long runBytes = Integer.BYTES + 1 + (long) runs * (Character.BYTES + Long.BYTES);
        if (runBytes * RUN_ADVANTAGE < (long) count * line.packing().widthBytes()) {
            writeRuns(values, count, runs, out);
        } else {
            line.write(count, out);
        }
    }

    /// For values from zero to the greatest `int`. A spare word lets any value be read with one load.
    static void writeBits(long[] values, int count, ByteBuffer out) {
        long seen = 1;
        for (int i = 0; i < count; i++) {
            seen |= values[i];
        }
        int width = Long.SIZE - Long.numberOfLeadingZeros(seen);
        long[] words = new long[bitWords(count, width)];
        for (int i = 0, bit = 0; i < count; i++, bit += width) {
            words[bit >>> 6] |= values[i] << bit;
            words[(bit >>> 6) + 1] |= values[i] >>> 1 >>> ~bit;
        }
        out.put(BITS).put((byte) width).asLongBuffer().put(words);
        out.position(out.position() + words.length * Long.BYTES);
    }

    static int bitWords(int count, int width) {
        return Math.ceilDiv(count * width, Long.SIZE) + 1;
    }

    private record Line(long step, PackedLongs packing, long[] residues) {
        static Line through(long[] values, int count) {
            Line flat = new Line(0, PackedLongs.of(values, null, count), values);
            long step = count < 2 ? 0 : (values[count - 1] - values[0]) / (count - 1);
            if (step == 0 || flat.packing.widthBytes() == 0) {
                return flat;
            }
            // Overflow is harmless: reading wraps around in the same way.
            long[] residues = new long[count];
            for (int i = 0; i < count; i++) {
                residues[i] = values[i] - i * step;
            }
            PackedLongs packing = PackedLongs.of(residues, null, count);
            return packing.widthBytes() < flat.packing.widthBytes()
                    ? new Line(step, packing, residues)
                    : flat;
        }

        void write(int count, ByteBuffer out) {
            out.put(LINE).putLong(packing.base()).putLong(step).put((byte) packing.widthBytes());
            packing.write(residues, count, out);
        }
    }

    private static int countRuns(long[] values, int count) {
        int runs = 1;
        for (int i = 1; i < count; i++) {
            runs += values[i] == values[i - 1] ? 0 : 1;
        }
        return runs;
    }

    private static void writeRuns(long[] values, int count, int runs, ByteBuffer out) {
        out.put(RUNS).putInt(runs);
        long[] runValues = new long[runs];
        int run = 0;
        for (int end = 1; end <= count; end++) {
            if (end == count || values[end] != values[end - 1]) {
                out.putChar((char) end);
                runValues[run++] = values[end - 1];
            }
        }
        Line.through(runValues, runs).write(runs, out);
    }
}
