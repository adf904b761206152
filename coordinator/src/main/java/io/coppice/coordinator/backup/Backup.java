package io.coppice.coordinator.backup;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.vector.BatchCodec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/// Writes every database as one statement sees it. Writers go on meanwhile; DDL on its tables waits.
public final class Backup {

    private final BackupHost host;
    private final List<Entry> entries;
    private final List<Table> tables;
    private long rows;

    /// Locks the tables, which may start the statement again.
    public Backup(BackupHost host) {
        this.host = host;
        entries = lasting(host.scope().catalog());
        tables = entries.stream().filter(Table.class::isInstance).map(Table.class::cast).toList();
        tables.forEach(table -> host.scope().lock(table.oid(), TableLock.ACCESS_SHARE, false));
    }

    /// All entries but key tables, and those of temporary schemas and of the cluster's shape.
    private static List<Entry> lasting(Catalog catalog) {
        Set<Long> left = new HashSet<>(Set.of(ServingGroups.OID));
        for (Schema schema : catalog.all(Schema.class)) {
            if (schema.isTemporary()) {
                left.add(schema.oid());
                catalog.entriesIn(schema.oid()).forEach(entry -> left.add(entry.oid()));
                catalog.relations(schema.oid()).forEach(relation -> left.add(relation.oid()));
            }
        }
        return catalog.all(Entry.class).stream()
                .filter(entry -> !left.contains(subjectOf(entry)))
                .filter(entry -> !(entry instanceof Table table && table.holdsKeys()))
                .toList();
    }

    private static long subjectOf(Entry entry) {
        return switch (entry) {
            case Access access -> access.subject();
            case Comments comments -> comments.subject();
            default -> entry.oid();
        };
    }

    /// Returns the number of rows.
    public long writeTo(Consumer<byte[]> output) {
        Archive.Writer archive = new Archive.Writer(output);
        archive.write(
                new Archive.Header(Serial.write(definitions()), tables.size(), expectedRows()));
        tables.stream()
                .filter(table -> table.partitioning() == null)
                .forEach(table -> copy(table, archive));
        archive.write(new Archive.End(rows));
        return rows;
    }

    /// Sequences are read after the snapshot, so they are past every value that it holds.
    private Archive.Definitions definitions() {
        Map<Long, SequencePosition> positions = new HashMap<>();
        for (Entry entry : entries) {
            if (entry instanceof Sequence sequence) {
                positions.put(sequence.oid(), host.positionOf(sequence));
            }
        }
        return new Archive.Definitions(entries, positions, host.scope().editor().newOid());
    }

    private long expectedRows() {
        Map<Long, Long> byShard = new HashMap<>();
        host.cluster().shards().forEach(report -> byShard.put(report.shard(), report.rows()));
        return tables.stream()
                .flatMap(table -> table.shardIds().stream())
                .mapToLong(shard -> byShard.getOrDefault(shard, 0L))
                .sum();
    }

    private void copy(Table table, Archive.Writer archive) {
        host.read(
                table,
                batch -> {
                    archive.write(
                            new Archive.Rows(table.oid(), batch.size(), BatchCodec.encode(batch)));
                    rows += batch.size();
                });
    }
}
