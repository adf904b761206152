package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.WindowSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds one call over a window.
final class WindowBinder {
    private final ExpressionBinder expressions;
    private final WindowSpec window;
    private final List<RexNode> operands = new ArrayList<>();

    WindowBinder(ExpressionBinder outside, WindowSpec written) {
        this.expressions =
                outside.in(
                        Clause.of(
                                "window definitions",
                                Clause.Feature.SUBQUERIES,
                                Clause.Feature.AGGREGATES));
        this.window = resolve(written, outside.clause().windows());
    }

    static void bindKeys(ExpressionBinder expressions, WindowSpec window) {
        window.partitionBy().forEach(expressions::bind);
        window.orderBy().forEach(key -> expressions.bind(key.expression()));
    }

    static WindowCall.@Nullable Kind builtIn(String name) {
        return Arrays.stream(WindowCall.Kind.values())
                .filter(kind -> kind.name().toLowerCase(Locale.ROOT).equals(name))
                .findFirst()
                .orElse(null);
    }

    private static WindowSpec resolve(WindowSpec spec, List<Query.NamedWindow> defined) {
        if (spec.base() == null) {
            return spec;
        }
        int place = Lists.map(defined, named -> named.name().text()).indexOf(spec.base());
        if (place < 0) {
            throw SqlError.of(
                            SqlState.UNDEFINED_OBJECT, "window \"%s\" does not exist", spec.base())
                    .at(spec.position());
        }
        WindowSpec base = resolve(defined.get(place).spec(), defined.subList(0, place));
        if (!spec.copied()) {
            return base;
        }
        String problem =
                !spec.partitionBy().isEmpty()
                        ? "cannot override PARTITION BY clause of window \"%s\""
                        : !spec.orderBy().isEmpty() && !base.orderBy().isEmpty()
                                ? "cannot override ORDER BY clause of window \"%s\""
                                : base.frame() != null
                                        ? "cannot copy window \"%s\" because it has a frame clause"
                                        : null;
        if (problem != null) {
            throw SqlError.of(SqlState.WINDOWING_ERROR, problem, spec.base()).at(spec.position());
        }
        return new WindowSpec(
                null,
                true,
                base.partitionBy(),
                Lists.concat(base.orderBy(), spec.orderBy()),
                spec.frame(),
                spec.position());
    }

