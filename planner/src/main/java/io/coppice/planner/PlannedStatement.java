package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.bind.StatementDescription;
import java.util.List;

/// A statement ready to run. It never changes, and sessions share it. The count in its command tag is
/// the number of its result rows.
///
/// @param literals the values of literals that were lifted out of the statement's text
public record PlannedStatement(
        DistributedPlan plan, StatementDescription description, List<Expr.Constant> literals) {
    /// The parameters to run the plan with, given the client's.
    public List<Expr.Constant> parameters(List<Expr.Constant> given) {
        return literals.isEmpty() ? given : Lists.concat(given, literals);
    }

    PlannedStatement withLiterals(List<Expr.Constant> values) {
        return new PlannedStatement(plan, description, values);
    }
}
