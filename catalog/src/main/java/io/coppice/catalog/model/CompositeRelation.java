package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Optional;

/// What `CREATE TYPE ... AS (...)` makes. As in PostgreSQL, it is a relation that has no rows.
///
/// @param lastColumnId the highest id ever given to an attribute
@Stored(tag = "CompositeRelation", fields = "oid schema name columns lastColumnId rowType")
public record CompositeRelation(
        long oid,
        long schema,
        String name,
        List<Column> columns,
        int lastColumnId,
        RowTypeOids rowType)
        implements Entry, TypedRelation {
    @Override
    public String noun() {
        return "composite type";
    }

    public Optional<Column> findColumn(String columnName) {
        return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
    }

    public CompositeRelation withColumns(List<Column> others) {
        int last = others.stream().mapToInt(Column::id).reduce(lastColumnId, Math::max);
        return new CompositeRelation(oid, schema, name, List.copyOf(others), last, rowType);
    }

    public CompositeRelation moved(long otherSchema, String otherName) {
        return new CompositeRelation(oid, otherSchema, otherName, columns, lastColumnId, rowType);
    }
}
