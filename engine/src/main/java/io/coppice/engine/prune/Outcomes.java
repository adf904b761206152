package io.coppice.engine.prune;

/// The truth values that a condition may take over some rows.
public record Outcomes(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeNull) {
    public static final Outcomes ANY = new Outcomes(true, true, true);
    static final Outcomes TRUE = new Outcomes(true, false, false);
    static final Outcomes FALSE = new Outcomes(false, true, false);
    static final Outcomes NULL = new Outcomes(false, false, true);

    public boolean alwaysTrue() {
        return !mayBeFalse && !mayBeNull;
    }

    Outcomes not() {
        return new Outcomes(/* mayBeTrue= */ mayBeFalse, /* mayBeFalse= */ mayBeTrue, mayBeNull);
    }

    Outcomes and(Outcomes other) {
        return new Outcomes(
                mayBeTrue && other.mayBeTrue,
                mayBeFalse || other.mayBeFalse,
                (mayBeNull && (other.mayBeTrue || other.mayBeNull))
                        || (other.mayBeNull && mayBeTrue));
    }

    Outcomes or(Outcomes other) {
        return not().and(other.not()).not();
    }
}
