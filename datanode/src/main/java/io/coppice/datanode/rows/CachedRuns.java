package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Searches some runs by the keys that the [KeyCache] holds of one index. Any thread may call it.
final class CachedRuns {
    /// Each run costs a search, where the store needs one for all.
    private static final int MAX_RUNS = 12;

    private final List<Run> runs;
    private final CachedIndex index;
    private final List<KeyCache.Slot> slots;
    private final List<DeadBlocks> deadBlocks;

    CachedRuns(List<Run> runs, CachedIndex index) {
        this.runs = runs.size() <= MAX_RUNS ? runs : List.of();
        this.index = index;
        slots = Lists.map(this.runs, run -> index.slotOf(run.file()));
        deadBlocks = Lists.map(this.runs, _ -> new DeadBlocks());
    }

    /// A cursor for each run that may have such keys, oldest first; or null if the store must be searched.
    @Nullable List<KeyCursor> cursors(KeyRange range, boolean backward, long stamp) {
        if (runs.isEmpty()) {
            return null;
        }
        if (Lists.any(slots, slot -> slot.keys() == null)) {
            index.noteMiss(slots);
            return null;
        }
        List<KeyCursor> cursors = new ArrayList<>(runs.size() + 1);
        for (int i = 0; i < runs.size(); i++) {
            RunKeys keys = slots.get(i).keys();
            if (keys == null) {
                return null;
            }
            slots.get(i).noteUsed();
            if (keys.mayHaveAny(range)) {
                cursors.add(
                        new HeapCursor(
                                runs.get(i), keys, deadBlocks.get(i), range, backward, stamp));
            }
        }
        return cursors;
    }
}
