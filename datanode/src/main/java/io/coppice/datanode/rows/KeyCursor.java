package io.coppice.datanode.rows;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Walks the entries of an index in order. It starts before the first.
public interface KeyCursor {
    /// As the stamp by which the versions that may be left out had died: none is left out.
    long BEFORE_ALL_DEATHS = Deletes.LONG_AGO - 1;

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
