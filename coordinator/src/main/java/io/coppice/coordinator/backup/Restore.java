package io.coppice.coordinator.backup;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.migration.FormatOne;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BatchSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes a new cluster what an [Archive] says, within one transaction.
///
/// Objects keep their oids, which stored expressions and grants refer to, and tables keep their shard
/// counts. Only the places of the shards are chosen afresh.
public final class Restore {
    private final BackupHost host;
    private final EntryLoader loader;
    private final CatalogEditor editor;
    private final Catalog before;
    private Archive.@Nullable Rows waiting;

    /// @throws SqlError 55000 unless the cluster is new
    public Restore(BackupHost host) {
        this.host = host;
        loader = new EntryLoader(host);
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
            Catalog saved = new Catalog(0, Lists.map(definitions.entries(), loader::placed));
            Catalog restored = FormatOne.upgrade(saved, editor.topology(), editor::newOid);
            before.all(Entry.class).stream()
                    .map(Entry::oid)
                    .filter(oid -> oid != ServingGroups.OID && restored.find(oid).isEmpty())
                    .forEach(editor::drop);
            loader.define(restored.all(Entry.class));
            waiting = archive.next();
            while (waiting != null) {
                Table table = restored.table(waiting.table());
                loader.fill(table, sink -> send(table, archive, sink));
            }
            loader.finish(
                    restored.all(Entry.class),
                    sequence -> requireNonNull(definitions.sequences().get(sequence.oid())));
            return archive.rows();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
