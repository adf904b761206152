package io.coppice.datanode.rows;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.segment.BloomOptions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A table's definition, with what storage derives from it worked out once.
public final class TableLayout {
    private final Table table;
    private final List<StoredColumn> columns;
    private final List<StoredColumn> columnsWithId;
    private final List<Integer> columnIds;
    private final List<IndexLayout> btrees;
    private final List<IndexLayout> inverted;
    private final List<IndexLayout> indexes;

    public TableLayout(Table table) {
        this.table = table;
        columns = table.storedColumns();
        columnIds = table.columnIds();
        columnsWithId = with(columns, StoredColumn.ROW_ID);
        btrees = Lists.map(table.btrees(), index -> new IndexLayout(table, index));
        inverted = Lists.map(table.invertedIndexes(), index -> new IndexLayout(table, index));
        indexes = Lists.concat(btrees, inverted);
    }

    public static List<StoredColumn> with(List<StoredColumn> columns, StoredColumn... more) {
        return Stream.concat(columns.stream(), Stream.of(more)).toList();
    }

    public static List<SqlType> typesOf(List<StoredColumn> columns) {
        return Lists.map(columns, StoredColumn::type);
    }

    public Table table() {
        return table;
    }

    public List<StoredColumn> columns() {
        return columns;
    }

    /// The table's columns, then `ROW_ID`: the shape in which new rows are handed to storage.
    public List<StoredColumn> columnsWithId() {
        return columnsWithId;
    }

    public List<StoredColumn> columns(List<Integer> ids) {
        return ids.stream().map(id -> columns.get(table.positionOf(id))).toList();
    }

    public List<Integer> columnIds() {
        return columnIds;
    }

    /// An index that finds the rows which refer to a parent. Unless the table has one, it is made up,
    /// and its keys are built when a parent is first deleted or changed.
    public IndexLayout indexOf(Constraint.ForeignKey key, Table parent) {
        List<Index.Key> keys =
                Lists.generate(key.columns().size(), part -> comparedKey(key, part, parent));
        List<Integer> plain = key.unconvertedColumns(table, parent);
        return btrees.stream()
                .filter(btree -> btree.isPlain() && btree.index().leadingColumnIds().equals(plain))
                .findFirst()
                .orElseGet(() -> new IndexLayout(table, indexFor(key, keys)));
    }

    private Index.Key comparedKey(Constraint.ForeignKey key, int part, Table parent) {
        StoredExpression column = StoredExpression.of(table.column(key.columns().get(part)));
        SqlType referenced = parent.column(key.parentColumns().get(part)).type();
        Expr compared = KeyConversion.of(column.bound(), referenced);
        return new Index.Key(new StoredExpression(compared, column.definition()), false, false);
    }

    private Index indexFor(Constraint.ForeignKey key, List<Index.Key> keys) {
        return new Index(
                key.oid(),
                table.oid(),
                key.name(),
                Index.Kind.BTREE,
                keys,
                List.of(),
                Index.Uniqueness.NONE,
                null,
                Map.of(),
                null);
    }

    /// Whether an index, projection or foreign key has this oid.
    public boolean needsDerived(long oid) {
        return table.indexes().stream().anyMatch(index -> index.oid() == oid)
                || table.constraints().stream().anyMatch(constraint -> constraint.oid() == oid);
    }

    public List<IndexLayout> btrees() {
        return btrees;
    }

    public List<IndexLayout> inverted() {
        return inverted;
    }

    /// All that have entries in the index store.
    public List<IndexLayout> indexes() {
        return indexes;
    }

    public IndexLayout btree(long oid) {
        return find(btrees, oid);
    }

    /// One of the [#indexes].
    public IndexLayout index(long oid) {
        return find(indexes, oid);
    }

    private IndexLayout find(List<IndexLayout> among, long oid) {
        for (IndexLayout index : among) {
            if (index.oid() == oid) {
                return index;
            }
        }
        throw new IllegalArgumentException(table.name() + " has no such index: " + oid);
    }

    /// The bloom filters that new segments get, by column id.
    public Map<Integer, BloomOptions> blooms() {
        Map<Integer, BloomOptions> blooms = new HashMap<>();
        for (Index index : table.indexes(Index.Kind.BLOOM)) {
            BloomOptions options =
                    new BloomOptions(
                            Double.parseDouble(index.options().getOrDefault("fpp", "0.01")),
                            Integer.parseInt(index.options().getOrDefault("max_bytes", "1048576")));
            index.leadingColumnIds().forEach(id -> blooms.put(id, options));
        }
        return blooms;
    }

    /// The order of `sort_by`, over rows that start with the table's columns.
    public List<SortKey> sortKeys() {
        return table.sortBy().stream().map(id -> SortKey.ascending(table.positionOf(id))).toList();
    }
}
