package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rex;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A named value, with the stored column that it comes straight from, or zeros.
public record Field(
        String name,
        RexNode value,
        long tableOid,
        int columnId,
        @Nullable ColumnSource source,
        @Nullable Collation collation) {
    Field(String name, RexNode value, long tableOid, int columnId) {
        this(name, value, tableOid, columnId, null, null);
    }

    static Field of(long relation, Column column, int place) {
        return new Field(
                column.name(),
                Rex.column(place, column.type()),
                relation,
                column.id(),
                null,
                Collation.of(column));
    }

    Field withCollation(@Nullable Collation other) {
        return new Field(name, value, tableOid, columnId, source, other);
    }

    static Field computed(String name, RexNode value) {
        return new Field(name, value, 0, 0);
    }

    Field withValue(RexNode other) {
        return new Field(name, other, tableOid, columnId, source, collation);
    }

    Field withName(String other) {
        return new Field(other, value, tableOid, columnId, source, collation);
    }

    Field from(@Nullable ColumnSource other) {
        return new Field(name, value, tableOid, columnId, other, collation);
    }

    Field map(UnaryOperator<RexNode> change) {
        return withValue(change.apply(value));
    }

    public static List<String> names(List<Field> fields) {
        return Lists.map(fields, Field::name);
    }

    static List<RexNode> values(List<Field> fields) {
        return Lists.map(fields, Field::value);
    }
}
