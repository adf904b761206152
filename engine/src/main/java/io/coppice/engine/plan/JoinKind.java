package io.coppice.engine.plan;

/// Which rows a join gives. The left input is the probe side; the right is built into a table.
public enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /// Probe rows that have a match.
    SEMI,
    /// Probe rows that have none.
    ANTI,
    /// Build rows that have a match.
    RIGHT_SEMI,
    /// Build rows that have none.
    RIGHT_ANTI,

    /// Each probe row once, marked with whether it has a match.
    MARK,
    /// MARK with the nulls of `probe IN (build)`. It has one key and no residual.
    MARK_IN;

    /// Whether a probe row without a match can affect the result.
    public boolean needsUnmatchedProbeRows() {
        return switch (this) {
            case INNER, RIGHT, SEMI, RIGHT_SEMI, RIGHT_ANTI -> false;
            case LEFT, FULL, ANTI, MARK, MARK_IN -> true;
        };
    }

    /// Whether build rows are given at the end, by whether they were matched.
    public boolean tracksBuildRows() {
        return this == RIGHT || this == FULL || this == RIGHT_SEMI || this == RIGHT_ANTI;
    }
}
