package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.LongBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Expands each row by set-returning functions, for one thread.
public final class SetExpander implements BatchSink {
    private record Source(
            FunctionDefinition function,
            CallSite site,
            UnaryOperator<Batch> arguments,
            int firstColumn,
            int width) {}

    private final List<Source> sources = new ArrayList<>();
    private final boolean ordinality;
    private final BatchSink sink;
    private final BatchBuilder generated;
    private final int generatedWidth;
    private final BatchBuffer repeated = new BatchBuffer();
    private final int[] inputRows = new int[Batch.TARGET_ROWS];

    public SetExpander(
            List<PlanNode.Unnest.SetCall> calls,
            boolean ordinality,
            Bindings bindings,
            BatchSink sink) {
        this.sink = sink;
        this.ordinality = ordinality;
        List<SqlType> types = new ArrayList<>();
        for (PlanNode.Unnest.SetCall setCall : calls) {
            Expr.Call call = setCall.call();
            CallSite site =
                    new CallSite(
                            call.arguments().stream().map(Expr::type).toList(),
                            call.type(),
                            bindings.environment());
            sources.add(
                    new Source(
                            Functions.bySignature(call.signature()),
                            site,
                            Evaluators.projection(call.arguments(), bindings),
                            types.size(),
                            setCall.columns().size()));
            types.addAll(setCall.columns());
        }
        generatedWidth = types.size();
        generated = new BatchBuilder(ordinality ? Lists.append(types, SqlType.INT8) : types);
    }

    @Override
    public boolean accept(Batch batch) {
        List<Batch> arguments =
                sources.stream().map(source -> source.arguments().apply(batch)).toList();
        Iterator<?>[] sets = new Iterator<?>[sources.size()];
        for (int row = 0; row < batch.size(); row++) {
            for (int i = 0; i < sets.length; i++) {
                sets[i] = open(sources.get(i), arguments.get(i).row(row));
            }
            for (long ordinal = 1; anyHasNext(sets); ordinal++) {
                appendRow(sets, row, ordinal);
                if (generated.size() == inputRows.length && !flush(batch)) {
                    return false;
                }
            }
        }
        return generated.size() == 0 || flush(batch);
    }

    /// A function that returns no set stands for a set of its one result.
    private static Iterator<?> open(Source source, @Nullable Object[] arguments) {
        Object result = source.function().invoke(source.site(), arguments);
        if (!source.function().setReturning()) {
            return Collections.<@Nullable Object>singletonList(result).iterator();
        }
        return result == null ? Collections.emptyIterator() : (Iterator<?>) result;
    }

    private static boolean anyHasNext(Iterator<?>[] sets) {
        for (Iterator<?> set : sets) {
            if (set.hasNext()) {
                return true;
            }
        }
        return false;
    }

    private void appendRow(Iterator<?>[] sets, int inputRow, long ordinal) {
        for (int i = 0; i < sets.length; i++) {
            Source source = sources.get(i);
            if (sets[i] instanceof PrimitiveIterator.OfLong longs
                    && longs.hasNext()
                    && generated.column(source.firstColumn()) instanceof LongBuilder column) {
                column.appendLong(longs.nextLong());
                continue;
            }
            Object item = sets[i].hasNext() ? sets[i].next() : null;
            for (int field = 0; field < source.width(); field++) {
                FunctionLoop.append(
                        generated.column(source.firstColumn() + field),
                        item instanceof Object[] fields ? fields[field] : item);
            }
        }
        if (ordinality) {
            ((LongBuilder) generated.column(generatedWidth)).appendLong(ordinal);
        }
        inputRows[generated.size()] = inputRow;
        generated.endRow();
    }

    private boolean flush(Batch input) {
        boolean wanted =
                sink.accept(
                        repeated.gather(input, inputRows, generated.size())
                                .withColumns(generated.build().columns()));
        generated.clear();
        return wanted;
    }
}
