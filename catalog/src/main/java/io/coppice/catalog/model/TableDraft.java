package io.coppice.catalog.model;

import io.coppice.engine.types.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The components of a [Table] while `Table.edited` changes them.
public final class TableDraft {
    public final List<Column> columns;
    public final List<Index> indexes;
    public final List<Constraint> constraints;
    public final List<Trigger> triggers;
    public final Map<String, String> options;
    public long schema;
    public String name;
    public int lastColumnId;
    public TypedRelation.@Nullable RowTypeOids rowType;
    public Distribution distribution;
    public List<Long> shardIds;
    public List<Integer> sortBy;
    public @Nullable Partitioning partitioning;
    public @Nullable Long parent;
    public List<Long> disabledTriggers;
    public List<GlobalKey> globalKeys;
    public RowSecurity rowSecurity;
    public @Nullable Materialization materialization;
    public Tuning tuning;

    TableDraft(Table table) {
        columns = new ArrayList<>(table.columns());
        indexes = new ArrayList<>(table.indexes());
        constraints = new ArrayList<>(table.constraints());
        triggers = new ArrayList<>(table.triggers());
        options = new LinkedHashMap<>(table.options());
        schema = table.schema();
        name = table.name();
        lastColumnId = table.lastColumnId();
        rowType = table.rowType();
        distribution = table.distribution();
        shardIds = table.shardIds();
        sortBy = table.sortBy();
        partitioning = table.partitioning();
        parent = table.parent();
        disabledTriggers = table.disabledTriggers();
        globalKeys = table.globalKeys();
        rowSecurity = table.rowSecurity();
        materialization = table.materialization();
        tuning = table.tuning();
    }

    public void add(Column column) {
        columns.add(column);
        lastColumnId = Math.max(lastColumnId, column.id());
    }

    /// Replaces the column that has the same id.
    public void replace(Column column) {
        columns.replaceAll(old -> old.id() == column.id() ? column : old);
    }

    /// Replaces the index that has the same oid.
    public void replace(Index index) {
        indexes.replaceAll(old -> old.oid() == index.oid() ? index : old);
    }

    /// Replaces the constraint that has an oid.
    public void replace(long oid, Constraint constraint) {
        constraints.replaceAll(old -> old.oid() == oid ? constraint : old);
    }

    /// Changes the expressions of the indexes and the checks.
    public void changeRules(
            UnaryOperator<StoredExpression> inIndexes, UnaryOperator<StoredExpression> inChecks) {
        indexes.replaceAll(index -> index.withExpressions(inIndexes));
        constraints.replaceAll(
                constraint ->
                        constraint instanceof Constraint.Check check
                                ? new Constraint.Check(
                                        check.oid(),
                                        check.name(),
                                        inChecks.apply(check.condition()),
                                        check.validated())
                                : constraint);
    }

    Table build(long oid, long version) {
        return new Table(
                oid,
                schema,
                name,
                version,
                List.copyOf(columns),
                lastColumnId,
                distribution,
                shardIds,
                List.copyOf(indexes),
                List.copyOf(constraints),
                sortBy,
                partitioning,
                parent,
                Collections.unmodifiableMap(options),
                rowType,
                disabledTriggers,
                globalKeys,
                triggers.stream()
                        .sorted(Comparator.comparing(each -> Bytes.of(each.name())))
                        .toList(),
                rowSecurity,
                materialization,
                tuning.within(oid, columns, indexes));
    }
}
