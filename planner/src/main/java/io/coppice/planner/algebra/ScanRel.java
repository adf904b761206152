package io.coppice.planner.algebra;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;

/// All the rows of a table, and of its partitions.
public final class ScanRel extends CoppiceRel {
    /// The oid of the partition that holds the row, or of the table itself. The planner supplies it.
    public static final StoredColumn TABLE_OID =
            new StoredColumn(-100, "tableoid", SqlType.OID, null);

    public final Table table;
    public final String alias;
    public final List<StoredColumn> columns;

    public ScanRel(RelOptCluster cluster, Table table, String alias, List<StoredColumn> columns) {
        super(cluster, List.of());
        this.table = table;
        this.alias = alias;
        this.columns = columns;
    }

    /// The place of the column with this id, or -1.
    public int indexOf(int columnId) {
        return Lists.map(columns, StoredColumn::id).indexOf(columnId);
    }

    @Override
    List<SqlType> types() {
        return Lists.map(columns, StoredColumn::type);
    }

    @Override
    List<?> terms() {
        return List.of(table.oid(), alias, Lists.map(columns, StoredColumn::id));
    }
}
