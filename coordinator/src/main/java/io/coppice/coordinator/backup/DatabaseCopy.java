package io.coppice.coordinator.backup;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Renumbering;
import io.coppice.catalog.model.Retyping;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// Fills a new database with a template as one statement sees it. The template's writers go on meanwhile,
/// and DDL on its tables waits.
public final class DatabaseCopy {
    private final BackupHost host;
    private final EntryLoader loader;
    private final Catalog catalog;
    private final List<Entry> originals = new ArrayList<>();
    private final Renumbering renumbering;
    private final Catalog copies;

    /// Locks the template's tables, which may start the statement again.
    public DatabaseCopy(BackupHost host, long template, long database) {
        this.host = host;
        loader = new EntryLoader(host);
        catalog = host.scope().catalog();
        for (Schema schema : Lists.filter(catalog.schemas(template), each -> !each.isTemporary())) {
            originals.add(schema);
            originals.addAll(catalog.entriesIn(schema.oid()));
        }
        originals.addAll(catalog.casts(template));
        Lists.only(originals, Table.class)
                .forEach(table -> host.scope().lock(table.oid(), TableLock.ACCESS_SHARE, false));
        Map<Long, Long> oids = new HashMap<>(Map.of(template, database));
        for (long oid : Renumbering.oidsIn(originals)) {
            if (isPartOfTemplate(oid)) {
                oids.put(oid, host.scope().editor().newOid());
                catalog.find(-oid).ifPresent(originals::add);
                catalog.find(Access.oidFor(oid)).ifPresent(originals::add);
            }
        }
        renumbering = new Renumbering(oids);
        Catalog renumbered = new Catalog(0, Lists.map(originals, renumbering::of));
        // The checks of domains are packed into the expressions that make them.
        Retyping retyping = new Retyping(renumbered);
        copies =
                new Catalog(
                        0,
                        Lists.map(
                                renumbered.all(Entry.class),
                                entry -> loader.placed(retyping.of(entry))));
    }

    /// Built-in objects and roles are the cluster's, and keep their oids.
    private boolean isPartOfTemplate(long oid) {
        return switch (catalog.find(oid).orElse(null)) {
            case null -> oid >= Entry.FIRST_USER_OID;
            case Role _, Database _, ServingGroups _ -> false;
            default -> true;
        };
    }

    /// Returns the oid of each copy, by its original's.
    ///
    /// @param copyRows is to [#read] a table of the template and [#write] what it has read
    public Map<Long, Long> run(Consumer<Table> copyRows) {
        loader.define(copies.all(Entry.class));
        Lists.only(originals, Table.class).stream()
                .filter(table -> table.partitioning() == null)
                .forEach(copyRows);
        Map<Long, SequencePosition> positions = new HashMap<>();
        for (Sequence sequence : Lists.only(originals, Sequence.class)) {
            positions.put(renumbering.of(sequence.oid()), host.positionOf(sequence));
        }
        loader.finish(
                copies.all(Entry.class), sequence -> requireNonNull(positions.get(sequence.oid())));
        return renumbering.oids();
    }

    public void read(Table original, Consumer<Batch> rows) {
        host.read(original, batch -> rows.accept(renumbering.of(batch)));
    }

    public void write(Table original, Consumer<BatchSink> rows) {
        loader.fill(copies.table(renumbering.of(original.oid())), rows);
    }
}
