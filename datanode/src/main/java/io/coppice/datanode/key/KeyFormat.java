package io.coppice.datanode.key;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.access.IndexRead;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.KeyBuilder;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The btree method. It encodes keys so that unsigned byte order is the index's order, and keys are equal bytes
/// exactly when SQL holds their values equal. No key starts with another.
///
///     key  = part* anyNull:u8
///     part = 0 (a null that sorts first) | 1 value | 2 (a null that sorts last)
public record KeyFormat(List<Part> parts) implements IndexMethod {
    private static final int NULL_FIRST = 0;
    private static final int VALUE = 1;
    private static final int NULL_LAST = 2;

    public record Part(SqlType type, boolean descending, boolean nullsFirst) {}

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

    @Override
    public int[] appendKeys(Batch values, BytesBuilder keys) {
        KeyBuilder key = new KeyBuilder();
        for (int row = 0; row < values.size(); row++) {
            key.clear();
            boolean anyNull = false;
            for (int part = 0; part < parts.size(); part++) {
                anyNull |= values.column(part).isNull(row);
                put(key, part, values.column(part), row);
            }
            key.putByte(anyNull ? 1 : 0);
            keys.appendBytes(key.array(), 0, key.length());
        }
        return Rows.range(0, values.size());
    }

    /// The keys that a lookup must visit, as ranges that are in order and do not overlap.
    public List<KeyRange> rangesOf(IndexRead read) {
        return KeyRange.disjoint(
                Lists.map(Lists.filter(read.ranges(), KeyFormat::canMatch), this::keysOf));
    }

    private static boolean canMatch(IndexRead.Range range) {
        return !Lists.any(range.prefix(), Objects::isNull)
                && (range.low() == null || range.low().value() != null)
                && (range.high() == null || range.high().value() != null);
    }

    private KeyRange keysOf(IndexRead.Range range) {
        List<@Nullable Object> prefix = range.prefix();
        if (prefix.size() == parts.size()) {
            return KeyRange.only(encode(prefix.toArray()));
        }
        if (range.low() == null && range.high() == null) {
            return KeyRange.startingWith(start(prefix).toArray());
        }
        boolean descending = parts.get(prefix.size()).descending();
        return new KeyRange(
                edge(prefix, descending ? range.high() : range.low(), true),
                edge(prefix, descending ? range.low() : range.high(), false),
                false);
    }

    private byte[] edge(List<?> prefix, IndexRead.@Nullable Bound bound, boolean lower) {
        KeyBuilder key = start(prefix);
        if (bound == null) {
            key.putByte(lower ? VALUE : NULL_LAST);
            return key.toArray();
        }
        put(key, prefix.size(), bound.value());
        return bound.inclusive() == lower ? key.toArray() : KeyRange.after(key.toArray());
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
