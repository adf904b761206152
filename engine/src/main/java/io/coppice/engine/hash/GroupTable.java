package io.coppice.engine.hash;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct keys of a stream of batches, nulls included, in order of appearance.
///
/// Hashing is the last resort. Keys that have only ever risen need no table, and those of a small
/// domain are hashed once and then found in a cache.
public final class GroupTable {
    private final KeyEncoder encoder;
    private final GroupCache cache;
    private final BatchBuffer missed = new BatchBuffer();
    private HashIndex index;
    private @Nullable AscendingKeys rising;

    private final StringKeys strings;

    /// Then the numbers of the strings are the groups.
    private boolean isOneString;

    private int[] groups = {};
    private int[] firstRows = {};
    private int newGroups;

    public GroupTable(int width) {
        this(width, false);
    }

    /// @param byCode whether the codes of a series of dictionaries stand for their strings, which spares hashing them. The table then takes
    ///     only keys that it [#continuesWith], and one key may have several groups
    public GroupTable(int width, boolean byCode) {
        strings = new StringKeys(width, byCode);
        encoder = new KeyEncoder(width);
        cache = new GroupCache(width);
        index = new HashIndex(width, 0);
        rising = width == 1 ? new AscendingKeys() : null;
    }

    /// The group of each row, valid until the next call.
    public int[] add(Batch keys) {
        int before = size();
        groups = Rows.room(groups, keys.size());
        isOneString = isOneString(keys);
        if (isOneString) {
            strings.number(keys, 0, true, groups);
        } else if (rising == null || !rising.tryAdd(keys.column(0), keys.size(), groups)) {
            indexRisingKeys();
            if (cache.covers(keys)) {
                cache.find(keys, groups, (rows, count) -> hash(missed.gather(keys, rows, count)));
            } else {
                hash(keys);
            }
        }
        newGroups = size() - before;
        firstRows = Rows.room(firstRows, newGroups);
        for (int row = 0, found = 0; found < newGroups; row++) {
            firstRows[found] = row;
            found += groups[row] == before + found ? 1 : 0;
        }
        return groups;
    }

    /// As [#add], but a new key gets [KeyIndex#MISSING].
    public int[] find(Batch keys) {
        indexRisingKeys();
        groups = Rows.room(groups, keys.size());
        if (isOneString(keys)) {
            strings.number(keys, 0, false, groups);
        } else {
            long[][] words = wordsOf(keys, false);
            index.find(words, keys.size(), groups);
        }
        return groups;
    }

    public boolean continuesWith(Batch keys) {
        return strings.continueWith(keys);
    }

    /// How many different strings its keys have, column by column.
    public int stringCount() {
        return strings.size();
    }

    Vector strings(int column, SqlType type) {
        return strings.values(column, type, size());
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
        return isOneString ? strings.size() : rising != null ? rising.size() : index.size();
    }

    public long retainedBytes() {
        return rising != null && !isOneString
                ? rising.retainedBytes()
                : strings.retainedBytes()
                        + index.retainedBytes()
                        + encoder.retainedBytes()
                        + cache.retainedBytes();
    }

    private static boolean isOneString(Batch keys) {
        return keys.columns().length == 1 && keys.column(0) instanceof StringVector;
    }

    private int[] hash(Batch keys) {
        int before = index.size();
        long[][] words = wordsOf(keys, true);
        index.add(words, keys.size(), groups);
        strings.keep(groups, before, index.size());
        return groups;
    }

    /// The first keys show how many words they take.
    private long[][] wordsOf(Batch keys, boolean add) {
        long[][] words = encoder.encode(strings.numbered(keys, add), add);
        index =
                index.size() == 0 && words.length < keys.columns().length
                        ? new HashIndex(words.length, 0)
                        : index;
        return words;
    }

    private void indexRisingKeys() {
        if (rising != null && rising.size() > 0) {
            Batch known = rising.keys();
            index = new HashIndex(1, known.size());
            index.add(encoder.encode(known, true), known.size(), new int[known.size()]);
        }
        rising = null;
    }
}
