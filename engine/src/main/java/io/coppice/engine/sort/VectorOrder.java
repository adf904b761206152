package io.coppice.engine.sort;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.List;

/// SQL's order on the values of vectors.
public final class VectorOrder {
    private static final long NEGATIVE_ZERO = Double.doubleToRawLongBits(-0.0);

    private VectorOrder() {}

    /// Compares two values that are not null, of one representation.
    public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
        if (left instanceof LongVector a
                && right instanceof LongVector b
                && a.scale() == b.scale()) {
            long x = a.values()[leftRow];
            long y = b.values()[rightRow];
            return a.type().representation() == Representation.FLOAT
                    ? Long.compare(orderedBits(x), orderedBits(y))
                    : Long.compare(x, y);
        }
        if (left instanceof StringVector a && right instanceof StringVector b) {
            return comparable(a, leftRow).compareTo(comparable(b, rightRow));
        }
        return left.type().compare(left.value(leftRow), right.value(rightRow));
    }

    /// Compares two values, null or not, as `key` orders them.
    public static int compare(SortKey key, Vector left, int leftRow, Vector right, int rightRow) {
        boolean leftNull = left.isNull(leftRow);
        boolean rightNull = right.isNull(rightRow);
        if (leftNull || rightNull) {
            return leftNull == rightNull ? 0 : leftNull == key.nullsFirst() ? -1 : 1;
        }
        return key.descending()
                ? compare(right, rightRow, left, leftRow)
                : compare(left, leftRow, right, rightRow);
    }

    public static int compare(
            List<SortKey> keys, Batch left, int leftRow, Batch right, int rightRow) {
        for (int i = 0; i < keys.size(); i++) {
            SortKey key = keys.get(i);
            int order =
                    compare(
                            key,
                            left.column(key.column()),
                            leftRow,
                            right.column(key.column()),
                            rightRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /// A string as it compares: `char(n)` without its padding.
    public static Bytes comparable(StringVector strings, int row) {
        Bytes value = strings.bytes(row);
        return strings.type().kind() == TypeKind.BPCHAR ? value.withoutTrailingSpaces() : value;
    }

    /// A long that orders as the double with these bits does in SQL: zeros equal, NaN above all.
    public static long orderedBits(long bits) {
        long canonical =
                bits == NEGATIVE_ZERO ? 0 : Double.doubleToLongBits(Double.longBitsToDouble(bits));
        return canonical ^ ((canonical >> 63) >>> 1);
    }
}
