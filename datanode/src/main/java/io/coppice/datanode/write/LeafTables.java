package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.RowText;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The tables that hold a table's rows: itself, or its partitions at every depth.
public final class LeafTables {
    /// A table without partitions.
    ///
    /// @param positions for each of its columns, the position of that column in the root
    public record Leaf(TableVersion definition, List<Integer> positions) {
        public Table table() {
            return definition.table();
        }
    }

    private final GroupAccess access;
    private final TableVersion root;
    private final Map<Long, Leaf> leaves = new HashMap<>();
    private final Map<Long, PartitionRouter> choosers = new HashMap<>();

    /// How one partitioned table chooses among its partitions.
    ///
    /// @param keyPositions those of the columns that its key reads, in the root
    private record PartitionRouter(
            Table table, List<Integer> keyPositions, PartitionFinder finder) {}

    public LeafTables(GroupAccess access, TableVersion root) {
        this.access = access;
        this.root = root;
    }

    public Table root() {
        return root.table();
    }

    public Leaf leaf(long table) {
        return leaves.computeIfAbsent(table, _ -> openLeaf(table));
    }

    private Leaf openLeaf(long table) {
        TableVersion definition = table == root().oid() ? root : access.definition(table);
        return new Leaf(
                definition,
                table == root().oid()
                        ? Lists.range(0, root().columns().size())
                        : positionsInRoot(definition.table(), definition.table().columnIds()));
    }

    private List<Integer> positionsInRoot(Table table, List<Integer> columnIds) {
        return columnIds.stream()
                .map(
                        id -> {
                            String name = table.column(id).name();
                            return root().positionOf(root().findColumn(name).orElseThrow().id());
                        })
                .toList();
    }

    /// The ids that a leaf has for some of the root's columns.
    List<Integer> idsIn(Leaf leaf, List<Integer> rootColumnIds) {
        return Lists.map(
                rootColumnIds,
                id ->
                        leaf.table()
                                .columns()
                                .get(leaf.positions().indexOf(root().positionOf(id)))
                                .id());
    }

    /// The leaf in which a row of the root belongs.
    public long leafFor(Batch rows, int row) {
        long table = root().oid();
        while (leaf(table).table().partitioning() != null) {
            PartitionRouter chooser = chooser(table);
            @Nullable Object[] key =
                    chooser.finder().keyOf(rows.select(chooser.keyPositions()).row(row));
            table = chooser.finder().find(key).orElseThrow(() -> noPartition(chooser, key));
        }
        return table;
    }

    private static SqlError noPartition(PartitionRouter chooser, @Nullable Object[] key) {
        List<StoredExpression> parts =
                requireNonNull(chooser.table().partitioning()).keys(chooser.table());
        String keyText =
                Violations.describe(chooser.table(), parts)
                        + " = "
                        + RowText.of(chooser.finder().types(), key);
        return chooser.table()
                .blame(
                        SqlError.of(
                                SqlState.CHECK_VIOLATION,
                                "no partition of relation \"%s\" found for row",
                                chooser.table().name()))
                .detail("Partition key of the failing row contains %s.", keyText);
    }

    /// If the root is itself a partition, fails on a row that belongs outside it.
    public void requireWithinBounds(Batch rows) {
        int width = root().columns().size();
        for (Table table = root();
                table.parent() != null;
                table = chooser(table.parent()).table()) {
            PartitionRouter parent = chooser(table.parent());
            Batch keys = rows.select(parent.keyPositions());
            for (int row = 0; row < rows.size(); row++) {
                if (!parent.finder().sendsTo(table.oid(), keys.row(row))) {
                    String rowText =
                            RowText.of(
                                    rows.types().subList(0, width),
                                    Arrays.copyOf(rows.row(row), width));
                    SqlError violation =
                            SqlError.of(
                                    SqlState.CHECK_VIOLATION,
                                    "new row for relation \"%s\" violates partition constraint",
                                    root().name());
                    throw root().blame(violation).detail("Failing row contains %s.", rowText);
                }
            }
        }
    }

    private PartitionRouter chooser(long partitioned) {
        return choosers.computeIfAbsent(
                partitioned,
                _ -> {
                    // The root may gain partitions meanwhile, which this statement would not
                    // settle.
                    Table table =
                            partitioned == root().oid()
                                    ? root()
                                    : access.definition(partitioned).table();
                    return new PartitionRouter(
                            table,
                            positionsInRoot(table, requireNonNull(table.partitioning()).inputIds()),
                            new PartitionFinder(table));
                });
    }

    /// Hands each group its rows, in their order.
    ///
    /// @param groupOf gives a row's group, such as its leaf
    public static void split(
            Batch rows, IntToLongFunction groupOf, BiConsumer<Long, Batch> action) {
        Map<Long, IntStream.Builder> groups = new LinkedHashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            groups.computeIfAbsent(groupOf.applyAsLong(row), _ -> IntStream.builder()).add(row);
        }
        groups.forEach(
                (group, members) -> {
                    int[] chosen = members.build().toArray();
                    action.accept(group, new BatchBuffer().keep(rows, chosen, chosen.length));
                });
    }
}
