package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A value of type `record`, which carries the names and types of its own fields.
public record SqlRow(List<String> names, List<SqlType> types, List<@Nullable Object> values)
        implements Comparable<SqlRow> {
    /// A row whose fields are called `f1`, `f2` and so on.
    public static SqlRow anonymous(List<SqlType> types, List<@Nullable Object> values) {
        return new SqlRow(
                IntStream.rangeClosed(1, types.size()).mapToObj(i -> "f" + i).toList(),
                types,
                values);
    }

    @Override
    public int compareTo(SqlRow other) {
        if (values.size() != other.values.size()) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "cannot compare record types with different numbers of columns");
        }
        for (int i = 0; i < values.size(); i++) {
            if (types.get(i).oid() != other.types.get(i).oid()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "cannot compare dissimilar column types %s and %s at record column %d",
                        types.get(i).displayName(),
                        other.types.get(i).displayName(),
                        i + 1);
            }
            int order = Values.compareNullsLast(types.get(i), values.get(i), other.values.get(i));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SqlRow that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = 0; i < values.size(); i++) {
            hash = 31 * hash + Values.hash(types.get(i), values.get(i));
        }
        return hash;
    }
}
