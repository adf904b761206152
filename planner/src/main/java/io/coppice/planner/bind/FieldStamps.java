package io.coppice.planner.bind;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Instruction;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rex;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;

/// Finds the triggers that only give fields of NEW values which do not depend on the row, such as `now()`. They need no call.
final class FieldStamps {
    private FieldStamps() {}

    /// The values by the places of their fields, or none if the body does anything else.
    static Map<Integer, RexNode> of(Expr.Code code) {
        Map<Integer, RexNode> stamps = new LinkedHashMap<>();
        for (Instruction step : flattened(code.body())) {
            switch (step) {
                case Instruction.Assign(_, int slot, Expr.Constant _) when slot != 0 -> {}
                case Instruction.AssignField(_, int slot, _, int field, var value)
                        when slot == 0
                                && !stamps.containsKey(field)
                                && !value.contains(
                                        part ->
                                                part instanceof Expr.Parameter
                                                        || part instanceof Expr.Raise) ->
                        stamps.put(field, EngineExpressions.lift(value, _ -> Rex.TRUE));
                case Instruction.Return(_, Expr.Parameter(int slot, _)) when slot == 0 -> {
                    return stamps;
                }
                default -> {
                    return Map.of();
                }
            }
        }
        return Map.of();
    }

    /// Without the blocks and the choices that leave nothing to decide.
    private static List<Instruction> flattened(List<Instruction> steps) {
        List<Instruction> flat = new ArrayList<>();
        for (Instruction step : steps) {
            switch (step) {
                case Instruction.Block block when block.handlers().isEmpty() ->
                        flat.addAll(flattened(block.body()));
                case Instruction.If choice when choice.branches().isEmpty() ->
                        flat.addAll(flattened(choice.otherwise()));
                default -> flat.add(step);
            }
        }
        return flat;
    }
}
