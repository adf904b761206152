package io.coppice.coordinator.procedural;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.ResultColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A boxed value that owns its bytes, with its type. A `record` has the fields of the row that it holds.
record Value(SqlType type, @Nullable Object boxed) {
    static Value of(SqlType type, @Nullable Object boxed) {
        if (boxed instanceof SqlRow row && CompositeType.fieldsOf(type) == null) {
            return new Value(CompositeType.anonymous(row.names(), row.types()), row);
        }
        return new Value(type, boxed instanceof Bytes bytes ? Bytes.of(bytes.toArray()) : boxed);
    }

    static Value text(String text) {
        return new Value(SqlType.TEXT, Bytes.of(text));
    }

    static CompositeType rowTypeOf(List<ResultColumn> columns) {
        return CompositeType.anonymous(
                Lists.map(columns, ResultColumn::name), Lists.map(columns, ResultColumn::type));
    }

    /// The rows of a batch, each as one value.
    static List<Value> rowsOf(Batch batch, CompositeType type) {
        Batch own = batch.copy();
        return Lists.generate(
                own.size(), i -> new Value(type, type.row(Arrays.asList(own.row(i)))));
    }

    /// A row of nulls.
    static Value emptyRow(CompositeType type) {
        return new Value(type, type.row(Arrays.asList(new Object[type.parts().size()])));
    }

    boolean isRow() {
        return boxed instanceof SqlRow;
    }

    /// Those of a row that is not null.
    List<Value> fields() {
        SqlRow row = (SqlRow) requireNonNull(boxed);
        return Lists.generate(
                row.values().size(), i -> of(row.types().get(i), row.values().get(i)));
    }
}
