package io.coppice.planner.definition;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.RoutineCommand;
import java.util.List;

/// Binds a function's defaults and its unquoted body, for the catalog to keep.
public record RoutineWriter(PlanningContext context) {
    public Definition defaultOf(Expression value, SqlType type) {
        BindTrace trace = new BindTrace();
        Binder.traceDefault(value, type, context, trace);
        DefinitionBuilder out = new DefinitionBuilder(trace, context);
        new ExpressionWriter(out).write(value);
        return out.build();
    }

    public Routine.BoundSql body(Routine routine, RoutineCommand.StandardBody body) {
        RoutineInstance instance = RoutineInstance.of(routine);
        List<RoutineCommand.BodyStatement> statements = body.statements();
        List<Definition> written =
                Lists.generate(
                        statements.size(),
                        i ->
                                write(
                                        instance,
                                        statements.get(i),
                                        i == statements.size() - 1,
                                        body.atomic()));
        instance.requireResult(Lists.map(statements, RoutineCommand.BodyStatement::statement));
        return new Routine.BoundSql(body.atomic(), written);
    }

    private Definition write(
            RoutineInstance instance,
            RoutineCommand.BodyStatement step,
            boolean last,
            boolean atomic) {
        if (!(step.statement() instanceof Plannable statement)) {
            throw SqlError.unsupported("this kind of statement in an unquoted function body");
        }
        BindTrace trace = new BindTrace();
        Binder.traceBody(statement, instance, last, context, trace);
        DefinitionBuilder out = new DefinitionBuilder(trace, context);
        out.startBody(instance.routine().oid(), atomic);
        if (step.returns() && statement instanceof Query(_, Query.Select select, _, _, _)) {
            out.words("RETURN ", "SELECT ");
            SelectOutput.of(select.items().getFirst().expression(), trace)
                    .forEach(value -> new ExpressionWriter(out).output(value, false));
        } else {
            new StatementWriter(out, false).write(statement);
        }
        return out.build();
    }
}
