package io.coppice.coordinator.copy;

import org.jspecify.annotations.Nullable;

/// The bytes that a client sends to COPY, in pieces that may end anywhere.
@FunctionalInterface
public interface CopySource {
    /// Waits for the next piece. Null is the end, and is given again if asked again.
    byte @Nullable [] next();
}
