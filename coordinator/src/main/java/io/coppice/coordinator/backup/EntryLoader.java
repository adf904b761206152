package io.coppice.coordinator.backup;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.RowSecurity;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.model.Tuning;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Adds entries that were defined elsewhere to the catalog, with their rows. Each table is filled while it
/// has nothing but columns, and gets its rules afterwards: the rows obeyed them when they were read.
record EntryLoader(BackupHost host) {
    private static final String SOURCE = "backup";

    void define(List<Entry> entries) {
        entries.forEach(entry -> editor().put(withoutRules(entry)));
        host.scope().advance();
    }

    /// @param rows gives its sink all the table's columns
    void fill(Table whole, Consumer<BatchSink> rows) {
        Table table = bare(whole);
        PlanningContext planning = host.planning();
        PlanningContext inItsDatabase = planning.in(planning.catalog().schemaOf(table).database());
        host.run(
                Planner.planCopy(SOURCE, table, table.columns(), null, false, inItsDatabase),
                (_, sink) -> rows.accept(sink),
                _ -> true);
        host.scope().advance();
    }

    void finish(List<Entry> entries, Function<Sequence, SequencePosition> positions) {
        Lists.only(entries, Domain.class).forEach(editor()::put);
        Lists.only(entries, Table.class).forEach(editor()::put);
        for (Sequence sequence : Lists.only(entries, Sequence.class)) {
            SequencePosition position = positions.apply(sequence);
            var request =
                    new CatalogMessages.SetValue(sequence, position.value(), position.called());
            host.cluster().client().callAgainIfLost(Topology.CATALOG_GROUP, request);
        }
    }

    /// The entry with shards, or a counter, of its own.
    Entry placed(Entry entry) {
        return switch (entry) {
            case Table table ->
                    table.edited(
                            draft -> {
                                draft.distribution =
                                        table.distribution().in(groupsFor(table.distribution()));
                                draft.shardIds = editor().newShardIds(table.shardIds().size());
                                draft.globalKeys = List.of();
                            });
            case Sequence sequence -> sequence.restarted(editor().newOid(), sequence.first());
            default -> entry;
        };
    }

    /// It depends only on the shard count, so colocated tables stay together.
    private List<Integer> groupsFor(Distribution distribution) {
        List<Integer> serving = host.scope().catalog().servingGroups();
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
                List.of(),
                List.of(),
                List.of(),
                RowSecurity.NONE,
                null,
                Tuning.NONE);
    }

    private CatalogEditor editor() {
        return host.scope().editor();
    }
}
