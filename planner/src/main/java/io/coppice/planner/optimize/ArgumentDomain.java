package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WorkTableRel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// The distinct values of a correlated query's arguments. Any query can be run for all of them at once,
/// by carrying them along as its first columns, as Neumann and Kemper describe in "Unnesting Arbitrary Queries".
final class ArgumentDomain {
    private final Supplier<RelNode> values;
    private final List<RexNode> columns;
    private final ImmutableBitSet argumentsRead;
    private final int width;
    private final Set<Integer> recursions = new HashSet<>();

    private ArgumentDomain(Supplier<RelNode> values, ImmutableBitSet argumentsRead) {
        this.values = values;
        this.columns = Rels.columns(values.get());
        this.argumentsRead = argumentsRead;
        this.width = columns.size();
    }

    /// Left rows share a run of the query only if it must give them the same rows. So values are also
    /// told apart by their text, and for a volatile query each row gets a tag of its own.
    static RelNode join(JoinKind kind, RelNode left, RelNode query, List<RexNode> arguments) {
        ImmutableBitSet read = ImmutableBitSet.fromBitSet(Rels.outerValuesRead(query));
        List<RexNode> used = Lists.map(read.asList(), arguments::get);
        used.addAll(
                Lists.map(
                        Lists.filter(used, value -> Rex.type(value).hasEqualForms()),
                        ArgumentDomain::spelling));
        boolean perRow = Rels.isVolatile(query) && Rels.isSelfContained(left);
        RelNode tagged =
                perRow ? Rels.extend(left, List.of(Rex.invoke("gen_random_uuid()"))) : left;
        if (perRow) {
            used.add(Rels.lastColumn(tagged));
        }
        Supplier<RelNode> rows = Rels.readable("outer", tagged);
        ArgumentDomain domain =
                new ArgumentDomain(
                        Rels.readable("arguments", Rels.distinct(Rels.project(rows.get(), used))),
                        read);
        int leftWidth = Rels.width(left);
        JoinRel join =
                new JoinRel(
                        kind,
                        rows.get(),
                        domain.run(query),
                        domain.matches(used, Rels.width(tagged)));
        return without(
                join,
                leftWidth,
                Rels.width(tagged) - leftWidth + (join.givesRightColumns() ? domain.width : 0));
    }

    private static RexNode spelling(RexNode value) {
        return Rex.invoke(
                Functions.explicitCast(Rex.type(value), SqlType.TEXT).orElseThrow(),
                List.of(value),
                SqlType.TEXT);
    }

    private static RelNode without(RelNode rel, int start, int count) {
        return Rels.select(
                rel,
                Lists.concat(Lists.range(0, start), Lists.range(start + count, Rels.width(rel))));
    }

    /// Whether `others` are the values whose columns start at `offset`.
    private RexNode matches(List<RexNode> others, int offset) {
        return Rex.and(
                Lists.generate(
                        width,
                        i ->
                                Rex.notDistinct(
                                        others.get(i), RexTrees.shift(columns.get(i), offset))));
    }

    private RexNode read(RexNode expression) {
        return read(expression, column -> column + width, columns);
    }

    private RexNode read(RexNode expression, IntUnaryOperator place, List<RexNode> arguments) {
        return RexTrees.rewrite(
                RexTrees.renumber(expression, place),
                part ->
                        RexTrees.callKind(part) instanceof CallKind.Outer(int index)
                                ? arguments.get(argumentsRead.indexOf(index))
                                : null);
    }

    private boolean depends(RelNode rel) {
        return Rels.isCorrelated(rel)
                || Rels.contains(
                        rel,
                        node ->
                                node instanceof WorkTableRel table
                                        && recursions.contains(table.recursion));
    }

