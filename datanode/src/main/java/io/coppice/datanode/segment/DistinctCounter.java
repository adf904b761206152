package io.coppice.datanode.segment;

import io.coppice.engine.hash.ValueHash;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;

/// Estimates how many values of a column differ. It spares its sketch the values that it has just
/// seen, which in most columns is most values.
final class DistinctCounter {
    private static final int RECENT_LOG2 = 12;

    private final HllSketch sketch = new HllSketch(Segment.SKETCH_SIZE_LOG2, TgtHllType.HLL_8);
    private final long[] recent = new long[1 << RECENT_LOG2];

    DistinctCounter() {
        recent[0] = -1; // Zero, which belongs here, has not been seen.
    }

    void add(Vector vector, int count) {
        Vector fresh = vector;
        int freshCount = count;
        if (vector instanceof LongVector longs) {
            long[] values = new long[count];
            freshCount = keepUnseen(longs, count, values);
            fresh = new LongVector(longs.type(), values, null, longs.scale());
        }
        long[] hashes = new long[freshCount];
        ValueHash.of(fresh, freshCount, hashes);
        for (long hash : hashes) {
            if (hash != 0) {
                sketch.update(hash);
            }
        }
    }

    byte[] toBytes() {
        return sketch.toCompactByteArray();
    }

    private int keepUnseen(LongVector vector, int count, long[] out) {
        long[] values = vector.values();
        int kept = 0;
        for (int row = 0; row < count; row++) {
            if (!vector.isNull(row)) {
                long value = values[row];
                int slot = (int) ((value * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_LOG2));
                long difference = recent[slot] ^ value;
                recent[slot] = value;
                out[kept] = value;
                kept += (int) ((difference | -difference) >>> 63);
            }
        }
        return kept;
    }
}
