package io.coppice.datanode.segment;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import org.jspecify.annotations.Nullable;

/// The distinct strings of a chunk, and each row's number among them. A null row has the first
/// number.
record ChunkDictionary(BytesVector entries, int size, long[] codes) {
    private static final int MIN_ROWS_PER_ENTRY = 4;

    /// Null if too many values differ, or there is none.
    static @Nullable ChunkDictionary of(BytesVector strings, int count) {
        int maxEntries = count / MIN_ROWS_PER_ENTRY;
        int[] slots = new int[Integer.highestOneBit(count) * 2];
        BytesBuilder entries = new BytesBuilder(strings.type());
        long[] codes = new long[count];
        for (int row = 0; row < count; row++) {
            if (strings.isNull(row)) {
                continue;
            }
            Bytes value = strings.bytes(row);
            int slot = (int) Hashes.ofBytes(value) & (slots.length - 1);
            while (slots[slot] != 0 && !entries.bytes(slots[slot] - 1).equals(value)) {
                slot = (slot + 1) & (slots.length - 1);
            }
            if (slots[slot] == 0) {
                if (entries.size() == maxEntries) {
                    return null;
                }
                entries.appendBytes(value);
                slots[slot] = entries.size();
            }
            codes[row] = slots[slot] - 1L;
        }
        return entries.size() == 0
                ? null
                : new ChunkDictionary((BytesVector) entries.build(), entries.size(), codes);
    }
}
