package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Moves each condition as close to its table as it may go, and adds those that it implies for other tables.
/// A condition that is volatile or needs the session stays where it was written.
final class FilterPushdown {
    private static final int MAX_GROWTH = 500;

    private FilterPushdown() {}

    static RelNode apply(RelNode rel) {
        return push(rel, List.of());
    }

    /// The rows of `rel` that pass `terms`, all of which may move.
    private static RelNode push(RelNode rel, List<RexNode> terms) {
        if (terms.contains(Rex.FALSE) && !Rels.contains(rel, WriteRel.class::isInstance)) {
            return Rels.emptyLike(rel);
        }
        return switch (rel) {
            case LogicalFilter filter ->
                    pushMovable(
                            filter.getInput(),
                            Simplifier.conjuncts(
                                    Rex.and(Lists.concat(List.of(filter.getCondition()), terms))));
            case LogicalProject project -> {
                List<RexNode> passing = Lists.filter(terms, term -> canPass(term, project));
                RelNode input =
                        push(
                                project.getInput(),
                                Simplifier.conjuncts(
                                        RexTrees.substitute(
                                                Rex.and(passing), project.getProjects())));
                yield Rels.filter(
                        Rels.project(input, project.getProjects()), Lists.except(terms, passing));
            }
            case JoinRel join -> join(join, terms);
            case UnionRel _ -> Rels.mapInputs(rel, input -> push(input, terms));
            case SortRel sort when !sort.limits() ->
                    Rels.mapInputs(rel, input -> push(input, terms));
            case AggregateRel aggregate when !aggregate.keys.isEmpty() ->
                    pushOn(rel, terms, Lists.range(0, aggregate.keys.size()), aggregate.keys::get);
            case WindowRel window -> pushOn(rel, terms, window.partition, column -> column);
            case UnnestRel unnest ->
                    pushOn(
                            rel,
                            terms,
                            Lists.range(0, Rels.width(unnest.input())),
                            column -> column);
            default -> Rels.filter(Rels.mapInputs(rel, FilterPushdown::apply), terms);
        };
    }

    private static RelNode pushMovable(RelNode rel, List<RexNode> terms) {
        List<RexNode> movable = Lists.filter(terms, FilterPushdown::isMovable);
        return Rels.filter(push(rel, movable), Lists.except(terms, movable));
    }

    /// Moves below a node the terms that read only `columns`.
    private static RelNode pushOn(
            RelNode rel, List<RexNode> terms, List<Integer> columns, IntUnaryOperator inputColumn) {
        List<RexNode> passing = within(terms, ImmutableBitSet.of(columns));
        return Rels.filter(
                Rels.mapInputs(
                        rel,
                        input ->
                                push(
                                        input,
                                        Lists.map(
                                                passing,
                                                term -> RexTrees.renumber(term, inputColumn)))),
                Lists.except(terms, passing));
    }

    /// A term grows by the definitions of the columns that it reads, and must not double at every level.
    private static boolean canPass(RexNode term, LogicalProject project) {
        RexNode below = RexTrees.substitute(term, project.getProjects());
        return isMovable(below) && below.nodeCount() - term.nodeCount() <= MAX_GROWTH;
    }

    private static boolean isMovable(RexNode term) {
        return !RexTrees.isVolatile(term) && !RexTrees.needsSession(term);
    }

    private static List<RexNode> within(List<RexNode> terms, ImmutableBitSet columns) {
        return Lists.filter(
                terms, term -> columns.contains(RexTrees.columns(term)) && isMovable(term));
    }

    private static RelNode join(JoinRel join, List<RexNode> above) {
        int leftWidth = join.leftWidth();
        ImmutableBitSet leftColumns = ImmutableBitSet.range(leftWidth);
        ImmutableBitSet rightColumns =
                ImmutableBitSet.range(leftWidth, leftWidth + Rels.width(join.getRight()));
        RelNode stricter = withoutUselessPadding(join, Rex.and(above), leftColumns, rightColumns);
        if (stricter != null) {
            return push(stricter, above);
        }
        JoinKind kind = join.kind;
        boolean filtersLeft = kind == JoinKind.INNER || kind == JoinKind.SEMI;
        boolean filtersRight = kind != JoinKind.FULL && kind != JoinKind.MARK_IN;
        List<RexNode> on =
                kind == JoinKind.MARK_IN
                        ? join.conjuncts()
                        : Simplifier.conjuncts(
                                Rex.and(
                                        Lists.concat(
                                                join.conjuncts(),
                                                kind == JoinKind.INNER ? above : List.of())));
        List<RexNode> after = kind == JoinKind.INNER ? List.of() : above;

        List<RexNode> toLeft = filtersLeft ? within(on, leftColumns) : new ArrayList<>();
        on = Lists.except(on, toLeft);
        List<RexNode> toRight = filtersRight ? within(on, rightColumns) : new ArrayList<>();
        on = Lists.except(on, toRight);
        List<RexNode> passing = kind == JoinKind.FULL ? List.of() : within(after, leftColumns);
        toLeft.addAll(passing);
        toLeft.addAll(filtersLeft ? impliedBy(on, leftColumns) : List.of());
        toRight.addAll(filtersRight ? impliedBy(on, rightColumns) : List.of());

        List<JoinKey> keys = JoinKey.all(on, leftWidth);
        toLeft.addAll(filtersLeft ? unpadded(join.getLeft(), keys) : List.of());
        if (filtersRight) {
            toRight.addAll(
                    Lists.map(
                            unpadded(join.getRight(), Lists.map(keys, JoinKey::swapped)),
                            term -> RexTrees.shift(term, leftWidth)));
        }
        RelNode left = push(unsorted(join.getLeft()), toLeft);
        RelNode right =
                push(
                        unsorted(join.getRight()),
                        Lists.concat(
                                Lists.map(toRight, term -> RexTrees.shift(term, -leftWidth)),
                                filtersRight ? carried(left, keys, join.getRight()) : List.of()));
        List<RexNode> back =
                filtersLeft ? carried(right, Lists.map(keys, JoinKey::swapped), left) : List.of();
        return Rels.filter(
                new JoinRel(kind, back.isEmpty() ? left : push(left, back), right, Rex.and(on)),
                Lists.except(after, passing));
    }

