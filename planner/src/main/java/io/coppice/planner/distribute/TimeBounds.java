package io.coppice.planner.distribute;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;

/// Comparing a date or a timestamp with a finer type, as with `now()`, casts the column, which hides it from
/// partitions, indexes and summaries. This adds the looser bounds on the column itself that such a term implies.
final class TimeBounds {
    private static final Set<String> WIDENING_CASTS =
            Set.of(
                    "cast(date->timestamp)",
                    "cast(date->timestamptz)",
                    "cast(timestamp->timestamptz)");

    /// No change of a zone's offset has skipped or repeated more than a day.
    private static final RexNode ZONE_SLACK = Rex.constant(SqlType.INTERVAL, new Interval(0, 1, 0));

    private TimeBounds() {}

    static List<RexNode> withImplied(List<RexNode> terms) {
        List<RexNode> all = new ArrayList<>(terms);
        for (RexNode term : terms) {
            Comparison comparison = RexTrees.comparison(term);
            if (comparison == null
                    || !RelProperties.isRestriction(term)
                    || WIDENING_CASTS.stream()
                            .noneMatch(
                                    cast -> RexTrees.isCallOf(RexTrees.operand(term, 0), cast))) {
                continue;
            }
            RexNode column = RexTrees.operand(RexTrees.operand(term, 0), 0);
            if (!comparison.holds(-1)) {
                all.add(bound(column, Comparison.GREATER_OR_EQUAL, RexTrees.operand(term, 1)));
            }
            if (!comparison.holds(1)) {
                all.add(bound(column, Comparison.LESS_OR_EQUAL, RexTrees.operand(term, 1)));
            }
        }
        return all;
    }

    private static RexNode bound(RexNode column, Comparison comparison, RexNode value) {
        RexNode local =
                Rex.type(value).kind() != TypeKind.TIMESTAMPTZ
                        ? value
                        : Rex.invoke(
                                (comparison.holds(1) ? "-" : "+") + "(timestamp,interval)",
                                Rex.invoke("cast(timestamptz->timestamp)", value),
                                ZONE_SLACK);
        return Simplifier.simplify(
                Rex.compare(
                        comparison,
                        column,
                        Rex.type(column).kind() == TypeKind.DATE
                                ? Rex.invoke("cast(timestamp->date)", local)
                                : local));
    }
}
