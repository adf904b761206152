package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// What the orders and hashes of arrays, rows and floats are built from.
public final class Values {
    private Values() {}

    public static int compareNullsLast(
            SqlType type, @Nullable Object left, @Nullable Object right) {
        return left == null || right == null
                ? Boolean.compare(left == null, right == null)
                : type.compare(left, right);
    }

    /// The two zeros are equal, and NaN equals itself and follows everything else.
    public static int compareFloats(double left, double right) {
        return left == right ? 0 : Double.compare(left, right);
    }

    /// A hash that agrees with [SqlType#compare] and is the same in every JVM.
    public static int hash(SqlType type, @Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case Double number -> Double.hashCode(number + 0.0);
            case Bytes text when type.kind() == TypeKind.BPCHAR ->
                    text.withoutTrailingSpaces().hashCode();
            default -> value.hashCode();
        };
    }
}
