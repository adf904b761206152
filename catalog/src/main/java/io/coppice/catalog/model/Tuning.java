package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// What has been said of how PostgreSQL is to store, sample and replicate a table. None of it changes how
/// rows are kept here: it is for dumps and schema tools.
///
/// @param replicaIndex null unless the identity is an index, and that index still exists
/// @param clusterIndex the one that CLUSTER ON has named
@Stored(fields = "unlogged replicaIdentity replicaIndex clusterIndex attributes")
public record Tuning(
        boolean unlogged,
        ReplicaIdentity replicaIdentity,
        @Nullable Long replicaIndex,
        @Nullable Long clusterIndex,
        List<AttributeTuning> attributes) {
    public static final Tuning NONE =
            new Tuning(false, ReplicaIdentity.DEFAULT, null, null, List.of());

    public enum ReplicaIdentity {
        DEFAULT,
        NOTHING,
        FULL,
        INDEX
    }

    public boolean identifiesBy(Index index) {
        return Objects.equals(replicaIndex, index.oid());
    }

    public boolean clustersOn(Index index) {
        return Objects.equals(clusterIndex, index.oid());
    }

    public AttributeTuning attribute(long relation, int number) {
        return attributes.stream()
                .filter(each -> each.isOf(relation, number))
                .findFirst()
                .orElseGet(() -> AttributeTuning.none(relation, number));
    }

    public Tuning withUnlogged(boolean other) {
        return new Tuning(other, replicaIdentity, replicaIndex, clusterIndex, attributes);
    }

    public Tuning withReplicaIdentity(ReplicaIdentity other, @Nullable Long index) {
        return new Tuning(unlogged, other, index, clusterIndex, attributes);
    }

    public Tuning withClusterIndex(@Nullable Long other) {
        return new Tuning(unlogged, replicaIdentity, replicaIndex, other, attributes);
    }

    public Tuning withAttribute(long relation, int number, UnaryOperator<AttributeTuning> change) {
        AttributeTuning changed = change.apply(attribute(relation, number));
        List<AttributeTuning> others =
                Lists.filter(attributes, each -> !each.isOf(relation, number));
        boolean usual = changed.equals(AttributeTuning.none(relation, number));
        return new Tuning(
                unlogged,
                replicaIdentity,
                replicaIndex,
                clusterIndex,
                usual ? others : Lists.append(others, changed));
    }

    /// Without what it says of columns and indexes that a table has lost.
    Tuning within(long table, List<Column> columns, List<Index> indexes) {
        Predicate<@Nullable Long> isIndex =
                oid -> Lists.any(indexes, index -> Objects.equals(oid, index.oid()));
        Predicate<AttributeTuning> remains =
                each ->
                        isIndex.test(each.relation())
                                || Lists.any(columns, column -> each.isOf(table, column.id()));
        return new Tuning(
                unlogged,
                replicaIdentity,
                isIndex.test(replicaIndex) ? replicaIndex : null,
                isIndex.test(clusterIndex) ? clusterIndex : null,
                Lists.filter(attributes, remains));
    }
}
