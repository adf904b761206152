package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RowsRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds `(a, b) IN ((1, 2), ...)`. A long list of plain values is joined by hash rather than compared row by row.
record RowListBinder(ExpressionBinder expressions, List<RexNode> row, int position) {
    private static final int MAX_COMPARED = 100;

    RexNode in(List<List<RexNode>> items) {
        items.forEach(item -> Comparisons.checkWidths(row, item, position));
        if (items.size() > MAX_COMPARED
                && expressions.clause().allowed().contains(Clause.Feature.SUBQUERIES)
                && row.stream().allMatch(field -> RexTrees.columnIndex(field) >= 0)
                && items.stream()
                        .flatMap(List::stream)
                        .allMatch(RowListBinder::isConstantForStatement)) {
            List<RexNode> lists =
                    Lists.generate(
                            row.size(),
                            i -> {
                                List<RexNode> candidates = Lists.map(items, item -> item.get(i));
                                return expressions
                                        .comparisons()
                                        .in(row.get(i), candidates, position);
                            });
            if (lists.stream()
                    .allMatch(list -> RexTrees.callKind(list) instanceof CallKind.InList)) {
                return Rex.and(Lists.append(lists, joined(lists, items.size())));
            }
        }
        return Rex.or(
                Lists.map(items, item -> expressions.comparisons().rows("=", row, item, position)));
    }

    private static boolean isConstantForStatement(RexNode value) {
        return RexTrees.isInvariant(value) && RexTrees.isExecutable(value);
    }

    /// `lists` has an IN for each field. They say nothing more than the join, but scans can prune by them.
    private RexNode joined(List<RexNode> lists, int count) {
        List<RexNode> fields = Lists.map(lists, list -> RexTrees.operand(list, 0));
        List<SqlType> types =
                Lists.map(
                        lists,
                        list ->
                                expressions
                                        .coercions()
                                        .commonType(RexTrees.operands(list), "IN")
                                        .withoutModifier());
        RelNode values =
                new RowsRel(
                        expressions.binding().cluster,
                        Lists.generate(count, item -> rowAt(item, lists, types)),
                        types);
        RexNode equal =
                Rex.and(
                        Lists.generate(
                                fields.size(),
                                i -> {
                                    RexNode field = Rex.outer(i, Rex.type(fields.get(i)));
                                    return Rex.equal(field, Rels.column(values, i));
                                }));
        return Rex.call(
                new CallKind.Subquery(
                        CallKind.Subquery.Kind.ANY, Rels.project(values, List.of(equal))),
                fields,
                SqlType.BOOL);
    }

    private static List<RexNode> rowAt(int item, List<RexNode> lists, List<SqlType> types) {
        return Lists.generate(
                lists.size(),
                i -> Rex.relabel(RexTrees.operand(lists.get(i), item + 1), types.get(i)));
    }
}
