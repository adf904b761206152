package io.coppice.planner.algebra;

import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.jspecify.annotations.Nullable;

/// Carries a [CallKind] through Calcite, and tells it which calls are strict or volatile.
final class CallOperator extends SqlSpecialOperator {
    private final CallKind callKind;

    CallOperator(CallKind callKind) {
        super("coppice", SqlKind.OTHER_FUNCTION);
        this.callKind = callKind;
    }

    CallKind callKind() {
        return callKind;
    }

    @Override
    public String getName() {
        return switch (callKind) {
            case CallKind.Leaf(Expr.Constant constant) -> String.valueOf(constant.value());
            case CallKind.Invoke(var function) -> function.name();
            default -> callKind.toString();
        };
    }

    @Override
    public boolean isDeterministic() {
        return !(callKind instanceof CallKind.Invoke(var function)
                && function.volatility() == Volatility.VOLATILE);
    }

    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
        boolean strict =
                callKind instanceof CallKind.Invoke(var function)
                        ? function.strict()
                        : callKind instanceof CallKind.Relabel;
        return () -> strict ? Strong.Policy.ANY : Strong.Policy.AS_IS;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CallOperator that && callKind.equals(that.callKind);
    }

    @Override
    public int hashCode() {
        return callKind.hashCode();
    }
}
