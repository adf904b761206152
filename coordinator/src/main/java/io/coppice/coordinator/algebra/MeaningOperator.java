package io.coppice.coordinator.algebra;

import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.jspecify.annotations.Nullable;

/// Carries a [Meaning] through Calcite, and tells it which calls are strict or volatile.
final class MeaningOperator extends SqlSpecialOperator {
    private final Meaning meaning;

    MeaningOperator(Meaning meaning) {
        super("coppice", SqlKind.OTHER_FUNCTION);
        this.meaning = meaning;
    }

    Meaning meaning() {
        return meaning;
    }

    @Override
    public String getName() {
        return switch (meaning) {
            case Meaning.Leaf(Expr.Constant constant) -> String.valueOf(constant.value());
            case Meaning.Invoke(var function) -> function.name();
            default -> meaning.toString();
        };
    }

    @Override
    public boolean isDeterministic() {
        return !(meaning instanceof Meaning.Invoke(var function)
                && function.volatility() == Volatility.VOLATILE);
    }

    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
        boolean strict =
                meaning instanceof Meaning.Invoke(var function)
                        ? function.strict()
                        : meaning instanceof Meaning.Relabel;
        return () -> strict ? Strong.Policy.ANY : Strong.Policy.AS_IS;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MeaningOperator that && meaning.equals(that.meaning);
    }

    @Override
    public int hashCode() {
        return meaning.hashCode();
    }
}
