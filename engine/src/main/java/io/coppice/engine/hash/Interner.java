package io.coppice.engine.hash;

import io.coppice.engine.vector.Footprint;
import java.util.HashMap;
import java.util.Map;

/// Numbers the key values that do not fit a word. Any thread may look up once numbering has ended.
final class Interner {
    static final int ABSENT = StringIndex.ABSENT;
    private static final int BYTES_PER_ENTRY = 64;

    private final StringIndex strings = new StringIndex();
    private final Map<Object, Integer> objects = new HashMap<>();

    private long objectBytes;

    StringIndex strings() {
        return strings;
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

    long retainedBytes() {
        return strings.retainedBytes() + objectBytes;
    }
}
