package io.coppice.coordinator.procedural;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Environment;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.ExtraCheck;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Procedural.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What takes a row: one variable that holds rows, or several that take a field each.
record RowTargets(CallFrame frame, List<Target> targets) {
    /// Assigns a row of a query, or nulls if there is none.
    void assignResult(@Nullable Value row, List<ResultColumn> columns) {
        boolean isRecord = isRecord();
        if (row != null && !isRecord) {
            checkWidth(columns.size());
        }
        assign(row != null ? row : Value.emptyRow(Value.rowTypeOf(columns)));
        if (isRecord) {
            frame.collate(targets.getFirst().variable(), columns);
        }
    }

    void assign(Value row) {
        if (isOneRow()) {
            frame.assign(targets.getFirst(), row);
            return;
        }
        List<Value> fields = row.isRow() ? row.fields() : List.of();
        for (int i = 0; i < targets.size(); i++) {
            frame.assign(targets.get(i), i < fields.size() ? fields.get(i) : CallFrame.UNSET);
        }
    }

    private @Nullable SqlType firstType() {
        return frame.typeOf(targets.getFirst());
    }

    private boolean isOneRow() {
        SqlType type = firstType();
        return targets.size() == 1
                && targets.getFirst().field() == null
                && (type == null || type.base().kind() == TypeKind.RECORD);
    }

    /// Whether it takes the shape of any row.
    private boolean isRecord() {
        SqlType type = firstType();
        return isOneRow() && (type == null || type.equals(SqlType.RECORD));
    }

    private void checkWidth(int columns) {
        int wanted =
                isOneRow() ? requireNonNull(firstType()).base().parts().size() : targets.size();
        if (wanted == columns) {
            return;
        }
        ExtraCheck check = ExtraCheck.STRICT_MULTI_ASSIGNMENT;
        Environment environment = frame.planning().environment();
        if (check.isOn(environment)) {
            SqlError finding =
                    SqlError.of(
                                    SqlState.DATATYPE_MISMATCH,
                                    "number of source and target fields in assignment does not match")
                            .detail(
                                    "strict_multi_assignment check of extra_%s is active.",
                                    check.fails(environment) ? "errors" : "warnings")
                            .hint("Make sure the query returns the exact list of columns.");
            frame.report(check, finding);
        }
    }
}