    RexNode bind(Expression.Call call) {
        List<Integer> partition =
                Lists.map(
                        window.partitionBy(),
                        key -> operand(expressions.coercions().groupKey(expressions.bind(key))));
        List<Ordering> order =
                Ordering.collated(
                        Ordering.bind(window.orderBy(), expressions),
                        expressions.binding().collations);
        WindowCall.Frame frame = frame(order);
        List<SortKey> keys = Ordering.intern(order, operands);
        Function<WindowCall, RexNode> windowed =
                made ->
                        Rex.call(
                                new CallKind.Windowed(made, partition, keys),
                                List.copyOf(operands),
                                made.type());

        WindowCall.Kind kind = builtIn(call.name().name());
        if (kind != null) {
            if (!call.aggregation().equals(Expression.Aggregation.NONE)
                    && !call.aggregation().star()) {
                throw SqlError.unsupported("DISTINCT, ORDER BY or FILTER in %s", call.name())
                        .at(call.position());
            }
            return windowed.apply(builtIn(kind, call, frame));
        }
        if (!AggregateBinder.exists(call.name().name())
                && !new CallBinder(expressions).callsUsersAggregate(call)) {
            expressions
                    .calls()
                    .function(call.name(), expressions.bindAll(call.arguments()), List.of());
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "OVER specified, but %s is not a window function nor an aggregate function",
                            call.name())
                    .at(call.position());
        }
        if (call.aggregation().distinct() || !call.aggregation().orderBy().isEmpty()) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "%s is not implemented for window functions",
                            call.aggregation().distinct() ? "DISTINCT" : "aggregate ORDER BY")
                    .at(call.position());
        }
        return RexTrees.rewrite(
                new CallBinder(expressions).aggregate(call),
                part ->
                        RexTrees.callKind(part) instanceof CallKind.Aggregate(var aggregate)
                                ? windowed.apply(overFrame(frame, part, aggregate))
                                : null);
    }

    private WindowCall.OverFrame overFrame(
            WindowCall.Frame frame, RexNode part, AggregateCall aggregate) {
        return new WindowCall.OverFrame(
                CallColumns.renumber(aggregate, index -> operand(RexTrees.operand(part, index))),
                frame);
    }

    private int operand(RexNode value) {
        return Lists.intern(operands, value);
    }

    private WindowCall builtIn(WindowCall.Kind kind, Expression.Call call, WindowCall.Frame frame) {
        SqlType any = SqlType.of(TypeKind.ANYELEMENT);
        List<RexNode> arguments = expressions.bindAll(call.arguments());
        List<SqlType> parameters =
                switch (kind) {
                    case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> List.of();
                    case NTILE -> List.of(SqlType.INT4);
                    case LAG, LEAD ->
                            List.of(any, SqlType.INT4, any)
                                    .subList(0, Math.clamp(arguments.size(), 1, 3));
                    case FIRST_VALUE, LAST_VALUE -> List.of(any);
                    case NTH_VALUE -> List.of(any, SqlType.INT4);
                };
        if (parameters.size() != arguments.size()
                || OverloadResolver.best(
                                List.of(new OverloadResolver.Candidate<>(kind, parameters)),
                                Rex.types(arguments),
                                false)
                        .isEmpty()) {
            throw CallResolver.unresolved(call.name(), arguments, false);
        }
        List<RexNode> converted = expressions.calls().convert(parameters, arguments);
        SqlType type =
                switch (kind) {
                    case ROW_NUMBER, RANK, DENSE_RANK -> SqlType.INT8;
                    case PERCENT_RANK, CUME_DIST -> SqlType.FLOAT8;
                    case NTILE, LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
                            Rex.type(converted.getFirst()).withoutModifier();
                };
        return new WindowCall.Builtin(kind, Lists.map(converted, this::operand), frame, type);
    }

    /// May widen the one key of `order` to the type that offsets from it have.
    private WindowCall.Frame frame(List<Ordering> order) {
        WindowSpec.Frame frame = window.frame();
        if (frame == null) {
            return WindowCall.Frame.DEFAULT;
        }
        if (frame.unit() == WindowSpec.Unit.GROUPS && order.isEmpty()) {
            throw SqlError.of(SqlState.WINDOWING_ERROR, "GROUPS mode requires an ORDER BY clause")
                    .at(window.position());
        }
        return new WindowCall.Frame(
                WindowCall.Unit.valueOf(frame.unit().name()),
                edge(frame.unit(), frame.start(), false, order),
                edge(frame.unit(), frame.end(), true, order),
                frame.exclusion() == WindowSpec.Exclusion.NO_OTHERS
                        ? WindowCall.Exclusion.NONE
                        : WindowCall.Exclusion.valueOf(frame.exclusion().name()));
    }

    private WindowCall.Edge edge(
            WindowSpec.Unit unit, WindowSpec.Bound bound, boolean isEnd, List<Ordering> order) {
        if (bound.offset() == null) {
            return new WindowCall.Edge(
                    bound.kind() == WindowSpec.BoundKind.CURRENT_ROW
                            ? WindowCall.EdgeKind.CURRENT_ROW
                            : WindowCall.EdgeKind.UNBOUNDED,
                    null);
        }
        boolean preceding = bound.kind() == WindowSpec.BoundKind.PRECEDING;
        RexNode offset = expressions.in(Clause.plain("window " + unit)).bind(bound.offset());
        if (RexTrees.readsColumns(offset)) {
            throw SqlError.of(
                            SqlState.INVALID_COLUMN_REFERENCE,
                            "argument of %s must not contain variables",
                            unit)
                    .at(bound.offset().position());
        }
        RexNode column =
                unit == WindowSpec.Unit.RANGE
                        ? rangeEdge(offset, preceding, isEnd, order)
                        : expressions.coercions().require(offset, SqlType.INT8, unit.name());
        return new WindowCall.Edge(
                preceding ? WindowCall.EdgeKind.PRECEDING : WindowCall.EdgeKind.FOLLOWING,
                operand(column));
    }

    private RexNode rangeEdge(
            RexNode offset, boolean preceding, boolean isEnd, List<Ordering> order) {
        if (order.size() != 1) {
            throw SqlError.of(
                            SqlState.WINDOWING_ERROR,
                            "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
                    .at(window.position());
        }
        Ordering key = order.getFirst();
        SqlType type = Rex.type(key.value()).withoutModifier();
        SqlType widened =
                switch (type.kind()) {
                    case INT2, INT4 -> SqlType.INT8;
                    case INT8 -> SqlType.NUMERIC;
                    case FLOAT4, FLOAT8 -> SqlType.FLOAT8;
                    case DATE -> SqlType.TIMESTAMP;
                    case TIME -> SqlType.INTERVAL;
                    default -> type;
                };
        SqlType step = TypeCategory.of(widened) == TypeCategory.NUMBER ? widened : SqlType.INTERVAL;
        RexNode distance =
                expressions
                        .coercions()
                        .tryConvert(
                                offset,
                                type.kind() == TypeKind.INT8 ? type : step,
                                CastContext.IMPLICIT);
        if (distance == null
                || !EnumSet.of(TypeCategory.NUMBER, TypeCategory.TIME, TypeCategory.TIME_SPAN)
                        .contains(TypeCategory.of(type))) {
            throw SqlError.unsupported(
                            "RANGE with an offset of type %s from a column of type %s",
                            Rex.type(offset).displayName(), type.displayName())
                    .at(expressions.binding().positionOf(offset));
        }
        RexNode value = expressions.coercions().adapt(key.value(), widened);
        order.set(0, new Ordering(value, key.descending(), key.nullsFirst()));
        return moved(
                value,
                checked(expressions.coercions().adapt(distance, step)),
                preceding == key.descending(),
                preceding == isEnd);
    }

    private RexNode checked(RexNode distance) {
        SqlType step = Rex.type(distance);
        RexNode outOfRange = Rex.compare(Comparison.LESS, distance, literal("0", step));
        if (step.kind() != TypeKind.INT8) {
            // Only NaN lies above infinity.
            outOfRange =
                    Rex.or(
                            outOfRange,
                            Rex.compare(Comparison.GREATER, distance, literal("infinity", step)));
        }
        SqlError missing =
                SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "frame offset must not be null");
        SqlError negative =
                SqlError.of(
                        SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE,
                        "invalid preceding or following size in window function");
        return Rex.caseOf(
                List.of(
                        Rex.isNull(distance),
                        Rex.raise(missing, step),
                        outOfRange,
                        Rex.raise(negative, step),
                        distance),
                step);
    }

    /// An infinite distance reaches the end of the type from anywhere. From its other end, every value is in range.
    ///
    /// @param narrows whether a longer distance makes the frame smaller
    private RexNode moved(RexNode value, RexNode distance, boolean upward, boolean narrows) {
        SqlType type = Rex.type(value).withoutModifier();
        RexNode moved =
                expressions.calls().operator(upward ? "+" : "-", List.of(value, distance), 0);
        if (type.kind() == TypeKind.INT8 || type.kind() == TypeKind.TIMETZ) {
            return moved;
        }
        RexNode unlimited =
                Rex.and(
                        Rex.equal(distance, literal("infinity", Rex.type(distance))),
                        Rex.compare(Comparison.LESS_OR_EQUAL, value, literal("infinity", type)));
        RexNode ahead = literal(upward ? "infinity" : "-infinity", type);
        RexNode behind = literal(upward ? "-infinity" : "infinity", type);
        return Rex.ifElse(
                unlimited,
                narrows ? Rex.ifElse(Rex.equal(value, behind), behind, ahead) : ahead,
                moved);
    }

    private static RexNode literal(String text, SqlType type) {
        return Rex.constant(type, type.withoutModifier().parse(text, TextContext.UTC));
    }
}
