package io.coppice.engine.function;

import static java.util.Objects.requireNonNull;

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

    /// A fresh accumulator, which is an [Accumulator.Mergeable] if there is a state type. A mergeable
    /// one never looks at the site's types, which differ between the stages.
    public Accumulator create(CallSite site) {
        return (Accumulator)
                requireNonNull(
                        factory.getParameterCount() == 0
                                ? FunctionDefinition.call(factory)
                                : FunctionDefinition.call(factory, site));
    }
}
