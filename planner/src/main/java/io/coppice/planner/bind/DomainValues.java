package io.coppice.planner.bind;

import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import org.apache.calcite.rex.RexNode;

/// Makes the values of domains: checks what enters one, and supplies its default.
record DomainValues(BindContext binding) {
    /// `value` as a value of `type`, which it has already but for the domains. A definition keeps the check
    /// even if it is empty, since a constraint may be added later.
    RexNode checked(RexNode value, SqlType type) {
        if (!type.hasDomain() || (binding.trace() == null && !checks().isConstrained(type))) {
            return Rex.relabel(value, type);
        }
        binding.storedCalls.needForDomains(type);
        return EngineExpressions.lift(
                checks().call(new Expr.Column(0, Rex.type(value)), type), _ -> value);
    }

    static boolean isCheck(RexNode node) {
        FunctionDefinition function = RexTrees.function(node);
        return function != null && DomainChecks.isCheck(function.signature());
    }

    /// What a column of this type takes if it has no default of its own.
    RexNode defaultOf(SqlType type) {
        if (!(type instanceof DomainType)) {
            return Rex.nullOf(type);
        }
        StoredExpression value = checks().domain(type).defaultValue();
        return checked(
                value == null
                        ? Rex.nullOf(type.base())
                        : EngineExpressions.lift(
                                binding.storedCalls.evaluated(value), _ -> Rex.TRUE),
                type);
    }

    private DomainChecks checks() {
        return new DomainChecks(binding.context.catalog());
    }
}
