package io.coppice.datanode.segment;

/// The inner loops over packed distances, one for each width so that each compiles tightly. A packed
/// array starts at the selection's first row. Selections take no branch on the data.
final class PackedLoops {
    private PackedLoops() {}

    /// @param mask of the width. The compiler does not vectorize the loop if it is a constant
    static void widen(byte[] packed, Selection selection, long mask, long base, long[] out) {
        int count = selection.count();
        if (selection.isContiguous()) {
            for (int i = 0; i < count; i++) {
                out[i] = base + (packed[i] & mask);
            }
            return;
        }
        int first = selection.first();
        for (int i = 0; i < count; i++) {
            out[i] = base + (packed[selection.row(i) - first] & 0xFF);
        }
    }

    static void widen(short[] packed, Selection selection, long mask, long base, long[] out) {
        int count = selection.count();
        if (selection.isContiguous()) {
            for (int i = 0; i < count; i++) {
                out[i] = base + (packed[i] & mask);
            }
            return;
        }
        int first = selection.first();
        for (int i = 0; i < count; i++) {
            out[i] = base + (packed[selection.row(i) - first] & 0xFFFF);
        }
    }

    static void widen(int[] packed, Selection selection, long base, long[] out) {
        int count = selection.count();
        if (selection.isContiguous()) {
            for (int i = 0; i < count; i++) {
                out[i] = base + Integer.toUnsignedLong(packed[i]);
            }
            return;
        }
        int first = selection.first();
        for (int i = 0; i < count; i++) {
            out[i] = base + Integer.toUnsignedLong(packed[selection.row(i) - first]);
        }
    }

    static void add(long[] values, int count, long base) {
        for (int i = 0; i < count; i++) {
            values[i] += base;
        }
    }

    static void addSlope(long[] values, Selection selection, long step) {
        for (int i = 0; i < selection.count(); i++) {
            values[i] += selection.row(i) * step;
        }
    }

    static int select(byte[] packed, Selection selection, int low, int high, int[] out) {
        int first = selection.first();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.row(i);
            int value = packed[row - first] & 0xFF;
            out[kept] = row;
            kept += ~((value - low) | (high - value)) >>> 31;
        }
        return kept;
    }

    static int select(short[] packed, Selection selection, int low, int high, int[] out) {
        int first = selection.first();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.row(i);
            int value = packed[row - first] & 0xFFFF;
            out[kept] = row;
            kept += ~((value - low) | (high - value)) >>> 31;
        }
        return kept;
    }

    static int select(int[] packed, Selection selection, long low, long high, int[] out) {
        int first = selection.first();
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.row(i);
            long value = Integer.toUnsignedLong(packed[row - first]);
            out[kept] = row;
            kept += (int) (~((value - low) | (high - value)) >>> 63);
        }
        return kept;
    }
}
