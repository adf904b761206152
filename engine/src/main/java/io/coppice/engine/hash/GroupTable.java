package io.coppice.engine.hash;

import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.List;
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

    /// In place of all the above, for one column of strings.
    private @Nullable StringGroups strings;

    private int[] groups = {};
    private int[] firstRows = {};
    private int newGroups;

    public GroupTable(int width) {
        encoder = new KeyEncoder(width);
        cache = new GroupCache(width);
        index = new HashIndex(width, 0);
        rising = width == 1 ? new AscendingKeys() : null;
    }

    /// The group of each row, valid until the next call.
    public int[] add(Batch keys) {
        int before = size();
        groups = Rows.room(groups, keys.size());
        if (isOneString(keys)) {
            stringGroups().number((StringVector) keys.column(0), keys.size(), true, groups);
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
            stringGroups().number((StringVector) keys.column(0), keys.size(), false, groups);
        } else {
            index.find(encoder.encode(keys, false), keys.size(), groups);
        }
        return groups;
    }

    /// Whether it holds keys of these types as they came, so that its caller need not.
    public static boolean keepsKeys(List<SqlType> types) {
        return types.size() == 1
                && types.getFirst().representation() == Representation.BYTES
                && types.getFirst().kind() != TypeKind.BPCHAR;
    }

    /// The key of each group, if it [#keepsKeys].
    public Vector keys(SqlType type) {
        return stringGroups().values(type);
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
        return strings != null ? strings.size() : rising != null ? rising.size() : index.size();
    }

    public long retainedBytes() {
        if (strings != null) {
            return strings.retainedBytes();
        }
        return rising != null
                ? rising.retainedBytes()
                : index.retainedBytes() + encoder.retainedBytes() + cache.retainedBytes();
    }

    private static boolean isOneString(Batch keys) {
        return keys.columns().length == 1 && keys.column(0) instanceof StringVector;
    }

    private StringGroups stringGroups() {
        strings = strings != null ? strings : new StringGroups(new StringIndex());
        return strings;
    }

    private int[] hash(Batch keys) {
        index.add(encoder.encode(keys, true), keys.size(), groups);
        return groups;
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
