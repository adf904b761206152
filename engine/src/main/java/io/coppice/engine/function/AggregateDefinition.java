package io.coppice.engine.function;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.types.SqlType;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A declared aggregate. See [SqlAggregate] for the parts.
///
/// @param stateType null if it cannot run in two stages
public record AggregateDefinition(
        String signature,
        String name,
        Method factory,
        List<SqlType> argumentTypes,
        SqlType resultType,
        @Nullable SqlType stateType,
        boolean strict,
        boolean withinGroup) {

    /// The aggregate that takes this one's states in place of its rows.
    AggregateDefinition overStates() {
        return new AggregateDefinition(
                PartialAggregate.OVER_STATES + signature,
                PartialAggregate.OVER_STATES + name,
                factory,
                List.of(requireNonNull(stateType)),
                resultType,
                stateType,
                true,
                false);
    }

    /// A fresh accumulator, which is an [Accumulator.Mergeable] if there is a state type. A mergeable
    /// one never looks at the site's types, which differ between the stages.
    public Accumulator create(CallSite site) {
        Accumulator fresh =
                (Accumulator)
                        requireNonNull(
                                factory.getParameterCount() == 0
                                        ? FunctionDefinition.call(factory)
                                        : FunctionDefinition.call(factory, site));
        return signature.startsWith(PartialAggregate.OVER_STATES)
                ? new OverStates((Accumulator.Mergeable) fresh)
                : fresh;
    }

    private record OverStates(Accumulator.Mergeable merged) implements Accumulator.Mergeable {
        @Override
        public void add(@Nullable Object[] arguments) {
            merged.merge(requireNonNull(arguments[0]));
        }

        @Override
        public void merge(Object state) {
            merged.merge(state);
        }

        @Override
        public @Nullable Object state() {
            return merged.state();
        }

        @Override
        public @Nullable Object result() {
            return merged.result();
        }

        @Override
        public long retainedBytes() {
            return merged.retainedBytes();
        }
    }
}
