package io.coppice.engine.code;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.SetExpander;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryStage;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs the [QueryStage]s of one call. An index's key is computed where there is no task and no workspace, so each
/// stage holds all its rows in one batch.
final class StageRunner {
    private static final int MAX_ROWS = 1_000_000;

    private final Bindings bindings;

    StageRunner(Environment environment, List<Expr> arguments) {
        bindings = new Bindings(environment, arguments);
    }

    @Nullable Object valueOf(List<QueryStage> stages) {
        Batch rows = new Batch(1);
        for (QueryStage stage : stages) {
            rows = run(stage, rows);
        }
        if (rows.size() > 1) {
            throw SqlError.of(
                    SqlState.CARDINALITY_VIOLATION,
                    "more than one row returned by a subquery used as an expression");
        }
        return rows.size() == 0 ? null : rows.column(0).get(0);
    }

    private Batch run(QueryStage stage, Batch rows) {
        return switch (stage) {
            case QueryStage.Compute(var values) ->
                    rows.size() == 0
                            ? Batch.ofRows(Lists.map(values, Expr::type), List.of())
                            : Evaluators.projection(values, bindings).apply(rows);
            case QueryStage.Keep(var condition) -> keep(rows, condition);
            case QueryStage.Expand expand -> expand(rows, expand);
            case QueryStage.Group group -> group(rows, group);
            case QueryStage.Order(var keys, long offset, long count) -> {
                int from = (int) Math.min(offset, rows.size());
                int to = from + (int) Math.min(count, rows.size() - from);
                yield gather(rows, Arrays.copyOfRange(order(rows, keys), from, to));
            }
        };
    }

    private Batch keep(Batch rows, Expr condition) {
        int[] kept = new int[rows.size()];
        int count =
                rows.size() == 0 ? 0 : Evaluators.selector(condition, bindings).select(rows, kept);
        return new BatchBuffer().keep(rows, kept, count);
    }

    private Batch expand(Batch rows, QueryStage.Expand stage) {
        List<PlanNode.Unnest.SetCall> calls =
                Lists.map(stage.calls(), call -> setCall((Expr.Call) call));
        List<SqlType> types = new ArrayList<>(rows.types());
        calls.forEach(call -> types.addAll(call.columns()));
        BatchBuilder all =
                new BatchBuilder(stage.ordinality() ? Lists.append(types, SqlType.INT8) : types);
        Runnable checkpoint = requireNonNull(bindings.environment().checkpoint());
        BatchSink collect =
                batch -> {
                    // Each row is a step, as each turn of a loop is.
                    for (int row = 0; row < batch.size(); row++) {
                        checkpoint.run();
                    }
                    all.append(batch);
                    if (all.size() > MAX_ROWS) {
                        throw SqlError.of(
                                        SqlState.PROGRAM_LIMIT_EXCEEDED,
                                        "a function that a table keeps has made too many rows")
                                .detail("One of its queries may have at most %d.", MAX_ROWS);
                    }
                    return true;
                };
        if (rows.size() > 0) {
            new SetExpander(calls, stage.ordinality(), bindings, collect).accept(rows);
        }
        return all.build();
    }

    private static PlanNode.Unnest.SetCall setCall(Expr.Call call) {
        return new PlanNode.Unnest.SetCall(
                call, Functions.bySignature(call.signature()).columnsOf(call.type()));
    }

    private Batch group(Batch rows, QueryStage.Group stage) {
        Batch keys = new Batch(1);
        int[] groups = new int[rows.size()];
        if (!stage.keys().isEmpty()) {
            keys = rows.select(stage.keys());
            if (rows.size() > 0) {
                GroupTable table = new GroupTable(stage.keys().size());
                groups = table.add(keys);
                keys = new BatchBuffer().gather(keys, table.firstRows(), table.newGroups());
            }
        }
        Vector[] results = new Vector[stage.calls().size()];
        for (int i = 0; i < results.length; i++) {
            results[i] = aggregate(stage.calls().get(i), stage.keys(), rows, groups, keys.size());
        }
        return keys.withColumns(results);
    }

    private Vector aggregate(
            AggregateCall call, List<Integer> keys, Batch rows, int[] groups, int groupCount) {
        int[] chosen = order(rows, call.order());
        if (call.distinct() && rows.size() > 0) {
            // A row that FILTER leaves out must not stand for its equals.
            List<Integer> told = Lists.concat(keys, call.arguments());
            Batch values =
                    gather(
                            rows.select(
                                    call.filter() == null
                                            ? told
                                            : Lists.append(told, call.filter())),
                            chosen);
            GroupTable seen = new GroupTable(values.columns().length);
            seen.add(values);
            chosen = pick(chosen, Arrays.copyOf(seen.firstRows(), seen.newGroups()));
        }
        GroupedStates states =
                GroupedStates.of(
                        call, PlanNode.Aggregate.Stage.WHOLE, rows.types(), bindings.environment());
        if (chosen.length > 0) {
            states.add(gather(rows, chosen), pick(groups, chosen), groupCount);
        }
        return states.results(groupCount);
    }

    private static int[] order(Batch rows, List<SortKey> keys) {
        return keys.isEmpty() || rows.size() == 0
                ? Rows.range(0, rows.size())
                : RowSorter.order(rows, keys);
    }

    private static int[] pick(int[] values, int[] places) {
        return Arrays.stream(places).map(place -> values[place]).toArray();
    }

    private static Batch gather(Batch rows, int[] chosen) {
        return new BatchBuffer().gather(rows, chosen, chosen.length);
    }
}
