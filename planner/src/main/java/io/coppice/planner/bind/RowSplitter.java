package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;

/// Splits the rows that a write is given into a source, which can be computed beforehand, and the steps that must
/// wait for each row's turn because they read the written table.
///
///     Project(f(a))                    source: Filter(a > 0)     steps: Project(f(a))
///       Filter(a > 0 AND g(a))   =>              Scan                     Filter(g(a))
///         Scan                                                              one row of the source
///
/// Calls below a join, a sort or an aggregate stay in the source, as PostgreSQL may make those first too.
record RowSplitter(ReadingCalls calls) {
    /// @param steps puts them over one row of the source
    record Split(RelNode source, UnaryOperator<RelNode> steps) {
        static Split whole(RelNode source) {
            return new Split(source, row -> row);
        }

        Split then(UnaryOperator<RelNode> next) {
            return new Split(source, row -> next.apply(steps.apply(row)));
        }
    }

    /// Whether there is at most one row.
    static boolean isSingle(RelNode rel) {
        return rel instanceof RowsRel values
                ? values.rows.size() <= 1
                : isRowWise(rel) && isSingle(rel.getInput(0));
    }

    private static boolean isRowWise(RelNode node) {
        return node instanceof LogicalProject
                || node instanceof LogicalFilter
                || node instanceof CheckRel;
    }

    private static boolean multiplies(RelNode node) {
        return node instanceof UnnestRel || node instanceof LateralRel;
    }

    /// Whether PostgreSQL would make a call only after it has written the earlier rows.
    boolean callsLazily(RelNode rel) {
        return switch (rel) {
            case RowsRel values -> calls.areIn(values);
            case UnionRel union -> Lists.any(union.getInputs(), this::callsLazily);
            case SharedRel reading ->
                    !Rels.contains(reading.query.body(), Rels::writes)
                            && callsLazily(reading.query.body());
            case SortRel sort -> sort.keys.isEmpty() && callsLazily(sort.input());
            case WindowRel window -> window.order.isEmpty() && callsLazily(window.input());
            case LockRel lock -> callsLazily(lock.input());
            default ->
                    (isRowWise(rel) || (multiplies(rel) && !isSingle(rel.getInput(0))))
                            && (calls.areIn(rel) || callsLazily(rel.getInput(0)));
        };
    }

    Split split(RelNode rel) {
        if (rel instanceof RowsRel values) {
            return RexTrees.containsAny(Rels.expressions(values), this::waits)
                    ? ofValues(values)
                    : Split.whole(rel);
        }
        if (!callsLazily(rel)
                && !(rel instanceof LogicalProject
                        && Lists.any(Rels.expressions(rel), this::waits))) {
            return Split.whole(rel);
        }
        return switch (rel) {
            case UnionRel union -> ofUnion(union);
            case LogicalFilter filter -> ofFilter(filter);
            default ->
                    isRowWise(rel) || (multiplies(rel) && calls.areIn(rel))
                            ? split(rel.getInput(0))
                                    .then(rows -> Rels.withInputs(rel, List.of(rows)))
                            : Split.whole(rel);
        };
    }

    /// What else is volatile keeps its place among the calls, which may depend on it as `currval` does.
    private boolean waits(RexNode value) {
        return RexTrees.isVolatile(value) || calls.areIn(value);
    }

    /// The other conditions narrow the source. Only leakproof ones pass those of a view or a policy.
    private Split ofFilter(LogicalFilter filter) {
        RelNode input = filter.getInput();
        boolean overCalls = callsLazily(input);
        List<RexNode> terms = RexTrees.conjuncts(filter.getCondition());
        List<RexNode> early =
                Lists.filter(
                        terms,
                        term ->
                                !calls.areIn(term)
                                        && (!overCalls
                                                || (onlyChooses(input)
                                                        && RexTrees.isLeakproof(term))));
        return split(filterFirst(input, early))
                .then(rows -> Rels.filter(rows, Lists.except(terms, early)));
    }

    private static boolean onlyChooses(RelNode node) {
        return node instanceof LogicalFilter || CheckRel.isBarrier(node);
    }

    private RelNode filterFirst(RelNode rel, List<RexNode> terms) {
        return onlyChooses(rel) && callsLazily(rel)
                ? Rels.mapInputs(rel, input -> filterFirst(input, terms))
                : Rels.filter(rel, terms);
    }

    /// For each column the source has the value, if that need not wait, and else the number of its expression.
    private Split ofValues(RowsRel values) {
        List<List<RexNode>> rows = Lists.generate(values.rows.size(), _ -> new ArrayList<>());
        List<SqlType> types = new ArrayList<>();
        List<RexNode> outputs = new ArrayList<>();
        for (SqlType type : Rels.types(values)) {
            List<RexNode> waiting = new ArrayList<>();
            for (int row = 0; row < rows.size(); row++) {
                RexNode value = values.rows.get(row).get(outputs.size());
                rows.get(row)
                        .addAll(
                                waits(value)
                                        ? List.of(
                                                Rex.nullOf(type),
                                                Rex.int4(Lists.intern(waiting, value)))
                                        : List.of(value, Rex.int4(-1)));
            }
            RexNode given = Rex.column(types.size(), type);
            RexNode number = Rex.column(types.size() + 1, SqlType.INT4);
            List<RexNode> branches = new ArrayList<>();
            for (int i = 0; i < waiting.size(); i++) {
                branches.addAll(List.of(Rex.equal(number, Rex.int4(i)), waiting.get(i)));
            }
            outputs.add(
                    branches.isEmpty() ? given : Rex.caseOf(Lists.append(branches, given), type));
            types.addAll(List.of(type, SqlType.INT4));
        }
        return new Split(
                new RowsRel(values.getCluster(), rows, types), row -> Rels.project(row, outputs));
    }

    /// The source has the number of the branch, and then the columns of all branches side by side.
    private Split ofUnion(UnionRel union) {
        List<Split> branches = Lists.map(union.getInputs(), this::split);
        List<RexNode> nulls = new ArrayList<>();
        branches.forEach(
                branch -> nulls.addAll(Lists.map(Rels.types(branch.source()), Rex::nullOf)));
        List<RelNode> sources = new ArrayList<>();
        List<UnaryOperator<RelNode>> steps = new ArrayList<>();
        int offset = 0;
        for (Split branch : branches) {
            RexNode number = Rex.int4(sources.size());
            int end = offset + Rels.width(branch.source());
            List<RexNode> columns = new ArrayList<>(List.of(number));
            columns.addAll(nulls.subList(0, offset));
            columns.addAll(Rels.columns(branch.source()));
            columns.addAll(nulls.subList(end, nulls.size()));
            sources.add(Rels.project(branch.source(), columns));
            List<Integer> own = Lists.range(offset + 1, end + 1);
            steps.add(
                    row ->
                            branch.steps()
                                    .apply(
                                            Rels.select(
                                                    Rels.filter(
                                                            row,
                                                            Rex.equal(Rels.column(row, 0), number)),
                                                    own)));
            offset = end;
        }
        return new Split(
                Rels.unionAll(sources),
                row -> Rels.unionAll(Lists.map(steps, step -> step.apply(row))));
    }

    /// Whether steps make calls for several rows at once, which one row of the source has become.
    boolean callsInBatches(RelNode steps) {
        Predicate<RelNode> expands = node -> multiplies(node) && calls.areIn(node);
        return Rels.contains(
                steps,
                node ->
                        calls.areIn(node)
                                && Lists.any(
                                        node.getInputs(), input -> Rels.contains(input, expands)));
    }
}
