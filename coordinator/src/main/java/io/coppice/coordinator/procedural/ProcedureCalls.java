package io.coppice.coordinator.procedural;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.ProcedureCall;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs CALL, and assigns the procedure's outputs.
record ProcedureCalls(CallFrame frame) {
    /// The argument of each output is the variable that takes it.
    void call(Procedural.Sql sql) {
        List<Procedural.Target> targets = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        List<@Nullable Object> outputs =
                frame.host()
                        .call(
                                frame.queryOf(sql),
                                true,
                                call -> {
                                    columns.addAll(call.columns());
                                    targets.addAll(
                                            Lists.generate(
                                                    columns.size(), i -> targetOf(sql, call, i)));
                                });
        for (int i = 0; i < targets.size(); i++) {
            frame.assign(targets.get(i), Value.of(columns.get(i).type(), outputs.get(i)));
        }
    }

    private Procedural.Target targetOf(Procedural.Sql sql, ProcedureCall call, int output) {
        int place = call.outputPlaces().get(output);
        Expression argument =
                place < 0
                        ? null
                        : ((Utility.Call) sql.statement()).call().node().arguments().get(place);
        Procedural.Target target =
                frame.statementOf(sql)
                        .targetOf(
                                argument instanceof Expression.NamedArgument named
                                        ? named.value()
                                        : argument);
        if (target == null) {
            throw notWritable(call.instance().routine(), output);
        }
        if (target.variable().constant()) {
            throw SqlError.of(
                    SqlState.ERROR_IN_ASSIGNMENT,
                    "variable \"%s\" is declared CONSTANT",
                    target.variable().name());
        }
        return target;
    }

    private static SqlError notWritable(Routine procedure, int output) {
        List<Routine.Parameter> all = procedure.parameters();
        int place =
                Lists.filter(Lists.range(0, all.size()), i -> all.get(i).mode().isOutput())
                        .get(output);
        String name = all.get(place).name();
        return SqlError.of(
                SqlState.SYNTAX_ERROR,
                "procedure parameter %s is an output parameter but corresponding argument is not writable",
                name.isEmpty() ? Integer.toString(place + 1) : '"' + name + '"');
    }

    /// Under EXECUTE, the outputs are a row like that of a query.
    void execute(Utility.Call statement, List<Value> arguments, Procedural.@Nullable Into into) {
        List<SqlType> types = Lists.map(arguments, Value::type);
        List<@Nullable Object> values = CallFrame.boxed(arguments);
        List<ResultColumn> columns = new ArrayList<>();
        List<@Nullable Object> outputs =
                frame.host()
                        .call(
                                new ProceduralHost.Query(
                                        (planner, context) ->
                                                planner.planCall(
                                                        statement, types, null, values, context),
                                        values),
                                false,
                                call -> columns.addAll(call.columns()));
        if (into == null) {
            return;
        }
        if (columns.isEmpty()) {
            throw SqlSteps.noData();
        }
        CompositeType type = Value.rowTypeOf(columns);
        new RowTargets(frame, into.targets()).assign(new Value(type, type.row(outputs)));
    }
}
