package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import java.util.List;

/// What a CALL has resolved to. Its plan gives one row, with the procedure's inputs.
///
/// @param outputPlaces for each output, the place of its argument as written; negative if it has none
public record ProcedureCall(RoutineInstance instance, List<Integer> outputPlaces) {
    /// Those of the row that it returns, or none.
    public List<ResultColumn> columns() {
        List<String> names = instance.routine().outputNames();
        List<SqlType> types =
                names.size() > 1 ? instance.result().parts() : List.of(instance.result());
        return Lists.generate(
                names.size(), i -> new ResultColumn(names.get(i), types.get(i), 0, 0));
    }

    /// A body in SQL has nowhere to put them.
    public void requireNoOutputs() {
        if (!outputPlaces.isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "calling procedures with output arguments is not supported in SQL functions");
        }
    }
}
