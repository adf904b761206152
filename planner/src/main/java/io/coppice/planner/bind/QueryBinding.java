package io.coppice.planner.bind;

import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import java.util.List;

/// Binds the query inside a statement of DDL, with the parameters or the variables that the statement has.
public interface QueryBinding {
    QueryBinding PLAIN = withParameters(List.of());

    Binder.Bound bind(Plannable query, PlanningContext context, Inlining inlining);

    default StatementDescription describe(Plannable query, PlanningContext context) {
        return bind(query, context, Inlining.NONE).description();
    }

    static QueryBinding withParameters(List<SqlType> types) {
        return (query, context, inlining) -> Binder.bind(query, types, context, inlining);
    }

    static QueryBinding inBodyOf(RoutineInstance function) {
        return (query, context, inlining) ->
                Binder.bindBody(query, function, false, context, inlining);
    }

    static QueryBinding withVariablesOf(ProceduralStatement whole) {
        Procedural.Sql sql = whole.sql();
        return (query, context, inlining) ->
                Binder.bindProcedural(
                        new ProceduralStatement(
                                new Procedural.Sql(sql.text(), query, sql.variables(), sql.path()),
                                whole.types(),
                                whole.collations(),
                                whole.conflict(),
                                null),
                        context,
                        inlining);
    }
}
