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

    /// A bit for each mode, by its ordinal.
    private final int conflicts;

    /// @param conflicts an X for each mode, in this order, that it conflicts with
    TableLock(String conflicts) {
        this.conflicts =
                IntStream.range(0, conflicts.length())
                        .filter(mode -> conflicts.charAt(mode) == 'X')
                        .map(mode -> 1 << mode)
                        .sum();
    }

    /// Whether it keeps out every mode that `other` does.
    boolean covers(TableLock other) {
        return (other.conflicts & ~conflicts) == 0;
    }

    boolean conflictsWith(TableLock other) {
        return (conflicts & (1 << other.ordinal())) != 0;
    }
}
