package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RollupRel;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Removes the columns, and the work, that nothing reads. A volatile expression is computed even so.
final class ColumnPruner {
    private final Map<SharedQuery, ImmutableBitSet> sharedColumns = new HashMap<>();

    /// A node that has only some of the columns of the one it stands for, in the same order.
    private record Narrowed(RelNode rel, ImmutableBitSet columns) {
        int place(int column) {
            return columns.indexOf(column);
        }

        RexNode read(RexNode expression) {
            return RexTrees.renumber(expression, this::place);
        }

        /// A node over this one, with the same columns and perhaps more.
        Narrowed under(RelNode parent) {
            return new Narrowed(parent, columns);
        }
    }

    RelNode keepAll(RelNode rel) {
        return keep(rel, ImmutableBitSet.range(Rels.width(rel))).rel();
    }

    /// Call after all its readers. They number its columns as before, so unread ones become nulls.
    void pruneBody(SharedQuery query) {
        List<SqlType> types = Rels.types(query.body());
        Narrowed body = keep(query.body(), sharedColumns.getOrDefault(query, ImmutableBitSet.of()));
        query.replaceBody(
                Rels.project(
                        body.rel(),
                        Lists.generate(types.size(), i -> columnOrNull(i, types, body))));
    }

    private static RexNode columnOrNull(int i, List<SqlType> types, Narrowed body) {
        return body.columns().get(i)
                ? Rels.column(body.rel(), body.place(i))
                : Rex.nullOf(types.get(i));
    }

    private Narrowed keep(RelNode rel, ImmutableBitSet needed) {
        Narrowed narrowed = narrow(rel, needed);
        return new Narrowed(
                Rels.select(narrowed.rel(), Lists.map(needed.asList(), narrowed::place)), needed);
    }

    /// Has at least the needed columns.
    private Narrowed narrow(RelNode rel, ImmutableBitSet needed) {
        return switch (rel) {
            case ScanRel scan ->
                    new Narrowed(
                            new ScanRel(
                                    rel.getCluster(),
                                    scan.table,
                                    scan.alias,
                                    pick(scan.columns, needed)),
                            needed);
            case RollupRel rollup ->
                    new Narrowed(
                            new RollupRel(rollup.source, pick(rollup.outputs, needed)), needed);
            case RowsRel rows when !Rels.isVolatile(rows) ->
                    new Narrowed(
                            new RowsRel(
                                    rel.getCluster(),
                                    Lists.map(rows.rows, row -> pick(row, needed)),
                                    pick(Rels.types(rel), needed)),
                            needed);
            case LogicalProject project -> project(project, needed);
            case LogicalFilter filter -> {
                Narrowed input =
                        keep(
                                filter.getInput(),
                                needed.union(RexTrees.columns(filter.getCondition())));
                yield input.under(Rels.filter(input.rel(), input.read(filter.getCondition())));
            }
            case SortRel sort -> {
                Narrowed input =
                        keep(
                                sort.input(),
                                needed.union(
                                        ImmutableBitSet.of(Lists.map(sort.keys, SortKey::column))));
                yield input.under(sort.over(input.rel(), input::place));
            }
            case CheckRel check -> {
                Narrowed input = keep(check.input(), needed.union(check.columnsRead()));
                yield input.under(check.over(input.rel(), input::place));
            }
            case LockRel lock -> {
                Narrowed input = keep(lock.input(), needed.union(lock.columnsRead()));
                yield input.under(lock.over(input.rel(), input::place));
            }
            case JoinRel join -> join(join, needed);
            case AggregateRel aggregate -> aggregate(aggregate, needed);
            case UnionRel _ ->
                    new Narrowed(
                            Rels.unionAll(
                                    Lists.map(rel.getInputs(), input -> keep(input, needed).rel())),
                            needed);
            case WindowRel window -> window(window, needed);
            case UnnestRel unnest -> unnest(unnest, needed);
            case WriteRel write -> write(write, needed);
            default -> {
                if (rel instanceof SharedRel reading) {
                    sharedColumns.merge(reading.query, needed, ImmutableBitSet::union);
                }
                yield new Narrowed(
                        Rels.mapInputs(rel, this::keepAll), ImmutableBitSet.range(Rels.width(rel)));
            }
        };
    }

    private static <T> List<T> pick(List<T> list, ImmutableBitSet places) {
        return Lists.map(places.asList(), list::get);
    }

    private static ImmutableBitSet below(ImmutableBitSet columns, int end) {
        return columns.intersect(ImmutableBitSet.range(end));
    }

