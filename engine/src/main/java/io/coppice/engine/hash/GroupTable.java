package io.coppice.engine.hash;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;

/// Numbers the distinct keys of a stream of batches, nulls included, in order of appearance.
public final class GroupTable {
    private final KeyEncoder encoder;
    private final HashIndex index;
    private int[] groups = {};
    private int[] firstRows = {};
    private int newGroups;

    public GroupTable(int width) {
        encoder = new KeyEncoder(width);
        index = new HashIndex(width, 0);
    }

    /// The group of each row, valid until the next call.
    public int[] add(Batch keys) {
        int before = index.size();
        groups = Rows.room(groups, keys.size());
        index.add(encoder.encode(keys, true), keys.size(), groups);
        newGroups = index.size() - before;
        firstRows = Rows.room(firstRows, newGroups);
        for (int row = 0, found = 0; found < newGroups; row++) {
            firstRows[found] = row;
            found += groups[row] == before + found ? 1 : 0;
        }
        return groups;
    }

    /// As [#add], but a new key gets [KeyIndex#MISSING].
    public int[] find(Batch keys) {
        groups = Rows.room(groups, keys.size());
        index.find(encoder.encode(keys, false), keys.size(), groups);
        return groups;
    }

    /// How many groups the last [#add] started.
    public int newGroups() {
        return newGroups;
    }

    /// The rows that started them.
    public int[] firstRows() {
        return firstRows;
    }

    public int size() {
        return index.size();
    }

    public long retainedBytes() {
        return index.retainedBytes() + encoder.retainedBytes();
    }
}
