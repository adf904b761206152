package io.coppice.coordinator.advice;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Says what a placement costs.
///
/// @param placed by the oid of the table
record Costs(Evidence evidence, Map<Long, Advice> placed) {
    /// One value with more of the rows makes its shard stand out.
    private static final double SKEWED_SHARE = 0.2;

    private static final long LEAST_ROWS_FOR_SKEW = 1000;

    String of(Advice advice) {
        Table table = advice.table();
        Column column = advice.column();
        List<String> sentences = new ArrayList<>();
        if (advice.placement() == Advice.Placement.REFERENCE) {
            sentences.add("Each write commits in every group.");
        }
        if (column != null) {
            list("These keys become global", globalKeys(table, column), sentences);
            addSkew(table, column, sentences);
        }
        if (advice.placement() != Advice.Placement.REFERENCE) {
            addJoins(advice, sentences);
        }
        return String.join(" ", sentences);
    }

    private static List<String> globalKeys(Table table, Column column) {
        return table.indexes().stream()
                .filter(Index::isDeclaredUnique)
                .filter(
                        index ->
                                !Lists.any(
                                        index.keys(),
                                        key -> Objects.equals(key.columnId(), column.id())))
                .map(Index::name)
                .toList();
    }

    private void addSkew(Table table, Column column, List<String> sentences) {
        double share =
                evidence.rows(table) < LEAST_ROWS_FOR_SKEW
                        ? 0
                        : evidence.largestShare(table, column).orElse(0);
        if (share > SKEWED_SHARE) {
            sentences.add(
                    "One value has %d%% of the rows, which all lie in one shard."
                            .formatted(Math.round(100 * share)));
        }
    }

    private void addJoins(Advice child, List<String> sentences) {
        List<String> moving = new ArrayList<>();
        List<String> avoidable = new ArrayList<>();
        Column own = child.column();
        for (Evidence.Reference key : evidence.references(child.table())) {
            Advice parent = placed.get(key.parent());
            Column theirs = parent == null ? null : parent.column();
            if (parent == null
                    || parent.placement() == Advice.Placement.REFERENCE
                    || (own == null && theirs == null)) {
                continue;
            }
            if (own == null || theirs == null) {
                moving.add(parent.table().name());
            } else if (!key.equates(own.name(), theirs.name())) {
                (own.name().equals(theirs.name()) ? avoidable : moving).add(parent.table().name());
            }
        }
        list("Joins to these move rows", moving, sentences);
        if (own != null) {
            list(
                    "Joins to these move rows unless they also compare " + own.name(),
                    avoidable,
                    sentences);
        }
    }

    private static void list(String heading, List<String> names, List<String> sentences) {
        if (!names.isEmpty()) {
            sentences.add(
                    heading + ": " + String.join(", ", names.stream().distinct().toList()) + ".");
        }
    }
}
