package io.coppice.transport;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// Which release a node runs. Nodes work only with others of the same.
public final class Release {
    public static final String VERSION = "0.1.0";

    /// That of the data which this release writes.
    public static final int FORMAT = 2;

    /// That of the oldest data which it can upgrade.
    public static final int OLDEST_FORMAT = 1;

    static final String NAME = "Coppice " + VERSION + ", format " + FORMAT;

    /// It does not say its name.
    static final String FIRST = "Coppice 0.1.0, format 1";

    private Release() {}

    public static boolean reads(int format) {
        return format >= OLDEST_FORMAT && format <= FORMAT;
    }

    /// Ends a sentence about data that this release does not read.
    public static String unreadable(int format) {
        return "is in format %d, and this release reads formats %d to %d"
                .formatted(format, OLDEST_FORMAT, FORMAT);
    }

    static SqlError mismatch(String caller, String called) {
        return SqlError.of(
                        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                        "a node of %s cannot work with one of %s",
                        caller,
                        called)
                .hint("Stop every node, and start them all with the newer release.");
    }
}
