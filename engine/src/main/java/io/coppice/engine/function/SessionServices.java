package io.coppice.engine.function;

import io.coppice.engine.types.ObjectNaming;
import org.jspecify.annotations.Nullable;

/// What a session offers to the functions that run on its coordinator, which declares the kinds that there are.
public interface SessionServices {
    default @Nullable ObjectNaming names() {
        return null;
    }
}
