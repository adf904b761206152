package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.planner.algebra.Rels;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// The ORDER BY of a query, over its columns.
///
/// @param collations for each key, the ICU collation that it is ordered by, if any
record SortOrder(List<SortKey> keys, List<Optional<String>> collations) {
    /// Rows, and the keys to sort them by. Collation keys follow the columns that the rows had.
    record Sortable(RelNode rel, List<SortKey> keys) {}

    SortOrder skip(int count) {
        return new SortOrder(
                keys.subList(count, keys.size()), collations.subList(count, keys.size()));
    }

    Sortable over(RelNode rel, CollationRules rules) {
        if (!Lists.any(collations, Optional::isPresent)) {
            return new Sortable(rel, keys);
        }
        List<RexNode> columns = Rels.columns(rel);
        List<SortKey> sorting = new ArrayList<>();
        for (SortKey key : keys) {
            RexNode column = columns.get(key.column());
            int place =
                    collations
                            .get(sorting.size())
                            .map(name -> Lists.intern(columns, rules.key(column, name)))
                            .orElse(key.column());
            sorting.add(new SortKey(place, key.descending(), key.nullsFirst()));
        }
        return new Sortable(Rels.project(rel, columns), sorting);
    }
}
