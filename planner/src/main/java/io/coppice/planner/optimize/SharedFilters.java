package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.rule.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Spares a query that several others read the rows that none of them wants.
///
///     WITH w AS (...) SELECT ... FROM w a, w b        w gains: year = 2001 OR year = 2002
///     WHERE a.year = 2001 AND b.year = 2002
final class SharedFilters {
    /// For each reading, the terms that it is filtered by.
    private final Map<SharedQuery, List<List<RexNode>>> readings = new HashMap<>();

    void noteReadingsIn(RelNode rel) {
        boolean filtered = rel instanceof LogicalFilter && rel.getInput(0) instanceof SharedRel;
        if ((filtered ? rel.getInput(0) : rel) instanceof SharedRel reading) {
            readings.computeIfAbsent(reading.query, _ -> new ArrayList<>())
                    .add(
                            rel instanceof LogicalFilter filter
                                    ? RexTrees.conjuncts(filter.getCondition())
                                    : List.of());
        } else {
            rel.getInputs().forEach(this::noteReadingsIn);
        }
    }

    /// Call once all its readings are noted. Each column gets a condition of its own, since those can
    /// go different ways below a join or an aggregate.
    void narrow(SharedQuery query) {
        List<List<RexNode>> filters = readings.getOrDefault(query, List.of(List.of()));
        List<RexNode> wanted = new ArrayList<>();
        for (int column : RexTrees.columns(filters.getFirst())) {
            List<RexNode> choices =
                    Lists.map(
                            filters,
                            terms -> Rex.and(Lists.filter(terms, term -> readsOnly(term, column))));
            if (!choices.contains(Rex.TRUE)) {
                wanted.add(Rex.or(new LinkedHashSet<>(choices)));
            }
        }
        if (!wanted.isEmpty() && !Rels.isVolatile(query.body())) {
            query.replaceBody(Phase.PUSH_FILTERS.apply(Rels.filter(query.body(), wanted)));
        }
    }

    private static boolean readsOnly(RexNode term, int column) {
        return RexTrees.columns(term).equals(ImmutableBitSet.of(column)) && !RexTrees.mayFail(term);
    }
}
