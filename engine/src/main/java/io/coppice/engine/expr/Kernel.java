package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Computes a function of decimals, or one that would box its arguments, on vectors of longs.
@FunctionalInterface
interface Kernel {
    /// Null if the function itself must run: the inputs are held otherwise, or a result might not be exact.
    ///
    /// @param nulls the rows in which any input is null
    @Nullable LongVector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer);

    static @Nullable Kernel of(Expr.Call call) {
        Kernel kernel = DecimalKernel.of(call);
        kernel = kernel != null ? kernel : RescalingKernel.of(call);
        return kernel != null ? kernel : ExtremeKernel.of(call);
    }
}
