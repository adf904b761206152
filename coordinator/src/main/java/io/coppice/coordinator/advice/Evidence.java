package io.coppice.coordinator.advice;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/// What the advice rests on. It shows nothing of a table that the session may not read.
public interface Evidence {
    Catalog catalog();

    /// The database's tables, less partitions, materialized views and temporary tables.
    List<Table> tables();

    Workload workload();

    TableStatistics statistics(Table table);

    /// The share of a table's rows that have a column's most common value, which takes a scan.
    OptionalDouble largestShare(Table table, Column column);

    default long rows(Table table) {
        return statistics(table).rows();
    }

    default Optional<TableStatistics.ColumnStatistics> values(Table table, Column column) {
        return Optional.ofNullable(statistics(table).columns().get(column.id()));
    }

    /// Those of its partitions too, since a schema may declare them only there.
    default List<Reference> references(Table table) {
        return catalog().withPartitions(table).stream()
                .flatMap(
                        child ->
                                child.constraints(Constraint.ForeignKey.class).stream()
                                        .map(key -> reference(child, key)))
                .distinct()
                .toList();
    }

    private Reference reference(Table child, Constraint.ForeignKey key) {
        Table parent = catalog().table(key.parent());
        return new Reference(
                key.columns().stream().map(id -> child.column(id).name()).toList(),
                key.parent(),
                key.parentColumns().stream().map(id -> parent.column(id).name()).toList());
    }

    /// A foreign key, by the names of its columns.
    record Reference(List<String> columns, long parent, List<String> parentColumns) {
        boolean equates(String column, String parentColumn) {
            int place = columns.indexOf(column);
            return place >= 0 && parentColumns.get(place).equals(parentColumn);
        }
    }
}
