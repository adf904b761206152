package io.coppice.catalog.model;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Values as the details of errors show them.
public final class RowText {
    private RowText() {}

    /// `(1, null, abc)`
    public static String of(List<SqlType> types, @Nullable Object[] values) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < types.size(); i++) {
            Object value = values[i];
            text.add(value == null ? "null" : types.get(i).toText(value, TextContext.UTC));
        }
        return text.toString();
    }

    /// `(a, b)=(1, 2)`
    public static String ofKey(Table table, List<Integer> columnIds, @Nullable Object[] values) {
        List<Column> columns = columnIds.stream().map(table::column).toList();
        return columns.stream().map(Column::name).collect(Collectors.joining(", ", "(", ")="))
                + of(columns.stream().map(Column::type).toList(), values);
    }
}
