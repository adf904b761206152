package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What some statements of a transaction did to one shard. It keeps the versions readable until it is closed.
final class ShardDelta implements AutoCloseable {
    /// @param after null if the row was deleted
    record Change(Version before, @Nullable Version after) {}

    private final TableVersion definition;
    private final ShardWrites writes;
    private final List<Integer> statements;
    private final RowSet own;
    private final RowSet committed;

    ShardDelta(TableVersion definition, ShardWrites writes, List<Integer> statements) {
        this.definition = definition;
        this.writes = writes;
        this.statements = statements;
        own = writes.rows().acquire();
        committed = writes.shard().rows().acquire();
    }

    /// Visits the shards of a table that the transaction has touched in this group; of a reference table, only
    /// the designated copy.
    static void forEachShard(
            GroupAccess access, long table, List<Integer> statements, Consumer<ShardDelta> work) {
        TableVersion definition = access.definition(table);
        if (definition.table().distribution() instanceof Distribution.Reference(var groups)
                && groups.getFirst() != access.group()) {
            return;
        }
        for (Shard shard : definition.shards().values()) {
            ShardWrites writes = access.findWrites(shard);
            if (writes != null) {
                try (ShardDelta step = new ShardDelta(definition, writes, statements)) {
                    work.accept(step);
                }
            }
        }
    }

    TableVersion definition() {
        return definition;
    }

    Table table() {
        return definition.table();
    }

    ShardWrites writes() {
        return writes;
    }

    /// The versions that they added, by insert or by update.
    Stream<Version> added() {
        Stream<Version> born =
                statements.size() == 1
                        ? own.bornAt(statements.getFirst())
                        : bornAtAny(Set.copyOf(statements));
        return born.filter(version -> version.isVisibleAt(version.born()));
    }

    private Stream<Version> bornAtAny(Set<Integer> numbers) {
        return own.versions().filter(version -> numbers.contains((int) version.born()));
    }

    /// What has become of the rows that some of [#added] belong to, unless they are gone.
    Stream<Version> current(Stream<Version> added) {
        return added.flatMap(
                version -> Stream.ofNullable(version.isDead() ? own.live(version.id()) : version));
    }

    /// Whether it is about the statement that is being settled, and not about earlier ones.
    boolean isUnderWay(GroupAccess access) {
        return statements.getFirst() == access.statement();
    }

    LongStream changedIds() {
        return statements.stream().flatMapToLong(writes::changedBy);
    }

    /// The rows that they updated or deleted.
    Stream<Change> changes() {
        return statements.stream()
                .flatMap(
                        statement ->
                                writes.changedBy(statement).mapToObj(id -> change(id, statement)));
    }

    private Change change(long id, int statement) {
        Version earlier = own.visible(id, statement - 1L);
        return new Change(
                earlier != null ? earlier : requireNonNull(committed.live(id)),
                own.visible(id, statement));
    }

    /// The committed version that an added one replaces, if any.
    private @Nullable Version committedVersionOf(Version added) {
        return writes.deleted().contains(added.id()) ? committed.live(added.id()) : null;
    }

    /// Whether an added version has the values that its row had when it was last committed.
    boolean keepsCommitted(Version added, RowFetcher columns) {
        Version old = committedVersionOf(added);
        return old != null && Arrays.equals(columns.fetch(old), columns.fetch(added));
    }

    static <T> void inBatches(Stream<T> items, int size, Consumer<List<T>> action) {
        items.gather(Gatherers.windowFixed(size)).forEach(action);
    }

    @Override
    public void close() {
        own.close();
        committed.close();
    }
}
