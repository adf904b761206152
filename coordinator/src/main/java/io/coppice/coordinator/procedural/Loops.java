package io.coppice.coordinator.procedural;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Step;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Runs loops. Each returns the jump or return that is still under way when it ends, if any.
///
/// @param steps runs a body, and returns the same
record Loops(CallFrame frame, SqlSteps sql, Function<List<Step>, @Nullable Procedural> steps) {
    @Nullable Procedural run(Procedural.Loop loop) {
        Sql condition = loop.condition();
        return repeat(loop.label(), loop.body(), () -> condition == null || frame.holds(condition));
    }

    @Nullable Procedural run(Procedural.ForRange loop) {
        long from = bound(loop.from(), "lower bound");
        long to = bound(loop.to(), "upper bound");
        long step = loop.step() == null ? 1 : bound(loop.step(), "BY value");
        if (step <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "BY value of FOR loop must be greater than zero");
        }
        long[] next = {from};
        return repeatFor(
                loop.label(),
                loop.body(),
                () -> {
                    frame.define(loop.counter().slot(), SqlType.INT4, next[0]);
                    boolean within = loop.reverse() ? next[0] >= to : next[0] <= to;
                    next[0] += loop.reverse() ? -step : step;
                    return within;
                });
    }

    private long bound(Sql expression, String what) {
        if (frame.evaluate(expression, SqlType.INT4).boxed() instanceof Long value) {
            return value;
        }
        throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "%s of FOR loop cannot be null", what);
    }

    @Nullable Procedural run(Procedural.ForRows loop) {
        if (loop.cursor() == null) {
            try (ProceduralHost.Rows rows = new RowSources(frame).toRead(loop.source())) {
                return overRows(loop, rows, RowStream.PAGE_ROWS);
            }
        }
        // A row at a time, since the body may fetch from it too.
        return new CursorSteps(frame, sql)
                .during(loop.cursor(), loop.source(), rows -> overRows(loop, rows, 1));
    }

    private @Nullable Procedural overRows(
            Procedural.ForRows loop, ProceduralHost.Rows rows, int page) {
        RowStream stream = new RowStream(rows, page);
        if (!stream.hasNext()) {
            new RowTargets(frame, loop.targets()).assignResult(null, rows.columns());
        }
        return over(
                stream,
                loop.label(),
                loop.body(),
                row -> new RowTargets(frame, loop.targets()).assignResult(row, rows.columns()));
    }

    @Nullable Procedural run(Procedural.ForEach loop) {
        Value value = frame.evaluate(loop.array(), null);
        if (value.boxed() == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "FOREACH expression must not be null");
        }
        if (!(value.boxed() instanceof SqlArray array)) {
            throw mismatch(
                    "FOREACH expression must yield an array, not type "
                            + value.type().displayName());
        }
        if (loop.slice() < 0 || loop.slice() > array.dimensions().size()) {
            throw SqlError.of(
                    SqlState.ARRAY_SUBSCRIPT_ERROR,
                    "slice dimension (%d) is out of the valid range 0..%d",
                    loop.slice(),
                    array.dimensions().size());
        }
        SqlType target = frame.typeOf(loop.targets().getFirst());
        boolean takesArray =
                loop.targets().size() == 1 && target != null && target.base().element() != null;
        if (takesArray != (loop.slice() > 0)) {
            throw mismatch(
                    takesArray
                            ? "FOREACH loop variable must not be of an array type"
                            : "FOREACH ... SLICE loop variable must be of an array type");
        }
        return over(
                partsOf(array, value.type().base(), loop.slice()).iterator(),
                loop.label(),
                loop.body(),
                part -> assignElement(loop.targets(), part));
    }

    private void assignElement(List<Procedural.Target> targets, Value element) {
        if (targets.size() == 1) {
            frame.assign(targets.getFirst(), element);
        } else {
            new RowTargets(frame, targets).assign(frame.convert(element, SqlType.RECORD));
        }
    }

    private static List<Value> partsOf(SqlArray array, SqlType type, int slice) {
        List<@Nullable Object> elements = array.elements();
        if (slice == 0) {
            return Lists.generate(
                    elements.size(), i -> Value.of(type.elementType(), elements.get(i)));
        }
        int all = array.dimensions().size();
        List<SqlArray.Dimension> inner = array.dimensions().subList(all - slice, all);
        int size =
                inner.stream().mapToInt(SqlArray.Dimension::length).reduce(1, Math::multiplyExact);
        return Lists.generate(
                elements.size() / size,
                i ->
                        new Value(
                                type,
                                new SqlArray(
                                        array.elementType(),
                                        elements.subList(i * size, (i + 1) * size),
                                        inner)));
    }

    private static SqlError mismatch(String message) {
        return SqlError.of(SqlState.DATATYPE_MISMATCH, "%s", message);
    }

    private @Nullable Procedural over(
            Iterator<Value> values, String label, List<Step> body, Consumer<Value> assign) {
        return repeatFor(
                label,
                body,
                () -> {
                    boolean more = values.hasNext();
                    if (more) {
                        assign.accept(values.next());
                    }
                    return more;
                });
    }

    /// [#repeat], after which FOUND says whether the body has run.
    private @Nullable Procedural repeatFor(String label, List<Step> body, BooleanSupplier advance) {
        boolean[] ran = {false};
        Procedural pending =
                repeat(
                        label,
                        body,
                        () -> {
                            boolean more = advance.getAsBoolean();
                            ran[0] |= more;
                            return more;
                        });
        frame.setFound(ran[0]);
        return pending;
    }

    private @Nullable Procedural repeat(String label, List<Step> body, BooleanSupplier advance) {
        while (advance.getAsBoolean()) {
            frame.checkCancelled();
            Procedural pending = steps.apply(body);
            if (pending instanceof Procedural.Jump jump
                    && (jump.label().isEmpty() || jump.label().equals(label))) {
                if (jump.exits()) {
                    return null;
                }
            } else if (pending != null) {
                return pending;
            }
        }
        return null;
    }
}
