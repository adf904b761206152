package io.coppice.planner.bind;

import io.coppice.engine.function.builtin.GeneralFunctions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import org.apache.calcite.rex.RexNode;

/// Leaves `pg_input_is_valid` to the datanodes for a plain built-in type, and gives it to the coordinator for any other.
final class InputChecks {
    private InputChecks() {}

    /// Any other call stays as it is.
    static RexNode placed(RexNode call) {
        if (!RexTrees.isCallOf(call, "pg_input_is_valid(text,text)")) {
            return call;
        }
        RexNode type = RexTrees.operand(call, 1);
        boolean plain =
                RexTrees.constant(type) instanceof Expr.Constant(_, Bytes name)
                        && GeneralFunctions.checkableType(name.toString()).isPresent();
        return plain
                ? call
                : Rex.invoke("input_is_valid(text,text)", RexTrees.operand(call, 0), type);
    }
}
