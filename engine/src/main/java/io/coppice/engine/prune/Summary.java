package io.coppice.engine.prune;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What is known of some values of one column without reading them.
///
/// @param min no value is less; null if the values are all null or have no order. A `char(n)` bound
///     has no trailing spaces
/// @param exact whether both bounds are values that occur, just as they are stored
public record Summary(
        long rows, long nulls, @Nullable Object min, @Nullable Object max, boolean exact) {
    private static final int MAX_BOUND_BYTES = 48;

    public static Summary of(Vector vector, int count) {
        int nulls = vector.nullCount(count);
        if (nulls == count || !hasOrder(vector.type())) {
            return new Summary(count, nulls, null, null, false);
        }
        if (vector instanceof StringVector strings) {
            return ofStrings(strings, count, nulls);
        }
        if (vector instanceof LongVector longs
                && longs.type().representation() != Representation.FLOAT) {
            return ofLongs(longs, count, nulls);
        }
        List<Object> values =
                IntStream.range(0, count)
                        .filter(row -> !vector.isNull(row))
                        .mapToObj(vector::value)
                        .toList();
        Comparator<Object> order = (left, right) -> vector.type().compare(left, right);
        return new Summary(
                count, nulls, Collections.min(values, order), Collections.max(values, order), true);
    }

    /// The summary of `rows` copies of one value.
    public static Summary ofConstant(SqlType type, @Nullable Object value, long rows) {
        Summary one = of(VectorBuilder.repeat(type, value, 1), 1);
        return new Summary(rows, one.nulls * rows, one.min, one.max, one.exact);
    }

    public boolean allNull() {
        return nulls == rows;
    }

    public Summary merge(SqlType type, Summary other) {
        long allRows = rows + other.rows;
        long allNulls = nulls + other.nulls;
        if (allNull() || other.allNull()) {
            Summary known = allNull() ? other : this;
            return new Summary(allRows, allNulls, known.min, known.max, known.exact);
        }
        if (min == null || max == null || other.min == null || other.max == null) {
            return new Summary(allRows, allNulls, null, null, false);
        }
        return new Summary(
                allRows,
                allNulls,
                type.compare(min, other.min) <= 0 ? min : other.min,
                type.compare(max, other.max) >= 0 ? max : other.max,
                exact && other.exact);
    }

    /// Large objects, such as arrays and documents, would make large bounds that prune nothing.
    private static boolean hasOrder(SqlType type) {
        return type.representation() != Representation.OBJECT || type.kind().widthBytes() > 0;
    }

    private static Summary ofLongs(LongVector vector, int count, int nulls) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 0; row < count; row++) {
            if (nulls == 0 || !vector.isNull(row)) {
                min = Math.min(min, vector.values()[row]);
                max = Math.max(max, vector.values()[row]);
            }
        }
        return new Summary(
                count,
                nulls,
                LongVector.box(vector.type(), min, vector.scale()),
                LongVector.box(vector.type(), max, vector.scale()),
                true);
    }

    private static Summary ofStrings(StringVector vector, int count, int nulls) {
        boolean padded = vector.type().kind() == TypeKind.BPCHAR;
        int first = 0;
        while (vector.isNull(first)) {
            first++;
        }
        int least = first;
        int greatest = first;
        long low = prefixOf(comparable(vector, first, padded));
        long high = low;
        for (int row = first + 1; row < count; row++) {
            if (vector.isNull(row)) {
                continue;
            }
            Bytes value = comparable(vector, row, padded);
            long prefix = prefixOf(value);
            if (prefix < low
                    || (prefix == low && value.compareTo(comparable(vector, least, padded)) < 0)) {
                least = row;
                low = prefix;
            }
            if (prefix > high
                    || (prefix == high
                            && value.compareTo(comparable(vector, greatest, padded)) > 0)) {
                greatest = row;
                high = prefix;
            }
        }
        Bytes min = comparable(vector, least, padded);
        Bytes max = comparable(vector, greatest, padded);
        boolean exact =
                !padded && min.length() <= MAX_BOUND_BYTES && max.length() <= MAX_BOUND_BYTES;
        return new Summary(count, nulls, roundedDown(min, padded), roundedUp(max), exact);
    }

    /// A number that orders strings as their first seven bytes do.
    private static long prefixOf(Bytes value) {
        return Long.reverseBytes(
                        ByteWords.head(
                                value.array(),
                                value.start(),
                                Math.min(value.length(), Long.BYTES - 1)))
                >>> Byte.SIZE;
    }

    private static Bytes comparable(StringVector vector, int row, boolean padded) {
        return padded ? vector.bytes(row).withoutTrailingSpaces() : vector.bytes(row);
    }

    private static Bytes roundedDown(Bytes value, boolean padded) {
        Bytes prefix =
                new Bytes(
                        value.array(),
                        value.start(),
                        value.start() + Math.min(value.length(), MAX_BOUND_BYTES));
        return Bytes.of((padded ? prefix.withoutTrailingSpaces() : prefix).toArray());
    }

    /// Raises the last byte that can be raised, never to a space, which `char(n)` would ignore.
    private static Bytes roundedUp(Bytes value) {
        for (int last = MAX_BOUND_BYTES - 1;
                value.length() > MAX_BOUND_BYTES && last >= 0;
                last--) {
            int raised = (value.array()[value.start() + last] & 0xFF) + 1;
            if (raised <= 0xFF && raised != ' ') {
                byte[] bound =
                        Arrays.copyOfRange(value.array(), value.start(), value.start() + last + 1);
                bound[last] = (byte) raised;
                return Bytes.of(bound);
            }
        }
        return Bytes.of(value.toArray());
    }
}
