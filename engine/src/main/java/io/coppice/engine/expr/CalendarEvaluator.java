package io.coppice.engine.expr;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Evaluates a function of one date column once for each day of a span, not for each row.
final class CalendarEvaluator implements Evaluator {
    private static final int MAX_DAYS = 1 << 14;

    /// A table of days is made only when it has been earned by this many rows for each.
    private static final int ROWS_PER_DAY = 4;

    private final int column;
    private final Evaluator inner;
    private final VectorBuffer buffer = new VectorBuffer();
    private int[] places = {};
    private long firstDay = Long.MAX_VALUE;
    private long lastDay = Long.MIN_VALUE;
    private long rowsWithoutTable;
    private boolean coversNull;
    private boolean givenUp;

    /// The result for each day from the first to the last, and then perhaps for null.
    private @Nullable Vector table;

    CalendarEvaluator(Expr expression, Evaluator inner) {
        column = expression.columns().nextSetBit(0);
        this.inner = inner;
    }

    static boolean suits(Expr expression) {
        return expression instanceof Expr.Call
                && !expression.contains(
                        part ->
                                part instanceof Expr.Column(_, SqlType type)
                                        && type.kind() != TypeKind.DATE)
                && expression.columns().cardinality() == 1
                && !expression.contains(DictionaryEvaluator::makesWideValues)
                && !Bindings.isVolatile(expression)
                && !CodeCalls.isCalledIn(expression);
    }

    @Override
    public Vector evaluate(Batch batch) {
        LongVector dates = (LongVector) batch.column(column);
        int count = batch.size();
        if (!givenUp) {
            cover(dates, batch);
        }
        if (givenUp || table == null) {
            return inner.evaluate(batch);
        }
        places = Rows.room(places, count);
        long[] days = dates.values();
        for (int row = 0; row < count; row++) {
            places[row] = (int) ((dates.isNull(row) ? lastDay + 1 : days[row]) - firstDay);
        }
        return buffer.gather(table, places, count);
    }

    private void cover(LongVector dates, Batch batch) {
        long first = firstDay;
        long last = lastDay;
        long[] days = dates.values();
        for (int row = 0; row < batch.size(); row++) {
            if (!dates.isNull(row)) {
                first = Math.min(first, days[row]);
                last = Math.max(last, days[row]);
            }
        }
        if (first != firstDay || last != lastDay || (dates.nulls() != null && !coversNull)) {
            table = null;
            firstDay = first;
            lastDay = last;
            coversNull |= dates.nulls() != null;
        }
        givenUp = first <= last && Long.compareUnsigned(last - first, MAX_DAYS) >= 0;
        rowsWithoutTable += table == null ? batch.size() : 0;
        if (!givenUp
                && table == null
                && first <= last
                && rowsWithoutTable > ROWS_PER_DAY * (last - first + 2)) {
            rowsWithoutTable = 0;
            tabulate(dates, batch);
        }
    }

    private void tabulate(LongVector dates, Batch batch) {
        long[] days = LongStream.rangeClosed(firstDay, lastDay + (coversNull ? 1 : 0)).toArray();
        boolean[] nulls = coversNull ? new boolean[days.length] : null;
        if (nulls != null) {
            nulls[days.length - 1] = true;
        }
        Vector[] columns = batch.columns().clone();
        columns[column] = new LongVector(dates.type(), days, nulls);
        try {
            table = inner.evaluate(new Batch(days.length, columns));
        } catch (SqlError _) {
            givenUp = true; // No row need have the day at fault.
        }
    }
}
