package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Retyping;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A parsed statement, and what its client was promised. It is planned anew, or found in the plan
/// cache, each time it runs.
///
/// @param statement null if the text was empty
/// @param columns null if it returns no rows
/// @param streams whether it only reads, so that it may pause between rows
public record Prepared(
        @Nullable Sourced<Statement> statement,
        List<SqlType> parameterTypes,
        @Nullable List<ResultColumn> columns,
        boolean streams) {
    /// Refuses a result of other types than were promised. Drivers know the routine's name, and prepare again.
    ResultReceiver guard(ResultReceiver receiver) {
        return (actual, valueText) -> {
            if (columns == null || !identities(actual).equals(identities(columns))) {
                throw SqlError.of(
                                SqlState.FEATURE_NOT_SUPPORTED,
                                "cached plan must not change result type")
                        .with(SqlError.Field.ROUTINE, "RevalidateCachedQuery");
            }
            return receiver.start(actual, valueText);
        };
    }

    /// An enum stays the same type whatever labels it gains.
    private static List<List<Integer>> identities(List<ResultColumn> columns) {
        return Lists.map(types(columns), type -> List.of(type.oid(), type.scalar().modifier()));
    }

    /// The same, with its parameters' types as they are now.
    Prepared current(Supplier<Catalog> catalog) {
        if (!Lists.any(parameterTypes, type -> ObjectAddress.of(type).isPresent())) {
            return this;
        }
        return new Prepared(
                statement,
                Lists.map(parameterTypes, new Retyping(catalog.get())::of),
                columns,
                streams);
    }

    static List<SqlType> types(List<ResultColumn> columns) {
        return Lists.map(columns, ResultColumn::type);
    }
}
