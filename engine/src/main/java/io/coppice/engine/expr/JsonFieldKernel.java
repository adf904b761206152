package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.JsonFieldReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `->` and `->>` with a constant key, on documents that need not be parsed for it.
final class JsonFieldKernel {
    private JsonFieldKernel() {}

    static @Nullable Kernel of(Expr.Call call) {
        boolean asText = call.signature().equals("->>(jsonb,text)");
        if (!(asText || call.signature().equals("->(jsonb,text)"))
                || !(call.arguments().getLast() instanceof Expr.Constant(_, Bytes key))) {
            return null;
        }
        JsonFieldReader field = new JsonFieldReader(List.of(key.toString()));
        return (inputs, _, count, _) ->
                asText ? field.texts(inputs[0], count) : field.values(inputs[0], count);
    }
}
