package io.coppice.engine.hash;

import java.util.Arrays;

/// Bob Jenkins's lookup3 hash, with the initial state and the last block that PostgreSQL gives it.
public final class Lookup3 {
    private static final int BLOCK = 12;
    private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

    private Lookup3() {}

    /// A seed of zero is no seed.
    public static long hash(byte[] key, long seed) {
        int[] state = new int[3];
        Arrays.fill(state, 0x9E3779B9 + key.length + 3_923_095);
        if (seed != 0) {
            state[0] += (int) (seed >>> Integer.SIZE);
            state[1] += (int) seed;
            mix(state);
        }
        int whole = key.length - key.length % BLOCK;
        for (int i = 0; i < key.length; i++) {
            int place = i % BLOCK;
            // The last block leaves the low byte of its third word alone.
            int shift = place % Integer.BYTES + (i >= whole && place >= 8 ? 1 : 0);
            state[place / Integer.BYTES] += (key[i] & 0xFF) << (Byte.SIZE * shift);
            if (place == BLOCK - 1) {
                mix(state);
            }
        }
        finish(state);
        return ((long) state[1] << Integer.SIZE) | Integer.toUnsignedLong(state[2]);
    }

    private static void mix(int[] state) {
        for (int step = 0; step < MIX_ROTATIONS.length; step++) {
            int previous = state[(step + 2) % 3];
            state[step % 3] =
                    (state[step % 3] - previous)
                            ^ Integer.rotateLeft(previous, MIX_ROTATIONS[step]);
            state[(step + 2) % 3] += state[(step + 1) % 3];
        }
    }

    private static void finish(int[] state) {
        for (int step = 0; step < FINAL_ROTATIONS.length; step++) {
            int previous = state[(step + 1) % 3];
            state[(step + 2) % 3] =
                    (state[(step + 2) % 3] ^ previous)
                            - Integer.rotateLeft(previous, FINAL_ROTATIONS[step]);
        }
    }
}
