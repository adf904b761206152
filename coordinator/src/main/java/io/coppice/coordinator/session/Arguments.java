package io.coppice.coordinator.session;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.PlannedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The values of a statement's parameters.
record Arguments(List<SqlType> types, List<@Nullable Object> values) {
    static final Arguments NONE = new Arguments(List.of(), List.of());

    /// These and the statement's own lifted literals, as its plan numbers them.
    List<Expr.Constant> constantsFor(PlannedStatement statement) {
        List<SqlType> expected = statement.description().parameterTypes();
        if (expected.size() > values.size()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_PARAMETER, "there is no parameter $%d", values.size() + 1);
        }
        return statement.parameters(
                Lists.generate(
                        expected.size(), i -> new Expr.Constant(expected.get(i), values.get(i))));
    }
}
