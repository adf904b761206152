package io.coppice.engine.hash;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.Footprint;
import java.util.HashMap;
import java.util.Map;

/// Numbers the key values that do not fit a word. Any thread may look up once numbering has ended.
final class Interner {
    static final int ABSENT = -1;

    private static final int CACHED_SLOTS = 1 << 16;
    private static final int BYTES_PER_ENTRY = 64;

    private final BytesBuilder strings = new BytesBuilder(SqlType.BYTEA);
    private final Map<Object, Integer> objects = new HashMap<>();

    private long objectBytes;

    /// The upper half of a string's hash, and its number plus one.
    private long[] slots = new long[16];

    /// Whether lookups mostly miss the processor's nearer caches.
    boolean isLarge() {
        return slots.length > CACHED_SLOTS;
    }

    /// Reads what looking up these hashes will read, in loops without branches so that the cache misses
    /// overlap. Storing it in `scratch` keeps the compiler from dropping them.
    void fetch(long[] hashes, int from, int to, long[] scratch) {
        BytesVector known = (BytesVector) strings.build();
        for (int i = from; i < to; i++) {
            scratch[i] = slots[firstSlot(hashes[i] << Integer.SIZE)];
        }
        for (int i = from; i < to; i++) {
            int number =
                    (scratch[i] >>> Integer.SIZE) == (hashes[i] & 0xFFFFFFFFL)
                            ? Math.max(0, (int) scratch[i] - 1)
                            : 0;
            scratch[i] = (long) known.data()[known.starts()[number]] + known.ends()[number];
        }
    }

    int numberOf(Bytes value, long hash, boolean add) {
        long tag = hash << Integer.SIZE;
        int slot = firstSlot(tag);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int number = (int) slots[slot] - 1;
            if ((slots[slot] ^ tag) >>> Integer.SIZE == 0 && strings.bytes(number).equals(value)) {
                return number;
            }
        }
        if (!add) {
            return ABSENT;
        }
        strings.appendBytes(value);
        slots[slot] = tag | strings.size();
        if (strings.size() * 2 > slots.length) {
            grow();
        }
        return strings.size() - 1;
    }

    int numberOfObject(Object value, boolean add) {
        int next = objects.size();
        int number =
                add
                        ? objects.computeIfAbsent(value, _ -> next)
                        : objects.getOrDefault(value, ABSENT);
        if (number == next) {
            objectBytes += BYTES_PER_ENTRY + Footprint.of(value);
        }
        return number;
    }

    /// The strings so far, by their numbers.
    Dictionary dictionary() {
        return new Dictionary((BytesVector) strings.build(), strings.size());
    }

    long retainedBytes() {
        return strings.retainedBytes() + (long) slots.length * Long.BYTES + objectBytes;
    }

    private int firstSlot(long entry) {
        return (int) (entry >>> Integer.SIZE) & (slots.length - 1);
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long entry : old) {
            if (entry != 0) {
                int slot = firstSlot(entry);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }
}
