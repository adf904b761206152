package io.coppice.coordinator.system.function;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The functions that walk a tree of partitions, or of their indexes.
public final class PartitionFunctions {
    private PartitionFunctions() {}

    @SqlFunction(
            value = "pg_partition_ancestors(regclass) setof (relid regclass)",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static Iterator<Long> ancestors(CallSite site, long oid) {
        return ancestors(SessionView.of(site).catalog(), oid).iterator();
    }

    @SqlFunction(
            value = "pg_partition_root(regclass) regclass",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable Long root(CallSite site, long oid) {
        List<Long> ancestors = ancestors(SessionView.of(site).catalog(), oid);
        return ancestors.isEmpty() ? null : ancestors.getLast();
    }

    @SqlFunction(
            value =
                    "pg_partition_tree(regclass) setof (relid regclass, parentrelid regclass, isleaf bool, level int4)",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static Iterator<@Nullable Object[]> tree(CallSite site, long oid) {
        Catalog catalog = SessionView.of(site).catalog();
        List<@Nullable Object[]> rows = new ArrayList<>();
        List<Relation> level = member(catalog, oid).stream().toList();
        for (long depth = 0; !level.isEmpty(); depth++) {
            for (Relation each : level) {
                rows.add(
                        new @Nullable Object[] {
                            each.oid(),
                            parentOf(catalog, each),
                            !isPartitioned(catalog, each),
                            depth
                        });
            }
            level = level.stream().flatMap(each -> partitionsByOid(catalog, each)).toList();
        }
        return rows.iterator();
    }

    private static Stream<Relation> partitionsByOid(Catalog catalog, Relation parent) {
        return catalog.partitionsOf(parent).stream()
                .filter(partition -> parentOf(catalog, partition) != null)
                .sorted(Comparator.comparingLong(Relation::oid));
    }

    /// The relation itself comes first.
    private static List<Long> ancestors(Catalog catalog, long oid) {
        List<Long> ancestors = new ArrayList<>();
        for (Optional<Relation> next = member(catalog, oid);
                next.isPresent();
                next = next.map(each -> parentOf(catalog, each)).flatMap(catalog::findRelation)) {
            ancestors.add(next.get().oid());
        }
        return ancestors;
    }

    private static Optional<Relation> member(Catalog catalog, long oid) {
        return catalog.findRelation(oid)
                .filter(relation -> parentOf(relation) != null || isPartitioned(catalog, relation));
    }

    /// A partition has left its tree as soon as a concurrent detach begins.
    private static @Nullable Long parentOf(Catalog catalog, Relation relation) {
        Long parent = parentOf(relation);
        return parent != null
                        && relation instanceof Table
                        && catalog.table(parent).isDetaching(relation.oid())
                ? null
                : parent;
    }

    private static @Nullable Long parentOf(Relation relation) {
        return switch (relation) {
            case Table table -> table.parent();
            case Index index -> index.parent();
            default -> null;
        };
    }

    private static boolean isPartitioned(Catalog catalog, Relation relation) {
        return relation instanceof Index index
                ? catalog.table(index.table()).partitioning() != null
                : relation instanceof Table table && table.partitioning() != null;
    }
}
