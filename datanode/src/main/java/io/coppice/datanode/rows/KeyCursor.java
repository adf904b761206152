package io.coppice.datanode.rows;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Walks the entries of an index in order. It starts before the first.
public interface KeyCursor {
    boolean next();

    byte[] key();

    Version version();

    /// Moves on to a version that passes a test, if there is one.
    default @Nullable Version first(Predicate<Version> test) {
        while (next()) {
            Version version = version();
            if (test.test(version)) {
                return version;
            }
        }
        return null;
    }
}
