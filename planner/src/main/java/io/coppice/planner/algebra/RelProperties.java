package io.coppice.planner.algebra;

import io.coppice.catalog.model.Index;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// What is certain about the rows of a query. Each answer may be "no" merely for want of proof.
public final class RelProperties {
    private RelProperties() {}

    /// A column of one of a node's inputs.
    public record Source(RelNode rel, int column) {}

    /// The input column that holds every value which this column has.
    public static @Nullable Source source(RelNode node, int column) {
        RelNode rel = node.stripped();
        int from =
                switch (rel) {
                    case LogicalFilter _, SortRel _, CheckRel _, WindowRel _, UnnestRel _ -> column;
                    case LogicalProject project ->
                            RexTrees.columnIndex(project.getProjects().get(column));
                    case AggregateRel aggregate ->
                            column < aggregate.keys.size() ? aggregate.keys.get(column) : -1;
                    case JoinRel join -> join.kind == JoinKind.FULL ? -1 : column;
                    default -> -1;
                };
        if (from >= 0 && from < Rels.width(rel.getInput(0))) {
            return new Source(rel.getInput(0), from);
        }
        return rel instanceof JoinRel join && join.kind == JoinKind.INNER
                ? new Source(join.getRight(), column - join.leftWidth())
                : null;
    }

    public static boolean isNeverNull(RelNode rel, RexNode expression) {
        if (RexTrees.columnIndex(expression) >= 0) {
            return isNeverNull(rel, RexTrees.columnIndex(expression));
        }
        if (RexTrees.comparison(expression) != null
                || expression.isA(SqlKind.AND)
                || expression.isA(SqlKind.OR)
                || expression.isA(SqlKind.NOT)) {
            return RexTrees.operands(expression).stream()
                    .allMatch(operand -> isNeverNull(rel, operand));
        }
        return RexTrees.constant(expression) != null && !RexTrees.isNullConstant(expression);
    }

    public static boolean isNeverNull(RelNode node, int column) {
        RelNode rel = node.stripped();
        if (rel instanceof ScanRel scan) {
            int id = scan.columns.get(column).id();
            return id < 0 || scan.table.column(id).notNull();
        }
        return (rel instanceof LogicalFilter filter
                        && RexTrees.rejectsNulls(filter.getCondition(), ImmutableBitSet.of(column)))
                || (source(rel, column) instanceof Source(var input, int from)
                        && isNeverNull(input, from));
    }

    /// Whether an outer join may fill a column with nulls, with only inner joins, filters and projections above it.
    public static boolean mayBePadding(RelNode node, int column) {
        RelNode rel = node.stripped();
        if (rel instanceof JoinRel join
                && (join.kind == JoinKind.FULL
                        || (join.kind == JoinKind.LEFT && column >= join.leftWidth()))) {
            return true;
        }
        return (rel instanceof JoinRel
                        || rel instanceof LogicalProject
                        || rel instanceof LogicalFilter)
                && source(rel, column) instanceof Source(var input, int from)
                && mayBePadding(input, from);
    }

    public static boolean hasAtMostOneRow(RelNode rel) {
        return isUnique(rel, ImmutableBitSet.of());
    }

    /// Whether no two rows have equal values, none of them null, in these columns.
    public static boolean isUnique(RelNode rel, ImmutableBitSet columns) {
        return switch (rel.stripped()) {
            case ScanRel scan -> {
                List<Integer> ids = Lists.map(columns.asList(), i -> scan.columns.get(i).id());
                yield Lists.any(scan.table.completeIndexes(), index -> isKey(index, ids));
            }
            case RowsRel rows -> rows.rows.size() <= 1;
            case LogicalFilter filter ->
                    isUnique(filter.getInput(), columns.union(fixedBy(filter.getCondition())));
            case LogicalProject project -> {
                List<RexNode> values = Lists.map(columns.asList(), project.getProjects()::get);
                List<Integer> below =
                        Lists.filter(Lists.map(values, RexTrees::columnIndex), i -> i >= 0);
                yield isUnique(project.getInput(), ImmutableBitSet.of(below));
            }
            case AggregateRel aggregate ->
                    !aggregate.early
                            && columns.contains(ImmutableBitSet.range(aggregate.keys.size()));
            case SortRel sort ->
                    (!sort.withTies && sort.count.equals(Rex.int8(1)))
                            || isUnique(sort.input(), columns);
            case JoinRel join ->
                    (join.kind == JoinKind.SEMI || join.kind == JoinKind.ANTI)
                            && isUnique(join.getLeft(), columns);
            default -> false;
        };
    }

    private static boolean isKey(Index index, List<Integer> columnIds) {
        return index.isUnique()
                && index.predicate() == null
                && index.leadingColumnIds().size() == index.keys().size()
                && columnIds.containsAll(index.leadingColumnIds());
    }

    private static ImmutableBitSet fixedBy(RexNode condition) {
        return ImmutableBitSet.of(
                RexTrees.conjuncts(condition).stream()
                        .filter(term -> term.isA(SqlKind.EQUALS))
                        .map(RelProperties::restrictedColumn)
                        .filter(column -> column >= 0)
                        .toList());
    }

    /// Conditions that the column's values meet, and so any value that is equal to one of them, over `target`.
    public static List<RexNode> restrictions(RelNode rel, int column, RexNode target) {
        List<RexNode> found =
                source(rel, column) instanceof Source(var input, int from)
                        ? restrictions(input, from, target)
                        : new ArrayList<>();
        if (rel.stripped() instanceof LogicalFilter filter) {
            for (RexNode term : RexTrees.conjuncts(filter.getCondition())) {
                if (restrictedColumn(term) == column) {
                    found.add(
                            RexTrees.rewrite(
                                    term,
                                    part -> RexTrees.columnIndex(part) == column ? target : null));
                }
            }
        }
        return found;
    }

    /// The one column that a condition compares with values which are the same for all rows, or -1.
    public static int restrictedColumn(RexNode condition) {
        List<RexNode> operands = RexTrees.operands(condition);
        if (condition.isA(SqlKind.AND) || condition.isA(SqlKind.OR)) {
            int first = restrictedColumn(operands.getFirst());
            return operands.stream().skip(1).allMatch(operand -> restrictedColumn(operand) == first)
                    ? first
                    : -1;
        }
        return isRestriction(condition) ? RexTrees.columnIndex(operands.getFirst()) : -1;
    }

    /// Whether this compares its first operand with values that are the same for all rows.
    public static boolean isRestriction(RexNode condition) {
        boolean compares =
                RexTrees.comparison(condition) != null
                        || RexTrees.callKind(condition) instanceof CallKind.InList
                        || RexTrees.isCallOf(condition, Rex.EQUALS_ANY);
        return compares
                && RexTrees.operands(condition).stream().skip(1).allMatch(RexTrees::isInvariant);
    }
}