    /// For each of the values: those values, then the query's columns.
    private RelNode run(RelNode rel) {
        if (!depends(rel)) {
            return Rels.crossJoin(values.get(), rel);
        }
        List<Integer> own = Lists.range(0, width);
        return switch (rel) {
            case LogicalFilter filter ->
                    Rels.filter(run(filter.getInput()), read(filter.getCondition()));
            case LogicalProject project ->
                    Rels.project(
                            run(project.getInput()),
                            Lists.concat(columns, Lists.map(project.getProjects(), this::read)));
            case UnnestRel unnest -> unnest.over(run(unnest.input()), this::read);
            case JoinRel join -> join(join);
            case LateralRel lateral ->
                    new LateralRel(
                            lateral.kind,
                            run(lateral.input()),
                            lateral.right,
                            Lists.map(lateral.arguments, this::read),
                            read(lateral.condition));
            case UnionRel union -> Rels.unionAll(Lists.map(union.getInputs(), this::run));
            case AggregateRel aggregate -> aggregate(aggregate);
            case WindowRel window -> {
                WindowRel moved = window.over(run(window.input()), column -> column + width);
                yield new WindowRel(
                        moved.input(),
                        Lists.concat(own, moved.partition),
                        moved.order,
                        moved.calls);
            }
            case SortRel sort ->
                    new SortRel(
                                    run(sort.input()),
                                    CallColumns.renumber(sort.keys, column -> column + width),
                                    read(sort.offset),
                                    read(sort.count),
                                    sort.withTies)
                            .withinEach(own);
            case RecursionRel recursion -> {
                recursions.add(recursion.recursion);
                yield new RecursionRel(
                        recursion.recursion,
                        run(recursion.getInput(0)),
                        run(recursion.getInput(1)),
                        recursion.distinct);
            }
            case WorkTableRel table ->
                    new WorkTableRel(
                            rel.getCluster(),
                            table.recursion,
                            Lists.concat(Rex.types(columns), Rels.types(table)));
            default ->
                    throw SqlError.unsupported(
                            "locking rows in a subquery that reads the enclosing query");
        };
    }

    private RelNode aggregate(AggregateRel aggregate) {
        AggregateRel moved = aggregate.over(run(aggregate.input()), column -> column + width);
        RelNode grouped =
                new AggregateRel(
                        moved.input(),
                        Lists.concat(Lists.range(0, width), moved.keys),
                        moved.calls);
        if (!aggregate.keys.isEmpty()) {
            return grouped;
        }
        RelNode all = new JoinRel(JoinKind.LEFT, values.get(), grouped, matches(columns, width));
        return Rels.project(
                all,
                Lists.concat(
                        columns,
                        aggregate.orValuesOfNoRows(
                                Rels.columns(all).subList(2 * width, Rels.width(all)))));
    }

    private RelNode join(JoinRel join) {
        int leftWidth = join.leftWidth();
        if (join.kind != JoinKind.FULL && !depends(join.getRight())) {
            return new JoinRel(
                    join.kind, run(join.getLeft()), join.getRight(), read(join.getCondition()));
        }
        if (join.kind == JoinKind.INNER && !depends(join.getLeft())) {
            List<RexNode> shifted = Lists.map(columns, column -> RexTrees.shift(column, leftWidth));
            RelNode joined =
                    new JoinRel(
                            JoinKind.INNER,
                            join.getLeft(),
                            run(join.getRight()),
                            read(
                                    join.getCondition(),
                                    column -> column < leftWidth ? column : column + width,
                                    shifted));
            return Rels.select(
                    joined,
                    Lists.concat(
                            Lists.concat(
                                    Lists.range(leftWidth, leftWidth + width),
                                    Lists.range(0, leftWidth)),
                            Lists.range(leftWidth + width, Rels.width(joined))));
        }
        int second = width + leftWidth;
        JoinRel joined =
                new JoinRel(
                        join.kind,
                        run(join.getLeft()),
                        run(join.getRight()),
                        Rex.and(
                                matches(columns, second),
                                read(
                                        join.getCondition(),
                                        column -> column + (column < leftWidth ? width : 2 * width),
                                        columns)));
        List<RexNode> result = Rels.columns(joined);
        for (int i = 0; i < width && join.kind == JoinKind.FULL; i++) {
            result.set(
                    i,
                    Rex.coalesce(
                            List.of(result.get(i), result.get(second + i)),
                            Rex.type(result.get(i))));
        }
        return joined.givesRightColumns()
                ? without(Rels.project(joined, result), second, width)
                : joined;
    }
}
