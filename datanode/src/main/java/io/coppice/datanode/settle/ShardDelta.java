package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What one statement did to one shard. It keeps the versions readable until it is closed.
final class ShardDelta implements AutoCloseable {
    /// @param after null if the row was deleted
    record Change(Version before, @Nullable Version after) {}

    private final TableVersion definition;
    private final ShardWrites writes;
    private final int statement;
    private final RowSet own;
    private final RowSet committed;

    ShardDelta(TableVersion definition, ShardWrites writes, int statement) {
        this.definition = definition;
        this.writes = writes;
        this.statement = statement;
        own = writes.rows().acquire();
        committed = writes.shard().rows().acquire();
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

    /// The versions that it added, by insert or by update.
    Stream<Version> added() {
        return own.bornAt(statement).filter(version -> version.isVisibleAt(statement));
    }

    LongStream changedIds() {
        return writes.changedBy(statement);
    }

    /// The rows that it updated or deleted.
    Stream<Change> changes() {
        return changedIds()
                .mapToObj(
                        id -> {
                            Version earlier = own.visible(id, statement - 1L);
                            return new Change(
                                    earlier != null ? earlier : requireNonNull(committed.live(id)),
                                    own.visible(id, statement));
                        });
    }

    /// The committed version that an added one replaces, if any.
    @Nullable Version committedVersionOf(Version added) {
        return writes.deleted().contains(added.id()) ? committed.live(added.id()) : null;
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
