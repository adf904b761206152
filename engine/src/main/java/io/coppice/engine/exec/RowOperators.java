package io.coppice.engine.exec;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.KeptProjection;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.TriggerCalls;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.FieldReads;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.NonEmptySink;
import io.coppice.engine.vector.VectorBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The operators that hold no rows.
public final class RowOperators {
    private RowOperators() {}

    static boolean values(PlanNode.ValueRows node, Bindings bindings, BatchSink sink) {
        BatchBuilder rows = new BatchBuilder(node.types());
        for (List<Expr> row : node.rows()) {
            // A constant that fails does so before a sequence is drawn from.
            BitSet later = new BitSet();
            for (int column = 0; column < row.size(); column++) {
                if (row.get(column).isLeaf()
                        || !row.get(column).contains(RowOperators::isMutableCall)) {
                    rows.column(column).append(bindings.value(row.get(column)));
                } else {
                    later.set(column);
                }
            }
            for (int column = later.nextSetBit(0);
                    column >= 0;
                    column = later.nextSetBit(column + 1)) {
                rows.column(column).append(bindings.value(row.get(column)));
            }
            rows.endRow();
        }
        return new BatchBuffer().emit(rows.build(), null, rows.size(), sink);
    }

    private static boolean isMutableCall(Expr part) {
        return part instanceof Expr.Call call
                && Functions.bySignature(call.signature()).volatility() != Volatility.IMMUTABLE;
    }

    static boolean filter(PlanNode.Filter node, RowConsumer consumer, Task task) {
        Supplier<Selector> selectors = () -> Evaluators.selector(node.condition(), task.bindings());
        if (!TriggerCalls.queuesRows(node)) {
            return choose(node.input(), selectors, consumer, task);
        }
        NonEmptySink output = new NonEmptySink(consumer.sink(0));
        BatchSink neverSated =
                batch -> {
                    output.accept(batch);
                    return true;
                };
        choose(node.input(), selectors, RowConsumer.serial(neverSated), task);
        return output.wantsMore();
    }

    /// Produces the rows of `input` that a selector chooses. Each thread gets one of its own.
    public static boolean choose(
            PlanNode input, Supplier<Selector> selectors, RowConsumer consumer, Task task) {
        List<SqlType> types = input.types();
        ScanHints hints =
                consumer.hints()
                        .throughFilter(column -> new Expr.Column(column, types.get(column)));
        return task.produce(
                input, consumer.through(sink -> filtering(selectors.get(), sink), hints));
    }

    static boolean project(PlanNode.Project node, RowConsumer consumer, Task task) {
        KeptProjection.Execution kept = keptProjection(node, task);
        if (kept == null) {
            return compileAndProject(node, consumer, task);
        }
        BatchSink sink = projecting(node.expressions(), kept, consumer.sink(0));
        ScanHints hints = consumer.hints().throughProjection(node.expressions());
        boolean wanted = task.produce(node.input(), new RowConsumer(1, _ -> sink, hints));
        kept.finish();
        return wanted;
    }

    /// Over many rows it pays to compile with the parameters' values.
    private static KeptProjection.@Nullable Execution keptProjection(
            PlanNode.Project node, Task task) {
        boolean fewRows =
                switch (node.input()) {
                    case PlanNode.Scan scan ->
                            scan.index() != null && !scan.index().readsOuterKeys();
                    case PlanNode.Write _, PlanNode.ValueRows _ -> true;
                    default -> false;
                };
        return fewRows
                ? task.keptWithPlan(
                                node,
                                KeptProjection.class,
                                () ->
                                        new KeptProjection(
                                                node.expressions(), node.input().types().size()))
                        .start(task.bindings())
                : null;
    }

    private static boolean compileAndProject(
            PlanNode.Project node, RowConsumer consumer, Task task) {
        FieldReads fields = fieldReads(node, task.bindings());
        UnaryOperator<BatchSink> operator =
                sink -> {
                    BatchSink plain = projecting(node.expressions(), task.bindings(), sink);
                    if (fields == null) {
                        return plain;
                    }
                    BatchSink overFields = projecting(fields.expressions(), task.bindings(), sink);
                    int width = node.input().types().size();
                    return batch ->
                            (batch.columns().length > width ? overFields : plain).accept(batch);
                };
        RowConsumer projected =
                consumer.through(operator, consumer.hints().throughProjection(node.expressions()));
        return task.produce(
                node.input(), fields == null ? projected : projected.withFields(fields));
    }

    private static @Nullable FieldReads fieldReads(PlanNode.Project node, Bindings bindings) {
        return node.input() instanceof PlanNode.Scan scan
                        && scan.index() == null
                        && Lists.any(scan.types(), type -> type.kind() == TypeKind.JSONB)
                ? FieldReads.of(
                        Lists.map(node.expressions(), bindings::bind), scan.outputs().size())
                : null;
    }

    static boolean append(PlanNode.Append node, RowConsumer consumer, Task task) {
        boolean wanted = true;
        for (PlanNode input : node.inputs()) {
            if (wanted) {
                wanted = task.produce(input, consumer);
            } else {
                task.skip(input);
            }
        }
        return wanted;
    }

    /// A sink that passes on the rows which `selector` chooses.
    static BatchSink filtering(Selector selector, BatchSink sink) {
        BatchBuffer buffer = new BatchBuffer();
        VectorBuffer selection = new VectorBuffer();
        return batch -> {
            int[] rows = selection.starts(batch.size());
            int count = selector.select(batch, rows);
            return count == 0 || sink.accept(buffer.keep(batch, rows, count));
        };
    }

    private static BatchSink projecting(List<Expr> expressions, Bindings bindings, BatchSink sink) {
        return projecting(expressions, Evaluators.projection(expressions, bindings), sink);
    }

    private static BatchSink projecting(
            List<Expr> expressions, UnaryOperator<Batch> projection, BatchSink sink) {

        return Lists.any(expressions, WideProjection::mayWiden)
                ? new WideProjection(projection, sink)
                : batch -> sink.accept(projection.apply(batch));
    }
}
