package io.coppice.engine.expr;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.TimeField;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.LongBuilder;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Computes a function that is level within each minute, hour or day of local time once for each run of rows in one such step.
/// Rows that come in no order of time are left to the function itself.
final class TimeStepKernel implements Kernel {
    /// A call with boxed arguments costs about as much as this many in the function's own loop.
    private static final int ROWS_PER_CALL = 16;

    /// Nearer to the ends of a long, a step's bounds could overflow. The infinities lie there.
    private static final long MAX_MICROS = 1L << 62;

    private final FunctionDefinition function;
    private final CallSite site;
    private final @Nullable Object[] arguments;
    private final long stepMicros;
    private final boolean zoned;

    /// The last step, and the function's value in it.
    private long start;

    private long length;
    private long result;

    private TimeStepKernel(Expr.Call call, CallSite site, long stepMicros) {
        function = Functions.bySignature(call.signature());
        this.site = site;
        this.stepMicros = stepMicros;
        zoned = call.arguments().getLast().type().kind() == TypeKind.TIMESTAMPTZ;
        arguments = new Object[call.arguments().size()];
        if (call.arguments().getFirst() instanceof Expr.Constant unit) {
            arguments[0] = unit.value();
        }
    }

    static @Nullable Kernel of(Expr.Call call, CallSite site) {
        long step =
                switch (call.signature()) {
                    case "cast(timestamptz->date)", "date(timestamptz)" -> Times.MICROS_PER_DAY;
                    case "date_trunc(text,timestamp)",
                            "date_trunc(text,timestamptz)",
                            "extract(text,timestamp)",
                            "extract(text,timestamptz)",
                            "date_part(text,timestamp)",
                            "date_part(text,timestamptz)" ->
                            call.arguments().getFirst() instanceof Expr.Constant(_, Bytes unit)
                                    ? TimeField.named(unit.toString())
                                            .map(TimeStepKernel::stepOf)
                                            .orElse(0L)
                                    : 0;
                    default -> 0;
                };
        return step == 0 ? null : new TimeStepKernel(call, site, step);
    }

    private static long stepOf(TimeField field) {
        return switch (field) {
            case MINUTE, HOUR -> field.micros();
            case DAY,
                    WEEK,
                    MONTH,
                    QUARTER,
                    YEAR,
                    DECADE,
                    CENTURY,
                    MILLENNIUM,
                    DOW,
                    ISODOW,
                    DOY,
                    ISOYEAR ->
                    Times.MICROS_PER_DAY;
            case MICROSECOND,
                    MILLISECOND,
                    SECOND,
                    EPOCH,
                    JULIAN,
                    TIMEZONE,
                    TIMEZONE_HOUR,
                    TIMEZONE_MINUTE ->
                    0;
        };
    }

    @Override
    public @Nullable Vector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        long[] times = ((LongVector) inputs[inputs.length - 1]).values();
        long[] out = buffer.longs(count);
        int calls = 0;
        for (int row = 0; row < count; row++) {
            if (Long.compareUnsigned(times[row] - start, length) >= 0
                    && (nulls == null || !nulls[row])
                    && (++calls > 4 + row / ROWS_PER_CALL || !stepTo(times[row]))) {
                return null;
            }
            out[row] = result;
        }
        return new LongVector(site.resultType(), out, nulls);
    }

    private boolean stepTo(long time) {
        if (time < -MAX_MICROS || time > MAX_MICROS) {
            return false;
        }
        arguments[arguments.length - 1] = time;
        Object value = requireNonNull(function.invoke(site, arguments));
        result = value instanceof Numeric whole ? whole.unscaledLong() : LongBuilder.unbox(value);
        long offset = offsetAt(time);
        start = time - Math.floorMod(time + offset, stepMicros);
        length = stepMicros;
        // Where the clocks change, nothing is level.
        if (offsetAt(start) != offset || offsetAt(start + length - 1) != offset) {
            start = time;
            length = 1;
        }
        return true;
    }

    private long offsetAt(long time) {
        return zoned ? Times.toLocal(time, site.zone()) - time : 0;
    }
}
