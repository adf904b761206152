package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// SQL's order and equality for boxed values of any type.
public final class Values {
    private Values() {}

    @SuppressWarnings("unchecked") // Every boxed class is comparable to itself.
    public static int compare(SqlType type, Object left, Object right) {
        return switch (type.kind()) {
            case FLOAT4, FLOAT8 -> compareFloats((Double) left, (Double) right);
            case BPCHAR ->
                    ((Bytes) left)
                            .withoutTrailingSpaces()
                            .compareTo(((Bytes) right).withoutTrailingSpaces());
            default -> ((Comparable<Object>) left).compareTo(right);
        };
    }

    public static int compareNullsLast(
            SqlType type, @Nullable Object left, @Nullable Object right) {
        return left == null || right == null
                ? Boolean.compare(left == null, right == null)
                : compare(type, left, right);
    }

    /// The two zeros are equal, and NaN equals itself and follows everything else.
    public static int compareFloats(double left, double right) {
        return left == right ? 0 : Double.compare(left, right);
    }

    /// A hash that agrees with [#compare] and is the same in every JVM.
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
