package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.TimeField;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The spans of time within which an expression keeps one value. They are all `micros` or else `months` long.
///
/// @param time what is put in them
/// @param start when one of them starts, in microseconds
record TimeBuckets(RexNode time, long micros, int months, long start) {
    private static final long DAY = Times.MICROS_PER_DAY;

    /// Those of an expression that gives each one's start, as a timestamp or a date; or null.
    static @Nullable TimeBuckets startedBy(RexNode expression) {
        List<RexNode> operands = RexTrees.operands(expression);
        FunctionDefinition function = RexTrees.function(expression);
        if (function == null) {
            return null;
        }
        return switch (function.signature()) {
            case "cast(timestamp->date)", "date(timestamp)" ->
                    ofUnit(operands.getFirst(), TimeField.DAY);
            case "date_trunc(text,timestamp)" -> ofUnit(operands.get(1), unit(operands.getFirst()));
            case "date_trunc(text,timestamptz,text)" ->
                    isUtc(operands.getLast())
                            ? ofUnit(operands.get(1), unit(operands.getFirst()))
                            : null;
            default ->
                    function.name().equals("date_bin") || function.name().equals("time_bucket")
                            ? ofStride(expression, function)
                            : null;
        };
    }

    /// The same for any expression, such as `extract(dow FROM at)`.
    static @Nullable TimeBuckets of(RexNode expression) {
        if (!RexTrees.isCallOf(expression, "extract(text,timestamp)")
                && !RexTrees.isCallOf(expression, "date_part(text,timestamp)")) {
            return startedBy(expression);
        }
        TimeField field = unit(RexTrees.operand(expression, 0));
        return ofUnit(
                RexTrees.operand(expression, 1),
                switch (field) {
                    case null -> null;
                    // These have fractions.
                    case MICROSECOND, MILLISECOND, SECOND -> null;
                    case DOW, ISODOW, DOY -> TimeField.DAY;
                    case ISOYEAR -> TimeField.WEEK;
                    default -> field;
                });
    }

    /// Whether each of these lies within one of the others.
    boolean nestIn(TimeBuckets coarser) {
        if (!time.equals(coarser.time)) {
            return false;
        }
        if (months > 0) {
            return coarser.months > 0
                    && coarser.months % months == 0
                    && (monthOf(coarser.start) - monthOf(start)) % months == 0;
        }
        long step = coarser.months > 0 ? DAY : coarser.micros;
        return step % micros == 0
                && Math.floorMod(coarser.start, micros) == Math.floorMod(start, micros);
    }

    private static long monthOf(long timestamp) {
        return Times.localDate(Times.dateOf(timestamp)).getLong(ChronoField.PROLEPTIC_MONTH);
    }

    /// Time counts from Saturday, 1 January 2000. Centuries start a year later.
    private static @Nullable TimeBuckets ofUnit(RexNode time, @Nullable TimeField unit) {
        return switch (unit) {
            case null -> null;
            case DAY -> new TimeBuckets(time, DAY, 0, 0);
            case WEEK -> new TimeBuckets(time, 7 * DAY, 0, 2 * DAY);
            case CENTURY, MILLENNIUM -> new TimeBuckets(time, 0, unit.months(), 366 * DAY);
            default ->
                    unit.micros() > 0 || unit.months() > 0
                            ? new TimeBuckets(time, unit.micros(), unit.months(), 0)
                            : null;
        };
    }

    /// The function itself says where its buckets start, whatever origin it takes.
    private static @Nullable TimeBuckets ofStride(RexNode call, FunctionDefinition function) {
        List<RexNode> operands = RexTrees.operands(call);
        RexNode time = operands.get(1);
        TypeKind kind = Rex.type(time).kind();
        if (function.volatility() != Volatility.IMMUTABLE
                || (kind != TypeKind.TIMESTAMP && kind != TypeKind.TIMESTAMPTZ)
                || Lists.any(
                        operands.subList(2, operands.size()),
                        origin -> Rex.type(origin).kind() != kind)
                || !(RexTrees.constant(operands.getFirst())
                        instanceof Expr.Constant(_, Interval stride))) {
            return null;
        }
        List<RexNode> sample = new ArrayList<>(operands);
        sample.set(1, Rex.constant(Rex.type(time), 0L));
        if (!(RexTrees.constant(Simplifier.simplify(RexTrees.withOperands(call, sample)))
                instanceof Expr.Constant(_, Long start))) {
            return null;
        }
        if (stride.months() == 0) {
            long micros = stride.days() * DAY + stride.micros();
            return micros > 0 ? new TimeBuckets(time, micros, 0, start) : null;
        }
        boolean wholeMonths =
                stride.months() > 0
                        && stride.days() == 0
                        && stride.micros() == 0
                        && start % DAY == 0
                        && Times.localDate(Times.dateOf(start)).getDayOfMonth() == 1;
        return wholeMonths ? new TimeBuckets(time, 0, stride.months(), start) : null;
    }

    private static @Nullable TimeField unit(RexNode name) {
        return TimeField.named(text(name)).orElse(null);
    }

    /// In other zones, buckets need not be of one length, nor in the order of time.
    private static boolean isUtc(RexNode zone) {
        return text(zone).equalsIgnoreCase("UTC");
    }

    private static String text(RexNode node) {
        return RexTrees.constant(node) instanceof Expr.Constant(_, Bytes text)
                ? text.toString()
                : "";
    }
}