    /// An outer join need not make the padded rows, or the matched ones, that `condition` then rejects.
    private static @Nullable RelNode withoutUselessPadding(
            JoinRel join,
            RexNode condition,
            ImmutableBitSet leftColumns,
            ImmutableBitSet rightColumns) {
        if (join.kind == JoinKind.FULL && RexTrees.rejectsNulls(condition, leftColumns)) {
            return new JoinRel(JoinKind.LEFT, join.getLeft(), join.getRight(), join.getCondition());
        }
        if (join.kind == JoinKind.LEFT && keepsOnlyPadding(join, condition)) {
            return Rels.extend(
                    new JoinRel(
                            JoinKind.ANTI, join.getLeft(), join.getRight(), join.getCondition()),
                    Lists.map(Rels.types(join.getRight()), Rex::nullOf));
        }
        if ((join.kind != JoinKind.LEFT && join.kind != JoinKind.FULL)
                || !RexTrees.rejectsNulls(condition, rightColumns)) {
            return null;
        }
        return join.kind == JoinKind.LEFT
                ? new JoinRel(JoinKind.INNER, join.getLeft(), join.getRight(), join.getCondition())
                : Rels.rightJoin(join.getLeft(), join.getRight(), join.getCondition());
    }

    /// As `LEFT JOIN b ON b.id = ... WHERE b.id IS NULL` does.
    private static boolean keepsOnlyPadding(JoinRel join, RexNode condition) {
        return RexTrees.conjuncts(condition).stream()
                .filter(term -> term.isA(SqlKind.IS_NULL))
                .mapToInt(term -> RexTrees.columnIndex(RexTrees.operand(term, 0)))
                .anyMatch(
                        column ->
                                column >= join.leftWidth()
                                        && (RexTrees.rejectsNulls(
                                                        join.getCondition(),
                                                        ImmutableBitSet.of(column))
                                                || RelProperties.isNeverNull(
                                                        join.getRight(),
                                                        column - join.leftWidth())));
    }

    /// A row that an outer join has padded cannot match on the padding, so that join need not make it.
    private static List<RexNode> unpadded(RelNode side, List<JoinKey> keys) {
        return Lists.map(
                Lists.filter(
                        keys,
                        key ->
                                !key.nullsMatch()
                                        && RexTrees.columnIndex(key.left()) >= 0
                                        && RelProperties.mayBePadding(
                                                side, RexTrees.columnIndex(key.left()))),
                key -> Rex.isNotNull(key.left()));
    }

    /// A join keeps no order, so its inputs need none.
    private static RelNode unsorted(RelNode rel) {
        return rel instanceof SortRel sort && !sort.limits()
                ? sort.input()
                : rel instanceof LogicalProject project && !Rels.isVolatile(project)
                        ? Rels.mapInputs(rel, FilterPushdown::unsorted)
                        : rel;
    }

    /// From `(a AND x) OR (b AND y)`, where only `a` and `b` read these columns: `a OR b`.
    private static List<RexNode> impliedBy(List<RexNode> terms, ImmutableBitSet columns) {
        return terms.stream()
                .filter(term -> term.isA(SqlKind.OR) && isMovable(term))
                .map(
                        term ->
                                Lists.map(
                                        RexTrees.operands(term),
                                        branch ->
                                                Rex.and(
                                                        Lists.filter(
                                                                within(
                                                                        RexTrees.conjuncts(branch),
                                                                        columns),
                                                                part -> !RexTrees.mayFail(part)))))
                .filter(branches -> !branches.contains(Rex.TRUE))
                .flatMap(branches -> Simplifier.conjuncts(Rex.or(branches)).stream())
                .toList();
    }

    /// What is known of the keys of `from`, their left sides, and not yet of those of `to`.
    private static List<RexNode> carried(RelNode from, List<JoinKey> keys, RelNode to) {
        List<RexNode> terms = new ArrayList<>();
        for (JoinKey key : keys) {
            int source = RexTrees.columnIndex(key.left());
            int target = RexTrees.columnIndex(key.right());
            if (source >= 0 && target >= 0) {
                RexNode column = Rels.column(to, target);
                terms.addAll(
                        Lists.except(
                                RelProperties.restrictions(from, source, column),
                                RelProperties.restrictions(to, target, column)));
            }
        }
        return terms.stream().filter(FilterPushdown::isMovable).distinct().toList();
    }
}
