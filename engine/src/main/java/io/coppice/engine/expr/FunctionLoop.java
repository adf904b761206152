package io.coppice.engine.expr;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Calls one strict function for each row. [LoopGenerator] derives these from the functions.
public interface FunctionLoop {
    /// @param inputs a [LongVector] for each primitive parameter, a [BytesVector] for each string
    /// @param skipped the rows with a null argument, if any
    /// @param output a `long[]` if the function returns a primitive, else a [VectorBuilder]
    void run(
            CallSite site, Vector[] inputs, boolean @Nullable [] skipped, int count, Object output);

    /// Called by generated code for each result that is an object.
    static void append(VectorBuilder output, @Nullable Object result) {
        output.append(result instanceof String text ? Bytes.of(text) : result);
    }
}
