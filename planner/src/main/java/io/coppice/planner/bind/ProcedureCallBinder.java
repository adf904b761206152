package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds a CALL as the query of its procedure's inputs.
record ProcedureCallBinder(BindContext binding) {
    record Bound(BoundQuery inputs, ProcedureCall call) {}

    Bound bind(Expression.Call call) {
        ExpressionBinder expressions =
                new ExpressionBinder(binding, Scope.EMPTY, Clause.of("CALL arguments"));
        CallBinder.Arguments given = new CallBinder(expressions).argumentsOf(call);
        RoutineResolver resolver = new RoutineResolver(binding, true);
        RoutineResolver.Resolved resolved = resolver.resolve(call, given.values(), given.names());
        if (resolved == null) {
            throw isBuiltIn(call.name())
                    ? resolver.wrongKind(call, given.values(), given.names())
                    : resolver.unresolved(call, given.values(), given.names(), false);
        }
        List<Routine.Parameter> parameters = resolved.routine().parameters();
        List<RexNode> inputs = new ArrayList<>();
        List<Integer> outputPlaces = new ArrayList<>();
        for (int place = 0; place < parameters.size(); place++) {
            if (parameters.get(place).mode().isInput()) {
                inputs.add(resolved.arguments().get(place));
            }
            if (parameters.get(place).mode().isOutput()) {
                outputPlaces.add(resolved.places().indexOf(place));
            }
        }
        RelNode oneRow = Binder.bindWhole(binding, Parser.query("SELECT")).rel();
        return new Bound(
                BoundQuery.projecting(
                        oneRow, Lists.map(inputs, value -> Field.computed("input", value))),
                new ProcedureCall(
                        new RoutineInstance(
                                resolved.routine(),
                                Rex.types(inputs),
                                resolved.result(),
                                resolved.collation()),
                        outputPlaces));
    }

    private static boolean isBuiltIn(QualifiedName name) {
        return !CallResolver.declared(name).isEmpty() || AggregateBinder.exists(name.name());
    }
}
