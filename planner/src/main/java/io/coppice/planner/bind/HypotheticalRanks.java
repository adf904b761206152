package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// `rank(v) WITHIN GROUP (ORDER BY x)` and its kin, as counts of the rows that would come before `v`.
record HypotheticalRanks(ExpressionBinder expressions) {
    static boolean isOne(Expression.Call call) {
        return call.aggregation().withinGroup()
                && call.name().name().matches("(dense_|percent_)?rank|cume_dist");
    }

    RexNode bind(
            Expression.Call call,
            List<RexNode> values,
            List<Ordering> order,
            @Nullable RexNode filter) {
        if (values.size() != order.size()) {
            throw CallResolver.unresolved(
                    call.name(), Lists.concat(values, Lists.map(order, Ordering::value)), false);
        }
        String name = call.name().name();
        RexNode counted = filter == null ? Rex.TRUE : filter;
        RexNode before = Rex.bool(name.equals("cume_dist"));
        for (int i = order.size() - 1; i >= 0; i--) {
            before = precedes(order.get(i), values.get(i), before, call.position());
        }
        RexNode earlier =
                count(
                        name.equals("dense_rank") ? List.of(keysAsRow(order)) : List.of(),
                        Rex.and(counted, before));
        RexNode all = count(List.of(), counted);
        return switch (name) {
            case "percent_rank" ->
                    share(earlier, Rex.ifElse(Rex.equal(all, Rex.int8(0)), Rex.int8(1), all));
            case "cume_dist" -> share(plusOne(earlier), plusOne(all));
            default -> plusOne(earlier);
        };
    }

    /// Each value is compared with its key.
    void requireOneCollation(List<RexNode> values, List<Ordering> order) {
        CollationRules collations = expressions.binding().collations;
        for (int i = 0; i < Math.min(values.size(), order.size()); i++) {
            if (collations.linguistic(List.of(values.get(i), order.get(i).value())) != null) {
                throw SqlError.unsupported("WITHIN GROUP under a linguistic collation");
            }
        }
    }

    private RexNode keysAsRow(List<Ordering> order) {
        return expressions.binding().anonymousRow(Lists.map(order, Ordering::value));
    }

    private RexNode precedes(Ordering key, RexNode value, RexNode onTie, int position) {
        Comparison comparison = key.descending() ? Comparison.GREATER : Comparison.LESS;
        expressions.coercions().commonType(List.of(key.value(), value), "WITHIN GROUP");
        List<RexNode> pair =
                expressions.comparisons().align(comparison, key.value(), value, position);
        return Rex.ifElse(
                Rex.notDistinct(pair.get(0), pair.get(1)),
                onTie,
                Rex.coalesce(
                        List.of(
                                Rex.compare(comparison, pair.get(0), pair.get(1)),
                                Rex.isNull(pair.get(key.nullsFirst() ? 0 : 1))),
                        SqlType.BOOL));
    }

    private RexNode count(List<RexNode> distinct, RexNode filter) {
        return new AggregateBinder(expressions.binding())
                .call(
                        QualifiedName.of(AggregateCall.COUNT, 0),
                        distinct,
                        new AggregateBinder.Options(!distinct.isEmpty(), filter, List.of(), false));
    }

    private static RexNode plusOne(RexNode count) {
        return Rex.invoke("+(int8,int8)", count, Rex.int8(1));
    }

    private RexNode share(RexNode part, RexNode whole) {
        return expressions
                .calls()
                .operator(
                        "/",
                        Lists.map(
                                List.of(part, whole),
                                count -> expressions.coercions().adapt(count, SqlType.FLOAT8)),
                        0);
    }
}
