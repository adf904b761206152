package io.coppice.coordinator.backup;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.coordinator.migration.FormatOne;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes a new cluster what an [Archive] says, within one transaction.
///
/// Objects keep their oids, which stored expressions and grants refer to, and tables keep their shard
/// counts. Only the places of the shards are chosen afresh. Each table is filled while it has nothing
/// but columns, and gets its rules afterwards: the rows obeyed them when they were read.
public final class Restore {
    private static final String SOURCE = "backup";

    private final BackupHost host;
    private final CatalogEditor editor;
    private final Catalog before;
    private Archive.@Nullable Rows waiting;

    /// @throws SqlError 55000 unless the cluster is new
    public Restore(BackupHost host) {
        this.host = host;
        editor = host.scope().editor();
        before = host.scope().catalog();
        editor.lockAllTables();
        before.all(Entry.class).stream()
                .filter(entry -> entry.oid() >= Entry.FIRST_USER_OID)
                .findFirst()
                .ifPresent(
                        entry -> {
                            throw SqlError.of(
                                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                    "a backup can be restored only into an empty cluster, and this one has %s",
                                    describe(entry));
                        });
    }

    /// Returns the number of rows.
    public long readFrom(InputStream stream) {
        try {
            Archive.Reader archive = new Archive.Reader(stream);
            Archive.Definitions definitions =
                    Serial.read(archive.header().definitions(), Archive.Definitions.class);
            editor.skipOidsBelow(definitions.nextOid());
            Catalog saved =
                    new Catalog(0, definitions.entries().stream().map(this::adapt).toList());
            Catalog restored = FormatOne.upgrade(saved, editor.topology(), editor::newOid);
            before.all(Entry.class).stream()
                    .map(Entry::oid)
                    .filter(oid -> oid != ServingGroups.OID && restored.find(oid).isEmpty())
                    .forEach(editor::drop);
            restored.all(Entry.class).forEach(entry -> editor.put(withoutRules(entry)));
            host.scope().advance();
            waiting = archive.next();
            while (waiting != null) {
                fill(restored.table(waiting.table()), archive);
            }
            restored.all(Domain.class).forEach(editor::put);
            restored.all(Table.class).forEach(editor::put);
            for (Sequence sequence : restored.all(Sequence.class)) {
                SequencePosition position =
                        requireNonNull(definitions.sequences().get(sequence.oid()));
                host.cluster()
                        .client()
                        .callAgainIfLost(
                                Topology.CATALOG_GROUP,
                                new CatalogMessages.SetValue(
                                        sequence, position.value(), position.called()));
            }
            return archive.rows();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Entry adapt(Entry entry) {
        return switch (entry) {
            case Table table ->
                    table.edited(
                            draft -> {
                                draft.distribution =
                                        table.distribution().in(groupsFor(table.distribution()));
                                draft.shardIds = editor.newShardIds(table.shardIds().size());
                            });
            case Sequence sequence -> sequence.restarted(editor.newOid(), sequence.first());
            default -> entry;
        };
    }

    /// It depends only on the shard count, so colocated tables stay together.
    private List<Integer> groupsFor(Distribution distribution) {
        List<Integer> serving = before.servingGroups();
        return switch (distribution) {
            case Distribution.Undistributed _ -> List.of(Topology.HOME_GROUP);
            case Distribution.Reference _ -> serving;
            case Distribution.Hashed hashed ->
                    IntStream.range(0, hashed.shardCount())
                            .mapToObj(shard -> serving.get(shard % serving.size()))
                            .toList();
        };
    }

    private static Entry withoutRules(Entry entry) {
        return switch (entry) {
            case Table table -> bare(table);
            case Domain domain -> domain.withConstraints(List.of());
            default -> entry;
        };
    }

    /// An earlier version of a table, with its shards and its columns' names and types.
    private static Table bare(Table table) {
        List<Column> columns =
                table.columns().stream()
                        .map(column -> Column.of(column.id(), column.name(), column.type()))
                        .toList();
        return new Table(
                table.oid(),
                table.schema(),
                table.name(),
                table.version() - 1,
                columns,
                table.lastColumnId(),
                table.distribution(),
                table.shardIds(),
                List.of(),
                List.of(),
                List.of(),
                null,
                null,
                Map.of(),
                table.rowType(),
                List.of());
    }

    private void fill(Table whole, Archive.Reader archive) {
        Table table = bare(whole);
        PlanningContext planning = host.planning();
        host.run(
                Planner.planCopy(
                        SOURCE,
                        table,
                        table.columns(),
                        null,
                        planning.in(planning.catalog().schemaOf(table).database())),
                (_, sink) -> send(table, archive, sink),
                _ -> true);
        host.scope().advance();
    }

    private void send(Table table, Archive.Reader archive, BatchSink sink) {
        List<SqlType> types = table.columns().stream().map(Column::type).toList();
        try {
            while (waiting != null && waiting.table() == table.oid()) {
                host.scope().cancellation().check();
                sink.accept(BatchCodec.decode(types, waiting.values()));
                waiting = archive.next();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String describe(Entry entry) {
        return entry instanceof Role role ? "role " + role.name() : before.describe(entry.oid());
    }
}
