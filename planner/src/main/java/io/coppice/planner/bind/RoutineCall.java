package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A resolved call of a user's function.
///
/// @param arguments one for each input, of just the type that the body sees
/// @param result that of one row
/// @param collation see [RoutineInstance]
record RoutineCall(
        Routine routine, List<RexNode> arguments, SqlType result, @Nullable String collation) {
    /// Null for any other expression.
    static @Nullable RoutineCall of(RexNode node, Catalog catalog) {
        if (!RexTrees.isRoutineCall(node)) {
            return null;
        }
        List<RexNode> operands = RexTrees.operands(node);
        Expr.Constant oid = Objects.requireNonNull(RexTrees.constant(operands.getFirst()));
        Routine routine =
                (Routine) catalog.find((Long) Objects.requireNonNull(oid.value())).orElseThrow();
        int end = 1 + routine.argumentsAmong(operands.size() - 1);
        Expr.Constant collation =
                end < operands.size() ? RexTrees.constant(operands.get(end)) : null;
        return new RoutineCall(
                routine,
                operands.subList(1, end),
                Rex.type(node),
                collation == null ? null : String.valueOf(collation.value()));
    }

    /// @param asSet whether it is to give rows, if only one
    RexNode toRex(boolean asSet) {
        if (routine.body() instanceof Routine.Native code) {
            return Rex.invoke(Functions.bySignature(code.signature()), arguments, result);
        }
        List<RexNode> operands =
                Lists.concat(List.of(Rex.constant(SqlType.OID, routine.oid())), passed());
        return Rex.invoke(RoutineCalls.of(routine.traits().volatility(), asSet), operands, result);
    }

    /// What follows the oid: see [RoutineCalls].
    List<RexNode> passed() {
        return collation == null ? arguments : Lists.append(arguments, Rex.text(collation));
    }

    RoutineInstance instance() {
        return new RoutineInstance(routine, Rex.types(arguments), result, collation);
    }
}
