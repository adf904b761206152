package io.coppice.datanode.key;

import io.coppice.catalog.model.Index;
import io.coppice.engine.types.KeyBuilder;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Encodes an index's keys so that unsigned byte order is the index's order, and keys are equal bytes
/// exactly when SQL holds their values equal.
///
///     key  = part* anyNull:u8
///     part = 0 (a null that sorts first) | 1 value | 2 (a null that sorts last)
public record KeyFormat(List<Part> parts) {
    private static final int NULL_FIRST = 0;
    private static final int VALUE = 1;
    private static final int NULL_LAST = 2;

    public record Part(SqlType type, boolean descending, boolean nullsFirst) {}

    /// One end of a range of values.
    public record Limit(Object value, boolean inclusive) {}

    public static KeyFormat of(Index index) {
        return new KeyFormat(
                index.keys().stream()
                        .map(key -> new Part(key.type(), key.descending(), key.nullsFirst()))
                        .toList());
    }

    public static boolean hasNull(byte[] key) {
        return key[key.length - 1] != 0;
    }

    public byte[] encode(@Nullable Object[] values) {
        KeyBuilder key = new KeyBuilder();
        boolean anyNull = false;
        for (int part = 0; part < values.length; part++) {
            put(key, part, values[part]);
            anyNull |= values[part] == null;
        }
        key.putByte(anyNull ? 1 : 0);
        return key.toArray();
    }

    /// Appends to `out` the keys of the chosen rows of `values`, which has a column for each part.
    public void encode(Batch values, int[] rows, int count, BytesBuilder out) {
        KeyBuilder key = new KeyBuilder();
        for (int i = 0; i < count; i++) {
            key.clear();
            boolean anyNull = false;
            for (int part = 0; part < parts.size(); part++) {
                anyNull |= values.column(part).isNull(rows[i]);
                put(key, part, values.column(part), rows[i]);
            }
            key.putByte(anyNull ? 1 : 0);
            out.appendBytes(key.array(), 0, key.length());
        }
    }

    /// The keys that start with `prefix` and, if either limit is given, go on with a value within both.
    public KeyRange range(List<?> prefix, @Nullable Limit low, @Nullable Limit high) {
        if (low == null && high == null) {
            return KeyRange.startingWith(start(prefix).toArray());
        }
        boolean descending = parts.get(prefix.size()).descending();
        return new KeyRange(
                edge(prefix, descending ? high : low, true),
                edge(prefix, descending ? low : high, false));
    }

    private byte[] edge(List<?> prefix, @Nullable Limit limit, boolean lower) {
        KeyBuilder key = start(prefix);
        if (limit == null) {
            key.putByte(lower ? VALUE : NULL_LAST);
            return key.toArray();
        }
        put(key, prefix.size(), limit.value());
        return limit.inclusive() == lower ? key.toArray() : KeyRange.after(key.toArray());
    }

    private KeyBuilder start(List<?> prefix) {
        KeyBuilder key = new KeyBuilder();
        for (int part = 0; part < prefix.size(); part++) {
            put(key, part, prefix.get(part));
        }
        return key;
    }

    private void put(KeyBuilder key, int part, Vector values, int row) {
        if (values instanceof LongVector longs
                && longs.type().representation() == Representation.INTEGER
                && !longs.isNull(row)
                && !parts.get(part).descending()) {
            key.putByte(VALUE);
            key.putLong(longs.values()[row]);
        } else {
            put(
                    key,
                    part,
                    values instanceof StringVector strings && !strings.isNull(row)
                            ? strings.bytes(row)
                            : values.get(row));
        }
    }

    private void put(KeyBuilder key, int part, @Nullable Object value) {
        Part format = parts.get(part);
        if (value == null) {
            key.putByte(format.nullsFirst() ? NULL_FIRST : NULL_LAST);
            return;
        }
        key.putByte(VALUE);
        int start = key.length();
        format.type().writeKey(value, key);
        if (format.descending()) {
            key.invertFrom(start);
        }
    }
}
