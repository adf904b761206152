package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.SortItem;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// A bound key of ORDER BY.
record Ordering(RexNode value, boolean descending, boolean nullsFirst) {
    static List<Ordering> bind(List<SortItem> items, ExpressionBinder expressions) {
        return Lists.map(
                items,
                item ->
                        new Ordering(
                                expressions
                                        .coercions()
                                        .sortKey(expressions.bind(item.expression())),
                                item.descending(),
                                item.nullsFirst()));
    }

    /// The same keys, each under its collation.
    static List<Ordering> collated(List<Ordering> order, CollationRules rules) {
        return Lists.map(
                order,
                key ->
                        new Ordering(
                                rules.sortKey(key.value()), key.descending(), key.nullsFirst()));
    }

    /// The keys as places in `columns`, which gains the values that it lacks.
    static List<SortKey> intern(List<Ordering> order, List<RexNode> columns) {
        return Lists.map(
                order,
                key ->
                        new SortKey(
                                Lists.intern(columns, key.value()),
                                key.descending(),
                                key.nullsFirst()));
    }

    /// A volatile key that shares no value with another that is written alike.
    Ordering drawnApart() {
        return new Ordering(Rex.once(value), descending, nullsFirst);
    }
}