    private Narrowed project(LogicalProject project, ImmutableBitSet needed) {
        List<RexNode> all = project.getProjects();
        ImmutableBitSet kept =
                needed.union(
                        ImmutableBitSet.of(
                                Lists.filter(
                                        Lists.range(0, all.size()),
                                        i -> RexTrees.isVolatile(all.get(i)))));
        Narrowed input = keep(project.getInput(), RexTrees.columns(pick(all, kept)));
        return new Narrowed(
                Rels.project(input.rel(), Lists.map(pick(all, kept), input::read)), kept);
    }

    private Narrowed join(JoinRel join, ImmutableBitSet needed) {
        int leftWidth = join.leftWidth();
        if (needed.length() <= leftWidth
                && (join.givesMark() || (join.kind == JoinKind.LEFT && matchesAtMostOnce(join)))
                && !Rels.isVolatile(join)) {
            return narrow(join.getLeft(), needed);
        }
        ImmutableBitSet read =
                RexTrees.columns(join.getCondition())
                        .union(join.givesMark() ? below(needed, leftWidth) : needed);
        Narrowed left = keep(join.getLeft(), below(read, leftWidth));
        Narrowed right = keep(join.getRight(), read.except(left.columns()).shift(-leftWidth));
        return new Narrowed(
                new JoinRel(
                        join.kind,
                        left.rel(),
                        right.rel(),
                        RexTrees.renumber(join.getCondition(), read::indexOf)),
                join.givesRightColumns()
                        ? read
                        : join.givesMark() ? left.columns().set(leftWidth) : left.columns());
    }

    private static boolean matchesAtMostOnce(JoinRel join) {
        return RelProperties.isUnique(
                join.getRight(),
                ImmutableBitSet.of(
                        join.keys().stream()
                                .filter(key -> !key.nullsMatch())
                                .map(key -> RexTrees.columnIndex(key.right()))
                                .filter(column -> column >= 0)
                                .toList()));
    }

    /// Also computes equal calls once.
    private Narrowed aggregate(AggregateRel aggregate, ImmutableBitSet needed) {
        int keyCount = aggregate.keys.size();
        ImmutableBitSet kept = needed.union(ImmutableBitSet.range(keyCount));
        List<AggregateCall> calls = new ArrayList<>();
        List<Integer> places = Lists.range(0, keyCount);
        for (AggregateCall call :
                pick(
                        aggregate.calls,
                        needed.except(ImmutableBitSet.range(keyCount)).shift(-keyCount))) {
            places.add(keyCount + Lists.intern(calls, call));
        }
        if (kept.isEmpty()) {
            calls.add(AggregateCall.of(AggregateCall.COUNT, List.of(), SqlType.INT8));
        }
        AggregateRel fewer =
                new AggregateRel(aggregate.input(), aggregate.keys, calls, aggregate.early);
        Narrowed input = keep(aggregate.input(), fewer.columnsRead());
        return new Narrowed(Rels.select(fewer.over(input.rel(), input::place), places), kept);
    }

    private Narrowed window(WindowRel window, ImmutableBitSet needed) {
        int inputWidth = Rels.width(window.input());
        ImmutableBitSet results = needed.except(ImmutableBitSet.range(inputWidth));
        if (results.isEmpty()) {
            return narrow(window.input(), needed);
        }
        WindowRel fewer =
                new WindowRel(
                        window.input(),
                        window.partition,
                        window.order,
                        pick(window.calls, results.shift(-inputWidth)));
        ImmutableBitSet read = CallColumns.read(place -> fewer.over(window.input(), place));
        Narrowed input = keep(window.input(), below(needed, inputWidth).union(read));
        return new Narrowed(fewer.over(input.rel(), input::place), input.columns().union(results));
    }

    private Narrowed unnest(UnnestRel unnest, ImmutableBitSet needed) {
        int inputWidth = Rels.width(unnest.input());
        boolean ordinality = unnest.ordinality && needed.get(Rels.width(unnest) - 1);
        Narrowed input =
                keep(
                        unnest.input(),
                        below(needed, inputWidth).union(RexTrees.columns(unnest.calls)));
        int end = Rels.width(unnest) - (unnest.ordinality && !ordinality ? 1 : 0);
        return new Narrowed(
                new UnnestRel(
                        input.rel(),
                        Lists.map(unnest.calls, input::read),
                        unnest.callColumns,
                        ordinality),
                input.columns().union(ImmutableBitSet.range(inputWidth, end)));
    }

    private Narrowed write(WriteRel write, ImmutableBitSet needed) {
        List<Integer> outputs = pick(write.outputs, needed);
        ImmutableBitSet passed = ImmutableBitSet.of(Lists.filter(outputs, column -> column >= 0));
        Narrowed input = keep(write.input(), write.columnsRead().union(passed));
        return new Narrowed(write.over(input.rel(), input::place, outputs), needed);
    }
}
