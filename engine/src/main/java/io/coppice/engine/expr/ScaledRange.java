package io.coppice.engine.expr;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.Numeric;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A range of exact numbers, as a test on the unscaled longs of integers or decimals.
///
/// A missing bound is open.
public record ScaledRange(@Nullable Bound low, @Nullable Bound high) {
    private static final BigDecimal MIN = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal MAX = BigDecimal.valueOf(Long.MAX_VALUE);

    public record Bound(BigDecimal value, boolean inclusive) {}

    /// The values for which `value OPERATOR constant` holds, if they form such a range.
    public static Optional<ScaledRange> of(Comparison operator, @Nullable Object constant) {
        BigDecimal value =
                switch (constant) {
                    case Long integer -> BigDecimal.valueOf(integer);
                    case Numeric number when number.isFinite() -> number.toBigDecimal();
                    case null, default -> null;
                };
        if (value == null) {
            return Optional.empty();
        }
        Bound bound = new Bound(value, operator.holds(0));
        return switch (operator) {
            case EQUAL -> Optional.of(new ScaledRange(bound, bound));
            case LESS, LESS_OR_EQUAL -> Optional.of(new ScaledRange(null, bound));
            case GREATER, GREATER_OR_EQUAL -> Optional.of(new ScaledRange(bound, null));
            case NOT_EQUAL -> Optional.empty();
        };
    }

    public ScaledRange intersect(ScaledRange other) {
        return new ScaledRange(tighter(low, other.low, 1), tighter(high, other.high, -1));
    }

    /// The unscaled values of that scale which lie in the range.
    public LongRange at(int scale) {
        BigDecimal from =
                low == null
                        ? MIN
                        : innermost(low, scale, RoundingMode.CEILING, BigDecimal.ONE).max(MIN);
        BigDecimal to =
                high == null
                        ? MAX
                        : innermost(high, scale, RoundingMode.FLOOR, BigDecimal.ONE.negate())
                                .min(MAX);
        return from.compareTo(to) > 0
                ? LongRange.EMPTY
                : new LongRange(from.longValueExact(), to.longValueExact());
    }

    private static BigDecimal innermost(
            Bound bound, int scale, RoundingMode inward, BigDecimal step) {
        BigDecimal scaled = bound.value.movePointRight(scale);
        BigDecimal whole = scaled.setScale(0, inward);
        return !bound.inclusive && whole.compareTo(scaled) == 0 ? whole.add(step) : whole;
    }

    private static @Nullable Bound tighter(
            @Nullable Bound first, @Nullable Bound second, int inward) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        int order = first.value.subtract(second.value).signum() * inward;
        return order > 0 || (order == 0 && !first.inclusive) ? first : second;
    }
}
