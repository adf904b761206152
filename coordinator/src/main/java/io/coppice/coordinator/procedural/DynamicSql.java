package io.coppice.coordinator.procedural;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.QueryBinding;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.parser.Parser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What an EXECUTE has computed: its statements, and the values of USING.
record DynamicSql(List<Sourced<Statement>> statements, List<Value> arguments) {
    static DynamicSql of(Procedural.Dynamic dynamic, CallFrame frame) {
        String text = frame.textOf(dynamic.text());
        if (text == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "query string argument of EXECUTE is null");
        }
        return new DynamicSql(
                Parser.parse(text),
                Lists.map(dynamic.arguments(), each -> frame.evaluate(each, null)));
    }

    ProceduralHost.Query queryOf(Sourced<Statement> statement) {
        return new ProceduralHost.Query(
                (planner, context) ->
                        planner.plan(plannable(statement), types(), values(), context),
                values());
    }

    ProceduralHost.Query cursorQueryOf(Sourced<Statement> statement) {
        return new ProceduralHost.Query(
                (planner, context) ->
                        planner.planCursor(plannable(statement), types(), values(), context),
                values());
    }

    ProceduralHost.Query explainedQueryOf(Sourced<Statement> statement) {
        return new ProceduralHost.Query(
                (planner, context) ->
                        planner.planAsWritten(plannable(statement), types(), values(), context),
                values());
    }

    ProceduralHost.Parameters parameters() {
        return new ProceduralHost.Parameters(QueryBinding.withParameters(types()), values());
    }

    private static Sourced<Plannable> plannable(Sourced<Statement> statement) {
        return new Sourced<>((Plannable) statement.node(), statement.text());
    }

    private List<SqlType> types() {
        return Lists.map(arguments, Value::type);
    }

    private List<@Nullable Object> values() {
        return CallFrame.boxed(arguments);
    }
}
