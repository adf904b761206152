package io.coppice.coordinator.txn;

import java.util.stream.IntStream;

/// PostgreSQL's table locks, weakest first. An advisory lock is ROW_SHARE or EXCLUSIVE.
public enum TableLock {
    ACCESS_SHARE("       X"),
    ROW_SHARE("      XX"),
    ROW_EXCLUSIVE("    XXXX"),
    SHARE_UPDATE_EXCLUSIVE("   XXXXX"),
    SHARE("  XX XXX"),
    SHARE_ROW_EXCLUSIVE("  XXXXXX"),
    EXCLUSIVE(" XXXXXXX"),
    ACCESS_EXCLUSIVE("XXXXXXXX");

    private final String conflicts;

    /// @param conflicts an X for each mode, in this order, that it conflicts with
    TableLock(String conflicts) {
        this.conflicts = conflicts;
    }

    /// Whether it keeps out every mode that `other` does.
    boolean covers(TableLock other) {
        return IntStream.range(0, conflicts.length())
                .allMatch(i -> conflicts.charAt(i) == 'X' || other.conflicts.charAt(i) != 'X');
    }

    boolean conflictsWith(TableLock other) {
        return conflicts.charAt(other.ordinal()) == 'X';
    }
}
