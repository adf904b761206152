package io.coppice.engine.expr;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Computes a function that would box its arguments, on whole vectors.
@FunctionalInterface
interface Kernel {
    /// Null if the function itself must run: the inputs are held otherwise, or a result might not be exact.
    ///
    /// @param nulls the rows in which any input is null
    @Nullable Vector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer);

    static @Nullable Kernel of(Expr.Call call, CallSite site) {
        Kernel kernel = DecimalKernel.of(call);
        kernel = kernel != null ? kernel : RescalingKernel.of(call);
        kernel = kernel != null ? kernel : DivisionKernel.of(call);
        kernel = kernel != null ? kernel : JsonFieldKernel.of(call);
        kernel = kernel != null ? kernel : TimeStepKernel.of(call, site);
        kernel = kernel != null ? kernel : PatternKernel.of(call);
        return kernel != null ? kernel : ExtremeKernel.of(call);
    }
}
