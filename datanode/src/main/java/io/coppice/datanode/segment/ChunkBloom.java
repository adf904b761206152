package io.coppice.datanode.segment;

import io.coppice.engine.hash.HashIndex;
import io.coppice.engine.types.Hashes;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// One chunk's bloom filter over `ValueHash` hashes: a probe count, then the bits.
final class ChunkBloom {
    private static final int MAX_PROBES = 16;

    private ChunkBloom() {}

    static byte[] build(long[] hashes, int count, BloomOptions options) {
        long distinct = Math.max(1, countDistinct(hashes, count));
        double bitsPerValue = -Math.log(options.falsePositiveRate()) / (Math.log(2) * Math.log(2));
        int bytes =
                Math.clamp(
                        (long) Math.ceil(distinct * bitsPerValue / Byte.SIZE),
                        1,
                        Math.max(1, options.maxBytes()));
        int probes =
                Math.clamp(
                        Math.round(Math.log(2) * bytes * Byte.SIZE / (double) distinct),
                        1,
                        MAX_PROBES);
        byte[] filter = new byte[1 + bytes];
        filter[0] = (byte) probes;
        for (int row = 0; row < count; row++) {
            for (int probe = 0; probe < probes; probe++) {
                long bit = bit(hashes[row], probe, bytes);
                filter[1 + (int) (bit >>> 3)] |= (byte) (1 << (bit & 7));
            }
        }
        return filter;
    }

    static boolean mayContain(MemorySegment filter, long hash) {
        int probes = filter.get(ValueLayout.JAVA_BYTE, 0);
        for (int probe = 0; probe < probes; probe++) {
            long bit = bit(hash, probe, filter.byteSize() - 1);
            if ((filter.get(ValueLayout.JAVA_BYTE, 1 + (bit >>> 3)) >> (bit & 7) & 1) == 0) {
                return false;
            }
        }
        return true;
    }

    private static int countDistinct(long[] hashes, int count) {
        HashIndex seen = new HashIndex(1, count);
        seen.add(new long[][] {hashes}, count, new int[count]);
        return seen.size();
    }

    /// Mixes again, as the keys of one shard share the top bits of their hashes.
    private static long bit(long hash, int probe, long bytes) {
        return Math.unsignedMultiplyHigh(Hashes.ofLong(hash + probe), bytes * Byte.SIZE);
    }
}
